"""The stages, in order. Documents have their own, in passages/pipeline.py."""

from tempqa.answer import Ranked, notes_on_order, reranked
from tempqa.answer.decision import run_candidates
from tempqa.answer.verdict import verdict
from tempqa.copying import replace
from tempqa.explain import explained
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Corrections, Unlinked
from tempqa.link.binding.linker import link
from tempqa.link.binding.settled import Settled
from tempqa.reason import Reasoner
from tempqa.request import Request
from tempqa.result import Result
from tempqa.settings import Settings
from tempqa.supplied import Supplied
from tempqa.understand.parser import NotUnderstood, parse_question
from tempqa.weights.decision import shipped_decisions


def concluded(
    request: Request, supplied: Supplied, kb: KnowledgeBase, settings: Settings
) -> Result:
    question, reasoner, learned = request.question, Reasoner(kb, settings), shipped_decisions()
    model = learned.held_out(question) if settings.cross_validate else learned.model
    corrections = Corrections.read(kb, request.entities, request.relations)
    ranked: list[Ranked] = []
    try:
        parses = parse_question(question, kb.lexicon.whole_names)  # KB-neutral λ
        settled = Settled(corrections.entities, corrections.relations)
        candidates = link(kb, parses, model, settled)  # KB-specific λ
        ranked = run_candidates(candidates, reasoner, kb, model, settings.candidates)  # answers
        ranked = reranked(ranked, supplied)
        result = verdict(question, ranked, kb, settings, model, supplied)
    except NotUnderstood as fault:
        result = Result(question, "no_answer", message=str(fault))
    except Unlinked as gap:
        result = gap.as_result(question)

    outcome = ranked[0].outcome if ranked else None
    steps = explained(result, outcome, reasoner, kb, settings.today, in_full=request.is_explained)
    notes = notes_on_order(outcome, kb) if outcome else []
    antiquity = kb.warnings_of_antiquity() if reasoner.met_antiquity else ()
    return replace(result, steps=steps, warnings=(*antiquity, *result.warnings, *notes))
