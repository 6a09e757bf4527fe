"""Keeps a query from starting at a hub, such as "human", on a KB that is somebody's server."""

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.anchors import describe
from tempqa.reason.compiler import Known
from tempqa.reason.limits import TooMany
from tempqa.reason.plan import Plan, Term
from tempqa.sparql.terms import Iri, Row


def read_rows(plan: Plan, known: Known, sparql: str, kb: KnowledgeBase) -> list[Row]:
    """Raises TooMany if the query's only ways in are the facts that point at hubs."""
    if _starts_at_a_crowd(plan, known, kb):
        raise TooMany(f"Too many facts match {describe(plan, kb)} to ask an endpoint for them.")
    return kb.run_guarded(sparql)


def _starts_at_a_crowd(plan: Plan, known: Known, kb: KnowledgeBase) -> bool:
    listed: dict[Term, list[str]] = {var: list(own) for var, own in known.members.items()}
    listed |= {one.var: list(things) for one, things in known.enclosed.items()}
    for (inner, outer), pairs in known.pairs.items():
        listed |= {inner: [pair[0] for pair in pairs], outer: [pair[1] for pair in pairs]}
    listed |= {f.value: [f.value.value] for f in plan.facts if isinstance(f.value, Iri)}
    if any(isinstance(fact.subject, Iri) or fact.subject in listed for fact in plan.facts):
        return False
    starts = [(listed[fact.value], fact.relation) for fact in plan.facts if fact.value in listed]
    return bool(starts) and all(kb.is_crowded(*start) for start in starts)
