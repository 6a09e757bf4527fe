"""What running a plan gives: the matches, and the facts behind them."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from typing import NamedTuple

from msgspec import Struct

from tempqa.reason.plan import Clock, Plan, Time
from tempqa.sparql.terms import Iri, Value
from tempqa.temporal import Date, Day, Period, Span


class Witness(NamedTuple):
    """A fact of the KB."""

    subject: str
    relation: str
    value: Value | Date
    period: Period | None = None
    source: str | None = None


class Match(Struct, frozen=True):
    """One row of the query."""

    value: Value | None
    periods: Mapping[Clock, Period | None]
    witnesses: tuple[Witness, ...]
    certain: bool = True
    #: It meets its conditions only for lack of a date.
    undated: bool = False
    #: Which of the anchor's terms it was compared with.
    anchor_term: int = 1
    ordinal: int | None = None
    #: The clocks whose periods look open, though they are known to be over.
    unknown_ends: frozenset[Clock] = frozenset()
    #: The value that the plan ranks by.
    key: Value | None = None

    def span(self, time: Time, as_of: Day) -> Span | None:
        period = self.periods[time.clock]
        if period is None or time.part == "whole":
            return period.span(as_of) if period else None
        date = period.start if time.part == "start" else period.end
        return Span(date, date) if date else None

    def identity(self, plan: Plan) -> Hashable:
        """What two matches share if they are one answer."""
        return self.value if plan.time is None else self.periods[plan.time.clock]


class Gaps(NamedTuple):
    """How incomplete the series looks that an order picked from. Each is from 0 to 1."""

    #: A stretch of time with no member, where it bears on the answer.
    hole: float = 0.0
    #: The share of its members that have no date, and so no place.
    undated: float = 0.0


class Outcome(Struct, frozen=True):
    plan: Plan
    matches: tuple[Match, ...] = ()
    sparql: str | None = None
    #: The facts and the queries that dated the anchors and found the inputs.
    support: tuple[Witness, ...] = ()
    earlier_sparql: tuple[str, ...] = ()
    #: If there are no matches: why, and those that failed only the conditions.
    failure: str | None = None
    near_misses: tuple[Match, ...] = ()
    #: An anchor or an input was not found, so the query did not run.
    is_blocked: bool = False
    #: The spans of `plan.at`, and of each condition's anchor; for `among`, who is sought.
    anchors: tuple[tuple[Span, ...], ...] = ()
    at: tuple[Span, ...] = ()
    sought: frozenset[str] = frozenset()
    gaps: Gaps = Gaps()
    #: The anchor belongs to an occasion, such as a ceremony, and no match is recorded as of it.
    misses_occasion: bool = False
    #: What the plan's formula gave. The matches are then those of its operands.
    figure: Decimal | bool | None = None

    @property
    def facts(self) -> list[Witness]:
        return [*(fact for match in self.matches for fact in match.witnesses), *self.support]

    @property
    def entities(self) -> list[str]:
        return list(dict.fromkeys(m.value.value for m in self.matches if isinstance(m.value, Iri)))
