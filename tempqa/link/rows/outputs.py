"""What a question may ask of some rows: a column, a date, a count, a sum, a yes or a no."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.parts import ANSWER, Foreseen, Part, Scope, Selection
from tempqa.link.rows.times import clock_features
from tempqa.link.rows.view import Col, Rows, unfolded_role
from tempqa.link.rows.wording import each, first_of
from tempqa.logic import Call, Lambda, Node, call
from tempqa.temporal import Duration, Precision

_MOST_COLUMNS = 12
_MOST_FORESEEN = 40


class Output(NamedTuple):
    part: Part
    kind: str
    foresee: Callable[[Rows], Foreseen]
    write: Callable[[Selection, Scope], Node]
    col: Col | None = None
    #: How many answers it has, if that is not one for any rows.
    size: Callable[[Rows], int] | None = None
    #: It makes no sense after a pick of one row.
    gathers: bool = False


def outputs(context: Context) -> Iterator[Output]:
    if context.wording.asks == "truth":
        yield Output(Part(["truth"]), "truth", lambda rows: truth(len(rows) > 0), _write_truth)
        return
    yield from (
        _column(context, col) for col in context.likeliest(context.view.cols, _MOST_COLUMNS)
    )
    yield from _times(context)
    yield from _counts(context)
    yield from _sums(context)


def figure(number: float) -> Foreseen:
    if np.isnan(number) or np.isinf(number):
        return ()
    value, label = (np.format_float_positional(round(number, n) + 0.0, trim="-") for n in (6, 2))
    return ((value, label),)


def truth(is_true: bool) -> Foreseen:
    return (("true", "yes"),) if is_true else (("false", "no"),)


def _write_truth(selection: Selection, scope: Scope) -> Node:
    rows = selection.write_rows(scope)
    if isinstance(rows, Lambda):
        return call("exists", rows.body)
    (picked := scope.beside(rows)).membership()
    return call("exists", *picked.atoms)


def asked_for(context: Context, col: Col, tag: str = "column") -> Part:
    """The features of a column as that which the question asks for."""
    wording, (tokens, fit) = context.wording, context.headings[col]
    asks, head = wording.asks, context.head
    is_head = bool(tokens & wording.head)
    has_head = any(heading.tokens & wording.head for heading in context.headings.values())
    guess = "head" if is_head else "other head" if has_head else "no head"
    variety = 3 * len(col.things) // max(1, col.filled)
    texts = [own for own in context.view.cols if own.kind == "text"]
    features = [
        *context.spoken(tag, col),
        f"{tag}|{guess} {fit}",
        f"{tag}|{guess} {col.kind}",
        f"{tag}|{guess} place {min(col.place, 3)}",
        f"{tag}|{guess} variety {variety} {col.kind}",
        f"{tag}|{guess} key {col.is_key} asks {asks}",
        f"{tag}|{guess} first text {[col] == texts[:1]}",
        f"{tag}|asks {asks} {col.kind}",
        f"{tag}|asks {asks} {guess}",
        f"{tag}|opens {wording.opening} {col.kind}",
        f"{tag}|asks {asks} role {col.field.column.role}",
        f"{tag}|{head} is {col.kind}",
        *[f"{tag}|{head} is key"] * col.is_key,
        *[f"{tag}|head in its cells"] * (len(col.postings.get(head, ())) > 1),
        *[f"{tag}|head in the caption, key {col.is_key}"] * (head in context.view.heading),
        *[f"{tag}|last of the head"] * bool(tokens >> max(0, wording.head.bit_length() - 1) & 1),
        *[f"{tag}|first header named"] * (first_of(tokens) == first_of(context.in_headers) >= 0),
        *(context.around(tag, tokens) if tokens else ()),
    ]
    if context.sheet.is_unfolded:
        named = {unfolded_role(m.col) for m in context.mentions if m.tokens & wording.head}
        features += [f"{unfolded_role(col)}|head is {role}" for role in sorted(named) or ["none"]]
        features += [f"{unfolded_role(col)}|{own}" for own in (head, wording.opening)]
    for own in col.header[:3] if col.field.column.levels else ():
        features += [f"{own}|asks {asks}", f"{own}|head {head}"]
        features += [f"{own}|beside {word}" for word in context.content_words if tag == "column"]
    if (role := col.field.column.role) in ("start", "end"):
        said, cue, _ = clock_features(context, role, None, 0)
        features, tokens = features + said, tokens | cue
    return Part(features, tokens, (), ((tokens, col.field.relation),))


def foreseen_cells(col: Col, rows: Rows) -> Foreseen:
    found: dict[str, str] = {}
    for cell in (col.field.cells[row] for row in rows[col.codes[rows] >= 0][: 5 * _MOST_FORESEEN]):
        number = cell.number if col.field.kind == "number" else None
        value = cell.date or (cell.text if number is None else figure(float(number))[0][0])
        found.setdefault(str(value), cell.text)
    return tuple(found.items())[:_MOST_FORESEEN]


def distinct(col: Col, rows: Rows) -> int:
    codes = col.codes[rows]
    return len(set(codes[codes >= 0].tolist()))


def _column(context: Context, col: Col) -> Output:
    def write(selection: Selection, scope: Scope) -> Node:
        pick = selection.pick
        is_flat = bool(
            pick and (pick.offset, pick.limit) == (0, 1) and distinct(col, selection.rows)
        )
        return selection.write(scope, lambda s: s.has(col.field.relation, ANSWER), is_flat=is_flat)

    part = asked_for(context, col)
    part.features = [*part.features, *context.crossed(f"gives {col.kind}")]
    return Output(part, "column", partial(foreseen_cells, col), write, col, partial(distinct, col))


def _times(context: Context) -> Iterator[Output]:
    sheet, wording = context.sheet, context.wording
    has_cells = {col.field.column.role for col in context.view.cols}
    wants_year = context.cue(["year"])
    is_finer = any(col.kind == "date" and col.field.column.role for col in context.view.cols)
    for part in ("start", "end") if sheet.has_ranges else ("whole",) * sheet.is_dated:
        needs_part = sheet.has_ranges and part not in has_cells
        for as_year in [False] * needs_part + [True] * bool(wants_year and is_finer):
            said, tokens, _ = clock_features(context, part, None, 0)
            features = [*said, *context.crossed("year" if as_year else "date")]
            foresee = partial(_foreseen_dates, context, part, as_year)
            own = Part(features, tokens | wants_year * as_year)
            yield Output(
                own, "date", foresee, partial(write_date, part, as_year), None, _sizer(foresee)
            )
    if sheet.has_ranges and (cue := context.cue(cues.LENGTH)):
        part_of_it = Part(context.crossed("duration"), cue | wording.asking)
        yield Output(part_of_it, "duration", partial(_foreseen_length, context), _write_length)


def _sizer(foresee: Callable[[Rows], Foreseen]) -> Callable[[Rows], int]:
    return lambda rows: len(foresee(rows[:8]))


def _foreseen_dates(context: Context, part: str, as_year: bool, rows: Rows) -> Foreseen:
    terms = filter(None, (context.sheet.terms[row] for row in rows[:_MOST_FORESEEN]))
    dates = filter(None, (t.period.end if part == "end" else t.period.start for t in terms))
    shown = (date.coarsened(Precision.YEAR) if as_year else date for date in dates)
    return tuple({str(date): date.label for date in shown}.items())


def write_date(part: str, as_year: bool, selection: Selection, scope: Scope) -> Node:
    def answer(own: Scope) -> None:
        if as_year:
            own.add("year", ANSWER, own.time(part))
        else:
            own.time(part, var=ANSWER)

    return selection.write(scope, answer)


def _foreseen_length(context: Context, rows: Rows) -> Foreseen:
    terms = filter(None, (context.sheet.terms[row] for row in rows[:_MOST_FORESEEN]))
    spans = [
        t.period.span(context.wording.as_of) for t in terms if t.period.start and not t.is_over
    ]
    return ((str(total := Duration.total(spans)), total.label),) if spans else ()


def _write_length(selection: Selection, scope: Scope) -> Node:
    return selection.write(scope, lambda own: own.add("duration", ANSWER, own.time()))


def write_count(col: Col | None, selection: Selection, scope: Scope) -> Call:
    if col is None:
        return call("count", selection.write_rows(scope))
    return call("count", selection.write(scope, lambda own: own.has(col.field.relation, ANSWER)))


def _counts(context: Context) -> Iterator[Output]:
    if not (cue := context.cue(cues.COUNT)):
        return
    head = context.wording.head
    named = [col for col in context.view.cols if context.headings[col].tokens & head]
    features = [*context.crossed("count"), f"count|head {context.head}"]
    features += {f"count|head is {col.kind}" for col in named} or ["count|head is no column"]
    part = Part(
        features, cue | head * (not named) | sum(1 << at for at in each(head & context.in_headers))
    )
    yield Output(
        part, "count", lambda rows: figure(len(rows)), partial(write_count, None), gathers=True
    )
    repeating = (col for col in context.view.cols if len(col.things) < context.sheet.size)
    for col in context.likeliest(repeating, 2):
        part = asked_for(context, col, "distinct")
        part.features = [*part.features, *context.crossed("distinct")]
        part.tokens |= cue | context.cue(("differ", "distinct", "uniqu"))
        foresee = partial(lambda col, rows: figure(distinct(col, rows)), col)
        yield Output(part, "distinct", foresee, partial(write_count, col), col, gathers=True)


def total(col: Col, rows: Rows, name: str = "sum") -> float:
    numbers = col.numbers[rows]
    numbers = numbers[~np.isnan(numbers)]
    return (
        float(numbers.sum() / (len(numbers) if name == "average" else 1))
        if len(numbers)
        else np.nan
    )


def write_numbers(col: Col, selection: Selection, scope: Scope) -> Node:
    return selection.write(scope, lambda own: own.has(col.field.numbers, ANSWER))


def _sums(context: Context) -> Iterator[Output]:
    def output(name: str, cue: int, col: Col) -> Output:
        part = asked_for(context, col, "summed")
        part.features, part.tokens = [*part.features, *context.crossed(name)], part.tokens | cue
        return Output(
            part,
            name,
            lambda rows: figure(total(col, rows, name)),
            lambda selection, scope: call(name, write_numbers(col, selection, scope)),
            col,
            gathers=True,
        )

    for name, words in (("sum", cues.SUM), ("average", cues.AVERAGE)):
        if cue := context.cue(words):
            yield from (output(name, cue, col) for col in context.numeric(4))
