"""Where on the timeline lies the length of time that is the answer."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from tempqa.reason import Outcome
from tempqa.reason.amounts import Length
from tempqa.result.drawing.timeline import Bar
from tempqa.temporal import Date, Day, Span

_MOST_ENDS = 16


def measured(outcome: Outcome, bars: Sequence[Bar], as_of: Day) -> list[Bar]:
    """Only stretches that do add up to the answer are drawn."""
    length = outcome.items[0].values[0] if len(outcome.items) == 1 else None
    if not isinstance(length, Length):
        return []
    if length.is_age and (life := _age(bars)):
        return [life]
    for spans in _stretches(bars, Date.around(as_of)):
        own = Length.of(spans)
        if abs(own.days.value - abs(length.days.value)) <= 1:  # a bound's last day counts
            label = (length if length.written else own).duration.label
            return [Bar(label, "measured", str(x.start), str(x.end)) for x in Span.merged(spans)]
    return []


def _age(bars: Sequence[Bar]) -> Bar | None:
    births, times = ([x.start for x in bars if x.role == role] for role in ("chosen", "anchor"))
    if len(births) != 1 or len(times) != 1 or not (births[0] and times[0]):
        return None
    is_in_order = Date.read(births[0]) <= Date.read(times[0])
    return Bar("the age", "measured", births[0], times[0]) if is_in_order else None


def _stretches(bars: Sequence[Bar], today: Date) -> Iterator[list[Span]]:
    """The answer's own terms; those cut to an anchor; or from one date to another."""

    def spans(*roles: str) -> list[Span]:
        own = (bar for bar in bars if bar.role in roles)
        return [
            Span(Date.read(bar.start), Date.read(bar.end) if bar.end else today)
            for bar in own
            if bar.start
        ]

    terms, others = spans("chosen", "possible"), spans("anchor", "compared")
    yield from [terms] if terms else []
    for bound in others:
        cut = (Span(max(x.start, bound.start), min(x.end, bound.end)) for x in terms)
        yield from filter(None, [[x for x in cut if x.start <= x.end]])
    ends = sorted({date for span in (*terms, *others) for date in (span.start, span.end)})
    yield from ([Span(*pair)] for pair in combinations(ends[:_MOST_ENDS], 2))
