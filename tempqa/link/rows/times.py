"""The filters that a question's dates allow. They foresee what the rules of time will keep."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.parts import Filter, Part, Scope
from tempqa.link.rows.view import Col, Days, Mask, View, day_number
from tempqa.link.rows.wording import Stated
from tempqa.logic import call, date_term
from tempqa.temporal import Date, Day

_OF_ENDS = {"start": cues.STARTS, "end": cues.ENDS}


def by_dates(context: Context) -> Iterator[Filter]:
    yield from _by_tense(context)
    for date in context.wording.dates:
        for part, col in clocks(context):
            for relation, own in _relations(date):
                mask = kept(
                    context.view,
                    part,
                    col,
                    relation,
                    own.first.first,
                    own.last.last,
                    context.wording.as_of,
                )
                tag = f"date {relation}"
                features = [
                    f"date|{date.signal} as {relation}",
                    f"{tag}|{'none' if not mask.any() else 'all' if mask.all() else 'some'}",
                    f"date|{own.terms[0].name} {own.first.precision} {len(own.terms)}",
                    *context.around("date", date.tokens | date.signal_tokens),
                    *["date|in a name"] * bool(date.tokens & context.named),
                ]
                said, tokens, columns = clock_features(context, part, col, date.tokens)
                tokens |= date.tokens | date.signal_tokens
                side = None if relation == "overlap" or col else ("time", relation == "before")
                yield Filter(
                    Part(features + said, tokens, (), columns),
                    tag,
                    mask,
                    partial(_write, part, col, relation, own),
                    col,
                    date.tokens,
                    side,
                    merit=3.0 + bool(columns) - bool(col) - 0.5 * (part != "whole"),
                )


def _by_tense(context: Context) -> Iterator[Filter]:
    """ "Who is mayor" asks about now."""
    wording = context.wording
    if context.sheet.has_ranges and not wording.dates and context.cue(("is", "doe", "are")):
        today = Date.around(wording.as_of)
        now = Stated(0, (call("now"),), today, today, "overlap", 0)
        mask = kept(context.view, "whole", None, "overlap", today.first, today.last, today.first)
        write = partial(_write, "whole", None, "overlap", now)
        yield Filter(Part(context.crossed("present tense")), "now", mask, write, merit=1.0)


def clocks(context: Context) -> Iterator[tuple[str, Col | None]]:
    """What a time may be said of: the row's period, an end of that, or another column's date."""
    sheet = context.sheet
    yield from [("whole", None)] * sheet.is_dated
    yield from [("start", None), ("end", None)] * sheet.has_ranges
    others = (c for c in context.view.cols if c.field.kind == "date" and not c.field.column.role)
    others = (c for c in others if context.headings[c].tokens or not sheet.has_ranges)
    yield from (("whole", col) for col in context.likeliest(others, 2))


def clock_features(
    context: Context, part: str, col: Col | None, near: int
) -> tuple[list[str], int, tuple[tuple[int, str], ...]]:
    """With the tokens that speak of the clock, and its column."""
    if col:
        tokens = context.headings[col].tokens
        return context.spoken("clock", col, near), tokens, ((tokens, col.field.relation),)
    roles = ("range", "moment") if part == "whole" else (part,)
    tokens = context.cue(_OF_ENDS.get(part, ()))
    features = [f"clock {part}|cued {bool(tokens)}"]
    for own in (c for c in context.view.cols if c.field.column.role in roles):
        tokens |= context.headings[own].tokens
        features.append(f"clock {part}|header {context.headings[own].fit}")
    features += context.crossed(f"clock {part}") if part != "whole" else []
    return features, tokens, ()


def _relations(date: Stated) -> Iterator[tuple[str, Stated]]:
    """ "By 1950" is before 1951, and "since 1950" after 1949."""
    if date.signal not in ("by", "since"):
        yield date.signal, date
        return
    day = date.last.last.plus_days(1) if date.signal == "by" else date.first.first.plus_days(-1)
    edge = Date.around(day, date.first.precision)
    shifted = date._replace(terms=(date_term(edge),), first=edge, last=edge)
    yield "before" if date.signal == "by" else "after", shifted
    yield "overlap", date


def _write(part: str, col: Col | None, relation: str, date: Stated, scope: Scope) -> None:
    time, anchor = scope.time(part, col), scope.fresh("j")
    scope.add("interval", anchor, *date.terms)
    scope.add(relation, time, anchor)


def kept(
    view: View, part: str, col: Col | None, relation: str, first: Day, last: Day, as_of: Day
) -> Mask:
    """The rows that surely stand so to the days from `first` to `last`; or else those that may."""
    start, end = _bounds(view, part, col, as_of)
    low, high = day_number(first), day_number(last)
    if relation == "overlap":
        sure, maybe = (
            (start.last <= high) & (end.first >= low),
            (start.first <= high) & (end.last >= low),
        )
    elif relation == "before":
        sure, maybe = start.last < low, start.first < low
    else:
        sure = (end.first > high) | (start.first >= high)
        maybe = sure | (end.last > high)
    if part == "whole" and not col and relation != "before":
        sure &= ~view.is_over | (start.first >= (low if relation == "overlap" else high))
        maybe &= ~view.is_over | (first != as_of)
    found: Mask = sure if sure.any() else maybe
    return found


def _bounds(view: View, part: str, col: Col | None, as_of: Day) -> tuple[Days, Days]:
    if col or part != "whole":
        days = col.days if col else view.starts if part == "start" else view.ends
        return days, days
    start = Days(
        *(np.where(np.isnan(a), b, a) for a, b in zip(view.starts, view.ends, strict=True))
    )
    still = np.maximum(start.first, day_number(as_of))
    return start, Days(*(np.where(np.isnan(side), still, side) for side in view.ends))
