"""Which of the query's rows are answers: the nearest to an anchor, or the nth in a series."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby

from tempqa.common.copying import replace
from tempqa.reason.outcome import Match
from tempqa.reason.plan import Order, Plan
from tempqa.reason.standings import days_of, standings
from tempqa.temporal import Date, Day, Span

_Timed = tuple[Span, Match]


def choose(
    plan: Plan,
    matches: Sequence[Match],
    anchors: Sequence[Span],
    as_of: Day,
    *,
    is_a_post: bool = False,
) -> list[Match]:
    """`anchors` are the spans of the condition `plan.nearest`."""
    order, nearest = plan.order, plan.nearest
    if order is None or order.limit is None:
        return list(matches)
    places = range(order.offset + 1, order.offset + order.limit + 1)
    if recorded := [match for match in matches if match.ordinal and match.ordinal in places]:
        return recorded
    pool = matches if nearest else _certain_first(matches)
    timed = [(span, match) for match in pool if (span := match.span(order.time, as_of))]
    if not timed:
        return [
            replace(match, certain=False, undated=True)
            for match in pool
            if len(pool) > order.offset
        ]
    if order.offset and order.limit == 1 and (counted := _from_recorded(timed, order.offset + 1)):
        return counted
    by_term = defaultdict(list)
    for span, match in timed:
        by_term[match.anchor_term].append((span, match))
    chosen = []
    for term, group in by_term.items():
        if nearest and not nearest.rival and (order.offset, order.limit) == (0, 1):
            chosen += _adjacent(group, anchors[term - 1], before=order.descending)
        else:
            if is_a_post and nearest and order.descending:
                group = _without_interludes(group, anchors[term - 1])
            chosen += [match for match in _ranked(plan, order, group) if match.ordinal is None]
    return chosen


def _from_recorded(timed: list[_Timed], place: int) -> list[Match]:
    """Count terms from the nearest whose place is recorded. Fewer can be missing on the way."""
    in_order = (match for _, match in sorted(timed, key=lambda pair: pair[0]))
    terms = [list(own) for _, own in groupby(in_order, key=lambda match: match.value)]
    steps = [(place - m.ordinal, at) for at, own in enumerate(terms) for m in own if m.ordinal]
    step, at = min(steps, key=lambda pair: abs(pair[0]), default=(place, 0))
    if abs(step) >= place - 1 or not 0 <= at + step < len(terms):
        return []
    return [match for match in terms[at + step][:1] if match.ordinal is None]


def _certain_first(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.certain] or list(matches)


def _adjacent(timed: list[_Timed], anchor: Span, *, before: bool) -> list[Match]:
    """What held just before or just after a date or an event; or else the nearest."""
    if before:
        eve = anchor.start.first.plus_days(-1)
        holding = [m for span, m in timed if span.end.last >= eve and not span.is_point]
        nearest = max(span.end.first for span, _ in timed)
        return _certain_first(holding or [m for span, m in timed if span.end.first == nearest])
    morrow = anchor.end.last.plus_days(1)
    holding = [m for span, m in timed if span.start.first <= morrow and not span.is_point]
    nearest = min(span.start.first for span, _ in timed)
    return _certain_first(holding or [m for span, m in timed if span.start.first == nearest])


def _without_interludes(timed: list[_Timed], anchor: Span) -> list[_Timed]:
    """Who only stood in during another's term came before nobody but that one."""

    def is_within(inner: Span, outer: Span) -> bool:
        return outer.start.last < inner.start.first and inner.end.last < outer.end.first

    ended = [span for span, _ in timed if span.end.first <= anchor.start.last]
    return [pair for pair in timed if not any(is_within(pair[0], outer) for outer in ended)]


def _ranked(plan: Plan, order: Order, timed: list[_Timed]) -> list[Match]:
    """The distinct answers at the places asked for, by their start. Ties are kept."""
    starts: dict[Hashable, tuple[Date, Match]] = {}
    for span, match in sorted(timed, key=lambda pair: pair[0], reverse=order.descending):
        starts.setdefault(match.identity(plan), (span.start, match))
    places = range(order.offset, order.offset + (order.limit or 0))
    keys = [days_of(date) for date, _ in starts.values()]
    placed = zip(standings(keys, descending=order.descending), starts.values(), strict=True)
    return [
        match if standing.is_surely_at(places) else replace(match, certain=False)
        for standing, (_, match) in placed
        if standing.may_be_at(places)
    ]
