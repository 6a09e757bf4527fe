"""Takes one conjunction apart: its anchors, the atoms that SPARQL matches, and the rest."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

import networkx as nx
from msgspec import Struct

from tempqa import logic
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Call, Node, Number, Var, atoms_of, is_query, is_stated, variables
from tempqa.logic.scopes import defined_by, is_dependent, plainly_used, shared_by
from tempqa.logic.types import VALUE, Type
from tempqa.reason import queries as q
from tempqa.reason.planning.anchoring import split
from tempqa.reason.planning.rewriting import (
    ANCHOR,
    CONVERSES,
    LIFE,
    SYMBOLS,
    Rewriter,
    defined_type,
    without_the_unread,
)
from tempqa.reason.planning.selections import ENCLOSING, is_date
from tempqa.reason.queries import Body, Query


class Scope(Struct, frozen=True):
    """What a query is planned within."""

    #: The outer variables that it can see, and those of them that a `lambda` binds.
    types: Mapping[Var, Type] = {}
    named: frozenset[Var] = frozenset()
    #: The atoms of the outer facts.
    facts: Mapping[Node, Call] = {}
    is_computed: bool = False
    is_counted: bool = False
    needs_every_place: bool = False
    #: Its `lambda` is not one that was written, so nested queries do not see its variable.
    is_an_anchor: bool = False

    @property
    def uses(self) -> tuple[bool, ...]:
        return self.is_computed, self.is_counted, self.needs_every_place, self.is_an_anchor

    def within(self, head: Sequence[Var], atoms: Sequence[Call]) -> "Scope":
        """That of a nested query."""
        hidden = {*head, *defined_by(atoms)}
        seen = {v: kind for v, kind in self.types.items() if v in self.named and v not in hidden}
        named = self.named - hidden if self.is_an_anchor else (self.named - hidden).union(head)
        return replace(self, types=seen, named=named)


class Planning(Struct, frozen=True):
    """What the parts of one λ share."""

    kb: KnowledgeBase
    rewriter: Rewriter
    query: Callable[[Node, Scope], Query]
    names_a_later_date: bool


class Conjunction:
    """`wanted` are the variables that are read from it: its answer's, and its key."""

    def __init__(
        self, wanted: Sequence[Var], atoms: Sequence[Call], scope: Scope, planning: Planning
    ) -> None:
        self.wanted, self.scope, self.planning = wanted, scope, planning
        self._kb = kb = planning.kb
        qualified = (a.args[0] for a in atoms if a.is_relation and len(a.args) == 2)
        atoms = [*(scope.facts[e] for e in qualified if e in scope.facts), *atoms]
        times = [var for var, kind in scope.types.items() if kind == Type.TIME]
        times += [cast(Var, atom.args[2]) for atom in atoms if is_date(atom, kb)]
        atoms = planning.rewriter.rewritten(atoms, self.wanted, scope.named, times)
        self.in_sight = plainly_used(atoms) | {*self.wanted, *scope.types}
        used = dict.fromkeys(var for atom in atoms for var in self.uses(atom))
        self.outer = [var for var in used if var in scope.types]
        parts = split(atoms, [*self.wanted, *self.outer], self.uses, self._dates_a_thing)
        self.atoms = without_the_unread(parts.own, self.wanted, scope.named)
        self.anchors = parts.anchors
        self.definitions = {a.args[0]: a for a in self.atoms if defined_type(a)}
        self._check_definitions()
        self.types = self._types_of_variables()
        self.matched = self._matched()

    def uses(self, atom: Call) -> list[Var]:
        return shared_by(atom, self.in_sight, self.scope.named)

    def _dates_a_thing(self, atom: Call) -> bool:
        return atom.name == "interval" or is_date(atom, self._kb)

    def _check_definitions(self) -> None:
        graph: nx.DiGraph[Node] = nx.DiGraph()
        for atom in filter(defined_type, self.atoms):
            graph.add_edges_from((var, atom.args[0]) for var in variables(atom)[1:])
        for var, *_ in nx.simple_cycles(graph):
            raise InputError(f"{var} is defined by way of itself.")

    def _types_of_variables(self) -> dict[Node, Type]:
        types: dict[Node, Type] = {var: self.scope.types[var] for var in self.outer}
        branches = (branch for atom in self.atoms if atom.name == "or" for branch in atom.args)
        for atom in (*(atom for branch in branches for atom in atoms_of(branch)), *self.atoms):
            if kind := defined_type(atom):
                types[atom.args[0]] = kind
            elif is_date(atom, self._kb):
                types.setdefault(atom.args[0], Type.TIME)
                types[atom.args[2]] = Type.TIME
            elif atom.is_relation:
                types[atom.args[0]] = Type.FACT
        self.types = types
        for atom in self.atoms:
            is_ranging = atom.name in ("among", "equal", ANCHOR) and atom.args[0] not in types
            if is_ranging and not isinstance(atom.args[1], Var):
                types[atom.args[0]] = self.nested(atom.args[1]).gives
        return types

    def inner_scope(self) -> Scope:
        facts = {a.args[0]: a for a in self.atoms if a.is_relation and len(a.args) == 3}
        types = {var: self.types.get(var, VALUE) for var in self.in_sight}
        return Scope(types, self.scope.named, {**self.scope.facts, **facts})

    def nested(self, node: Node) -> Query:
        return _unwrapped(self.planning.query(node, self.inner_scope()))

    def alone(self, node: Node) -> Query:
        scope = Scope(is_an_anchor=node in self.anchors.values())
        return _unwrapped(self.planning.query(node, scope))

    def _matched(self) -> list[Call]:
        facts = [a for a in self.atoms if a.is_relation or a.name in ENCLOSING]
        own = {var for atom in facts for var in variables(atom)}
        times = {a.args[2] for a in facts if is_date(a, self._kb)}
        found = list(facts)
        for atom in sorted(self.definitions.values(), key=self._depth):
            is_an_end = atom.name in ("start", "end") and atom.args[1] in times
            if is_an_end or self._is_a_clock(atom, own):
                found.append(atom)
                times.add(atom.args[0])
        values = {a.args[-1] for a in facts if a.is_relation} | {a.args[1] for a in facts}
        for atom in self.atoms:
            is_condition = atom.name in CONVERSES and atom.args[1] in self.anchors
            is_of_a_time = (is_condition or atom.name == "ahead") and atom.args[0] in times
            is_of_a_value = atom.name in SYMBOLS and atom.args[0] in values - times
            if is_of_a_time or (is_of_a_value and self._is_a_limit(atom)):
                found.append(atom)
        return [atom for atom in self.atoms if atom in found]

    def _depth(self, definition: Call) -> int:
        inner = self.definitions.get(definition.args[1])
        return 1 + self._depth(inner) if inner else 0

    def _is_a_clock(self, atom: Call, own: set[Var]) -> bool:
        """Whether it reads the dates of a fact or a thing."""
        if atom.name not in ("interval", LIFE) or len(atom.args) == 3 or is_stated(atom.args[1]):
            return False
        source = atom.args[1]
        if isinstance(source, Var):
            return source in own or self.types.get(source, VALUE) not in (Type.TIME, Type.FACT)
        return not is_query(source) or self.alone(source).gives not in (Type.TIME, Type.FACT)

    def _is_a_limit(self, atom: Call) -> bool:
        bound = atom.args[1]
        if isinstance(bound, logic.Name):  # `equal` gives the query a start
            return atom.name == "unequal"
        if not is_query(bound):
            return isinstance(bound, Number | logic.Amount)
        is_closed = not is_dependent(bound, self.scope.named)
        return is_closed and atom.name not in ("equal", "unequal")

    def components(self) -> list[list[Call]]:
        """One for each query. Facts that no other atom reads go with the first."""
        matched = self.matched
        graph: nx.Graph[Node] = nx.Graph()
        for atom in matched:
            nx.add_star(graph, [atom, *(v for v in variables(atom) if v not in self.anchors)])
        read = self.read_beside(matched) | {*self.outer}
        groups = sorted(nx.connected_components(graph), key=lambda own: own.isdisjoint(self.wanted))
        apart = [group for group in groups if not group.isdisjoint(read)] or groups[:1]
        for group in (group for group in groups if group not in apart):
            apart[0].update(group)
        return [[atom for atom in matched if atom in group] for group in apart]

    def read_beside(self, atoms: Sequence[Call]) -> set[Var]:
        others = (atom for atom in self.atoms if atom not in atoms)
        return {*self.wanted, *(var for atom in others for var in self.uses(atom))}


def _unwrapped(query: Query) -> Query:
    """`lambda i. interval(i, f)` is just `f`."""
    match query:
        case Body((head,), (q.Each(variable, inner),)) if head == variable:
            return inner
    return query
