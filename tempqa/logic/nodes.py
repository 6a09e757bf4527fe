"""The eight kinds of node. Operators such as `argmin` and `overlap` are all `Call`s."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from msgspec import Struct

from tempqa.logic.operators import CONNECTIVES, FORMULAS, OPERATORS, QUERIES


class Words(Struct, frozen=True):
    """A stretch of the question, with its offsets in characters."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Node:
    words: Words | None = field(default=None, compare=False, repr=False, kw_only=True)
    #: Its offset in the text that it was parsed from.
    at: int | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Var(Node):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Text(Node):
    """A phrase that is not linked to the KB, or a date."""

    value: str

    def __str__(self) -> str:
        return json.dumps(self.value, ensure_ascii=False)


@dataclass(frozen=True)
class Number(Node):
    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Amount(Node):
    """A number that is written with a decimal point."""

    value: Decimal

    def __str__(self) -> str:
        text = f"{self.value:f}"
        return text if "." in text else text + ".0"


@dataclass(frozen=True)
class Name(Node):
    """An identifier in the KB: `prefix:local` or `<iri>`."""

    value: str

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Call(Node):
    """An operator, a frame such as `direct-01`, or a KB's relation, with its arguments."""

    name: str
    args: tuple[Node, ...]

    @property
    def is_relation(self) -> bool:
        return ":" in self.name

    @property
    def is_frame(self) -> bool:
        """Whether this is words that still have to be linked to the KB; `type` is."""
        return not self.is_relation and self.name not in OPERATORS

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.args))})"


@dataclass(frozen=True)
class And(Node):
    parts: tuple[Call, ...]

    def __str__(self) -> str:
        return " ^ ".join(map(str, self.parts))


@dataclass(frozen=True)
class Lambda(Node):
    var: Var
    body: Node

    def __str__(self) -> str:
        return f"lambda {self.var}. {self.body}"


def call(name: str, *args: Node, words: Words | None = None) -> Call:
    return Call(name, args, words=words)


def conjoin(parts: Iterable[Call]) -> Node:
    parts = tuple(parts)
    return parts[0] if len(parts) == 1 else And(parts)


def conjuncts(node: Node) -> tuple[Call, ...]:
    """The calls that make up a body, under any number of `lambda`s."""
    match node:
        case Lambda(body=body):
            return conjuncts(body)
        case And(parts):
            return parts
        case Call():
            return (node,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything within it."""
    yield node
    match node:
        case Call(args=children) | And(children):
            for child in children:
                yield from walk(child)
        case Lambda(var, body):
            yield var
            yield from walk(body)


def variables(atom: Call) -> list[Var]:
    """The variables that are arguments of `atom` itself."""
    return [arg for arg in atom.args if isinstance(arg, Var)]


def is_query(node: Node) -> bool:
    """Whether `node` stands for the answers to a question of its own."""
    return isinstance(node, Lambda) or (isinstance(node, Call) and node.name in QUERIES)


def atoms_of(query: Node) -> tuple[Call, ...]:
    """The atoms of a query, of its key and of its `not`s and `or`s. Nested queries stay whole."""
    is_taken_apart = isinstance(query, Call) and query.name in QUERIES - FORMULAS - {"among"}
    parts = query.args if isinstance(query, Call) and is_taken_apart else (query,)
    return tuple(atom for part in parts for atom in _flattened(part))


def _flattened(node: Node) -> Iterator[Call]:
    for atom in conjuncts(node):
        if atom.name in CONNECTIVES:
            yield from (inner for branch in atom.args for inner in _flattened(branch))
        else:
            yield atom
