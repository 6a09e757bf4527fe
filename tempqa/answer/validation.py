"""The last stage: how sure the best candidate is, and the result with all its steps."""

from collections.abc import Sequence

from tempqa.answer.confidence import doubts
from tempqa.answer.ranking import Ranked
from tempqa.answer.rivals import rivals
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Unlinked
from tempqa.reason import Outcome
from tempqa.reason.describing import describe_query
from tempqa.result import Result, Steps, answered_if_sure
from tempqa.settings import Settings
from tempqa.supplied import Supplied
from tempqa.weights import Model

_RIVALS_SHOWN = 8
_NO_GUESS = 0.05


def validate(
    question: str,
    ranked: Sequence[Ranked],
    kb: KnowledgeBase,
    settings: Settings,
    model: Model,
    supplied: Supplied,
    failure: Unlinked | None = None,
) -> Result:
    """`failure` says why only loose links were found."""
    best, outcome = ranked[0], ranked[0].outcome
    assert outcome is not None
    steps = Steps(
        lambda_=str(best.candidate.neutral),
        entities=best.candidate.entities,
        relations=best.candidate.relations,
        kb_lambda=str(best.candidate.expression),
        sparql=outcome.sparql,
        anchor_sparql=tuple(outcome.other_sparql),
        candidates=rivals(ranked[:_RIVALS_SHOWN]),
        ignored=best.candidate.ignored,
    )
    confidence = model.probability(doubts(best, ranked, model))
    threshold = settings.threshold_or(model.threshold)
    if best.answers and (own := supplied.numbers("confidence", steps, 1)):
        if not 0 <= (confidence := own[0]) <= 1:
            raise InputError("The stage confidence has to return a number from 0 to 1.")
    elif failure and not _says_more(best, confidence, threshold):
        return failure.as_result(question)
    if not best.answers:
        return Result(question, "no_answer", message=_why_none(outcome, kb), steps=steps)
    result = answered_if_sure(question, best.answers, confidence, threshold, steps)
    if failure and result.withheld:
        return replace(result, message=f"{failure.message} {result.message}")
    return result


def _says_more(best: Ranked, confidence: float, threshold: float) -> bool:
    """Whether a loose link tells the user more than the reason why the strict one failed."""
    if best.answers:
        return confidence >= min(_NO_GUESS, threshold)
    lead = best.outcome and best.outcome.lead
    has_facts = len(best.candidate.entities) > 1 or bool(lead and lead.near_misses)
    return has_facts and confidence >= threshold


def _why_none(outcome: Outcome, kb: KnowledgeBase) -> str:
    if outcome.failure:
        return outcome.failure
    return f"The KB's dates for {describe_query(outcome.query, kb)} are too coarse to tell."
