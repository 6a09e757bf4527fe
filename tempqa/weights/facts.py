"""What `tempqa train` learns from questions on a KB of facts."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.files import checksum, read_text
from tempqa.weights.folds import fingerprint, fold_of
from tempqa.weights.parts import FORMAT, SHIPPED, faults_of, has_a_decision

Features = Mapping[str, float]


class Model(Struct, frozen=True):
    """Two linear models over a candidate's features. A feature that one lacks counts for 0."""

    ranker: Mapping[str, float]
    #: The log-odds that the best candidate's first answer is right.
    confidence: Mapping[str, float]
    threshold: float

    def score(self, features: Features) -> float:
        return sum(self.ranker.get(name, 0.0) * value for name, value in features.items())

    def probability(self, features: Features) -> float:
        odds = sum(self.confidence.get(name, 0.0) * value for name, value in features.items())
        return (1 + math.tanh(odds / 2)) / 2


class Wordings(Struct, frozen=True):
    """How people word relations. Keys are stems, and relations go by their labels."""

    #: For each word, the chance that a question that has it asks for a relation.
    relations: Mapping[str, Mapping[str, float]] = {}
    #: The words that questions use outside of names.
    everyday: frozenset[str] = frozenset()
    #: The fingerprints of the questions that these were counted in.
    questions: frozenset[str] = frozenset()


class Weights(Struct, frozen=True):
    model: Model
    wordings: Wordings
    #: For cross-validation: the nth was trained without the questions of fold n.
    folds: tuple[Model, ...] = ()
    #: The fingerprints of the questions that `model` was trained on.
    questions: frozenset[str] = frozenset()
    name: str = ""

    def held_out(self, question: str) -> Model:
        """A model that was not trained on this question."""
        if self.folds and fingerprint(question) in self.questions:
            return self.folds[fold_of(question, len(self.folds))]
        return self.model

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "model": structs.asdict(self.model),
            "folds": [structs.asdict(model) for model in self.folds],
            "questions": " ".join(sorted(self.questions)),
            "wordings": self.wordings.relations,
            "everyday": " ".join(sorted(self.wordings.everyday)),
            "wording_questions": " ".join(sorted(self.wordings.questions)),
        }


def load_weights(path: Path | None = None) -> Weights:
    """The shipped weights, unless a file is named."""
    return _read(path, str(path)) if path else _shipped()


@cache
def _shipped() -> Weights:
    """Its checksum covers those for tables and documents too."""
    texts = "".join(path.read_text(encoding="utf-8") for path in SHIPPED.values())
    return replace(_read(SHIPPED["facts"], ""), name=f"shipped@{checksum(texts)}")


def _read(path: Path, name: str) -> Weights:
    text = read_text(path, "utf-8" if path == SHIPPED["facts"] else None)
    with faults_of(path):
        table = json.loads(text)
        if has_a_decision(table):
            raise InputError(f'{path} was trained for a pipeline with parser = "learned".')
        if (found := table["format"]) == FORMAT:
            if table.keys() in ({"format", "tables"}, {"format", "passages"}):
                return replace(_shipped(), name=f"{name}@{checksum(text)}")
            wordings = Wordings(
                {word: _numbers(chances) for word, chances in table["wordings"].items()},
                frozenset(table["everyday"].split()),
                frozenset(table["wording_questions"].split()),
            )
            return Weights(
                _model(table["model"]),
                wordings,
                tuple(map(_model, table["folds"])),
                frozenset(table["questions"].split()),
                f"{name}@{checksum(text)}",
            )
    raise InputError(f"{path} has format {found}, and this tempqa reads {FORMAT}. Upgrade tempqa.")


def _model(table: Any) -> Model:
    return Model(
        _numbers(table["ranker"]), _numbers(table["confidence"]), float(table["threshold"])
    )


def _numbers(table: Any) -> dict[str, float]:
    numbers = {name: float(value) for name, value in table.items()}
    if not all(map(math.isfinite, numbers.values())):
        raise ValueError("a weight is not finite")
    return numbers
