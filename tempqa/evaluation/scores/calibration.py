"""How well a confidence tells right answers from wrong ones."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

_BANDS = 5


class Guessed(NamedTuple):
    """A first answer, given or withheld."""

    confidence: float
    is_right: bool


class Band(NamedTuple):
    """The answers whose confidence lies in one range."""

    start: float
    end: float
    answers: int
    mean: float
    right: float


def bands(guesses: Iterable[Guessed]) -> list[Band]:
    found = []
    for place, group in groupby(
        sorted(guesses), key=lambda guess: min(int(guess.confidence * _BANDS), _BANDS - 1)
    ):
        own = list(group)
        mean, right = (sum(column) / len(own) for column in zip(*own, strict=True))
        found.append(Band(place / _BANDS, (place + 1) / _BANDS, len(own), mean, right))
    return found


def risk_coverage(guesses: Iterable[Guessed], questions: int) -> list[tuple[float, float]]:
    """For each threshold, the share of the questions that are answered, and of those, wrongly."""
    points, answered, wrong = [], 0, 0
    for _, level in groupby(sorted(guesses, reverse=True), key=lambda guess: guess.confidence):
        for guess in level:
            answered += 1
            wrong += 0 if guess.is_right else 1
        points.append((answered / questions, wrong / answered))
    return points
