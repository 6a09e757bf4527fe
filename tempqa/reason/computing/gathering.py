"""The operators that give a value from all of an answer's rows: its total time, tally or sum."""

import operator
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import reduce

from tempqa.common.copying import replace
from tempqa.reason.amounts import Length, Range
from tempqa.reason.arithmetic import Amount, amount_of, combined
from tempqa.reason.plan import Relation
from tempqa.reason.values import Datum, When, count_distinct
from tempqa.temporal import Date, Day, Precision, Span

#: A relation that a time has to stand in, to at least one of some others.
Bound = tuple[Relation, Sequence[When]]


def tally(certain: Sequence[Datum], possible: Sequence[Datum]) -> Range:
    """What is only possible counts if nothing is certain."""
    least, most = (Decimal(count_distinct(own)) for own in (certain, [*certain, *possible]))
    return Range(least or most, least, most)


def total(data: Iterable[Datum]) -> Amount | None:
    amounts = [amount for datum in data if (amount := amount_of(datum)) is not None]
    return reduce(lambda a, b: combined(operator.add, a, b), amounts) if amounts else None


def length(
    times: Sequence[tuple[Datum, Sequence[Bound]]], unit: str | None, as_of: Day
) -> tuple[Length | None, bool]:
    """With whether all the dated terms could be measured. Those to come count only alone."""
    terms = [(when, bounds) for when, bounds in times if isinstance(when, When) and when.period]
    spans = [
        (span, bounds)
        for when, bounds in terms
        if when.period and when.period.start and not when.is_over
        if (span := _with_its_last_day(when, as_of))
    ]
    begun = [(span, bounds) for span, bounds in spans if span.start.first <= as_of]
    parts = [part for span, bounds in begun or spans for part in _clipped(span, bounds, as_of)]
    # A term may end on the day, or in the year, that it began. A win or a launch has no length.
    brief = {when.span(as_of) for when, _ in terms if when.lasts}
    parts += [span for span, _ in begun or spans if span.is_point and span in brief]
    may_have_ended = any(span.end.first <= as_of < span.end.last for span, _ in begun)
    found = Length.of(parts, unit) if parts else None
    is_whole = len(spans) == len(terms) and not may_have_ended
    return (found if found and found.precision >= Precision.YEAR else None), is_whole


def _with_its_last_day(when: When, as_of: Day) -> Span | None:
    """A year of the calendar lasts until the next begins."""
    span = when.span(as_of)
    if span and when.kind == "calendar":
        return replace(span, end=Date.around(span.end.last.plus_days(1)))
    return span


def _clipped(span: Span, bounds: Sequence[Bound], as_of: Day) -> list[Span]:
    """The parts of a span that meet the conditions. At a moment, that is the time until then."""
    is_running = span.start.first <= as_of < span.end.last
    parts = [Span(span.start, Date.around(as_of)) if is_running else span]
    for relation, anchors in bounds:
        parts = [_clip(part, relation, anchor, as_of) for part in parts for anchor in anchors]
    return [part for part in parts if part.start < part.end]


def _clip(part: Span, relation: Relation, anchor: When, as_of: Day) -> Span:
    span, through = anchor.span(as_of), _with_its_last_day(anchor, as_of)
    assert span and through
    if relation == "after":
        return Span(max(part.start, through.end), part.end)
    if relation == "no_earlier":
        return Span(max(part.start, span.start), part.end)
    if relation == "no_later":
        return Span(part.start, min(part.end, through.end))
    if relation == "before" or span.is_point:
        return Span(part.start, min(part.end, span.start))
    return Span(max(part.start, span.start), min(part.end, through.end))
