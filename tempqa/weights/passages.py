"""What `tempqa train` learns from questions on documents."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.common.files import read_text
from tempqa.weights.folds import fingerprint
from tempqa.weights.formats import FIRST_FORMAT, SHIPPED_PASSAGES, faults_of
from tempqa.weights.network import Network

_KEY = "passages"


class PassageModel(NamedTuple):
    #: Ranks all that were retrieved.
    words: Network
    #: Ranks the best of those again, with what the encoder says of them.
    meaning: Network
    #: Ranks the few that the reader has read, with what it found.
    reading: Network
    #: Whether the reader's span is right, if its paragraph is.
    span: Network


class PassageWeights:
    """Model 0 was trained on all the questions, and model n without those of fold n."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table
        self.threshold = float(table["threshold"])

    @staticmethod
    def load(path: Path | None = None) -> "PassageWeights":
        """The shipped ones, unless a file is named that has its own."""
        own = path and _read(path, path.stat().st_mtime_ns)
        return own or _shipped()

    @classmethod
    def of(
        cls, models: Sequence[PassageModel], folds: Mapping[str, int], threshold: float
    ) -> "PassageWeights":
        """`folds` has each question's, from 1, by its fingerprint."""
        parts = [{name: net.to_json() for name, net in one._asdict().items()} for one in models]
        listed = [
            " ".join(sorted(m for m in folds if folds[m] == n)) for n in range(1, len(models))
        ]
        return cls({"models": parts, "folds": listed, "threshold": threshold})

    @cached_property
    def folds(self) -> dict[str, int]:
        """Each question's, from 1, by its fingerprint."""
        return {mark: n for n, own in enumerate(self.table["folds"], 1) for mark in own.split()}

    def model(self, held_out: str | None = None) -> PassageModel:
        """With a question, one that has seen neither that nor its document."""
        return self.models[self.folds.get(fingerprint(held_out), 0) if held_out else 0]

    def to_json(self) -> dict[str, Any]:
        return {"format": FIRST_FORMAT, _KEY: self.table}

    @cached_property
    def models(self) -> list[PassageModel]:
        """A file from before there was a reader has only the first two networks."""
        shipped = {part: _shipped().table["models"][0][part] for part in ("reading", "span")}
        return [
            PassageModel(*(Network.from_json((shipped | own)[x]) for x in PassageModel._fields))
            for own in self.table["models"]
        ]


@cache
def _shipped() -> PassageWeights:
    return PassageWeights(json.loads(SHIPPED_PASSAGES.read_text(encoding="utf-8"))[_KEY])


@cache
def _read(path: Path, _version: int) -> PassageWeights | None:
    with faults_of(path):
        if not (table := json.loads(read_text(path)).get(_KEY)):
            return None
        weights = PassageWeights(table)
        if len(weights.models) != len(table["folds"]) + 1:
            raise ValueError("there is not one model for each fold")
        _ = weights.folds  # so that a fault in them shows now
        return weights
