"""A KB-specific λ taken apart into facts to match, conditions on their times, and an order."""

from __future__ import annotations

from decimal import Decimal
from typing import Literal, NamedTuple

from msgspec import Struct

from tempqa.sparql.terms import Iri, Var
from tempqa.temporal import Span

Term = Var | Iri
Part = Literal["whole", "start", "end"]
#: A part of a time, its whole years, or the year that is so many years later.
Cut = Literal["start", "end", "year"] | int
Relation = Literal["overlap", "before", "after"]
Output = Literal["value", "date", "year", "duration", "age", "truth"]
Operation = Literal["sum", "average", "difference", "ratio", "percentage", "rank", "exceeds"]


class Fact(Struct, frozen=True):
    relation: str
    subject: Term
    value: Term
    node: Var
    details: tuple[tuple[str, Term], ...] = ()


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


class Surrounding(NamedTuple):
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


class Anchor(Struct, frozen=True):
    """A time that others are compared with: stated outright, or found by a plan of its own."""

    source: Span | Plan
    #: If the source is a birth, the first and last age of a stage of that life.
    ages: tuple[int, int] | None = None
    cuts: tuple[Cut, ...] = ()
    is_now: bool = False
    #: If the source is the span of an event that the KB does not date, what it is called.
    name: str = ""

    @property
    def is_stated(self) -> bool:
        return isinstance(self.source, Span) and not self.name


class Condition(Struct, frozen=True):
    time: Time
    relation: Relation
    anchor: Anchor
    #: Set if the anchor is this member's place in the same series as the answer.
    rival: Term | None = None

    @property
    def word(self) -> str:
        return "during" if self.relation == "overlap" else self.relation


class Order(Struct, frozen=True):
    time: Time
    descending: bool
    offset: int
    limit: int


class Limit(Struct, frozen=True):
    """A comparison of a value with a number, an entity, or the one number that a plan finds."""

    value: Var
    symbol: str
    bound: Decimal | Iri | Plan


class Ranking(Struct, frozen=True):
    """An order of the answers by a number: a value, or one that adds up over each one's matches."""

    by: Literal["value", "total", "tally", "length"]
    key: Var | Time
    descending: bool
    offset: int
    limit: int


class Formula(Struct, frozen=True):
    name: Operation
    operands: tuple[Decimal | Plan, ...]
    #: The entity whose rank is asked for.
    sought: str | None = None


class Plan(Struct, frozen=True):
    output: Output
    #: The variable whose values are the answers, or else the time that they are computed from.
    answer: Var | None
    time: Time | None
    facts: tuple[Fact, ...] = ()
    traits: tuple[Trait, ...] = ()
    #: The date relations that λ names.
    dates: tuple[OwnTime, ...] = ()
    #: Variables that range over the answers of other plans.
    inputs: tuple[tuple[Var, Plan], ...] = ()
    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    #: Clocks to read though no condition tests them.
    also_dated: tuple[Clock, ...] = ()
    #: When an age is taken, or what a duration is counted from.
    at: Anchor | None = None
    counts: bool = False
    #: Asks whether this entity, or an answer of this plan, is among the answers.
    member: Iri | Plan | None = None
    limits: tuple[Limit, ...] = ()
    ranking: Ranking | None = None
    #: With a formula, the plan has no query of its own.
    formula: Formula | None = None
    #: Its matches are added up, so it may have as many as a table has rows.
    reads_all: bool = False
    enclosures: tuple[Enclosure, ...] = ()
    surroundings: tuple[Surrounding, ...] = ()
    #: Nothing but its enclosures ties it to an entity.
    needs_a_start: bool = False

    @property
    def main_clock(self) -> Clock | None:
        """The one by which its matches are tested, ordered or dated."""
        times = (*(c.time for c in self.conditions), self.order and self.order.time, self.time)
        clocks = (*(time.clock for time in times if time), *self.dates, *self.facts[-1:])
        return clocks[0] if clocks else None

    @property
    def nearest(self) -> Condition | None:
        """The condition "before" or "after", if the order picks what is closest to its anchor."""
        if self.order is None:
            return None
        side = "before" if self.order.descending else "after"
        return next((c for c in self.conditions if c.relation == side), None)
