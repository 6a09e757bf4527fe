"""What `tempqa train` learns from questions on documents, and its part of a file of weights."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.errors import InputError
from tempqa.files import read_text
from tempqa.passages.network import Network
from tempqa.weights import fingerprint

SHIPPED = Path(__file__).parent / "weights.json"


class PassageModel(NamedTuple):
    #: Ranks all that were retrieved.
    words: Network
    #: Ranks the best of those again, with what the encoder says of them.
    meaning: Network
    spans: Network


class PassageWeights:
    """Model 0 was trained on all the questions, and model n without the documents of fold n."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table, self.threshold = table, float(table["threshold"])
        self._models = [
            PassageModel(*(Network.from_json(model[part]) for part in PassageModel._fields))
            for model in table["models"]
        ]
        if len(self._models) != len(table["folds"]) + 1:
            raise ValueError("there is not one model for each fold")

    @classmethod
    def of(
        cls, models: Sequence[PassageModel], folds: Mapping[str, int], threshold: float
    ) -> "PassageWeights":
        """`folds` has each question's, from 1, by its fingerprint."""
        marks = (sorted(m for m in folds if folds[m] == n) for n in range(1, len(models)))
        parts = [{name: net.to_json() for name, net in one._asdict().items()} for one in models]
        return cls({"models": parts, "folds": list(map(" ".join, marks)), "threshold": threshold})

    @cached_property
    def folds(self) -> dict[str, int]:
        return {mark: n for n, own in enumerate(self.table["folds"], 1) for mark in own.split()}

    def model(self, held_out: str | None = None) -> PassageModel:
        """With a question, one that has seen neither that nor its document."""
        return self._models[self.folds.get(fingerprint(held_out), 0) if held_out else 0]


def load_passage_weights(path: Path | None = None) -> PassageWeights:
    """The shipped ones, unless a file is named that has its own."""
    return (path and _read(path, path.stat().st_mtime_ns)) or _shipped()


@cache
def _shipped() -> PassageWeights:
    return PassageWeights(json.loads(SHIPPED.read_text(encoding="utf-8"))["passages"])


@cache
def _read(path: Path, _version: int) -> PassageWeights | None:
    try:
        table = json.loads(read_text(path)).get("passages")
        return PassageWeights(table) if table else None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a file that `tempqa train` wrote: {error!r}.") from None
