"""Keeps a query from starting at a hub such as "human", or at all things, where that is costly."""

import numpy as np

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.describing import describe
from tempqa.reason.plan import Plan, Term
from tempqa.reason.selecting.compiler import Known, most_rows
from tempqa.reason.selecting.limits import FEW_ROWS, MAX_ROWS, TooMany
from tempqa.reason.selecting.shortlist import shortlist
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, Row, Select, Values, Var, one_of


def starting_rows(
    plan: Plan, known: Known, kb: KnowledgeBase, settings: Settings
) -> tuple[Values | None, bool]:
    """The rows of a large table that the query need look at; and whether more than those match."""
    if not (rows := shortlist(plan, known, kb, settings)):
        return None, False
    records, has_more = rows.records if known.some_rows is None else known.some_rows, False
    if len(records) > most_rows(plan, kb) and rows.is_exact and not (plan.order or plan.top):
        if timed := rows.timed(plan.main_clock or plan.facts[0]):  # a sample shows dates, if any
            records = rows.records[np.argsort(timed.codes[rows.records] < 0, kind="stable")]
        records, has_more = records[:FEW_ROWS], True
    if len(records) > MAX_ROWS:
        return None, False
    return one_of(rows.node, map(rows.arrays.iri, map(int, records))), has_more


def read_rows(
    plan: Plan, known: Known, query: Select, start: Values | None, kb: KnowledgeBase
) -> list[Row]:
    """Raises TooMany if the query's only ways in are the facts that point at hubs."""
    if _starts_at_a_crowd(plan, known, kb):
        raise TooMany(f"Too many facts match {describe(plan, kb)} to ask an endpoint for them.")
    if start is None:
        return kb.run_guarded(kb.text(query))
    return (
        kb.run_guarded(kb.text(replace(query, where=(start, *query.where)))) if start.rows else []
    )


def things_dated_by(plan: Plan, kb: KnowledgeBase) -> dict[Var, list[str]]:
    """The start of a plan that names nothing. Raises TooMany, after a short look, on a large KB."""
    if not (plan.unnamed and isinstance(thing := plan.unnamed.thing, Var)):
        return {}
    marks, most = kb.schema.core_terms, kb.most_unnamed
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
