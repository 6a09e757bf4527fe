"""What `tempqa train` learns from questions on documents."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tempqa.weights.network import Network
from tempqa.weights.parts import Part


class PassageModel(NamedTuple):
    #: Ranks all that were retrieved.
    words: Network
    #: Ranks the best of those again, with what the encoder says of them.
    meaning: Network
    spans: Network


class PassageWeights(Part[PassageModel]):
    KEY = "passages"

    def __init__(self, table: Mapping[str, Any]) -> None:
        super().__init__(table)
        self.threshold = float(table["threshold"])

    @classmethod
    def of(
        cls, models: Sequence[PassageModel], folds: Mapping[str, int], threshold: float
    ) -> "PassageWeights":
        """`folds` has each question's, from 1, by its fingerprint."""
        parts = [{name: net.to_json() for name, net in one._asdict().items()} for one in models]
        listed = cls._listed(folds, len(models))
        return cls({"models": parts, "folds": listed, "threshold": threshold})

    def _read_models(self) -> list[PassageModel]:
        return [
            PassageModel(*(Network.from_json(model[part]) for part in PassageModel._fields))
            for model in self.table["models"]
        ]
