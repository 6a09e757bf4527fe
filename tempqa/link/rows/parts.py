"""What a sketch is made of, and how those parts are written as λ."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from tempqa.kb.table import vocabulary as tab
from tempqa.link.rows.view import Col, Mask, Rows
from tempqa.logic import Amount, Call, Lambda, Name, Node, Number, Var, call, conjoin
from tempqa.sparql.printer import abbreviate

ANSWER = Var("a")


@dataclass(eq=False, slots=True)
class Part:
    """One decision. Many sketches share it, so its features are made and weighed once."""

    features: Sequence[str]
    #: The tokens that it accounts for.
    tokens: int = 0
    #: (tokens, IRI) of the cells and of the columns that it uses.
    cells: tuple[tuple[int, str], ...] = ()
    columns: tuple[tuple[int, str], ...] = ()


def name(iri: str) -> Name:
    return Name(abbreviate(iri, tab.PREFIXES))


def amount(value: Decimal) -> Node:
    return Number(int(value)) if value == int(value) and abs(value) < 10**9 else Amount(value)


class Scope:
    """The atoms of one query about one row."""

    def __init__(self, table: str, row: Node | None = None, names: Counter[str] | None = None):
        self.table, self._names = table, Counter[str]() if names is None else names
        self.row = row or self.fresh("row")
        self.atoms: list[Call] = []
        self._membership: Var | None = None
        if row is None:
            self.membership()

    def membership(self) -> Var:
        """The fact that the row is in its table, which has the row's period."""
        if self._membership is None:
            self._membership = self.fresh("e")
            self.add(name(tab.IN).value, self._membership, self.row, name(self.table))
        return self._membership

    def beside(self, row: Node | None = None) -> "Scope":
        """For another query, or another row, within the same λ."""
        return Scope(self.table, row, self._names)

    def fresh(self, stem: str) -> Var:
        self._names[stem] += 1
        return Var(stem + (str(self._names[stem]) if self._names[stem] > 1 else ""))

    def add(self, operator: str, *args: Node) -> None:
        self.atoms.append(call(operator, *args))

    def has(self, relation: str, value: Node | str, subject: Node | None = None) -> Node:
        """`value` may be the stem of a new variable."""
        value = self.fresh(value) if isinstance(value, str) else value
        self.add(name(relation).value, self.fresh("e"), subject or self.row, value)
        return value

    def time(self, part: str = "whole", col: Col | None = None, var: Var | None = None) -> Var:
        """The row's period or one end of it; or else its date in a column."""
        whole = var if var and part == "whole" else self.fresh("i")
        source = self.has(col.field.dates, "d") if col else self.membership()
        self.add("interval", whole, source)
        if part == "whole":
            return whole
        self.add(part, end := var or self.fresh("t"), whole)
        return end


Write = Callable[[Scope], object]


@dataclass(eq=False, slots=True)
class Filter:
    part: Part
    kind: str
    mask: Mask
    write: Write
    #: The column that it tests, or that its anchor was found in.
    col: Col | None = None
    #: The tokens that no other filter of the sketch may have all of.
    own: int = 0
    #: If it keeps what lies to one side of an anchor: the order's name, and whether that is before.
    side: tuple[str, bool] | None = None
    merit: float = 0.0
    #: The question says all that its cells do.
    is_whole: bool = False


class Pick(NamedTuple):
    """The rows at some places of an order."""

    part: Part
    kind: str
    choose: Callable[[Rows], Rows]
    #: Writes the order's key.
    key: Callable[[Scope], Node]
    descending: bool
    offset: int = 0
    limit: int = 1
    col: Col | None = None


@dataclass(eq=False, slots=True)
class Selection:
    filters: tuple[Filter, ...]
    rows: Rows
    pick: Pick | None = None
    #: How many rows the pick chose among.
    pool: int = 0
    parts: tuple[Part, ...] = field(default=())
    tokens: int = 0

    def write(self, scope: Scope, answer: Write, *, is_flat: bool = False) -> Node:
        """`answer` binds ANSWER. Unless it `is_flat`, a pick is a query of its own, for rows."""
        if self.pick and not is_flat:
            outer = scope.beside(self.write_rows(scope))
            answer(outer)
            return Lambda(ANSWER, conjoin(outer.atoms))
        return self._query(scope, ANSWER, answer)

    def write_rows(self, scope: Scope) -> Node:
        assert isinstance(scope.row, Var)
        return self._query(scope, scope.row, lambda _: None)

    def _query(self, scope: Scope, var: Var, answer: Write) -> Node:
        for one in self.filters:
            one.write(scope)
        answer(scope)
        if (pick := self.pick) is None:
            return Lambda(var, conjoin(scope.atoms))
        return ordered(scope, var, pick.key, pick.descending, pick.offset, pick.limit)


def ordered(
    scope: Scope,
    var: Var,
    key: Callable[[Scope], Node],
    descending: bool,
    offset: int = 0,
    limit: int = 1,
) -> Node:
    """The answers of the scope's atoms so far, at some places by the key."""
    count, by = len(scope.atoms), key(scope)
    assert isinstance(by, Var)
    found, keyed = conjoin(scope.atoms[:count]), conjoin(scope.atoms[count:])
    places = Number(offset), Number(limit)
    operator = "argmax" if descending else "argmin"
    return call(operator, Lambda(var, found), Lambda(var, Lambda(by, keyed)), *places)


#: An answer's value and its label.
Foreseen = tuple[tuple[str, str], ...]


class Sketch(NamedTuple):
    parts: tuple[Part, ...]
    #: What its λ should give. Training goes by this, and so does the confidence.
    foresee: Callable[[], Foreseen]
    write: Callable[[Scope], Node]

    def features(self) -> list[str]:
        return [feature for part in self.parts for feature in part.features]


def tokens_of(parts: Iterable[Part]) -> int:
    tokens = 0
    for part in parts:
        tokens |= part.tokens
    return tokens
