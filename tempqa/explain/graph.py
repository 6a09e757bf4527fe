"""A plan as a graph of things, relations and times."""

from collections.abc import Callable

from tempqa.drawing.graph import Kind, QueryGraph
from tempqa.explain.timeline import anchor_name
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.plan import Anchor, Clock, Fact, Plan, Term
from tempqa.sparql.terms import Iri

_ASKED = {"date": "when?", "year": "what year?", "duration": "how long?", "age": "how old?"}


def query_graph(plan: Plan, kb: KnowledgeBase) -> QueryGraph:
    builder = _Builder(kb)
    is_a_claim = plan.output == "truth" or plan.member is not None
    asked = "true?" if is_a_claim else "how many?" if plan.counts else _ASKED.get(plan.output, "?")
    root = builder.node(asked, "answer")
    if asked == "?":
        builder.add(plan, root)
    else:
        builder.edges.append((root, builder.add(plan), "of"))
    if isinstance(plan.member, Plan):
        builder.edges.append((root, builder.add(plan.member), "includes"))
    elif plan.member:
        builder.edges.append((root, builder.named(plan.member.value, "entity"), "includes"))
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

    def add(self, plan: Plan, answer: int | None = None) -> int:
        """Returns the node of the plan's answer, or else that of its time."""
        terms: dict[Term, int] = {plan.answer: answer} if plan.answer and answer is not None else {}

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
            self.add(source, term(var))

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
        if plan.time:
            return clock(plan.time.clock)
        if plan.answer:
            return term(plan.answer)
        return clock(plan.main_clock) if plan.main_clock else min(terms.values(), default=0)

    def _fact(self, subject: int, relation: str, *values: int) -> int:
        node = self.named(relation, "relation")
        self.edges += [(subject, node, ""), *((node, value, "") for value in values)]
        return node

    def _times(self, plan: Plan, clock: Callable[[Clock], int]) -> None:
        for condition in plan.conditions:
            time = condition.time
            said = f"{time.part}s " * (time.part != "whole") + condition.word
            said = "just " + said if condition is plan.nearest else said
            self.edges.append((clock(time.clock), self._anchor(condition.anchor), said))
        if (order := plan.order) and not (plan.nearest and order.offset == 0):
            side = "last" if order.descending else "first"
            place = f"no. {order.offset + 1} from the {side}" if order.offset else side
            node = self.node(place + f" {order.limit}" * (order.limit > 1), "time")
            self.edges.append((clock(order.time.clock), node, "order"))
        if plan.at and plan.time:
            self.edges.append((clock(plan.time.clock), self._anchor(plan.at), "at"))

    def _anchor(self, anchor: Anchor) -> int:
        if not isinstance(anchor.source, Plan):
            return self.node(anchor_name(anchor, self._kb), "time")
        node = self.add(anchor.source)
        parts = ["ages {} to {}".format(*anchor.ages)] if anchor.ages else []
        parts += [f"{cut:+} years" if isinstance(cut, int) else cut for cut in anchor.cuts]
        for part in parts:
            self.edges.append((outer := self.node(part, "time"), node, "of"))
            node = outer
        return node
