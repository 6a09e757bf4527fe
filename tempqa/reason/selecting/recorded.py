"""Plans that ask for what a KB records outright, where dates would only suggest it."""

from collections.abc import Iterator

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.plan import Fact, OwnTime, Plan, Term
from tempqa.reason.queries import bare_plan
from tempqa.sparql.terms import Iri, Var


def same_occasion(plan: Plan, kb: KnowledgeBase) -> Plan | None:
    """Two prizes of one ceremony were won together, however they are dated."""
    occasion = kb.schema.core_terms.occasion
    if not occasion or plan.order or len(plan.conditions) != 1:
        return None
    (condition,) = plan.conditions
    mine, anchor = condition.time.clock, bare_plan(condition.anchor)
    if condition.relation != "overlap" or not (
        anchor and anchor.time and anchor.time.part == "whole"
    ):
        return None
    if anchor.conditions or anchor.order or len(anchor.facts) > 1 or not isinstance(mine, Fact):
        return None
    shared: Term = Var("occasion")
    theirs = [
        replace(fact, node=Var("anchorStatement"), details=(*fact.details, (occasion, shared)))
        for fact in anchor.facts
        if fact.relation == mine.relation and occasion in qualifiers_of(fact, kb)
    ]
    if not theirs:  # "at the 54th Academy Awards"
        clock = anchor.time and anchor.time.clock
        if anchor.facts or anchor.inputs or not isinstance(clock, OwnTime) or clock.relation:
            return None
        shared = clock.thing
        if not isinstance(mine.subject, Iri):
            return None
        (edges,) = kb.outgoing([mine.subject.value]).values()
        if not any(Iri(value) == shared for edge in edges for _, value in edge.qualifiers):
            return None
    own = (
        replace(f, details=(*f.details, (occasion, shared))) if f == mine else f for f in plan.facts
    )
    return replace(plan, facts=(*theirs, *own), conditions=(), also_dated=())


def recorded_neighbours(plan: Plan, kb: KnowledgeBase) -> Iterator[Plan]:
    """Whom the rival's own term names as next to it, and then whose term names the rival."""
    nearest, marks = plan.nearest, kb.schema.core_terms
    if not (nearest and plan.order and plan.answer and isinstance(rival := nearest.rival, Iri)):
        return
    if plan.order.offset or plan.order.limit != 1 or len((*plan.conditions, *plan.facts)) != 2:
        return
    (fact,) = plan.facts
    theirs = (
        replace(fact, subject=rival) if fact.subject == plan.answer else replace(fact, value=rival)
    )
    onwards, back = marks.successors, marks.predecessors
    if nearest.relation == "before":
        onwards, back = back, onwards
    plain = replace(plan, conditions=(), order=None, dates=(), also_dated=())
    for relation in qualifiers_of(theirs, kb).intersection(onwards):
        yield replace(plain, facts=(replace(theirs, details=((relation, plan.answer),)),))
    for relation in back[:1]:
        yield replace(plain, facts=(replace(fact, details=((relation, rival),)),))


def qualifiers_of(fact: Fact, kb: KnowledgeBase) -> set[str]:
    """The qualifiers that a fact between two known entities has."""
    if not (isinstance(fact.subject, Iri) and isinstance(fact.value, Iri)):
        return set()
    (edges,) = kb.outgoing([fact.subject.value]).values()
    own = (e for e in edges if (e.relation, e.entity) == (fact.relation, fact.value.value))
    return {qualifier for edge in own for qualifier, _ in edge.qualifiers}
