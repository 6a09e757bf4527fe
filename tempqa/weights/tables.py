"""What `tempqa train` learns from questions on tables."""

from collections.abc import Mapping

from msgspec import Struct

from tempqa.weights.facts import Model
from tempqa.weights.parts import Part

_SCALE = 100  # weights are kept as whole hundredths


class TableModel(Struct, frozen=True):
    """A feature that it lacks counts for 0."""

    weights: Mapping[str, float]
    #: The log-odds that the best sketch is right, over `link.rows.linker.doubts`.
    confidence: Mapping[str, float]
    threshold: float

    @property
    def for_ranking(self) -> Model:
        """The linker has ranked its sketches already."""
        return Model({"misfit": -1.0}, self.confidence, self.threshold)


class TableWeights(Part[TableModel]):
    KEY = "tables"

    @classmethod
    def of(cls, models: list[TableModel], folds: Mapping[str, int]) -> "TableWeights":
        """`folds` has each question's, from 1, by its fingerprint."""
        names = sorted({name for model in models for name in model.weights})
        rows = [[round(_SCALE * model.weights.get(name, 0)) for model in models] for name in names]
        return cls(
            {
                "weights": {
                    n: " ".join(map(str, r)) for n, r in zip(names, rows, strict=True) if any(r)
                },
                "confidence": [model.confidence for model in models],
                "threshold": [model.threshold for model in models],
                "folds": cls._listed(folds, len(models)),
            }
        )

    def _read_models(self) -> list[TableModel]:
        rows = {name: row.split() for name, row in self.table["weights"].items()}
        return [
            TableModel(
                {name: int(row[at]) / _SCALE for name, row in rows.items()},
                {name: float(value) for name, value in confidence.items()},
                float(self.table["threshold"][at]),
            )
            for at, confidence in enumerate(self.table["confidence"])
        ]
