"""The figures of questions on documents, as CLEF's ResPubliQA reported them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.running.runs import Prediction
from tempqa.evaluation.scores import metrics
from tempqa.evaluation.scores.baseline import Baseline
from tempqa.evaluation.scores.cells import token_f1, tokens_of
from tempqa.evaluation.scores.matching import Guess

#: What can become of an answerable question, with its name for a reader.
OUTCOMES = {
    "right": "Right",
    "wrong": "Wrong",
    "unanswered_right": "Unanswered, with a right candidate",
    "unanswered_wrong": "Unanswered, with a wrong candidate",
    "unanswered_empty": "Unanswered, with no candidate",
}

_Pair = tuple[Example, Prediction]


def document_scores(pairs: Sequence[_Pair], baseline: Baseline) -> dict[str, Any]:
    groups: dict[str, dict[str, list[_Pair]]] = defaultdict(lambda: defaultdict(list))
    for example, own in pairs:
        for name, value in ((n, v) for n, values in example.groups.items() for v in values):
            groups[name][value].append((example, own))
    return {
        **_figures(pairs, baseline.choices),
        "bm25_language": baseline.language or None,
        "why_no_bm25": baseline.why_not or None,
        "warnings": list(baseline.warnings),
        "breakdown": {
            name: {value: _figures(values[value], baseline.choices) for value in sorted(values)}
            for name, values in groups.items()
        },
    }


def merit(example: Example, own: Prediction) -> int:
    """As c@1 orders them: a right answer, then none, then a wrong one."""
    if not own.answers:
        return -1 if own.has_failed and not example.gold else 0
    return 1 if own.answers[0].value in example.gold else -1


def _figures(pairs: Sequence[_Pair], choices: Mapping[str, str]) -> dict[str, Any]:
    """A figure that is over no questions is None."""
    answerable = [(example, own) for example, own in pairs if example.gold]
    outcomes = Counter(_outcome(*pair) for pair in answerable)
    total, right = len(answerable), outcomes["right"]
    c_at_1 = metrics.c_at_1(right, total - right - outcomes["wrong"], total)
    marks = [
        (merit(e, own) > 0, not own.answers, choices.get(e.id) in e.gold) for e, own in answerable
    ]
    bm25 = _share(sum(mark[2] for mark in marks), total) if choices else None
    intervals = metrics.c_at_1_intervals(marks) if marks else (None, None)
    return {
        "questions": total,
        "c_at_1": c_at_1 if total else None,
        "accuracy": _share(right, total),
        "accuracy_with_withheld": _share(right + outcomes["unanswered_right"], total),
        "counts": {name: outcomes[name] for name in OUTCOMES},
        "bm25_accuracy": bm25,
        "above_bm25": None if bm25 is None else c_at_1 - bm25,
        "intervals": {"c_at_1": intervals[0], "above_bm25": None if bm25 is None else intervals[1]},
        "unanswerable": _unanswerable([own for example, own in pairs if not example.gold]),
        "spans": _spans([(e, own) for e, own in answerable if e.answers and merit(e, own) > 0]),
        "span_f1": _span_f1([(e, own) for e, own in answerable if e.answers]),
    }


def _outcome(example: Example, own: Prediction) -> str:
    if not own.best_guesses:
        return "unanswered_empty"
    verdict = "right" if own.best_guesses[0].value in example.gold else "wrong"
    return verdict if own.answers else f"unanswered_{verdict}"


def _unanswerable(rows: Sequence[Prediction]) -> dict[str, Any]:
    unanswered = sum(not own.answers and not own.has_failed for own in rows)
    return {
        "questions": len(rows),
        "unanswered": unanswered,
        "share": _share(unanswered, len(rows)),
    }


def _spans(pairs: Sequence[_Pair]) -> dict[str, Any]:
    """As in SQuAD, the gold spans are alternatives, and the one that fits best counts."""
    exact, f1s = [], []
    for example, own in pairs:
        label = own.answers[0].label
        f1s.append(max(token_f1([span], [Guess(label)]) for span in example.answers))
        exact.append(f1s[-1] == 1 and tokens_of(label) in map(tokens_of, example.answers))
    return {
        "questions": len(pairs),
        "exact_match": fmean(exact) if pairs else None,
        "token_f1": fmean(f1s) if pairs else None,
    }


def _span_f1(pairs: Sequence[_Pair]) -> float | None:
    """Over all that have a gold span, from whichever paragraph. No answer counts as 0."""
    labels = [(example, [Guess(x.label) for x in own.answers[:1]]) for example, own in pairs]
    f1s = [max(token_f1([span], own) for span in e.answers) if own else 0 for e, own in labels]
    return fmean(f1s) if f1s else None


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
