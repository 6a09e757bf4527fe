"""The stages, in order. Documents have their own, in passages/pipeline.py."""

import math
from collections.abc import Mapping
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
from tempqa.link.candidates import Candidate
from tempqa.link.corrections import Corrections
from tempqa.link.failures import Unlinked
from tempqa.link.linker import link
from tempqa.passages.collection import Collection
from tempqa.reason import Outcome, Reasoner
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
        result = _by_either_parser(_Asked(request, supplied, kb, settings, equipment))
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


def _by_either_parser(asked: "_Asked") -> Result:
    """A language model, if there is one, reads what the tagger cannot."""
    llm = None if asked.supplied.has_a_reading else asked.equipment.llm
    if llm and llm.comes_first(asked.request.question):
        return _Stages(asked, llm).result()[0]
    result, was_read = _Stages(asked, None).result()
    return _Stages(asked, llm).result()[0] if llm and not (was_read or result.answers) else result


class _Asked(NamedTuple):
    request: Request
    supplied: Supplied
    kb: KnowledgeBase
    settings: Settings
    equipment: Equipment


class _Stages:
    """One question's way through the four stages, which `result` calls in order."""

    def __init__(self, asked: _Asked, llm: "ModelParser | None") -> None:
        request, self._supplied, self._kb, self._settings, equipment = asked
        self._question, self._is_explained, self._llm = request.question, request.is_explained, llm
        decisions, docs = equipment.decisions, equipment.docs
        is_held_out = self._settings.cross_validate
        self._weights = decisions.held_out(self._question) if is_held_out else decisions.model
        self._corrections = Corrections.read(self._kb, request.entities, request.relations)
        self._anchors = TextAnchors(docs, self._question, self._settings.today) if docs else None
        self._reasoner = Reasoner(self._kb, self._settings)

    def result(self) -> tuple[Result, bool]:
        """With whether the parser was sure of its reading."""
        readings, ranked = Readings(()), list[Ranked]()
        try:
            readings = self._understand()  # KB-neutral λ
            candidates = self._link(readings)  # KB-specific λ
            ranked = self._reason(candidates)  # SPARQL, and what it finds
            result = self._decide(ranked)  # answers, or why not
        except NotUnderstood as fault:
            result, readings = not_understood(self._question, str(fault), fault.tree), Readings(())
        except Unlinked as gap:
            result = not_linked(self._question, gap, readings.parses, self._kb)
        is_sure = any(parse.features.get("tree_cost", 0) < _UNSURE for parse in readings.parses)
        return self._shown(result, ranked[0].outcome if ranked else None, readings), is_sure

    def _understand(self) -> Readings:
        """From the question's words, unless a λ or an AMR is supplied."""
        try:
            readings = supplied_readings(self._supplied) or self._from_words()
        except NotUnderstood:
            if not (own := kb_specific(self._supplied, Steps())):  # a user's stage may need none
                raise
            readings = own
        if self._anchors:
            readings = replace(readings, parses=self._anchors.with_written(readings.parses))
        return readings

    def _from_words(self) -> Readings:
        question, lexicon = encodable(self._question), self._kb.lexicon
        if self._llm:
            with (self._kb.budget or Budget()).paused():  # it has a deadline of its own
                return self._llm.readings(question, lexicon, self._weights.score)
        from_text = self._anchors.from_text if self._anchors else None
        parses = parse_question(question, lexicon.whole_names, from_text)
        if not fold(self._question):  # the tagger finds a role even for a lone mark
            raise NotUnderstood(())
        return Readings(parses)

    def _link(self, readings: Readings) -> list[Candidate]:
        llm, anchors = self._llm, self._anchors
        self._corrections.check_words(self._question, readings.parses)
        candidates = link(self._kb, readings, self._weights, self._corrections, self._supplied)
        if llm and llm.has_added(candidates[0].entities, self._question):
            raise NotUnderstood(cause=f"The λ that {llm.name} wrote names something of its own.")
        return anchors.weighed(candidates, self._weights) if anchors else candidates

    def _reason(self, candidates: list[Candidate]) -> list[Ranked]:
        weights, most = self._weighing(candidates), self._settings.candidates
        margin = math.inf if self._supplied.is_swapped("rank") else MARGIN  # that sees them all
        with faults_as_misreadings(candidates[0], self._settings.today):
            ranked = run_candidates(candidates, self._reasoner, self._kb, weights, most, margin)
        ranked = self._anchors.unless_the_kb_dates(ranked, weights) if self._anchors else ranked
        return reranked(ranked, self._supplied)

    def _decide(self, ranked: list[Ranked]) -> Result:
        weights = self._weighing([one.candidate for one in ranked])
        return verdict(self._question, ranked, self._kb, self._settings, weights, self._supplied)

    def _weighing(self, candidates: list[Candidate]) -> Decision:
        """A λ that was written in the KB's own terms guesses nothing, and so is never declined."""
        is_guessed = any(one.tree or one.entities or one.relations for one in candidates)
        return self._weights if is_guessed else replace(self._weights, none=-math.inf)

    def _shown(self, result: Result, outcome: Outcome | None, readings: Readings) -> Result:
        """With its timeline, its warnings and the labels of its language."""
        kb, settings, reasoner = self._kb, self._settings, self._reasoner
        if self._anchors:
            threshold = settings.threshold_or(self._weights.threshold)
            result = self._anchors.annotated(result, threshold, kb.lexicon)
        steps = explained(result, outcome, reasoner, kb, settings.today, in_full=self._is_explained)
        notes = notes_on_order(outcome, kb) if outcome else []
        antiquity = kb.warnings_of_antiquity() if reasoner.met_antiquity else ()
        steps = replace(steps, read_by=self._llm.name if self._llm else None)
        result = replace(result, steps=steps, warnings=(*antiquity, *result.warnings, *notes))
        return result if readings.language == "en" else in_language(result, readings.language, kb)
