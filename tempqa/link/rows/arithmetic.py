"""Sketches that compute with two figures: a difference, a ratio, a percentage, a comparison."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.filters import are_apart
from tempqa.link.rows.outputs import figure, total, truth, write_count, write_date, write_numbers
from tempqa.link.rows.parts import (
    ANSWER,
    Filter,
    Foreseen,
    Part,
    Scope,
    Selection,
    Sketch,
    name,
    ordered,
)
from tempqa.link.rows.picks import edge, extreme, polarity
from tempqa.link.rows.selections import picked, selection_of
from tempqa.link.rows.view import Col, Series
from tempqa.link.rows.wording import each, first_of
from tempqa.logic import Node, call

_MOST_PAIRS = 40
_COMPARABLE = ("cell", "equal", "date overlap")


class Measure(NamedTuple):
    """One number for some rows; NaN if they have none."""

    part: Part
    kind: str
    of: Callable[[Selection], float]
    write: Callable[[Selection, Scope], Node]
    col: Col | None = None


class _Pair(NamedTuple):
    kind: str
    first: tuple[Selection, Measure]
    second: tuple[Selection, Measure]
    #: Tokens that only the pair as a whole accounts for.
    tokens: int = 0


def calculations(
    context: Context, found: Sequence[Filter], sets: Sequence[Selection]
) -> Iterator[Sketch]:
    yield from _ranks(context, sets)
    if not (operations := list(_operations(context))):
        return
    for pair in _pairs(context, found, sets, list(_measures(context))):
        (one, measure), (other, other_measure) = pair.first, pair.second
        first, second = measure.of(one), other_measure.of(other)
        if np.isnan(first) or np.isnan(second):
            continue
        parts = (*one.parts, *other.parts, measure.part, other_measure.part)
        for operation, part in operations:
            if operation == "sum" and pair.kind not in ("extremes", "columns"):
                continue
            if measure.kind == "place" and not operation.startswith("exceeds"):
                continue
            kind = f"{operation}|{pair.kind}"
            joint = Part(
                [kind, f"{kind} {measure.kind}", f"{operation}|{first > second}"], pair.tokens
            )
            swaps = operation == "exceeds not" or (operation == "difference" and first < second)
            numbers = (second, first) if swaps else (first, second)
            sides = (pair.second, pair.first) if swaps else (pair.first, pair.second)
            formula = operation.split()[0]
            yield Sketch(
                (*dict.fromkeys(parts), part, joint),
                partial(_foreseen, formula, *numbers),
                partial(_write, formula, sides),
            )


def _operations(context: Context) -> Iterator[tuple[str, Part]]:
    wording = context.wording
    if wording.asks == "truth":
        cue = context.cue(cues.COMPARATIVE | cues.BEFORE | cues.AFTER | cues.OVER | cues.UNDER)
        words = [wording.at(at) for at in each(cue)]
        is_more = {word in cues.HIGH for word in words if word in cues.HIGH | cues.LOW}
        for operation in ("exceeds", "exceeds not") if cue else ():
            if is_more == {operation != "exceeds"}:
                continue
            features = [f"{operation}|{word}" for word in (*words, *map(polarity, words))]
            yield operation, Part([operation, *features], cue)
        return
    spans = wording.asks in ("how long", "how many", "how much")
    allowed = {
        "difference": context.cue(cues.DIFFERENCE)
        | (context.cue(cues.MUST_BE_USED) | wording.asking) * spans,
        "ratio": context.cue(cues.RATIO),
        "percentage": context.cue(cues.PERCENTAGE) & ~(context.in_headers & wording.find(["%"])),
        "sum": context.cue(("sum", "total", "combin", "add", "togeth")),
    }
    for heading in (one for one in context.headings.values() if one.fit == "all"):
        for own in ("ratio", "percentage"):  # a column "Share" has it worked out already
            allowed[own] &= ~(heading.tokens * (heading.tokens.bit_count() == 1))
    for operation, cue in allowed.items():
        yield from [(operation, Part(context.crossed(f"two {operation}"), cue))] * bool(cue)


def _foreseen(formula: str, first: float, second: float) -> Foreseen:
    if formula == "exceeds":
        return truth(first > second)
    if formula in ("sum", "difference"):
        return figure(first + second if formula == "sum" else first - second)
    return figure(first / second * (100 if formula == "percentage" else 1)) if second else ()


def _write(formula: str, sides: Sequence[tuple[Selection, Measure]], scope: Scope) -> Node:
    return call(formula, *(measure.write(rows, scope.beside()) for rows, measure in sides))


def _measures(context: Context) -> Iterator[Measure]:
    def write_number(col: Col, selection: Selection, scope: Scope) -> Node:
        query = write_numbers(col, selection, scope)
        return call("sum", query) if len(selection.rows) > 1 and not selection.pick else query

    def number(col: Col, selection: Selection) -> float:
        return _only(col.numbers[selection.rows]) if selection.pick else total(col, selection.rows)

    for col in context.numeric(4):
        tokens = context.headings[col].tokens
        features = context.spoken("measure", col) + ["measure|head"] * bool(
            tokens & context.wording.head
        )
        part = Part(features, tokens, (), ((tokens, col.field.relation),))
        yield Measure(part, "number", partial(number, col), partial(write_number, col), col)
    part = Part(context.crossed("measure count"))
    yield Measure(part, "count", lambda s: len(s.rows) or np.nan, partial(write_count, None))
    view = context.view
    for end in (
        ("start", "end") if context.sheet.has_ranges else ("whole",) * context.sheet.is_dated
    ):
        years = (view.ends if end == "end" else view.starts).first // 10_000
        part = Part(
            [*context.crossed("measure year"), f"measure|{end}"], context.cue(("year", "long"))
        )
        year = partial(lambda years, s: _only(years[s.rows]), years)
        yield Measure(part, end, year, partial(write_date, end, True))
    for series in context.series[:1]:
        place = partial(lambda series, s: _only(series.places[s.rows]), series)
        yield Measure(
            Part(context.crossed("measure place")), "place", place, partial(_write_place, series)
        )


def _write_place(series: Series, selection: Selection, scope: Scope) -> Node:
    return selection.write(scope, lambda own: own.has(series.relation, ANSWER))


def _only(numbers: np.ndarray) -> float:
    return float(numbers[0]) if len(numbers) and (numbers == numbers[0]).all() else np.nan


def _pairs(
    context: Context, found: Sequence[Filter], sets: Sequence[Selection], measures: list[Measure]
) -> Iterator[_Pair]:
    plain = [s for s in sets if len(s.rows) and all(f.kind in _COMPARABLE for f in s.filters)]
    for one, other in list(_two_rows(context, found, plain))[:_MOST_PAIRS]:
        yield from (_Pair("rows", (one, m), (other, m)) for m in measures)
    numbers = [m for m in measures if m.col]
    named = sorted((m for m in numbers if m.part.tokens), key=lambda m: first_of(m.part.tokens))
    columns = [
        (a, b)
        for a, b in combinations(named, 2)
        if a.part.tokens & ~b.part.tokens and b.part.tokens & ~a.part.tokens
    ]
    by_kind = {measure.kind: measure for measure in measures}
    nothing = Part(())
    for rows in plain[:_MOST_PAIRS]:
        yield from (_Pair("columns", (rows, a), (rows, b)) for a, b in columns)
        if "end" in by_kind:
            yield _Pair("term", (rows, by_kind["end"]), (rows, by_kind["start"]))
        for measure in (*numbers, by_kind["count"]) if rows.filters else ():
            yield _Pair("share", (rows, measure), (sets[0], measure), context.cue(("total", "all")))
        if len(rows.rows) < 2:
            continue
        high, low = context.cue(cues.HIGH | cues.GOOD), context.cue(cues.LOW | cues.BAD)
        for measure in numbers if (high and low) or context.cue(["rang"]) else ():
            assert measure.col is not None
            top, bottom = (
                picked(context, rows, extreme(measure.col, d, nothing)) for d in (True, False)
            )
            yield _Pair("extremes", (top, measure), (bottom, measure), high | low)
        for series in context.series[:1]:
            last, first = (picked(context, rows, edge(series, d, nothing)) for d in (True, False))
            early, late = context.cue(cues.EARLY), context.cue(cues.LATE)
            for measure in (m for m in measures if m.kind != "count"):
                kind = f"ends {bool(early and late)}"
                yield _Pair(kind, (last, measure), (first, measure), early | late)


def _two_rows(
    context: Context, found: Sequence[Filter], sets: Sequence[Selection]
) -> Iterator[tuple[Selection, Selection]]:
    """Two selections that differ in one filter, in the order in which the question has them."""
    comparable = sorted((f for f in found if f.kind in _COMPARABLE), key=lambda f: -f.merit)[:12]
    rivals = [
        sorted((a, b), key=lambda one: first_of(one.own & ~(a.own & b.own)))
        for a, b in combinations(comparable, 2)
        if a.col is b.col and are_apart(a, b)
    ]
    for one, other in rivals:
        for common in sets:
            if all(
                not f.own & (one.own | other.own) and f.col is not one.col for f in common.filters
            ):
                first, second = (selection_of(context, (*common.filters, f)) for f in (one, other))
                if len(first.rows) and len(second.rows):
                    yield first, second


def _ranks(context: Context, sets: Sequence[Selection]) -> Iterator[Sketch]:
    """ "Where does X rank by goals"."""
    if not (cue := context.cue(cues.RANK)) or any(
        cue & h.tokens for h in context.headings.values()
    ):
        return
    for rows in (s for s in sets if len(s.rows) == 1 and s.filters):
        sought, *others = sorted(rows.filters, key=lambda f: f.col.place if f.col else 99)
        if (
            sought.kind != "cell"
            or len(sought.part.cells) != 1
            or (int(sought.mask.sum()) > 1 and not others)
        ):
            continue
        among = selection_of(context, tuple(others))
        for col in context.numeric(2):
            if np.isnan(own := col.numbers[rows.rows[0]]):
                continue
            tokens = context.headings[col].tokens
            features = [*context.crossed("rank"), *context.spoken("measure", col)]
            part = Part(features, cue | tokens, (), ((tokens, col.field.relation),))
            place = 1 + int((col.numbers[among.rows] > own).sum())
            yield Sketch(
                (*rows.parts, part),
                partial(figure, place),
                partial(_write_rank, sought, among, col),
            )


def _write_rank(sought: Filter, among: Selection, col: Col, scope: Scope) -> Node:
    assert sought.col is not None
    for one in among.filters:
        one.write(scope)
    scope.has(sought.col.field.relation, ANSWER)
    order = ordered(scope, ANSWER, lambda own: own.has(col.field.numbers, "number"), True)
    return call("rank", name(sought.part.cells[0][1]), order)
