"""The part of SPARQL that tempqa writes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

XSD = "http://www.w3.org/2001/XMLSchema#"


@dataclass(frozen=True, slots=True)
class Var:
    name: str


@dataclass(frozen=True, slots=True)
class Iri:
    value: str


@dataclass(frozen=True, slots=True)
class Blank:
    """A node with no name. It occurs in results, and cannot be written in a query."""

    value: str


@dataclass(frozen=True, slots=True)
class Literal:
    value: str
    datatype: str = XSD + "string"
    language: str | None = None


@dataclass(frozen=True)
class Op:
    """An infix operator, or `!`."""

    symbol: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Function:
    name: str | Iri
    args: tuple[Expression, ...]


@dataclass(frozen=True)
class Exists:
    patterns: tuple[Pattern, ...]
    negated: bool = False


@dataclass(frozen=True)
class Triple:
    subject: Term
    predicate: Var | Iri
    object: Term


@dataclass(frozen=True)
class Optional:
    patterns: tuple[Pattern, ...]


@dataclass(frozen=True)
class Union:
    branches: tuple[tuple[Pattern, ...], ...]


@dataclass(frozen=True)
class Filter:
    condition: Expression


@dataclass(frozen=True)
class Bind:
    value: Expression
    var: Var


@dataclass(frozen=True)
class Values:
    vars: tuple[Var, ...]
    rows: tuple[tuple[Iri | Literal, ...], ...]


@dataclass(frozen=True)
class Comment:
    text: str


@dataclass(frozen=True)
class Select:
    columns: tuple[Var | Bind, ...]
    where: tuple[Pattern, ...]
    group_by: tuple[Var, ...] = ()
    order_by: tuple[Expression, ...] = ()
    limit: int | None = None
    distinct: bool = False


Value = Iri | Blank | Literal
Term = Var | Iri | Literal
Expression = Term | Op | Function | Exists
Pattern = Triple | Optional | Union | Filter | Bind | Values | Comment | Select
Row = dict[str, Value]

TRUE, FALSE = Literal("true", XSD + "boolean"), Literal("false", XSD + "boolean")


def is_true(row: Row, var: Var) -> bool:
    return var.name in row and row[var.name].value in ("true", "1")


def integer(value: int) -> Literal:
    return Literal(str(int(value)), XSD + "integer")


def decimal(value: Decimal) -> Literal:
    return integer(int(value)) if value == int(value) else Literal(f"{value:f}", XSD + "decimal")


def op(left: Expression, symbol: str, right: Expression) -> Op:
    return Op(symbol, (left, right))


def function(name: str, *args: Expression) -> Function:
    return Function(name, args)


def negate(condition: Expression) -> Op:
    return Op("!", (condition,))


def all_of(*conditions: Expression) -> Expression:
    distinct = tuple(dict.fromkeys(c for c in conditions if c != TRUE)) or (TRUE,)
    return distinct[0] if len(distinct) == 1 else Op("&&", distinct)


def any_of(*conditions: Expression) -> Expression:
    distinct = tuple(dict.fromkeys(conditions))
    return distinct[0] if len(distinct) == 1 else Op("||", distinct)


def one_of(var: Var, iris: Iterable[str]) -> Values:
    return Values((var,), tuple((Iri(iri),) for iri in iris))


def keep(condition: Expression) -> Filter:
    """COALESCE changes nothing, but without it Virtuoso mixes up the values of different rows."""
    return Filter(function("COALESCE", condition, FALSE))


def union(branches: Iterable[Pattern]) -> Pattern:
    each = tuple((branch,) for branch in branches)
    return each[0][0] if len(each) == 1 else Union(each)


def optional(*patterns: Pattern) -> Optional:
    return Optional(patterns)


def exists(*patterns: Pattern) -> Exists:
    return Exists(patterns)


def not_exists(*patterns: Pattern) -> Exists:
    return Exists(patterns, negated=True)
