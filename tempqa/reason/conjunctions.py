"""Plans one conjunction: which atoms SPARQL matches, and the order of the steps for the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import cast

import networkx as nx
from msgspec import Struct

from tempqa import logic
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import (
    Call,
    Node,
    Number,
    Text,
    Var,
    atoms_of,
    conjuncts,
    is_query,
    is_stated,
    variables,
)
from tempqa.logic.operators import CONNECTIVES
from tempqa.logic.scopes import free_variables, plainly_used, shared_by
from tempqa.logic.types import VALUE, Type
from tempqa.reason import queries as q
from tempqa.reason.anchoring import split
from tempqa.reason.plan import Order, Relation, Time, Top
from tempqa.reason.queries import Body, Query, Select, Step
from tempqa.reason.rewriting import (
    ANCHOR,
    CONVERSES,
    LIFE,
    SYMBOLS,
    Rewriter,
    defined_type,
    without_the_unread,
)
from tempqa.reason.selections import ENCLOSING, Selection, is_date
from tempqa.sparql import terms as t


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

    def within(self, head: Sequence[Var]) -> "Scope":
        seen = {v: kind for v, kind in self.types.items() if v in self.named and v not in head}
        return replace(self, types=seen, named=self.named.union(head))


class Planning(Struct, frozen=True):
    """What the parts of one λ share."""

    kb: KnowledgeBase
    rewriter: Rewriter
    query: Callable[[Node, Scope], Query]
    names_a_later_date: bool


class Sorting(Struct, frozen=True):
    key: Var
    descending: bool
    offset: int
    limit: int


class Conjunction:
    def __init__(
        self,
        head: Sequence[Var],
        atoms: Sequence[Call],
        scope: Scope,
        planning: Planning,
        sorting: Sorting | None = None,
    ) -> None:
        self._head, self._scope, self._planning, self._sorting = head, scope, planning, sorting
        self._kb = kb = planning.kb
        self._wanted = [*head, *([sorting.key] if sorting else [])]
        qualified = (a.args[0] for a in atoms if a.is_relation and len(a.args) == 2)
        atoms = [*(scope.facts[e] for e in qualified if e in scope.facts), *atoms]
        times = [var for var, kind in scope.types.items() if kind == Type.TIME]
        times += [cast(Var, atom.args[2]) for atom in atoms if is_date(atom, kb)]
        atoms = planning.rewriter.rewritten(atoms, self._wanted, scope.named, times)
        self._in_sight = plainly_used(atoms) | {*self._wanted, *scope.types}
        used = dict.fromkeys(var for atom in atoms for var in self._uses(atom))
        self._outer = [var for var in used if var in scope.types]
        parts = split(atoms, [*self._wanted, *self._outer], self._uses, self._dates_a_thing)
        self._atoms = without_the_unread(parts.own, self._wanted, scope.named)
        self._anchors = parts.anchors
        self._definitions = {a.args[0]: a for a in self._atoms if defined_type(a)}
        self._check_definitions()
        self._types = self._types_of_variables()
        self._selections: list[Selection] = []
        self._steps = self._scheduled()

    def body(self) -> Body:
        return self._body(self._head, self._steps)

    def ordered(self, *, picks_early: bool) -> Query:
        """Where it can, the SPARQL query orders the facts, so that only the first are read."""
        assert self._sorting is not None
        by, descending, offset, limit = (
            getattr(self._sorting, f) for f in Sorting.__struct_fields__
        )
        first, *rest = steps = self._steps
        if isinstance(first, Select) and not first.given and not self._outer:
            plan, time = first.plan, self._time_behind(by, self._selections[0], ("year",))
            is_alone = picks_early and len(self._head) == 1 and all(map(_drops_nothing, rest))
            if time and is_alone and (plan.answer or plan.time):
                order = Order(time, descending, offset, limit)
                is_plain = plan.answer is not None and not rest
                plan = replace(plan, order=order, reads_all=False, is_plain=is_plain)
                reads = tuple(
                    pair for pair in first.reads if pair[1] == plan.answer or not is_plain
                )
                return self._body(self._head, [Select(plan, reads), *rest])
            if time:
                plan = replace(plan, order=Order(time, descending, offset, None))
            elif is_alone and not rest and isinstance(key := dict(first.reads)[by.name], t.Var):
                plan = replace(plan, top=Top(key, descending, offset + limit), reads_all=False)
            steps = [replace(first, plan=plan), *rest]
        body = self._body([*self._head, by], steps)
        choices = (s.query for s in steps if isinstance(s, q.Each) and s.variable == body.head[0])
        named = next((one.data for one in choices if isinstance(one, q.Constant)), ())
        gives = self._types.get(self._head[-1], VALUE)
        return q.Ordered(body, descending, offset, limit, gives, named, body.free)

    def _body(self, head: Sequence[Var], steps: Sequence[Step]) -> Body:
        gives = self._types.get(head[-1], VALUE) if head else Type.TRUTH
        return Body(_names(head), tuple(steps), gives, _names(self._outer))

    def _uses(self, atom: Call) -> list[Var]:
        return shared_by(atom, self._in_sight, self._scope.named)

    def _dates_a_thing(self, atom: Call) -> bool:
        return atom.name == "interval" or is_date(atom, self._kb)

    def _check_definitions(self) -> None:
        graph: nx.DiGraph[Node] = nx.DiGraph()
        for atom in filter(defined_type, self._atoms):
            graph.add_edges_from((var, atom.args[0]) for var in variables(atom)[1:])
        for var, *_ in nx.simple_cycles(graph):
            raise InputError(f"{var} is defined by way of itself.")

    def _types_of_variables(self) -> dict[Node, Type]:
        types: dict[Node, Type] = {var: self._scope.types[var] for var in self._outer}
        branches = (branch for atom in self._atoms if atom.name == "or" for branch in atom.args)
        for atom in (*(atom for branch in branches for atom in atoms_of(branch)), *self._atoms):
            if kind := defined_type(atom):
                types[atom.args[0]] = kind
            elif is_date(atom, self._kb):
                types.setdefault(atom.args[0], Type.TIME)
                types[atom.args[2]] = Type.TIME
            elif atom.is_relation:
                types[atom.args[0]] = Type.FACT
        self._types = types
        for atom in self._atoms:
            is_ranging = atom.name in ("among", "equal", ANCHOR) and atom.args[0] not in types
            if is_ranging and not isinstance(atom.args[1], Var):
                types[atom.args[0]] = self._nested(atom.args[1]).gives
        return types

    def _inner_scope(self) -> Scope:
        facts = {a.args[0]: a for a in self._atoms if a.is_relation and len(a.args) == 3}
        types = {var: self._types.get(var, VALUE) for var in self._in_sight}
        return Scope(types, self._scope.named, {**self._scope.facts, **facts})

    def _nested(self, node: Node) -> Query:
        return _unwrapped(self._planning.query(node, self._inner_scope()))

    def _alone(self, node: Node) -> Query:
        return _unwrapped(self._planning.query(node, Scope()))

    # Which atoms SPARQL matches.

    def _matched(self) -> list[Call]:
        facts = [a for a in self._atoms if a.is_relation or a.name in ENCLOSING]
        own = {var for atom in facts for var in variables(atom)}
        times = {a.args[2] for a in facts if is_date(a, self._kb)}
        found = list(facts)
        for atom in sorted(self._definitions.values(), key=self._depth):
            if self._is_a_clock(atom, own) or (
                atom.name in ("start", "end") and atom.args[1] in times
            ):
                found.append(atom)
                times.add(atom.args[0])
        values = {a.args[-1] for a in facts if a.is_relation} | {a.args[1] for a in facts}
        for atom in self._atoms:
            is_condition = atom.name in CONVERSES and atom.args[1] in self._anchors
            if ((is_condition or atom.name == "ahead") and atom.args[0] in times) or (
                atom.name in SYMBOLS and atom.args[0] in values - times and self._is_a_limit(atom)
            ):
                found.append(atom)
        return [atom for atom in self._atoms if atom in found]

    def _depth(self, definition: Call) -> int:
        inner = self._definitions.get(definition.args[1])
        return 1 + self._depth(inner) if inner else 0

    def _is_a_clock(self, atom: Call, own: set[Var]) -> bool:
        """Whether it reads the dates of a fact or a thing."""
        if atom.name not in ("interval", LIFE) or len(atom.args) == 3 or is_stated(atom.args[1]):
            return False
        source = atom.args[1]
        if isinstance(source, Var):
            return source in own or self._types.get(source, VALUE) not in (Type.TIME, Type.FACT)
        return not is_query(source) or self._alone(source).gives not in (Type.TIME, Type.FACT)

    def _is_a_limit(self, atom: Call) -> bool:
        bound = atom.args[1]
        if not is_query(bound):
            return isinstance(bound, logic.Name | Number | logic.Amount)
        is_closed = self._scope.named.isdisjoint(free_variables(bound))
        return is_closed and atom.name not in ("equal", "unequal")

    def _components(self, matched: Sequence[Call]) -> list[list[Call]]:
        """One for each query. Facts that no other atom reads go with the first."""
        graph: nx.Graph[Node] = nx.Graph()
        for atom in matched:
            nx.add_star(graph, [atom, *(v for v in variables(atom) if v not in self._anchors)])
        read = self._read_beside(matched) | {*self._outer}
        groups = sorted(
            nx.connected_components(graph), key=lambda own: own.isdisjoint(self._wanted)
        )
        apart = [group for group in groups if not group.isdisjoint(read)] or groups[:1]
        for group in (group for group in groups if group not in apart):
            apart[0].update(group)
        return [[atom for atom in matched if atom in group] for group in apart]

    def _read_beside(self, atoms: Sequence[Call]) -> set[Var]:
        others = (atom for atom in self._atoms if atom not in atoms)
        return {*self._wanted, *(var for atom in others for var in self._uses(atom))}

    # The order of the steps.

    def _scheduled(self) -> list[Step]:
        matched = self._matched()
        components, self._has_facts = self._components(matched), bool(matched)
        left = [a for a in self._atoms if a not in matched and a.name != "ahead"]
        self._bound: set[Node] = {*self._outer}
        is_computed = self._scope.is_computed or bool(left or self._outer or self._sorting)
        steps: list[Step] = []
        while left or components:
            ready = [(turn, atom) for atom in left if (turn := self._turn(atom)) is not None]
            turn, atom = min(ready, key=lambda pair: pair[0], default=(_LAST, None))
            tied = [atoms for atoms in components if self._is_tied(atoms)]
            if components and turn > (_FIRST if tied else _FINDING):
                components.remove(atoms := (tied or components)[0])
                steps.append(self._select(atoms, is_computed))
            elif atom is not None:
                left.remove(atom)
                steps += self._steps_for(atom)
            else:
                var = next(v for atom in left for v in self._uses(atom) if v not in self._bound)
                raise InputError(f"No fact ties the variable {var} to an entity.")
        for var in self._wanted:
            if var not in self._bound:
                raise InputError(f"No fact ties the variable {var} to an entity.")
        return steps

    def _turn(self, atom: Call) -> int | None:
        """None until the variables that it needs have values."""
        lacking = [v for v in self._uses(atom) if v not in self._bound and v not in self._anchors]
        if atom.name == "or" and lacking:
            is_in_all = (set(lacking) <= plainly_used(conjuncts(one)) for one in atom.args)
            return _FINDING if all(is_in_all) else None
        may_bind = defined_type(atom) or atom.name in ("among", "equal", ANCHOR)
        if lacking not in ([], list(atom.args[:1]) if may_bind else []):
            return None
        if lacking and atom.name in ("among", "equal", ANCHOR):
            is_named = not (is_query(atom.args[1]) or isinstance(atom.args[1], Var))
            return _FIRST if is_named or atom.name == ANCHOR else _FINDING
        if _gathers(atom):
            return _GATHERING
        return _DERIVING if lacking else _COSTLY if atom.name in CONNECTIVES else _TESTING

    def _is_tied(self, atoms: Sequence[Call]) -> bool:
        things = (arg for a in atoms if a.is_relation or defined_type(a) for arg in a.args[1:])
        return any(not isinstance(thing, Var) or thing in self._bound for thing in things)

    def _select(self, atoms: Sequence[Call], is_computed: bool) -> Select:
        given = [var for var in self._in_sight if var in self._bound]
        answer = self._head[0] if self._head else None
        parts = self._read_beside(atoms), given, self._anchors, self._kb, self._alone
        self._selections.append(selection := Selection(atoms, answer, *parts))
        timed = (self._time_behind(var, selection) for var in self._head[:1])
        select = selection.select(next(timed, None))
        self._bound |= {Var(name) for name, _ in select.reads}
        plan = select.plan
        # A named thing's own date is given, whenever it is.
        is_own_date = bool(plan.time and not (self._sorting or self._scope.is_counted))
        looks_ahead = plan.looks_ahead or self._planning.names_a_later_date
        return replace(
            select,
            plan=replace(
                plan, reads_all=is_computed, looks_ahead=looks_ahead, is_own_date=is_own_date
            ),
        )

    def _time_behind(
        self, var: Node, selection: Selection, through: Sequence[str] | None = None
    ) -> Time | None:
        """The time in the selection that a variable is, or is computed from."""
        definition = self._definitions.get(var)
        if (time := selection.time(var)) or not definition:
            return time
        is_followed = definition.name in through if through else definition.name not in _COUNTS
        return self._time_behind(definition.args[1], selection, through) if is_followed else None

    def _steps_for(self, atom: Call) -> Iterator[Step]:
        for var in (var for var in variables(atom) if var in self._anchors):
            if var not in self._bound:
                yield self._each(var, self._alone(self._anchors[var]), is_anchor=True)
        first, said = atom.args[0], str(atom)
        match atom:
            case Call("not", (body,)):
                yield q.Not(self._branch((), body), said)
            case Call("or", branches):
                head = [var for var in self._uses(atom) if var not in self._bound]
                yield q.Or(tuple(self._branch(head, branch) for branch in branches), said)
                self._bound.update(head)
            case Call("equal", (Var() as var, Var() as other)) if var not in self._bound:
                yield q.Derive("equal", var.name, (other.name,))
                self._bound.add(var)
            case Call(name, (Var() as var, members)) if name in ("among", ANCHOR) or (
                name == "equal" and not isinstance(members, Var)
            ):
                yield self._each(var, self._nested(members), is_anchor=name == ANCHOR)
            case Call(name, sides) if name in (*SYMBOLS, *CONVERSES, "under"):
                names = [side if isinstance(side, Var) else self._fresh() for side in sides]
                for var, side in zip(names, sides, strict=True):
                    if var != side:
                        yield replace(self._each(var, self._nested(side)), is_single=True)
                yield q.Test(name, names[0].name, names[1].name, said)
            case _ if first in self._bound:  # it is defined twice, so both have to agree
                yield from self._defined(Call(atom.name, (other := self._fresh(), *atom.args[1:])))
                yield q.Test("equal", str(first), other.name, said)
            case _:
                yield from self._defined(atom)

    def _defined(self, atom: Call) -> Iterator[Step]:
        var, *arguments = variables(atom)
        constants = tuple(arg.value for arg in atom.args if isinstance(arg, Number | Text))
        if not arguments:
            source = atom if is_stated(atom.args[1]) else atom.args[1]
            yield self._each(
                var, self._nested(source), is_anchor=is_query(source) and self._has_facts
            )
        elif _gathers(atom):
            per = [one for one in self._head if one in self._bound and not self._is_gathered(one)]
            unit = next(map(str, constants), None)
            bounds = tuple(self._bounds_of(arguments[0])) if atom.name == "duration" else ()
            yield q.Gather(atom.name, var.name, arguments[0].name, _names(per), unit, bounds)
        else:
            yield q.Derive(atom.name, var.name, _names(arguments), constants)
        self._bound.add(var)

    def _is_gathered(self, var: Node) -> bool:
        return var in self._definitions and _gathers(self._definitions[var])

    def _bounds_of(self, time: Var) -> Iterator[tuple[Relation, str | Query]]:
        for atom in self._atoms:
            if atom.name in CONVERSES and atom.args[0] == time:
                other, relation = cast(Var, atom.args[1]), cast(Relation, atom.name)
                yield (
                    relation,
                    self._alone(self._anchors[other]) if other in self._anchors else other.name,
                )

    def _each(self, var: Var, query: Query, *, is_anchor: bool = False) -> q.Each:
        self._bound.add(var)
        return q.Each(var.name, query, is_anchor and not query.free)

    def _branch(self, head: Sequence[Var], body: Node) -> Body:
        scope = self._inner_scope()
        seen = {var: kind for var, kind in scope.types.items() if var in self._bound}
        return Conjunction(head, conjuncts(body), replace(scope, types=seen), self._planning).body()

    def _fresh(self) -> Var:
        return self._planning.rewriter.fresh()


#: The turns of the steps. What is named narrows a query, so it goes before; a total goes after
#: every test that can, so that it adds up only what has passed.
_FIRST, _FINDING, _DERIVING, _TESTING, _COSTLY, _GATHERING, _LAST = range(7)
_COUNTS = ("tally", "total")


def _unwrapped(query: Query) -> Query:
    """`lambda i. interval(i, f)` is just `f`."""
    match query:
        case Body((head,), (q.Each(variable, inner),)) if head == variable:
            return inner
    return query


def _gathers(atom: Call) -> bool:
    return atom.name in _COUNTS or (atom.name == "duration" and len(variables(atom)) == 2)


def _drops_nothing(step: Step) -> bool:
    """Whether an order gives the same before it as after it."""
    return isinstance(step, q.Derive | q.Gather) or (isinstance(step, q.Each) and step.is_anchor)


def _names(variables: Sequence[Var]) -> tuple[str, ...]:
    return tuple(var.name for var in variables)
