"""What one SPARQL query selects: facts to match, conditions on their times, and an order."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from tempqa.sparql.terms import Iri, Var

if TYPE_CHECKING:
    from tempqa.reason.queries import Query

Term = Var | Iri
Part = Literal["whole", "start", "end"]
Relation = Literal["overlap", "before", "after", "no_later", "no_earlier"]
WORDS: dict[Relation, str] = {
    **{"overlap": "during", "before": "before", "after": "after"},
    **{"no_later": "no later than", "no_earlier": "no earlier than"},
}


class Fact(Struct, frozen=True):
    relation: str
    subject: Term
    value: Term
    node: Var
    details: tuple[tuple[str, Term], ...] = ()

    @property
    def terms(self) -> list[Term]:
        return [self.subject, self.value, *(value for _, value in self.details)]


class Trait(Struct, frozen=True):
    """A filter on what kind of thing `subject` is."""

    relation: str
    subject: Term
    values: tuple[Term, ...]


class Enclosure(Struct, frozen=True):
    """A chain of any length has to lead from `var` up to a place, or to a class."""

    var: Var
    whole: Iri
    is_class: bool = False
    #: What is asked for may be of a place without lying in it, and is never the place itself.
    is_answer: bool = False


class Surrounding(Struct, frozen=True):
    """`outer` ranges over the values of `inner`, and over all that they lie in."""

    inner: Var
    outer: Var


class OwnTime(Struct, frozen=True):
    """The time of a thing: by one date relation, or else by those that the thing has."""

    thing: Term
    relation: str | None = None
    #: For an age or a life stage, a birth comes before any other date.
    from_birth: bool = False


#: What a time is read from: the dates of a fact, or those of a thing.
Clock = Fact | OwnTime


class Time(Struct, frozen=True):
    clock: Clock
    part: Part = "whole"


class Condition(Struct, frozen=True):
    time: Time
    relation: Relation
    #: It gives the times to compare with.
    anchor: Query
    #: Set if the anchor is this member's place in the same series as the answer.
    rival: Term | None = None

    @property
    def word(self) -> str:
        return WORDS[self.relation]


class Order(Struct, frozen=True):
    time: Time
    descending: bool
    offset: int
    #: With none, every match is kept, and a later step picks.
    limit: int | None


class Top(Struct, frozen=True):
    """Only the answers with the greatest or the least of a value are needed."""

    key: Var
    descending: bool
    places: int


class Limit(Struct, frozen=True):
    """A comparison of a value with a number, an entity, or the one number that a query finds."""

    value: Var
    symbol: str
    bound: Decimal | Iri | Query


class Plan(Struct, frozen=True):
    #: The variable whose values are the answers, or else the time that they are computed from.
    answer: Var | None = None
    time: Time | None = None
    facts: tuple[Fact, ...] = ()
    traits: tuple[Trait, ...] = ()
    #: The date relations that λ names.
    dates: tuple[OwnTime, ...] = ()
    #: Variables that range over the answers of other queries.
    inputs: tuple[tuple[Var, Query], ...] = ()
    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    top: Top | None = None
    #: A later step picks by this order, so of a large table only the first rows are needed.
    later_order: Order | None = None
    #: Clocks to read though no condition tests them.
    also_dated: tuple[Clock, ...] = ()
    limits: tuple[Limit, ...] = ()
    enclosures: tuple[Enclosure, ...] = ()
    surroundings: tuple[Surrounding, ...] = ()
    #: Nothing but its enclosures ties it to an entity.
    needs_a_start: bool = False
    #: Nothing at all does, so it starts from every thing that has such a date.
    unnamed: OwnTime | None = None
    #: It is computed with, so it may have as many matches as a table has rows.
    reads_all: bool = False
    #: Only its answer is read, so another plan for the same answer can stand in for it.
    is_plain: bool = False
    #: What begins after the as-of date is kept.
    looks_ahead: bool = False
    #: It only shows that there are such facts, so nothing has to close their open periods.
    is_a_check: bool = False
    #: It asks when something is, which is told even if that is still to come.
    is_own_date: bool = False

    @property
    def main_clock(self) -> Clock | None:
        """The one by which its matches are tested, ordered or dated."""
        times = (*(c.time for c in self.conditions), self.order and self.order.time, self.time)
        clocks = (*(time.clock for time in times if time), *self.also_dated, *self.dates)
        return next(iter((*clocks, *self.facts[-1:])), None)

    @property
    def terms(self) -> list[Term]:
        """The things that its facts are about."""
        return [term for fact in self.facts for term in fact.terms]

    @property
    def nearest(self) -> Condition | None:
        """The condition "before" or "after", if the order picks what is closest to its anchor."""
        if self.order is None:
            return None
        side = "before" if self.order.descending else "after"
        return next((c for c in self.conditions if c.relation == side), None)
