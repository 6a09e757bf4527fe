"""Puts the atoms of a conjunction into steps, each after those that give it its values."""

from collections.abc import Iterator, Sequence
from typing import cast

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import (
    Call,
    Node,
    Number,
    Text,
    Var,
    conjuncts,
    is_query,
    is_stated,
    variables,
)
from tempqa.logic.operators import CONNECTIVES
from tempqa.logic.scopes import plainly_used
from tempqa.logic.types import VALUE, Type
from tempqa.reason import queries as q
from tempqa.reason.plan import Relation, Time
from tempqa.reason.planning.conjunctions import Conjunction
from tempqa.reason.planning.rewriting import (
    ANCHOR,
    CONVERSES,
    SYMBOLS,
    defined_type,
)
from tempqa.reason.planning.selections import Selection
from tempqa.reason.queries import Body, Query, Select, Step
from tempqa.sparql import terms as t

#: The turns of the steps. What is named narrows a query, so it goes before; a total goes after
#: every test that can, so that it adds up only what has passed.
_FIRST, _FINDING, _DERIVING, _TESTING, _COSTLY, _GATHERING, _LAST = range(7)
_COUNTS = ("tally", "total")


class Schedule:
    def __init__(
        self, conjunction: Conjunction, head: Sequence[Var], *, is_sorted: bool = False
    ) -> None:
        self._own, self._head, self._is_sorted = conjunction, head, is_sorted
        self._bound: set[Node] = {*conjunction.outer}
        self.selections: list[Selection] = []
        self._steps = self._scheduled()

    def body(self) -> Body:
        head = self._head
        gives = self._own.types.get(head[-1], VALUE) if head else Type.TRUTH
        return Body(_names(head), tuple(self._steps), gives, _names(self._own.outer))

    def _scheduled(self) -> list[Step]:
        components = self._own.components()
        left = [a for a in self._own.atoms if a not in self._own.matched and a.name != "ahead"]
        is_computed = (
            self._own.scope.is_computed or bool(left or self._own.outer) or self._is_sorted
        )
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
                var = next(v for atom in left for v in self._own.uses(atom) if v not in self._bound)
                raise InputError(f"No fact ties the variable {var} to an entity.")
        for var in self._own.wanted:
            if var not in self._bound:
                raise InputError(f"No fact ties the variable {var} to an entity.")
        return steps

    def _turn(self, atom: Call) -> int | None:
        """None until the variables that it needs have values."""
        lacking = [
            v for v in self._own.uses(atom) if v not in self._bound and v not in self._own.anchors
        ]
        if atom.name == "or" and lacking:
            is_in_all = (set(lacking) <= plainly_used(conjuncts(one)) for one in atom.args)
            return _FINDING if all(is_in_all) else None
        may_bind = defined_type(atom) or atom.name in ("among", "equal", ANCHOR)
        if lacking not in ([], list(atom.args[:1]) if may_bind else []):
            return None
        if lacking and atom.name == "equal" and self._is_measured(lacking[0]):
            return None
        if lacking and atom.name in ("among", "equal", ANCHOR):
            is_named = not (is_query(atom.args[1]) or isinstance(atom.args[1], Var))
            return _FIRST if is_named or atom.name == ANCHOR else _FINDING
        if _gathers(atom):
            return _GATHERING
        return _DERIVING if lacking else _COSTLY if atom.name in CONNECTIVES else _TESTING

    def _is_measured(self, var: Var) -> bool:
        """Such a value is compared, since 1931-08-17 is not the very same as 1931."""
        dates = (atom for atom in self._own.matched if atom.is_relation and var in atom.args)
        is_a_date = self._own.types.get(var) == Type.TIME and any(dates)
        is_given = var in self._own.outer and self._own.types[var] in (Type.TIME, Type.AMOUNT)
        return is_a_date or var in self._own.definitions or is_given

    def _is_tied(self, atoms: Sequence[Call]) -> bool:
        things = (arg for a in atoms if a.is_relation or defined_type(a) for arg in a.args[1:])
        return any(not isinstance(thing, Var) or thing in self._bound for thing in things)

    def _select(self, atoms: Sequence[Call], is_computed: bool) -> Select:
        given = [var for var in self._own.in_sight if var in self._bound]
        answer = self._head[0] if self._head else None
        parts = (
            self._own.read_beside(atoms),
            given,
            self._own.anchors,
            self._own.planning.kb,
            self._own.alone,
        )
        self.selections.append(selection := Selection(atoms, answer, *parts))
        timed = (self.time_behind(var, selection) for var in self._head[:1])
        select = selection.select(next(timed, None))
        self._bound |= {Var(name) for name, _ in select.reads}
        plan = select.plan
        is_asked_when = bool(plan.time and not (self._is_sorted or self._own.scope.is_counted))
        is_own_date = is_asked_when and _is_of_named_things(select, self._own.planning.kb)
        looks_ahead = plan.looks_ahead or self._own.planning.names_a_later_date
        return replace(
            select,
            plan=replace(
                plan, reads_all=is_computed, looks_ahead=looks_ahead, is_own_date=is_own_date
            ),
        )

    def time_behind(
        self, var: Node, selection: Selection, through: Sequence[str] | None = None
    ) -> Time | None:
        """The time in the selection that a variable is, or is computed from."""
        definition = self._own.definitions.get(var)
        if (time := selection.time(var)) or not definition:
            return time
        is_followed = definition.name in through if through else definition.name not in _COUNTS
        return self.time_behind(definition.args[1], selection, through) if is_followed else None

    def _steps_for(self, atom: Call) -> Iterator[Step]:
        for var in (var for var in variables(atom) if var in self._own.anchors):
            if var not in self._bound:
                yield self._each(var, self._own.alone(self._own.anchors[var]), is_anchor=True)
        first, said = atom.args[0], str(atom)
        match atom:
            case Call("not", (body,)):
                yield q.Not(self._branch((), body), said)
            case Call("or", branches):
                head = [var for var in self._own.uses(atom) if var not in self._bound]
                yield q.Or(tuple(self._branch(head, branch) for branch in branches), said)
                self._bound.update(head)
            case Call("equal", (Var() as var, Var() as other)) if var not in self._bound:
                yield q.Derive("equal", var.name, (other.name,))
                self._bound.add(var)
            case Call(name, (Var() as var, members)) if name in ("among", ANCHOR) or (
                name == "equal" and not isinstance(members, Var) and not self._is_measured(var)
            ):
                yield self._each(var, self._own.nested(members), is_anchor=name == ANCHOR)
            case Call(name, sides) if name in (*SYMBOLS, *CONVERSES, "under"):
                names = [side if isinstance(side, Var) else self._fresh() for side in sides]
                for var, side in zip(names, sides, strict=True):
                    if var != side:
                        yield replace(self._each(var, self._own.nested(side)), is_single=True)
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
                var,
                self._own.nested(source),
                is_anchor=is_query(source) and bool(self._own.matched),
            )
        elif _gathers(atom):
            if any(self._own.types[one] in (Type.FACT, Type.TIME) for one in self._own.outer):
                raise InputError(
                    f"{atom} would see only one of the outer facts at a time. Put it beside them, "
                    "outside the not, the or or the nested query."
                )
            per = [one for one in self._head if one in self._bound and not self._is_gathered(one)]
            unit = next(map(str, constants), None)
            bounds = tuple(self._bounds_of(arguments[0])) if atom.name == "duration" else ()
            yield q.Gather(atom.name, var.name, arguments[0].name, _names(per), unit, bounds)
        else:
            yield q.Derive(atom.name, var.name, _names(arguments), constants)
        self._bound.add(var)

    def _is_gathered(self, var: Node) -> bool:
        return var in self._own.definitions and _gathers(self._own.definitions[var])

    def _bounds_of(self, time: Var) -> Iterator[tuple[Relation, str | Query]]:
        for atom in self._own.atoms:
            if atom.name in CONVERSES and atom.args[0] == time:
                other, relation = cast(Var, atom.args[1]), cast(Relation, atom.name)
                yield (
                    relation,
                    self._own.alone(self._own.anchors[other])
                    if other in self._own.anchors
                    else other.name,
                )

    def _each(self, var: Var, query: Query, *, is_anchor: bool = False) -> q.Each:
        self._bound.add(var)
        return q.Each(var.name, query, is_anchor and not query.free)

    def _branch(self, head: Sequence[Var], body: Node) -> Body:
        scope = self._own.inner_scope()
        seen = {var: kind for var, kind in scope.types.items() if var in self._bound}
        own = Conjunction(head, conjuncts(body), replace(scope, types=seen), self._own.planning)
        return Schedule(own, head).body()

    def _fresh(self) -> Var:
        return self._own.planning.rewriter.fresh()


def _is_of_named_things(select: Select, kb: KnowledgeBase) -> bool:
    """A row counts as named once one of its cells is."""
    plan = select.plan
    named = {var for var, _ in plan.inputs} | {var for _, var in select.given}
    cells = (
        f for f in plan.facts if kb.is_of_a_row(f.relation) and not kb.is_scaffolding(f.relation)
    )
    named.update(f.node for f in cells if isinstance(f.value, t.Iri) or f.value in named)
    subjects = (fact.subject for fact in plan.facts)
    return not plan.unnamed and all(isinstance(one, t.Iri) or one in named for one in subjects)


def _gathers(atom: Call) -> bool:
    return atom.name in _COUNTS or (atom.name == "duration" and len(variables(atom)) == 2)


def _names(variables: Sequence[Var]) -> tuple[str, ...]:
    return tuple(var.name for var in variables)
