"""Keeps a query from starting at a hub such as "human", or at all things, where that is costly."""

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.describing import describe
from tempqa.reason.plan import Plan, Term
from tempqa.reason.selecting.compiler import Known
from tempqa.reason.selecting.limits import TooMany
from tempqa.sparql.terms import Iri, Row, Select, Var


def read_rows(plan: Plan, known: Known, sparql: str, kb: KnowledgeBase) -> list[Row]:
    """Raises TooMany if the query's only ways in are the facts that point at hubs."""
    if _starts_at_a_crowd(plan, known, kb):
        raise TooMany(f"Too many facts match {describe(plan, kb)} to ask an endpoint for them.")
    return kb.run_guarded(sparql)


def things_dated_by(plan: Plan, kb: KnowledgeBase) -> dict[Var, list[str]]:
    """The start of a plan that names nothing. Raises TooMany, after a short look, on a large KB."""
    if not (plan.unnamed and isinstance(thing := plan.unnamed.thing, Var)):
        return {}
    marks, most = kb.schema.landmarks, kb.most_unnamed
    implied = (marks.birth,) if plan.unnamed.from_birth else (marks.start, marks.moment)
    things: set[str] = set()
    for relation in filter(None, [plan.unnamed.relation] if plan.unnamed.relation else implied):
        for triple in kb.schema.dating(relation, thing):
            rows = list(kb.run(Select((thing,), (triple,), limit=most + 1)))
            if len(rows) > most:
                name = kb.labels([relation])[relation]
                raise TooMany(
                    f"The question names nothing to start from, and more than the limit of "
                    f"{most:,} things have a {name}."
                )
            things |= {found.value for row in rows if isinstance(found := row[thing.name], Iri)}
    return {thing: sorted(things)}


def _starts_at_a_crowd(plan: Plan, known: Known, kb: KnowledgeBase) -> bool:
    listed: dict[Term, list[str]] = {var: list(own) for var, own in known.members.items()}
    listed |= {one.var: list(things) for one, things in known.enclosed.items()}
    for one, pairs in known.pairs.items():
        listed |= {one.inner: [pair[0] for pair in pairs], one.outer: [pair[1] for pair in pairs]}
    listed |= {f.value: [f.value.value] for f in plan.facts if isinstance(f.value, Iri)}
    if any(isinstance(fact.subject, Iri) or fact.subject in listed for fact in plan.facts):
        return False
    starts = [(listed[fact.value], fact.relation) for fact in plan.facts if fact.value in listed]
    return bool(starts) and all(kb.is_crowded(*start) for start in starts)
