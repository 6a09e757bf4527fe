"""What a reader needs beside the answer: the timeline, the query graph, the links' alternatives."""

from tempqa.copying import replace
from tempqa.explain.alternatives import with_alternatives
from tempqa.explain.graph import query_graph
from tempqa.explain.timeline import timeline_of
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Outcome, Reasoner
from tempqa.result import Result, Steps
from tempqa.temporal import Day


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
    return replace(with_alternatives(steps, kb), graph=graph)
