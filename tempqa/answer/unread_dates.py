"""A date that the data has, but that was not understood, is not the same as no date."""

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Name, parse, walk
from tempqa.result.records import Result, Steps


def with_unread_dates(result: Result, kb: KnowledgeBase) -> Result:
    """Says so where there is no answer, and in place of one that would be marked undated."""
    unread, undated = kb.schema.unread_dates, [one for one in result.answers if one.undated]
    if not unread or (result.answers and not undated):
        return result
    things = [one.value for one in undated or result.withheld]
    if not any(one.kind == "entity" for one in undated):
        things += _named(result.steps, kb)
    if not (thing := next((one for one in things if one in unread), None)):
        return result
    said = f"A date about {kb.labels([thing])[thing]}, {unread[thing]!r}, was not understood."
    if result.status == "declined":
        return replace(result, message=f"{result.message} {said}")
    if result.message and not result.message.startswith("The KB has no "):
        said = f"{result.message} {said}"
    steps = replace(result.steps, stopped_at=result.steps.stopped_at or "query")
    return replace(
        result, status="no_answer", answers=(), confidence=0.0, message=said, steps=steps
    )


def _named(steps: Steps, kb: KnowledgeBase) -> list[str]:
    if steps.entities or not steps.kb_lambda:  # a λ that was supplied whole has no links
        return [link.iri for link in steps.entities]
    return [kb.expand(str(node)) for node in walk(parse(steps.kb_lambda)) if isinstance(node, Name)]
