"""The one model that ranks whole candidates, with "none of these" among them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from tempqa.weights.facts import Features
from tempqa.weights.folds import fingerprint

_SHIPPED = Path(__file__).parent / "decision.json"


class Decision(Struct, frozen=True):
    #: A feature that is not among them counts for 0.
    weights: Mapping[str, float]
    #: The score of giving no answer.
    none: float
    threshold: float

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum(weights.get(name, 0.0) * value for name, value in features.items())


class Decisions(Struct, frozen=True):
    """What `tempqa train` learns from questions on graphs and tables."""

    model: Decision
    #: For cross-validation: the nth was trained without the questions of fold n.
    folds: tuple[Decision, ...] = ()
    #: The fold of each question that `model` was trained on, by its fingerprint.
    questions: Mapping[str, int] = {}

    def held_out(self, question: str) -> Decision:
        """A model that was trained on neither this question nor its table."""
        fold = self.questions.get(fingerprint(question))
        return self.model if fold is None or not self.folds else self.folds[fold]


@cache
def shipped_decisions() -> Decisions:
    return msgspec.json.decode(_SHIPPED.read_bytes(), type=Decisions)
