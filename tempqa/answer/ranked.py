"""A candidate with its score, as the decision hands it on."""

from msgspec import Struct

from tempqa.link import Candidate
from tempqa.reason import Outcome
from tempqa.result.records import Answer
from tempqa.weights.decision import Features


class Ranked(Struct, frozen=True):
    """A candidate and, if it was run, what came of it."""

    candidate: Candidate
    #: The candidate's own, and those of its outcome.
    features: Features
    score: float
    outcome: Outcome | None = None
    answers: tuple[Answer, ...] = ()
