"""What running a query gives: its answers, and the facts behind them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping

from msgspec import Struct

from tempqa.reason.plan import Clock, Plan, Time
from tempqa.reason.queries import Query
from tempqa.reason.values import Datum, When
from tempqa.sparql.terms import Iri, Row, Value, Var
from tempqa.temporal import Date, Day, Period, Span

#: The values that an outer query gives to some of a plan's variables.
Given = tuple[tuple[Var, tuple[str, ...]], ...]


class Witness(Struct, frozen=True):
    """A fact of the KB."""

    subject: str
    relation: str
    value: Value | Date
    period: Period | None = None
    source: str | None = None


class Match(Struct, frozen=True):
    """One row of a SPARQL query."""

    value: Value | None
    periods: Mapping[Clock, Period | None]
    witnesses: tuple[Witness, ...]
    row: Row
    certain: bool = True
    #: It meets its conditions only for lack of a date.
    undated: bool = False
    #: Which of the anchor's terms it was compared with.
    anchor_term: int = 1
    ordinal: int | None = None
    #: The clocks whose periods look open, though they are known to be over.
    unknown_ends: frozenset[Clock] = frozenset()
    #: The clocks that give a point in time.
    moments: frozenset[Clock] = frozenset()

    def span(self, time: Time, as_of: Day) -> Span | None:
        period = self.period(time)
        return period.span(as_of) if period else None

    def period(self, time: Time) -> Period | None:
        period = self.periods[time.clock]
        if period is None or time.part == "whole":
            return period
        date = period.start if time.part == "start" else period.end
        return Period(date, date) if date else None

    def identity(self, plan: Plan) -> Hashable:
        """What two matches share if they are one answer."""
        return self.value if plan.time is None else self.periods[plan.time.clock]


class Gaps(Struct, frozen=True, order=True):
    """How incomplete the series looks that an order picked from. Each is from 0 to 1."""

    #: A stretch of time with no member, where it bears on the answer.
    hole: float = 0.0
    #: The share of its members that have no date, and so no place.
    undated: float = 0.0


class Anchor(Struct, frozen=True):
    """The times that others are compared with, or measured to."""

    query: Query
    whens: tuple[When, ...]
    spans: tuple[Span, ...]
    #: What it is, without its dates.
    name: str
    #: How the question uses it, such as "during".
    word: str = "at"


class Selected(Struct, frozen=True):
    """What a plan matches."""

    plan: Plan
    matches: tuple[Match, ...] = ()
    sparql: str | None = None
    #: If there are no matches: why, and those that failed only the conditions.
    failure: str | None = None
    near_misses: tuple[Match, ...] = ()
    #: An anchor or an input was not found, so the query did not run.
    is_blocked: bool = False
    #: What ran first: its first hops; and those with its anchors and its bounds.
    inputs: tuple[Outcome, ...] = ()
    earlier: tuple[Outcome, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    gaps: Gaps = Gaps()
    #: The anchor belongs to an occasion, such as a ceremony, and no match is recorded as of it.
    misses_occasion: bool = False
    given: Given = ()
    #: The members of its series that have no date, and so no place in its order.
    unplaced: frozenset[Value | None] = frozenset()


class Grounds(Struct, frozen=True):
    """Why something is an answer."""

    matches: tuple[Match, ...] = ()
    #: Those that date or name something in the question, or that it was compared with.
    beside: tuple[Match, ...] = ()
    certain: bool = True

    def __add__(self, other: Grounds) -> Grounds:
        """For what needs both."""
        matches, beside = self.matches + other.matches, self.beside + other.beside
        return Grounds(matches, beside, self.certain and other.certain)

    @classmethod
    def of_all(cls, each: list[Grounds], *, certain: bool) -> Grounds:
        matches = {id(match): match for one in each for match in one.matches}
        beside = {id(match): match for one in each for match in one.beside}
        return cls(tuple(matches.values()), tuple(beside.values()), certain)

    @classmethod
    def of_any(cls, each: list[Grounds]) -> Grounds:
        """For what each of them shows by itself."""
        return each[0] if len(each) == 1 else cls.of_all(each, certain=any(x.certain for x in each))


class Item(Struct, frozen=True):
    """One answer. It has a value for each variable of the query's `lambda`s."""

    values: tuple[Datum | bool, ...]
    grounds: Grounds = Grounds()
    #: How many facts give it. A sum takes its value so often.
    times: int = 1


class Outcome(Struct, frozen=True):
    query: Query
    items: tuple[Item, ...] = ()
    #: Why there are none.
    failure: str | None = None
    #: Something that the question names was not found, so that "none" would be no answer.
    is_blocked: bool = False
    #: In the order in which they ran. The first is the one that the question is mainly about.
    selections: tuple[Selected, ...] = ()
    #: The queries that found the times which it measures to, and those times.
    earlier: tuple[Outcome, ...] = ()
    marks: tuple[Anchor, ...] = ()
    gaps: Gaps = Gaps()

    @property
    def lead(self) -> Selected | None:
        return next(iter(self.selections), None)

    @property
    def matches(self) -> list[Match]:
        """Those of the leading selection that the answers rest on."""
        used = {id(match) for item in self.items for match in item.grounds.matches}
        return [match for match in (self.lead.matches if self.lead else ()) if id(match) in used]

    @property
    def anchors(self) -> list[Anchor]:
        return [*(self.lead.anchors if self.lead else ()), *self.marks]

    @property
    def entities(self) -> list[str]:
        values = (item.values[0] for item in self.items)
        return list(dict.fromkeys(value.value for value in values if isinstance(value, Iri)))

    def spans(self, as_of: Day) -> list[Span]:
        """Those of the answers that are times."""
        times = (item.values[0] for item in self.items)
        return [span for time in times if isinstance(time, When) and (span := time.span(as_of))]

    @property
    def is_certain(self) -> bool:
        return all(item.grounds.certain for item in self.items)

    @property
    def misses_occasion(self) -> bool:
        return any(selected.misses_occasion for selected in self.selections)

    @property
    def facts(self) -> list[Witness]:
        matches = (m for item in self.items for m in (*item.grounds.matches, *item.grounds.beside))
        return [*(fact for match in matches for fact in match.witnesses), *self.support]

    @property
    def support(self) -> list[Witness]:
        """The facts that dated the anchors and found the first hops."""
        return list(dict.fromkeys(fact for outcome in self._before() for fact in outcome.facts))

    @property
    def sparql(self) -> str | None:
        return self.lead.sparql if self.lead else None

    @property
    def other_sparql(self) -> list[str]:
        before = (query for one in self._before() for query in (*one.other_sparql, one.sparql))
        queries = dict.fromkeys((*before, *(selected.sparql for selected in self.selections)))
        return [query for query in queries if query and query != self.sparql]

    def _before(self) -> Iterator[Outcome]:
        yield from (outcome for selected in self.selections for outcome in selected.earlier)
        yield from self.earlier
