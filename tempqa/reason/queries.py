"""A planned λ: a tree of queries, each conjunction as steps that bind and test its variables."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from tempqa.logic.types import Type
from tempqa.reason.plan import Fact, Plan, Relation, Time
from tempqa.reason.values import Datum
from tempqa.sparql.terms import Var


class Constant(Struct, frozen=True):
    """What λ itself names or states."""

    data: tuple[Datum, ...]
    gives: Type
    #: For an event that the KB does not date, what it is called.
    name: str = ""
    is_now: bool = False
    free: tuple[str, ...] = ()


class Body(Struct, frozen=True):
    """A conjunction. Its answers are the values of `head`."""

    head: tuple[str, ...]
    steps: tuple[Step, ...]
    gives: Type
    #: The variables of an outer query that it depends on. It has answers for each of their values.
    free: tuple[str, ...] = ()

    @property
    def plans(self) -> list[Plan]:
        return [step.plan for step in self.steps if isinstance(step, Select)]


class Ordered(Struct, frozen=True):
    """The last variable of the body's head is the key."""

    body: Body
    descending: bool
    offset: int
    limit: int
    gives: Type
    #: The things to choose between, if λ names them.
    named: tuple[Datum, ...] = ()
    free: tuple[str, ...] = ()


class Applied(Struct, frozen=True):
    """A figure or a claim, from the answers of other queries."""

    operator: str
    operands: tuple[Query, ...]
    gives: Type
    free: tuple[str, ...] = ()


Query = Constant | Body | Ordered | Applied


class Select(Struct, frozen=True):
    """Matches facts, by one SPARQL query."""

    plan: Plan
    #: Where in a match each variable is found.
    reads: tuple[tuple[str, Var | Fact | Time], ...]
    #: The variables whose values the query is given.
    given: tuple[tuple[str, Var], ...] = ()


class Each(Struct, frozen=True):
    """The variable ranges over the answers of a query; if it has a value, that has to be one."""

    variable: str
    query: Query
    #: If so, the query says what something in the question is, and has to find it.
    is_anchor: bool = False
    #: It has to have exactly one answer.
    is_single: bool = False


class Derive(Struct, frozen=True):
    """Gives a variable its value from those of others."""

    operator: str
    variable: str
    arguments: tuple[str, ...]
    constants: tuple[int | str, ...] = ()


class Gather(Struct, frozen=True):
    """Gives a variable its value from all the rows of an answer."""

    operator: str
    variable: str
    of: str
    per: tuple[str, ...]
    unit: str | None = None
    #: What `of` is compared with. A length counts only the time that meets these.
    bounds: tuple[tuple[Relation, str | Query], ...] = ()


class Test(Struct, frozen=True):
    operator: str
    left: str
    right: str
    #: The atom, as λ has it.
    said: str


class Not(Struct, frozen=True):
    body: Body
    said: str


class Or(Struct, frozen=True):
    """The heads of the branches are the variables that it gives values to."""

    branches: tuple[Body, ...]
    said: str


Step = Select | Each | Derive | Gather | Test | Not | Or


def parts(query: Query) -> Iterator[Query]:
    """The queries directly within it, but for those that a plan has."""
    match query:
        case Ordered(body):
            yield body
        case Applied(_, operands):
            yield from operands
        case Body(_, steps):
            for step in steps:
                match step:
                    case Each(_, inner) | Not(inner):
                        yield inner
                    case Or(branches):
                        yield from branches


def leading_plan(query: Query) -> Plan | None:
    """That of the facts which it is mainly about."""
    if isinstance(query, Body) and query.plans:
        return query.plans[0]
    return next(filter(None, map(leading_plan, parts(query))), None)


def bare_plan(query: Query) -> Plan | None:
    """Its plan, if it does nothing but read one value from that."""
    match query:
        case Body(_, (Select(plan),)):
            return plan
    return None
