"""What a reader needs beside the answer: the timeline, the query graph, the links' alternatives."""

from itertools import islice

from tempqa.answer.explain.alternatives import with_alternatives
from tempqa.answer.explain.graph import query_graph
from tempqa.answer.explain.timeline import timeline_of
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Outcome, Reasoner
from tempqa.result.records import Result, Steps, TableRow
from tempqa.temporal import Day

_ROWS = 50


def explained(
    result: Result,
    outcome: Outcome | None,
    reasoner: Reasoner,
    kb: KnowledgeBase,
    as_of: Day,
    *,
    in_full: bool,
) -> Steps:
    """Unless it is `in_full`, this asks the KB nothing more."""
    steps = result.steps
    if outcome:
        timed = reasoner.timed_hop(outcome)
        rivals = reasoner.rivals(timed) if in_full else timed.lead.near_misses if timed.lead else ()
        steps = replace(steps, timeline=timeline_of(timed, rivals, result.status, kb, as_of))
    if not in_full:
        return steps
    graph = query_graph(outcome.query, kb) if outcome else None
    return replace(with_alternatives(steps, kb, reasoner), graph=graph, rows=_rows(result, kb))


def _rows(result: Result, kb: KnowledgeBase) -> tuple[TableRow, ...]:
    facts = (fact for answer in result.answers or result.withheld for fact in answer.evidence)
    cited = {fact.source: fact.subject_iri for fact in facts if "#row=" in (fact.source or "")}
    rows = (TableRow(source or "", kb.cells(row)) for source, row in islice(cited.items(), _ROWS))
    return tuple(row for row in rows if row.cells)
