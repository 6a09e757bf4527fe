"""Scores as text for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

_Report = Mapping[str, Any]

_LOST_SHOWN = 10
_ABSENT = "–"
_CELL_METRICS = {"exact_match": "Exact match", "token_f1": "Token F1"}
_STEP_NAMES = {"lambda": "λ", "kb-lambda": "KB-specific λ"}
_GOLD_NAMES = {"amr": "AMR", "sparql": "SPARQL (the ceiling)", **_STEP_NAMES}


def scores(report: _Report, all_lost: bool) -> Iterator[str]:
    yield f"{report['dataset']} ({report['format']})"
    facts = (
        f"{name.replace('_', ' ')}: {value}"
        for name, value in report["provenance"].items()
        if value
    )
    yield from (
        f"  {fact}"
        for fact in (*facts, f"gold: {report['gold']}", f"matching: {report['matching']}")
    )
    if "documents" in report:
        for section in filter(
            None, map(list, [*_documents(report["documents"]), _lost(report, all_lost)])
        ):
            yield from ("", *section)
        return
    yield ""
    yield (
        "{questions} questions: {answered} answered ({wrong} wrongly), {declined} declined. "
        "{skipped} more have no gold answer; {answered_without_gold} of those got one."
    ).format(**report)
    sections = (
        [_ablation(report)]
        if "ablation" in report
        else [_answers(report), *_groups(report), _steps(report)]
    )
    if "contexts" in report:
        sections = list(_contexts(report["contexts"]))
    elif "tables" in report:
        sections.insert(0, _cells(report["tables"]))
    for section in filter(None, map(list, [*sections, _lost(report, all_lost)])):
        yield from ("", *section)


def changes(report: _Report) -> Iterator[str]:
    if "documents" in report["before"]:
        figures = [report[name]["documents"] for name in ("before", "after")]
        yield from table(["", "Before", "After"], document_rows(figures))
        yield from _why_no_bm25(figures)
    else:
        sides = [
            [name.capitalize(), *_with_intervals(report[name])] for name in ("before", "after")
        ]
        yield from table(["", "Questions", "F1 (95% interval)", "Hits@1 (95% interval)"], sides)
    old, new = (report[side]["provenance"] for side in ("before", "after"))
    rows = [[name.replace("_", " "), old.get(name, ""), new.get(name, "")] for name in old | new]
    yield from ("", *table(["", "Before", "After"], rows)) if rows else ()
    for outcome, stage in (("won", "was lost at"), ("lost", "now lost at")):
        yield from ("", f"{outcome.capitalize()}: {len(report[outcome])}")
        for one in report[outcome]:
            before, after = (_few(one[side]) for side in ("before", "after"))
            yield f"  {one['id']}  {one['question']}"
            yield f"      {before} → {after} ({stage}: {one['stage']})"


def calibration(bands: Iterable[tuple[float, float, int, float, float]]) -> Iterator[str]:
    rows = [[f"{start:.1f} to {end:.1f}", *rest] for start, end, *rest in bands]
    return table(["Confidence, held out", "Answers", "Mean", "Right"], rows)


def compared_on_documents(scores: Sequence[_Report]) -> list[list[Any]]:
    """The rows of `compare`'s table."""
    rows = document_rows([own["documents"] for own in scores])
    return [*rows, ["Mean seconds", *(own["mean_seconds"] for own in scores)]]


def document_rows(sides: Sequence[_Report]) -> list[list[Any]]:
    """With a column for each side. A row that none has a figure for is left out."""
    rows = zip(*(_document_column(own).items() for own in sides), strict=True)
    return [
        [row[0][0], *(_ABSENT if cell is None else cell for _, cell in row)]
        for row in rows
        if any(cell is not None for _, cell in row)
    ]


def _document_column(own: _Report) -> dict[str, Any]:
    from tempqa.evaluation.scores.documents import OUTCOMES  # `ask` does without it

    spans = own["spans"]
    return {
        "c@1 (95% interval)": _c_at_1(own),
        "Plain BM25's accuracy": own["bm25_accuracy"],
        "c@1 less BM25's accuracy": _lead(own),
        "Accuracy: right, of all": own["accuracy"],
        "Accuracy, with withheld candidates": own["accuracy_with_withheld"],
        "Answerable questions": own["questions"],
        **{f"  {title}": own["counts"][name] for name, title in OUTCOMES.items()},
        "Unanswerable, left unanswered": _left_unanswered(own),
        "Span F1, with no answer as 0": own["span_f1"],
        "Right paragraphs with a gold span": spans["questions"] or None,
        **{f"  {title}": spans[name] for name, title in _CELL_METRICS.items()},
    }


def _documents(figures: _Report) -> Iterator[Iterable[str]]:
    head, *rows = document_rows([figures])
    yield [*table(head, rows), *_why_no_bm25([figures])]
    heads = [
        "Answerable",
        "c@1",
        "BM25",
        "Accuracy",
        "With withheld",
        "Span F1",
        "Unanswerable, left",
    ]
    for name, values in figures["breakdown"].items():
        rows = [
            [
                value,
                own["questions"],
                _c_at_1(own),
                *(own[key] for key in ("bm25_accuracy", "accuracy", "accuracy_with_withheld")),
                own["spans"]["token_f1"],
                _left_unanswered(own),
            ]
            for value, own in values.items()
        ]
        yield table(
            [f"By {name}", *heads], [[_ABSENT if c is None else c for c in r] for r in rows]
        )


def _c_at_1(own: _Report) -> str | None:
    return with_interval(own["c_at_1"], own["intervals"]["c_at_1"]) if own["questions"] else None


def _lead(own: _Report) -> str | None:
    if own["above_bm25"] is None:
        return None
    return "{:+.3f} ({:+.2f} to {:+.2f})".format(own["above_bm25"], *own["intervals"]["above_bm25"])


def _left_unanswered(own: _Report) -> str | None:
    left = own["unanswerable"]
    return "{share:.3f} ({unanswered} of {questions})".format(**left) if left["questions"] else None


def _why_no_bm25(sides: Sequence[_Report]) -> Iterator[str]:
    for why in filter(None, dict.fromkeys(own["why_no_bm25"] for own in sides)):
        yield f"There is no BM25 baseline. {why}"


def _answers(report: _Report) -> Iterator[str]:
    headline = ["Benchmark's recipe", report["macro_precision"], report["macro_recall"]]
    bold, intervals = report["without_declining"], report["intervals"]
    rows = [
        [*headline, with_interval(report["f1"], intervals["f1"])],
        ["  without declining", "", "", bold["f1"]],
        *(
            [f"GERBIL {name.replace('qald', 'QALD')}", *figures.values()]
            for name, figures in report["gerbil"].items()
        ),
    ]
    yield from table(["Answers", "Precision", "Recall", "F1 (95% interval)"], rows)
    yield ""
    yield from table(
        ["Hits@1", with_interval(report["hits_at_1"], intervals["hits_at_1"])],
        [
            ["  without declining", bold["hits_at_1"]],
            ["MRR", report["mrr"]],
            ["c@1", report["c_at_1"]],
        ],
    )


def _groups(report: _Report) -> Iterator[Iterator[str]]:
    for name, values in report["breakdown"].items():
        if name == "tag" and "tables" in report:  # `_cells` has shown them
            continue
        rows = [[value, *_with_intervals(figures)] for value, figures in values.items()]
        yield table([f"By {name}", "Questions", "F1", "Hits@1"], rows)


def _cells(figures: _Report) -> Iterator[str]:
    def row(name: str, own: _Report) -> list[Any]:
        shown = (with_interval(own[metric], own["intervals"][metric]) for metric in _CELL_METRICS)
        return [name, own["questions"], *shown]

    rows = [
        row("All", figures),
        ["  without declining", "", *figures["without_declining"].values()],
        *(row(tag, own) for tag, own in figures["by_tag"].items()),
    ]
    return table(["On tables", "Questions", "Exact match (95% interval)", "Token F1"], rows)


def _contexts(contexts: _Report) -> Iterator[Iterator[str]]:
    from tempqa.evaluation.scores.tables import CONTEXT_NAMES  # `ask` does without it

    sides = list(contexts.values())
    for metric, title in _CELL_METRICS.items():
        overall = (with_interval(own[metric], own["intervals"][metric]) for own in sides)
        rows = [
            ["All", sides[0]["questions"], *overall],
            ["  without declining", "", *(own["without_declining"][metric] for own in sides)],
            *(
                [tag, first["questions"], *(own["by_tag"][tag][metric] for own in sides)]
                for tag, first in sides[0]["by_tag"].items()
            ),
        ]
        yield table([title, "Questions", *(CONTEXT_NAMES[name] for name in contexts)], rows)


def _steps(report: _Report) -> Iterator[str]:
    columns = ("questions", "precision", "recall", "f1", "match")
    rows = [
        [_STEP_NAMES.get(name, name), *(figures.get(column, "") for column in columns)]
        for name, figures in report["steps"].items()
    ]
    return table(["Steps", "Questions", "Precision", "Recall", "F1", "Match"], rows)


def _ablation(report: _Report) -> Iterator[str]:
    categories = list(report["breakdown"].get("category", ()))
    rows = [
        [
            _GOLD_NAMES.get(stage, stage),
            *(one[name] for name in ("macro_precision", "macro_recall", "f1")),
            one["without_declining"]["f1"],
            *(one["breakdown"]["category"][name]["f1"] for name in categories),
        ]
        for stage, one in report["ablation"].items()
    ]
    heads = ["Gold up to", "Precision", "Recall", "F1", "F1, no declining"]
    return table([*heads, *(f"F1, {name}" for name in categories)], rows)


def _lost(report: _Report, all_lost: bool) -> Iterator[str]:
    head = "Lost, with no gold, at" if "ablation" in report else "Lost at"
    yield from table([head, "Questions"], [list(i) for i in report["lost_by_stage"].items()])
    # What no stage could have won is of the least interest.
    lost = sorted(report["lost"], key=lambda one: one["stage"] == "the KB lacks it")
    shown = lost if all_lost else lost[:_LOST_SHOWN]
    yield from [""] if shown else []
    for one in shown:
        yield from (f"{one['id']}  {one['question']}", f"    {one['stage']}: {one['why']}")
        yield f"    wanted {_few(one['gold'])}; got {_few(one['answers'])}"
    if len(lost) > len(shown):
        yield f"and {len(lost) - len(shown)} more; --lost lists them all"


def _with_intervals(figures: _Report) -> list[Any]:
    shown = (
        with_interval(figures[name], figures["intervals"][name]) for name in ("f1", "hits_at_1")
    )
    return [figures["questions"], *shown]


def with_interval(value: float, interval: Sequence[float]) -> str:
    return f"{value:.3f} ({interval[0]:.2f} to {interval[1]:.2f})"


def _few(labels: Sequence[str]) -> str:
    return (", ".join(labels[:3]) + (", ..." if len(labels) > 3 else "")) or "no answer"


def table(heads: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    cells = [
        [f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in (heads, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells if rows else ():
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
