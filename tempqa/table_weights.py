"""What `tempqa train` learns from questions on tables, and its part of a file of weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tempqa.errors import InputError
from tempqa.files import read_text
from tempqa.weights import Model, fingerprint

SHIPPED = Path(__file__).parent / "table_weights.json"
_SCALE = 100  # weights are kept as whole hundredths


@dataclass(frozen=True)
class TableModel:
    """A feature that it lacks counts for 0."""

    weights: Mapping[str, float]
    #: The log-odds that the best sketch is right, over `link.rows.linker.doubts`.
    confidence: Mapping[str, float]
    threshold: float

    @property
    def for_ranking(self) -> Model:
        """The linker has ranked its sketches already."""
        return Model({"misfit": -1.0}, self.confidence, self.threshold)


@dataclass(frozen=True)
class TableWeights:
    """Model 0 was trained on all the questions, and model n without the tables of fold n."""

    table: Mapping[str, Any]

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
                "folds": [
                    " ".join(sorted(mark for mark in folds if folds[mark] == fold))
                    for fold in range(1, len(models))
                ],
            }
        )

    @cached_property
    def folds(self) -> dict[str, int]:
        return {mark: n for n, own in enumerate(self.table["folds"], 1) for mark in own.split()}

    @cached_property
    def _models(self) -> list[TableModel]:
        rows = {name: row.split() for name, row in self.table["weights"].items()}
        return [
            TableModel(
                {name: int(row[at]) / _SCALE for name, row in rows.items()},
                {name: float(value) for name, value in confidence.items()},
                float(self.table["threshold"][at]),
            )
            for at, confidence in enumerate(self.table["confidence"])
        ]

    def model(self, held_out: str | None = None) -> TableModel:
        """With a question, one that has seen neither that nor its table."""
        return self._models[self.folds.get(fingerprint(held_out), 0) if held_out else 0]


def load_table_weights(path: Path | None = None) -> TableWeights:
    """The shipped ones, unless a file is named that has its own."""
    return (path and _read(path, path.stat().st_mtime_ns)) or _shipped()


@cache
def _shipped() -> TableWeights:
    return TableWeights(json.loads(SHIPPED.read_text(encoding="utf-8"))["tables"])


@cache
def _read(path: Path, _version: int) -> TableWeights | None:
    try:
        table = json.loads(read_text(path)).get("tables")
        weights = table and TableWeights(table)
        return weights if weights and weights.model() and weights.folds is not None else None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a file that `tempqa train` wrote: {error!r}.") from None
