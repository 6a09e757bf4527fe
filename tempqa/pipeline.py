"""The stages, in order. Documents have their own, in passages/pipeline.py."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from tempqa.answer import Ranked, answer_by_query, notes_on_order, reranked
from tempqa.answer.decision import MARGIN, run_candidates
from tempqa.answer.text_anchors import TextAnchors
from tempqa.answer.unread_dates import with_unread_dates
from tempqa.answer.verdict import faults_as_misreadings, not_linked, not_understood, verdict
from tempqa.copying import replace
from tempqa.explain import explained
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.binding.corrections import Corrections, leaves_no_doubt, linked
from tempqa.link.failures import Unlinked
from tempqa.passages.collection import Collection
from tempqa.reason import Reasoner
from tempqa.request import Request
from tempqa.result import Result, Steps
from tempqa.settings import Settings
from tempqa.supplied import Stage, Supplied, load_stage
from tempqa.text import fold
from tempqa.understand.parser import NotUnderstood, parse_question
from tempqa.understand.written import Readings, encodable, kb_specific, supplied_readings
from tempqa.weights.decision import Decisions, load_decisions


class Equipment(NamedTuple):
    """What is loaded once, beside the KB, and serves every question."""

    decisions: Decisions
    #: With their checksum.
    weights_name: str
    #: The user's classes, by the stage that each stands in for.
    stages: Mapping[str, Stage]
    #: They date the anchors that the KB cannot.
    docs: Collection | None = None

    @classmethod
    def load(cls, settings: Settings) -> "Equipment":
        weights = load_decisions(settings.weights)
        stages = {stage: load_stage(class_name) for stage, class_name in settings.stages}
        return cls(weights.decisions, weights.name, stages)


def answer(request: Request, kb: KnowledgeBase, settings: Settings, equipment: Equipment) -> Result:
    """A query that is given stands in for all the stages, and one from a user's class follows."""
    question = request.question
    supplied = Supplied(question, request.given, equipment.stages, kb, settings)
    result = Result(question, "no_answer")
    if "sparql" not in supplied.given:
        result = _by_stages(request, supplied, kb, settings, equipment)
    if queries := supplied.texts("sparql", result.steps):
        steps = replace(result.steps, timeline=None, graph=None)
        result = answer_by_query(question, queries[0], steps, kb, settings.today)
    result = with_unread_dates(result, kb)
    if result.status == "no_answer" and kb.caveat:
        result = replace(result, message=f"{result.message} {kb.caveat}")
    lacking = kb.warnings_about({link.iri for link in result.steps.relations})
    warnings = (*kb.schema.warnings, *lacking, *result.warnings)
    return replace(result, warnings=warnings, requests=kb.requests)


def _by_stages(
    request: Request,
    supplied: Supplied,
    kb: KnowledgeBase,
    settings: Settings,
    equipment: Equipment,
) -> Result:
    question, reasoner = request.question, Reasoner(kb, settings)
    decisions, docs = equipment.decisions, equipment.docs
    model = decisions.held_out(question) if settings.cross_validate else decisions.model
    corrections = Corrections.read(kb, request.entities, request.relations)
    anchors = TextAnchors(docs, question, settings.today) if docs else None
    margin = math.inf if supplied.is_swapped("rank") else MARGIN  # a user's ranker sees them all
    ranked: list[Ranked] = []
    try:
        readings = _understood(question, supplied, kb, anchors)  # KB-neutral λ
        corrections.check_words(question, readings.parses)
        candidates = linked(kb, readings, model, corrections, supplied)  # KB-specific λ
        candidates = anchors.weighed(candidates, model) if anchors else candidates
        model = replace(model, none=-math.inf) if leaves_no_doubt(candidates) else model
        with faults_as_misreadings(candidates[0], settings.today):
            ranked = run_candidates(candidates, reasoner, kb, model, settings.candidates, margin)
        ranked = anchors.unless_the_kb_dates(ranked, model) if anchors else ranked
        ranked = reranked(ranked, supplied)
        result = verdict(question, ranked, kb, settings, model, supplied)  # answers, or why not
    except NotUnderstood as fault:
        result = not_understood(question, str(fault), fault.tree)
    except Unlinked as gap:
        result = not_linked(question, gap, readings.parses, kb)
    if anchors:
        result = anchors.annotated(result, settings.threshold_or(model.threshold), kb.lexicon)

    outcome = ranked[0].outcome if ranked else None
    steps = explained(result, outcome, reasoner, kb, settings.today, in_full=request.is_explained)
    notes = notes_on_order(outcome, kb) if outcome else []
    antiquity = kb.warnings_of_antiquity() if reasoner.met_antiquity else ()
    return replace(result, steps=steps, warnings=(*antiquity, *result.warnings, *notes))


def _understood(
    question: str, supplied: Supplied, kb: KnowledgeBase, anchors: TextAnchors | None
) -> Readings:
    """From the question's words, unless a λ or an AMR is supplied."""
    try:
        readings = supplied_readings(supplied) or _from_words(question, kb, anchors)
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
