"""A query as a graph of things, relations and times."""

from collections.abc import Callable, Sequence

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic.types import Type
from tempqa.reason import queries as q
from tempqa.reason.describing import describe_query
from tempqa.reason.plan import Clock, Fact, Plan, Term, Time
from tempqa.result.drawing.graph import Kind, QueryGraph
from tempqa.result.drawing.timeline import with_eras
from tempqa.sparql.terms import Iri, Var

_ASKED = {"year": "what year?", "month": "what month?", "duration": "how long?", "old": "how old?"}
_ASKED |= {"exists": "true?", "exceeds": "true?", "count": "how many?"}


def query_graph(query: q.Query, kb: KnowledgeBase) -> QueryGraph:
    builder = _Builder(kb)
    last = query.steps[-1] if isinstance(query, q.Body) else query
    otherwise = "when?" if query.gives == Type.TIME else "?"
    root = builder.node(asked := _ASKED.get(getattr(last, "operator", ""), otherwise), "answer")
    if (found := builder.query(query, {}, root if asked == "?" else None, is_root=True)) != root:
        builder.edges.append((root, found, "of"))
    labels = kb.labels(set(builder.iris.values()))
    nodes = (
        (labels[builder.iris[n]] if n in builder.iris else label, kind)
        for n, (label, kind) in enumerate(builder.nodes)
    )
    return QueryGraph(tuple(nodes), tuple(builder.edges))


class _Builder:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.nodes: list[tuple[str, Kind]] = []
        self.edges: list[tuple[int, int, str]] = []
        #: Of the nodes whose labels have yet to be fetched.
        self.iris: dict[int, str] = {}

    def node(self, label: str, kind: Kind) -> int:
        self.nodes.append((label, kind))
        return len(self.nodes) - 1

    def named(self, iri: str, kind: Kind) -> int:
        self.iris[node := self.node("", kind)] = iri
        return node

    def query(
        self,
        query: q.Query,
        outer: dict[str, int],
        answer: int | None = None,
        *,
        is_root: bool = False,
    ) -> int:
        """Returns the node of its answer. `outer` has those of the variables that it can see."""
        match query:
            case q.Constant(data):
                if query.gives == Type.ENTITY and len(data) == 1 and isinstance(data[0], Iri):
                    return self.named(data[0].value, "entity")
                name = "now" if query.is_now else with_eras(describe_query(query, self._kb))
                return self.node(name, "time" if query.gives == Type.TIME else "entity")
            case q.Ordered(body):
                nodes = self._body(body, outer, answer)
                side = "greatest" if query.descending else "least"
                place = self.node(_place(side, query.offset, query.limit), "time")
                self.edges.append((nodes[body.head[-1]], place, "order"))
                return nodes[body.head[0]]
            case q.Body(head):
                nodes = self._body(query, outer, answer)
                return nodes[head[0] if head else ""]
        operands = [self.query(operand, outer) for operand in query.operands]
        if is_root and query.operator in _ASKED and len(operands) == 1:
            return operands[0]
        return self._operator(query.operator, operands)

    def _operator(self, name: str, operands: Sequence[int]) -> int:
        node = self.node(name, "time")
        self.edges += [(node, operand, "of") for operand in operands]
        return node

    def _body(self, body: q.Body, outer: dict[str, int], answer: int | None) -> dict[str, int]:
        """The node of each variable; and, under "", that of what it is mainly about."""
        nodes = {name: outer[name] for name in body.free}
        if answer is not None and body.head:
            nodes[body.head[0]] = answer
        for step in body.steps:
            nodes.setdefault("", self._step(step, nodes))
        return nodes

    def _step(self, step: q.Step, nodes: dict[str, int]) -> int:
        match step:
            case q.Select():
                return self._select(step, nodes)
            case q.Each(variable, query):
                found = self.query(query, nodes)
                if nodes.setdefault(variable, found) != found:
                    self.edges.append((nodes[variable], found, "among"))
                return found
            case q.Test(operator, left, right):
                self.edges.append((nodes[left], nodes[right], operator.replace("_", " ")))
                return nodes[left]
            case q.Not(body):
                denied = self._body(body, nodes, None).get("")
                return self._operator("not", [] if denied is None else [denied])
            case q.Or(branches):
                for name in branches[0].head:
                    if name not in nodes:
                        nodes[name] = self.node("?", "variable")
                shared = (replace(one, free=(*one.free, *one.head)) for one in branches)
                each = (self._body(one, nodes, None) for one in shared)  # a branch may say nothing
                return self._operator("or", [own[""] for own in each if "" in own])
            case q.Derive(operator, variable, arguments, constants):
                said = " ".join(map(str, (operator, *constants)))
            case q.Gather(operator, variable, of):
                said, arguments = operator, (of,)
        found = self._operator(said, [nodes[name] for name in arguments])
        if nodes.setdefault(variable, found) != found:
            self.edges.append((nodes[variable], found, "is"))
        return found

    def _select(self, step: q.Select, nodes: dict[str, int]) -> int:
        plan = step.plan
        terms: dict[Term, int]
        terms = {
            var: nodes[name] for name, var in step.reads if isinstance(var, Var) and name in nodes
        }

        def term(own: Term) -> int:
            if own not in terms:
                terms[own] = (
                    self.named(own.value, "entity")
                    if isinstance(own, Iri)
                    else self.node("?", "variable")
                )
            return terms[own]

        clocks: dict[Clock, int] = {}
        for fact in plan.facts:
            clocks[fact] = self._fact(term(fact.subject), fact.relation, term(fact.value))
            for relation, value in fact.details:
                self._fact(clocks[fact], relation, term(value))
        for trait in plan.traits:
            self._fact(term(trait.subject), trait.relation, *map(term, trait.values[:3]))
        for var, source in plan.inputs:
            self.query(source, {}, term(var))

        def clock(own: Clock) -> int:
            if own not in clocks and not isinstance(own, Fact):
                thing = term(own.thing)
                if own.relation:
                    clocks[own] = self._fact(thing, own.relation)
                else:
                    clocks[own] = self.node("life" if own.from_birth else "its dates", "relation")
                    self.edges.append((thing, clocks[own], ""))
            return clocks[own]

        self._times(plan, clock)
        for name, read in step.reads:
            own = read.clock if isinstance(read, Time) else read
            nodes.setdefault(name, term(own) if isinstance(own, Var) else clock(own))
        return clock(plan.main_clock) if plan.main_clock else min(terms.values(), default=0)

    def _fact(self, subject: int, relation: str, *values: int) -> int:
        node = self.named(relation, "relation")
        self.edges += [(subject, node, ""), *((node, value, "") for value in values)]
        return node

    def _times(self, plan: Plan, clock: Callable[[Clock], int]) -> None:
        for condition in plan.conditions:
            time = condition.time
            said = (f"{time.part}s " if time.part != "whole" else "") + condition.word
            said = "just " + said if condition is plan.nearest else said
            self.edges.append((clock(time.clock), self.query(condition.anchor, {}), said))
        if (order := plan.order) and order.limit and not (plan.nearest and order.offset == 0):
            side = "last" if order.descending else "first"
            node = self.node(_place(side, order.offset, order.limit), "time")
            self.edges.append((clock(order.time.clock), node, "order"))


def _place(side: str, offset: int, limit: int) -> str:
    place = f"no. {offset + 1} from the {side}" if offset else side
    return f"{place} {limit}" if limit > 1 else place
