"""The figures of the questions that have tables: overall, and by tag."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.running.runs import Prediction
from tempqa.evaluation.scores.cells import is_right, token_f1
from tempqa.evaluation.scores.matching import Guess
from tempqa.evaluation.scores.metrics import intervals_of_means

#: The three settings of SciTabQA's paper.
CONTEXT_NAMES = {"none": "Table", "caption": "With caption", "description": "With description too"}

_NAMES = ("exact_match", "token_f1")
_Pair = tuple[Example, Prediction]


def table_scores(pairs: Sequence[_Pair]) -> dict[str, Any]:
    pairs = [(example, own) for example, own in pairs if example.table]
    tagged = defaultdict(list)
    for example, own in pairs:
        for tag in example.groups.get("tag", ()):
            tagged[tag].append((example, own))
    return {**_figures(pairs), "by_tag": {tag: _figures(tagged[tag]) for tag in sorted(tagged)}}


def _figures(pairs: Sequence[_Pair]) -> dict[str, Any]:
    marks = [_marks(example, own, own.answers) for example, own in pairs]
    guessed = [_marks(example, own, own.best_guesses) for example, own in pairs]
    return {
        "questions": len(pairs),
        **_means(marks),
        "intervals": dict(zip(_NAMES, intervals_of_means(marks), strict=True)),
        "without_declining": _means(guessed),
    }


def _marks(example: Example, own: Prediction, guesses: Sequence[Guess]) -> tuple[float, float]:
    if own.has_failed:
        return 0.0, 0.0
    return float(is_right(example.answers, guesses)), token_f1(example.answers, guesses)


def _means(marks: Sequence[tuple[float, float]]) -> dict[str, float]:
    return dict(zip(_NAMES, map(fmean, zip(*marks, strict=True)), strict=True))
