"""The stages, in order. Documents have their own, in passages/pipeline.py."""

from tempqa import stages
from tempqa.answer import Ranked, answer_by_query, notes_on_order, reranked, validate
from tempqa.copying import replace
from tempqa.explain import explained
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Unlinked
from tempqa.request import Request
from tempqa.result import Result
from tempqa.search import Equipment, Search, Unreadable
from tempqa.settings import Settings
from tempqa.supplied import Supplied


def candidates(search: Search) -> list[Ranked] | Unlinked:
    """What the question may mean, with the answers to each, best first; or why there is nothing."""
    try:
        readings = search.understand()  # KB-neutral λ
        linked = search.link(readings)  # KB-specific λ
        ranked = search.reason(linked)  # SPARQL, rows and answers
        return search.by_rows(ranked) or search.by_gist(readings, linked, ranked)
    except Unlinked as gap:
        return gap
    except Unreadable as question:
        return search.by_rows_alone(question.fault)


def concluded(search: Search, *, in_full: bool) -> Result:
    """The best candidate, validated and explained."""
    question, kb, settings, supplied = search.question, search.kb, search.settings, search.supplied
    found = candidates(search)
    if search.dates_anchors_from_text(found):
        found = candidates(search)

    if isinstance(found, Unlinked):
        result, outcome = found.as_result(question), None
    else:
        ranked = reranked(found, supplied)
        result = validate(question, ranked, kb, settings, search.model, supplied, search.failure)
        outcome = ranked[0].outcome if result.steps.kb_lambda else None
    result = search.annotated(result)

    steps = explained(result, outcome, search.reasoner, kb, settings.today, in_full=in_full)
    notes = notes_on_order(outcome, kb) if outcome else []
    return replace(result, steps=steps, warnings=(*search.warnings, *result.warnings, *notes))


def answer(request: Request, kb: KnowledgeBase, settings: Settings, equipment: Equipment) -> Result:
    """A query that is given stands in for all the stages, and one from a user's class follows."""
    question = request.question
    supplied = Supplied(question, request.given, equipment.stages, kb, settings)
    result = Result(question, "no_answer")
    if "sparql" not in supplied.given and settings.parser == "learned" and not supplied.given:
        result = stages.concluded(request, supplied, kb, settings)
    elif "sparql" not in supplied.given:
        search = equipment.search_for(request, supplied, kb, settings)
        result = concluded(search, in_full=request.is_explained)
    if queries := supplied.texts("sparql", result.steps):
        steps = replace(result.steps, timeline=None, graph=None)
        result = answer_by_query(question, queries[0], steps, kb, settings.today)
    if result.status == "no_answer" and kb.caveat:
        result = replace(result, message=f"{result.message} {kb.caveat}")
    lacking = kb.warnings_about({link.iri for link in result.steps.relations})
    warnings = (*kb.schema.warnings, *lacking, *result.warnings)
    return replace(result, warnings=warnings, requests=kb.requests)
