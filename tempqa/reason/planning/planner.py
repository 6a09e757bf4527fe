"""Reads a KB-specific λ that has been checked as a tree of queries."""

from collections.abc import Hashable, Sequence

from tempqa import logic
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Call, Lambda, Name, Node, Number, Text, Var, call, conjuncts, is_stated
from tempqa.logic.operators import OPERATORS
from tempqa.logic.scopes import as_a_set, free_variables, keyed, parameters
from tempqa.logic.stated import stated_span
from tempqa.logic.types import Type
from tempqa.reason.amounts import Range
from tempqa.reason.planning.conjunctions import Conjunction, Planning, Scope
from tempqa.reason.planning.rewriting import Rewriter
from tempqa.reason.planning.scheduling import Schedule
from tempqa.reason.planning.sorting import Sorting, ordered
from tempqa.reason.queries import Applied, Body, Constant, Ordered, Query, leading_plan
from tempqa.reason.values import When
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, Literal
from tempqa.temporal import MONTHS, Period, Span
from tempqa.temporal.units import WEEKDAYS


def make_plan(expression: Node, kb: KnowledgeBase, settings: Settings) -> Query:
    """Raises InputError if the λ has no meaning, or one that tempqa cannot compute."""
    logic.check(expression)
    kb.look_up(node.value for node in logic.walk(expression) if isinstance(node, Name))
    query = _Planner(expression, kb, settings).query(expression, Scope())
    if leading_plan(query) is None:
        raise InputError("The λ-expression asks nothing of the KB.")
    return query


class _Planner:
    def __init__(self, whole: Node, kb: KnowledgeBase, settings: Settings) -> None:
        self._kb, self._today = kb, settings.today
        self._planned: dict[Hashable, Query] = {}
        self._rewriter = Rewriter(settings, kb.row_number and kb.shorten(kb.row_number))
        stated = (stated_span(node, self._today) for node in logic.walk(whole) if is_stated(node))
        names_a_later_date = any(span.start.first > self._today for span in stated)
        self._planning = Planning(kb, self._rewriter, self.query, names_a_later_date)

    def query(self, node: Node, scope: Scope) -> Query:
        """A nested query is looked at several times, and would be so again at each depth."""
        seen = (
            (scope.types.get(var), scope.facts.get(var), var in scope.named)
            for var in free_variables(node)
        )
        if (key := (node, scope.uses, *seen)) not in self._planned:
            self._planned[key] = self._query(node, scope)
        return self._planned[key]

    def _query(self, node: Node, scope: Scope) -> Query:
        match node:
            case Lambda():
                return self._body(parameters(node), conjuncts(node), scope)
            case Call("argmin" | "argmax" | "min" | "max"):
                return self._ordered(node, scope)
            case Call("exists", (body,)):
                return _applied("exists", self._body((), conjuncts(body), scope))
            case Call("among"):
                return _applied("exists", self._body((), (node,), scope))
            case Call("rank", (member, order)):
                whole = self.query(order, replace(scope, is_computed=True, needs_every_place=True))
                if not isinstance(whole, Ordered):
                    raise InputError("rank takes an entity, and an argmin or an argmax.")
                return _applied("rank", self.query(member, scope), whole)
            case Call("interval", (_, *ends)):
                return self._stated(ends)
            case Call() if is_stated(node):
                return self._stated([node])
            case Call("any", names):
                return self._named(names)
            case Call("count", (Lambda(var, body),)) if win := self._win(var, body):
                return self.query(call("count", Lambda(win, body)), scope)
            case Call(name, operands):
                within = replace(scope, is_computed=True, is_counted=name == "count")
                return _applied(name, *(self.query(operand, within) for operand in operands))
            case Var() if node in scope.types:
                alias = self._rewriter.fresh()
                seen = replace(scope, named=scope.named | {node})
                return self._body((alias,), (call("equal", alias, node),), seen)
            case Number(value) | logic.Amount(value):
                return Constant((Range.exactly(value),), Type.AMOUNT)
            case Text(text):  # any other name has been linked
                if text.capitalize() not in (*WEEKDAYS, *MONTHS):
                    raise InputError(f"{node} is neither a weekday nor a month.")
                return Constant((Literal(text.capitalize()),), Type.ENTITY)
        return self._named([node])

    def _win(self, prize: Var, body: Node) -> Var | None:
        """To count someone's prizes is to count the wins: the same one twice is two."""
        prizes = self._kb.schema.core_terms.prizes
        facts = (atom for atom in conjuncts(body) if atom.is_relation and atom.args[2:] == (prize,))
        wins = (atom.args[0] for atom in facts if self._kb.expand(atom.name) in prizes)
        return next((win for win in wins if isinstance(win, Var)), None)

    def _named(self, names: Sequence[Node]) -> Constant:
        for name in names:
            if not isinstance(name, Name):
                raise InputError(f"{name} is not an entity of the KB.")
        return Constant(tuple(Iri(self._kb.expand(str(name))) for name in names), Type.ENTITY)

    def _stated(self, ends: Sequence[Node]) -> Constant:
        first, last = (stated_span(term, self._today) for term in (ends[0], ends[-1]))
        match ends:
            case [Call("occasion", (Text(name), *_))]:
                return Constant((When(Period(first.start, last.end)),), Type.TIME, name)
        if first.start.first > last.end.last and call("now") not in ends:
            raise InputError(f"The range from {ends[0]} to {ends[-1]} ends before it begins.")
        when = When.on_the_calendar(Span(first.start, last.end))
        return Constant((when,), Type.TIME, is_now=list(ends) == [call("now")])

    def _body(self, head: Sequence[Var], atoms: Sequence[Call], scope: Scope) -> Body:
        conjunction = Conjunction(head, atoms, scope.within(head, atoms), self._planning)
        return Schedule(conjunction, head).body()

    def _ordered(self, node: Call, scope: Scope) -> Query:
        members, *key, offset, limit = node.args
        assert isinstance(offset, Number) and isinstance(limit, Number)
        var = key[0].var if key and isinstance(key[0], Lambda) else self._rewriter.fresh()
        listed = as_a_set(members, var)
        if key and isinstance(key[0], Lambda):
            head, by, atoms = keyed(listed, key[0])
        else:
            head, by, atoms = parameters(listed), parameters(listed)[-1], conjuncts(listed)
        sorting = Sorting(by, node.name.endswith("max"), offset.value, limit.value)
        conjunction = Conjunction((*head, by), atoms, scope.within(head, atoms), self._planning)
        schedule = Schedule(conjunction, head, is_sorted=True)
        return ordered(schedule, sorting, needs_every_place=scope.needs_every_place)


def _applied(operator: str, *operands: Query) -> Applied:
    free = tuple(dict.fromkeys(name for operand in operands for name in operand.free))
    return Applied(operator, operands, OPERATORS[operator].gives, free)
