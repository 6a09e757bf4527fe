"""What a variable of λ may stand for, beside the KB's own entities and literals."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Literal

from msgspec import Struct

from tempqa.reason.amounts import Length, Range, number_of
from tempqa.sparql.terms import Value
from tempqa.temporal import Date, Day, Period, Span

#: A fact's subject, relation and value.
Triple = tuple[str, str, str]


class When(Struct, frozen=True):
    """A time. It has no period if the KB has no date for it."""

    period: Period | None
    #: What is recorded lies somewhere within its dates, and so does what is derived from that. A
    #: time of the calendar, such as 1998, covers all of its dates.
    kind: Literal["recorded", "derived", "calendar"] = "recorded"
    #: It looks open, though it is known to be over.
    is_over: bool = False
    #: It has a start and an end of its own, and is no point in time.
    lasts: bool = False
    #: The fact that it is the time of.
    of: Triple | None = None
    #: For the years of a time, that time.
    exactly: Period | None = None

    @classmethod
    def on_the_calendar(cls, span: Span) -> When:
        return cls(Period(span.start, span.end), "calendar")

    def span(self, as_of: Day) -> Span | None:
        if self.period is None:
            return None
        span = self.period.span(as_of)
        return Span.covering(span.start.first, span.end.last) if self.kind == "calendar" else span

    @property
    def date(self) -> Date | None:
        """The one by which it is ordered."""
        return (self.period.start or self.period.end) if self.period else None


class Event(Struct, frozen=True):
    """A fact, as one term, one win or one marriage."""

    triple: Triple
    when: When


Datum = Value | When | Event | Range | Length


def identity(datum: Datum | bool) -> Hashable:
    """What two data share if they are the same. Queries may differ in the ends that they infer."""
    match datum:
        case Event(triple, when):
            return triple, when.date
        case When(period, "calendar"):
            return period
        case When(of=of):
            return of, datum.date
        case Length():
            return datum.days, datum.unit
        case Range(value):
            return value
    number = number_of(datum)
    return datum if number is None else number


def identities(data: Iterable[Datum | bool]) -> tuple[Hashable, ...]:
    return tuple(map(identity, data))


def as_datum(value: Datum | bool) -> Datum:
    """A truth counts as 1 or 0."""
    return Range.exactly(value) if isinstance(value, bool) else value


def is_missing(datum: Datum | bool) -> bool:
    return isinstance(datum, When) and datum.period is None


def count_distinct(data: Iterable[Datum]) -> int:
    """Facts count as events: a copy that is undated, or dated more coarsely, adds none."""
    things: set[Hashable] = set()
    dates: dict[Triple, set[Date | None]] = {}
    for datum in data:
        when = datum.when if isinstance(datum, Event) else datum
        if isinstance(when, When) and when.of:
            dates.setdefault(when.of, set()).add(when.date)
        elif not is_missing(datum):
            things.add(identity(datum))
    return len(things) + sum(max(1, len(finest(filter(None, own)))) for own in dates.values())


def finest(dates: Iterable[Date]) -> set[Date]:
    """Without those that only say less about another."""
    own = set(dates)
    precisions = {date.precision for date in own}
    return own - {d.coarsened(p) for d in own for p in precisions if p < d.precision}
