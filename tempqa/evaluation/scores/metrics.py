"""The metrics of answers. docs/evaluation.md defines each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tempqa.evaluation.scores.matching import Overlap, harmonic_mean

_RESAMPLES = 1_000
_SEED = 0


class PRF(NamedTuple):
    precision: float
    recall: float
    f1: float


def recipe(marks: Sequence[Overlap]) -> PRF:
    """TempQA-WD's: empty gold is skipped, no answer has precision 0, F1 is that of the means."""
    scored = [mark for mark in marks if mark.answers]
    return _harmonic(_mean(m.precision for m in scored), _mean(m.recall for m in scored))


def gerbil_macro(marks: Sequence[Overlap]) -> PRF:
    each = [_gerbil(mark) for mark in marks]
    return PRF(*(_mean(one[column] for one in each) for column in range(3)))


def gerbil_micro(marks: Sequence[Overlap]) -> PRF:
    return _gerbil(Overlap(*(sum(mark[column] for mark in marks) for column in range(4))))


def gerbil_qald(marks: Sequence[Overlap]) -> PRF:
    """No answer has precision 1. Where GERBIL would divide 0 by 0, this gives 0."""
    precision = _mean(_gerbil(mark).precision if mark.guesses else 1.0 for mark in marks)
    return _harmonic(precision, gerbil_macro(marks).recall)


def hits_at_1(marks: Sequence[Overlap]) -> float:
    return _mean(mark.rank == 1 for mark in marks if mark.answers)


def mrr(marks: Sequence[Overlap]) -> float:
    return _mean(1 / mark.rank if mark.rank else 0.0 for mark in marks if mark.answers)


def c_at_1(right: float, unanswered: float, questions: float) -> float:
    """An unanswered question earns the accuracy that the system has shown."""
    return (right + unanswered * right / questions) / questions if questions else 0.0


def c_at_1_of(marks: Sequence[Overlap]) -> float:
    scored = [mark for mark in marks if mark.answers]
    return c_at_1(sum(m.rank == 1 for m in scored), sum(not m.guesses for m in scored), len(scored))


def intervals(marks: Sequence[Overlap]) -> dict[str, tuple[float, float]]:
    """The 95% bootstrap intervals of the recipe's F1 and of Hits@1, over the questions."""
    if not (rows := [(m.precision, m.recall, m.rank == 1) for m in marks if m.answers]):
        return {"f1": (0.0, 0.0), "hits_at_1": (0.0, 0.0)}
    precisions, recalls, hits = _resampled_means(rows)
    f1s = list(map(harmonic_mean, precisions, recalls))
    return {"f1": _middle(f1s), "hits_at_1": _middle(hits)}


def intervals_of_means(rows: Sequence[Sequence[float]]) -> list[tuple[float, float]]:
    """The 95% bootstrap interval of each column's mean."""
    return list(map(_middle, _resampled_means(rows)))


def c_at_1_intervals(rows: Sequence[tuple[bool, bool, bool]]) -> list[tuple[float, float]]:
    """The 95% bootstrap intervals of c@1, and of its lead over a rival's accuracy.

    Each row says whether a question is right, is unanswered, and is right for the rival.
    """
    rights, unanswered, rivals = _resampled_means(rows)
    own = [c_at_1(*shares, 1) for shares in zip(rights, unanswered, strict=True)]
    return [_middle(own), _middle([one - rival for one, rival in zip(own, rivals, strict=True)])]


def _resampled_means(rows: Sequence[Sequence[float]]) -> list[Sequence[float]]:
    """For each column, its mean in each resample."""
    import numpy as np  # slow to import

    table, random = np.array(rows), np.random.default_rng(_SEED)
    means = [table[random.integers(len(table), size=len(table))].mean(0) for _ in range(_RESAMPLES)]
    return list(zip(*means, strict=True))


def _middle(values: Sequence[float]) -> tuple[float, float]:
    import numpy as np

    low, high = np.percentile(values, (2.5, 97.5))
    return float(low), float(high)


def _gerbil(mark: Overlap) -> PRF:
    if not (mark.guesses or mark.answers):
        return PRF(1.0, 1.0, 1.0)
    return _harmonic(mark.precision, mark.recall)


def _harmonic(precision: float, recall: float) -> PRF:
    return PRF(precision, recall, harmonic_mean(precision, recall))


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0.0
