"""The part of SPARQL that tempqa writes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^<>\"{}|^`\\\x00-\x20]+")


class Var(Struct, frozen=True):
    name: str


class Iri(Struct, frozen=True):
    value: str


class Blank(Struct, frozen=True):
    """A node with no name. It occurs in results, and cannot be written in a query."""

    value: str


class Literal(Struct, frozen=True):
    value: str
    datatype: str = XSD + "string"
    language: str | None = None


class Op(Struct, frozen=True):
    """An infix operator, or `!`."""

    symbol: str
    operands: tuple[Expression, ...]


class Function(Struct, frozen=True):
    name: str | Iri
    args: tuple[Expression, ...]


class Exists(Struct, frozen=True):
    patterns: tuple[Pattern, ...]
    negated: bool = False


class Triple(Struct, frozen=True):
    subject: Term
    predicate: Var | Iri
    object: Term


class Optional(Struct, frozen=True):
    patterns: tuple[Pattern, ...]


class Union(Struct, frozen=True):
    branches: tuple[tuple[Pattern, ...], ...]


class Filter(Struct, frozen=True):
    condition: Expression


class Bind(Struct, frozen=True):
    value: Expression
    var: Var


class Values(Struct, frozen=True):
    vars: tuple[Var, ...]
    rows: tuple[tuple[Iri | Literal, ...], ...]


class Comment(Struct, frozen=True):
    text: str


class Select(Struct, frozen=True):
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


def is_an_iri(text: str) -> bool:
    return bool(_IRI.fullmatch(text))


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


def is_text(term: Var) -> Expression:
    """Whether it is a string with no language. QLever has no `sameTerm`, which is shorter."""
    is_string = op(function("DATATYPE", term), "=", Iri(XSD + "string"))
    has_no_language = op(function("LANG", term), "=", Literal(""))  # or DATATYPE may be an error
    return all_of(function("isLiteral", term), has_no_language, is_string)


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


def united(columns: tuple[Var, ...], queries: Iterable[Select]) -> Select:
    """The rows of them all. Blazegraph would plan a lone subquery without its VALUES."""
    each = list(queries)
    return each[0] if len(each) == 1 else Select(columns, (union(each),))


def optional(*patterns: Pattern) -> Optional:
    return Optional(patterns)


def exists(*patterns: Pattern) -> Exists:
    return Exists(patterns)


def not_exists(*patterns: Pattern) -> Exists:
    return Exists(patterns, negated=True)
