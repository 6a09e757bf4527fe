"""All the figures of one run, as `score --json` and `eval --json` print them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from tempqa.common.errors import InputError
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.running.runs import Prediction, Run, schema_of
from tempqa.evaluation.scores import metrics
from tempqa.evaluation.scores.baseline import Baseline, baseline_of_run
from tempqa.evaluation.scores.blame import KB_LACKS_IT, Blame, blame
from tempqa.evaluation.scores.documents import document_scores, merit
from tempqa.evaluation.scores.matching import DATE_RULES, DateRule, Overlap
from tempqa.evaluation.scores.steps import malformed_gold, step_metrics
from tempqa.evaluation.scores.tables import table_scores
from tempqa.result.rows import row_of_result

Report = dict[str, Any]

_KBS_NAMED = 3


def score(
    dataset: Dataset,
    run: Run,
    *,
    exact: bool = False,
    ceiling: Run | None = None,
    baseline: Baseline | None = None,
) -> Report:
    """`ceiling` is the run of the gold queries on the same KB.

    On documents, the `baseline` is by default that of the KB which the rows name.
    """
    rule = rule_of(dataset, exact)
    pairs = [(example, run.get(example.id, Prediction())) for example in dataset.examples]
    marks = marks_of(dataset, run, rule)
    guessed = [example.overlap(own.best_guesses, rule) for example, own in pairs]
    scored = [(e, own, mark) for (e, own), mark in zip(pairs, marks, strict=True) if e.gold]
    groups: dict[str, dict[str, list[Overlap]]] = defaultdict(lambda: defaultdict(list))
    for example, _, mark in scored:
        for name, value in ((n, v) for n, values in example.groups.items() for v in values):
            groups[name][value].append(mark)
    if dataset.has_paragraphs:
        baseline = baseline or baseline_of_run(dataset, run)
    lost = [
        {
            "id": e.id,
            "question": e.question,
            "gold": list(e.gold),
            "answers": _shown(e, own),
            **blame(e, own, (ceiling or {}).get(e.id), rule)._asdict(),
            **(_in_documents(e, baseline) if baseline else {}),
        }
        for e, own, mark in scored
        if not mark.is_exact
    ]
    headline = metrics.recipe(marks)
    return {
        "dataset": dataset.name,
        "gold": dataset.gold,
        "format": dataset.format.name,
        "provenance": _provenance([own for _, own in pairs]),
        "matching": DATE_RULES[rule],
        **({"tables": table_scores(pairs)} if dataset.has_tables else {}),
        **({"documents": document_scores(pairs, baseline)} if baseline else {}),
        "macro_precision": headline.precision,
        "macro_recall": headline.recall,
        **_figures(marks),
        "mrr": metrics.mrr(marks),
        "c_at_1": metrics.c_at_1_of(marks),
        "without_declining": {
            "f1": metrics.recipe(guessed).f1,
            "hits_at_1": metrics.hits_at_1(guessed),
        },
        "gerbil": {
            "macro": metrics.gerbil_macro(marks)._asdict(),
            "micro": metrics.gerbil_micro(marks)._asdict(),
            "qald": metrics.gerbil_qald(marks)._asdict(),
        },
        "answered": sum(mark.guesses > 0 for _, _, mark in scored),
        "wrong": sum(mark.guesses > 0 and not mark.rank for _, _, mark in scored),
        "answered_without_gold": sum(m.guesses > 0 and not m.answers for m in marks),
        "errors": sum(own.status == "error" for _, own in pairs),
        "declined": sum(own.status == "declined" for _, own, _ in scored),
        "missing": sum(own.status == "missing" for _, own, _ in scored),
        "skipped": len(pairs) - len(scored),
        "breakdown": {
            name: {value: _figures(own) for value, own in sorted(values.items())}
            for name, values in groups.items()
        },
        "steps": step_metrics(pairs),
        "malformed_gold": malformed_gold(dataset.examples),
        "lost_by_stage": dict(Counter(one["stage"] for one in lost).most_common()),
        "lost": lost,
    }


def scored_rows(dataset: Dataset, run: Run, report: Report, *, exact: bool) -> list[Report]:
    """One for each question, with the columns `rows.SCORED_COLUMNS`."""
    lost = {one["id"]: {"lost_at": one["stage"], "why": one["why"]} for one in report["lost"]}
    rows, marks = [], marks_of(dataset, run, rule_of(dataset, exact))
    for example, mark in zip(dataset.examples, marks, strict=True):
        own = run.get(example.id, Prediction())
        row = row_of_result(own.row or {"status": own.status})
        row |= {"id": example.id, "question": example.question, "gold": list(example.gold)}
        row |= {"answers": [guess.label or guess.value for guess in own.answers], "lost_at": None}
        row |= {"f1": mark.f1, "hit_at_1": mark.rank == 1} if example.gold else {}
        rows.append(row | lost.get(example.id, {}))
    return rows


def difference(dataset: Dataset, before: Run, after: Run, *, exact: bool = False) -> Report:
    """The questions on which the second run's F1 is higher, and those on which it is lower.

    On documents, no answer is better than a wrong one.
    """
    rule = rule_of(dataset, exact)
    marks = [marks_of(dataset.for_schema(schema_of(run)), run, rule) for run in (before, after)]
    changes: dict[str, list[Report]] = {"won": [], "lost": []}
    for example, *own_marks in zip(dataset.examples, *marks, strict=True):
        both = [run.get(example.id, Prediction()) for run in (before, after)]
        old, new = (_worth(example, *side) for side in zip(both, own_marks, strict=True))
        if old != new:
            is_won = new > old
            changes["won" if is_won else "lost"].append(
                {
                    "id": example.id,
                    "question": example.question,
                    "before": _shown(example, both[0]),
                    "after": _shown(example, both[1]),
                    "stage": blame(example, both[0 if is_won else 1], None, rule).stage,
                }
            )
    sides = {
        name: {
            **_figures(own),
            "provenance": _provenance([run[e.id] for e in dataset.examples if e.id in run]),
            "missing": sum(bool(e.gold) and e.id not in run for e in dataset.examples),
        }
        for name, run, own in zip(("before", "after"), (before, after), marks, strict=True)
    }
    if dataset.has_paragraphs:
        for side, run in zip(sides.values(), (before, after), strict=True):
            side["documents"] = score(dataset, run)["documents"]
    return {**sides, **changes}


def rule_of(dataset: Dataset, exact: bool) -> DateRule:
    if exact and dataset.has_tables:
        raise InputError("--exact is for GERBIL's data sets. Answers from tables have one rule.")
    if dataset.has_paragraphs:
        if exact:
            raise InputError("--exact is for GERBIL's data sets. Paragraphs have one rule.")
        return "paragraphs"
    if all(example.table for example in dataset.examples):
        return "cells"
    return "exact" if exact else dataset.format.dates


def marks_of(dataset: Dataset, run: Run, rule: DateRule) -> list[Overlap]:
    if not any(example.id in run for example in dataset.examples):
        raise InputError(f"{dataset.name} and the predictions have no question id in common.")
    return [e.overlap(run.get(e.id, Prediction()).answers, rule) for e in dataset.examples]


def _worth(example: Example, own: Prediction, mark: Overlap) -> tuple[float, ...]:
    return (mark.f1, mark.rank == 1) if example.paragraphs is None else (merit(example, own),)


def _shown(example: Example, own: Prediction) -> list[str]:
    """As the gold names them."""
    if example.paragraphs is not None:
        return [guess.value for guess in own.answers]
    return [guess.label or guess.value for guess in own.answers]


def _in_documents(example: Example, baseline: Baseline) -> Report:
    """What the documents tell of a lost question."""
    text = next((baseline.texts[one] for one in example.gold if one in baseline.texts), None)
    found = {"bm25": baseline.choices.get(example.id), "gold_text": text}
    if baseline.lacks(example.gold):
        return found | Blame(KB_LACKS_IT, f"It has no {example.gold[0]}.")._asdict()
    return found


def _figures(marks: Sequence[Overlap]) -> Report:
    return {
        "f1": metrics.recipe(marks).f1,
        "hits_at_1": metrics.hits_at_1(marks),
        "intervals": metrics.intervals(marks),
        "questions": sum(mark.answers > 0 for mark in marks),
    }


def _provenance(predictions: Sequence[Prediction]) -> dict[str, Any]:
    """Each field with all the values that the rows have for it."""
    found: dict[str, dict[Any, None]] = defaultdict(dict)
    for name, value in (item for own in predictions for item in (own.provenance or {}).items()):
        found[name] |= dict.fromkeys(value if isinstance(value, list) else [value])
    if len(kbs := found.get("kb", ())) > _KBS_NAMED:
        are_tables = list(found.get("schema", ())) == ["table"]
        found["kb"] = {f"{len(kbs):,} {'tables' if are_tables else 'KBs'}": None}
    return {
        name: next(iter(values)) if len(values) == 1 else ", ".join(sorted(map(str, values)))
        for name, values in found.items()
        if name != "given_checksum"  # it differs from row to row
    }
