"""The stages, in order. Documents have their own, in passages/pipeline.py."""

from tempqa.answer import Ranked, answer_by_query, notes_on_order, reranked, validate
from tempqa.copying import replace
from tempqa.explain import explained
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Unlinked
from tempqa.request import Request
from tempqa.result import Result, Steps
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


def _starts_from_lambda(supplied: Supplied) -> bool:
    """Whether that stage is supplied, and no other would be taken in its place."""
    has_an_amr = "amr" in supplied.given or supplied.is_swapped("amr")
    is_first = "lambda" in supplied.given or (supplied.is_swapped("lambda") and not has_an_amr)
    return is_first and "kb-lambda" not in supplied.given


def answer(request: Request, kb: KnowledgeBase, settings: Settings, equipment: Equipment) -> Result:
    """A query that is given stands in for all the stages, and one from a user's class follows."""
    question = request.question
    supplied = Supplied(question, request.given, equipment.stages, kb, settings)
    result = Result(question, "no_answer")
    if "sparql" not in supplied.given:
        is_learned = settings.parser == "learned"
        if not is_learned and _starts_from_lambda(supplied):
            from tempqa.understand.written import has_a_fact

            texts = supplied.texts("lambda", Steps())  # kept, so that a class is called only once
            others = {name: own for name, own in equipment.stages.items() if name != "lambda"}
            supplied = Supplied(question, {**request.given, "lambda": texts}, others, kb, settings)
            is_learned = any(map(has_a_fact, texts or ()))
        if is_learned:
            from tempqa import stages  # the models' libraries are slow to load

            learned, docs = equipment.decisions, equipment.docs
            result = stages.concluded(request, supplied, kb, settings, learned, docs)
        else:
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
