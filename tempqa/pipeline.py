"""The stages, in order. Documents have their own, in passages/pipeline.py."""

import math
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tempqa.answer import Ranked, answer_by_query, notes_on_order, reranked
from tempqa.answer.decision import MARGIN, run_candidates
from tempqa.answer.explain import explained
from tempqa.answer.explain.exploring import explore, subject_of, unless_a_bare_name
from tempqa.answer.text_anchors import TextAnchors
from tempqa.answer.translation import in_language
from tempqa.answer.unread_dates import with_unread_dates
from tempqa.answer.verdict import faults_as_misreadings, not_linked, not_understood, verdict
from tempqa.common.budget import Budget
from tempqa.common.copying import replace
from tempqa.common.text import fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.corrections import Corrections, leaves_no_doubt, linked
from tempqa.link.failures import Unlinked
from tempqa.passages.collection import Collection
from tempqa.reason import Reasoner
from tempqa.request import Request
from tempqa.result.records import Result, Steps
from tempqa.settings import Settings
from tempqa.understand.parser import NotUnderstood, parse_question
from tempqa.understand.supplied import Stage, Supplied, checked_stages, load_stage
from tempqa.understand.written import Readings, encodable, kb_specific, supplied_readings
from tempqa.weights.decision import Decision, Decisions, load_decisions

if TYPE_CHECKING:
    from tempqa.understand.llm.parser import ModelParser

#: Past this cost, the tagger holds its own best tree to be less likely than not.
_UNSURE = math.log(2)


class Equipment(NamedTuple):
    """What is loaded once, beside the KB, and serves every question."""

    decisions: Decisions
    #: With their checksum.
    weights_name: str
    #: The user's classes, by the stage that each stands in for.
    stages: Mapping[str, Stage]
    #: They date the anchors that the KB cannot.
    docs: Collection | None = None
    llm: "ModelParser | None" = None

    @classmethod
    def load(cls, settings: Settings, own: Mapping[str, Stage]) -> "Equipment":
        weights = load_decisions(settings.weights)
        named = {one.stage: load_stage(one) for one in settings.stages if one.stage not in own}
        equipment = cls(weights.decisions, weights.name, named | checked_stages(own))
        if settings.llm or settings.llm_model or settings.llm_always:
            from tempqa.understand.llm.parser import ModelParser  # its client is slow to import

            return equipment._replace(llm=ModelParser(settings))
        return equipment


def answer(request: Request, kb: KnowledgeBase, settings: Settings, equipment: Equipment) -> Result:
    """A query that is given stands in for all the stages, and one from a user's class follows."""
    question = request.question
    supplied = Supplied(question, request.given, equipment.stages, kb, settings)
    result = Result(question, "no_answer")
    may_explore = not (supplied.given or supplied.has_a_reading or request.relations)
    if may_explore and (name := subject_of(question, kb)):
        result = explore(question, name, request.entities, kb, settings)
    elif "sparql" not in supplied.given:
        result = _by_either_parser(request, supplied, kb, settings, equipment)
        if may_explore:
            result = unless_a_bare_name(result, request.entities, kb, settings)
    if queries := supplied.texts("sparql", result.steps):
        steps = replace(result.steps, timeline=None, graph=None, stopped_at=None)
        result = answer_by_query(question, queries[0], steps, kb, settings.today)
    result = with_unread_dates(result, kb)
    if result.status == "no_answer" and kb.caveat:
        result = replace(result, message=f"{result.message} {kb.caveat}")
    lacking = kb.warnings_about({link.iri for link in result.steps.relations})
    warnings = (*kb.schema.warnings, *lacking, *result.warnings)
    return replace(result, warnings=warnings, requests=kb.requests)


def _by_either_parser(
    request: Request,
    supplied: Supplied,
    kb: KnowledgeBase,
    settings: Settings,
    equipment: Equipment,
) -> Result:
    """A language model, if there is one, reads what the tagger cannot."""
    by = partial(_by_stages, request, supplied, kb, settings, equipment)
    llm = None if supplied.has_a_reading else equipment.llm
    if llm and llm.comes_first(request.question):
        return by(llm)[0]
    result, was_read = by(None)
    return by(llm)[0] if llm and not (was_read or result.answers) else result


def _by_stages(
    request: Request,
    supplied: Supplied,
    kb: KnowledgeBase,
    settings: Settings,
    equipment: Equipment,
    llm: "ModelParser | None",
) -> tuple[Result, bool]:
    """With whether the parser was sure of its reading."""
    question, reasoner = request.question, Reasoner(kb, settings)
    decisions, docs = equipment.decisions, equipment.docs
    model = decisions.held_out(question) if settings.cross_validate else decisions.model
    corrections = Corrections.read(kb, request.entities, request.relations)
    anchors = TextAnchors(docs, question, settings.today) if docs else None
    margin = math.inf if supplied.is_swapped("rank") else MARGIN  # a user's ranker sees them all
    ranked: list[Ranked] = []
    readings = Readings(())
    try:
        readings = _understood(question, supplied, kb, anchors, llm, model)  # KB-neutral λ
        corrections.check_words(question, readings.parses)
        candidates = linked(kb, readings, model, corrections, supplied)  # KB-specific λ
        if llm and llm.has_added(candidates[0].entities, question):
            raise NotUnderstood(cause=f"The λ that {llm.name} wrote names something of its own.")
        candidates = anchors.weighed(candidates, model) if anchors else candidates
        model = replace(model, none=-math.inf) if leaves_no_doubt(candidates) else model
        with faults_as_misreadings(candidates[0], settings.today):
            ranked = run_candidates(candidates, reasoner, kb, model, settings.candidates, margin)
        ranked = anchors.unless_the_kb_dates(ranked, model) if anchors else ranked
        ranked = reranked(ranked, supplied)
        result = verdict(question, ranked, kb, settings, model, supplied)  # answers, or why not
    except NotUnderstood as fault:
        result, readings = not_understood(question, str(fault), fault.tree), Readings(())
    except Unlinked as gap:
        result = not_linked(question, gap, readings.parses, kb)
    if anchors:
        result = anchors.annotated(result, settings.threshold_or(model.threshold), kb.lexicon)

    outcome = ranked[0].outcome if ranked else None
    steps = explained(result, outcome, reasoner, kb, settings.today, in_full=request.is_explained)
    notes = notes_on_order(outcome, kb) if outcome else []
    antiquity = kb.warnings_of_antiquity() if reasoner.met_antiquity else ()
    steps = replace(steps, read_by=llm.name if llm else None)
    result = replace(result, steps=steps, warnings=(*antiquity, *result.warnings, *notes))
    if readings.language != "en":
        result = in_language(result, readings.language, kb)
    return result, any(x.features.get("tree_cost", 0) < _UNSURE for x in readings.parses)


def _understood(
    question: str,
    supplied: Supplied,
    kb: KnowledgeBase,
    anchors: TextAnchors | None,
    llm: "ModelParser | None",
    model: Decision,
) -> Readings:
    """From the question's words, unless a λ or an AMR is supplied."""
    try:
        readings = supplied_readings(supplied)
        if llm and not readings:
            with (kb.budget or Budget()).paused():  # the model has a deadline of its own
                readings = llm.readings(encodable(question), kb.lexicon, model.score)
        readings = readings or _from_words(question, kb, anchors)
    except NotUnderstood:
        if not (own := kb_specific(supplied, Steps())):  # a user's class may need no reading
            raise
        readings = own
    return replace(readings, parses=anchors.with_written(readings.parses)) if anchors else readings


def _from_words(question: str, kb: KnowledgeBase, anchors: TextAnchors | None) -> Readings:
    from_text = anchors.from_text if anchors else None
    parses = parse_question(encodable(question), kb.lexicon.whole_names, from_text)
    if not fold(question):  # the tagger finds a role even for a lone mark
        raise NotUnderstood(())
    return Readings(parses)
