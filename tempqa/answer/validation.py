"""The last stage: how sure the best candidate is, and the result with all its steps."""

import math
from collections.abc import Sequence

from tempqa.answer.ranking import Ranked
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Outcome
from tempqa.reason.anchors import describe
from tempqa.result import Result, Rival, Steps
from tempqa.settings import Settings

_RIVALS_SHOWN = 8
_EVEN_ODDS = -3.5  # the score at which an answer is as likely wrong as right; set by hand


def validate(
    question: str, ranked: Sequence[Ranked], kb: KnowledgeBase, settings: Settings
) -> Result:
    best, outcome = ranked[0], ranked[0].outcome
    assert outcome is not None
    steps = Steps(
        lambda_=str(best.candidate.neutral),
        entities=best.candidate.entities,
        relations=best.candidate.relations,
        kb_lambda=str(best.candidate.expression),
        sparql=outcome.sparql,
        anchor_sparql=outcome.earlier_sparql,
        candidates=tuple(map(_rival, ranked[:_RIVALS_SHOWN])),
    )
    if not best.answers:
        return Result(question, "no_answer", message=_why_none(outcome, kb), steps=steps)
    confidence = _confidence(best)
    if confidence >= settings.threshold:
        return Result(question, "answered", best.answers, confidence=confidence, steps=steps)
    message = f"Not sure enough: the confidence, {confidence:.2f}, is under {settings.threshold}."
    return Result(question, "declined", (), best.answers, confidence, message, steps)


def _confidence(best: Ranked) -> float:
    first = best.answers[0]
    doubt = 1.0 if first.certain else 0.5 if first.undated else 0.75
    return round(doubt / (1 + math.exp(_EVEN_ODDS - best.candidate.score)), 3)


def _why_none(outcome: Outcome, kb: KnowledgeBase) -> str:
    plan = outcome.plan
    if outcome.failure:
        return outcome.failure
    lives = [match.periods[plan.time.clock] for match in outcome.matches if plan.time]
    if plan.output == "age" and (life := next(filter(None, lives), None)) and life.start:
        known = f"from {life.start}" + (f" to {life.end}" if life.end else "")
        return f"No age can be given at {outcome.at[0]}: the KB dates {describe(plan, kb)} {known}."
    if plan.output == "duration" and any(lives):
        return f"The KB's dates for {describe(plan, kb)} do not give that length of time."
    part = "" if plan.time is None or plan.time.part == "whole" else f"{plan.time.part} "
    return f"The KB has no {part}date for {describe(plan, kb)}."


def _rival(ranked: Ranked) -> Rival:
    candidate = ranked.candidate
    labels = ", ".join(answer.label for answer in ranked.answers[:3]) + ", ..." * (
        len(ranked.answers) > 3
    )
    return Rival(
        kb_lambda=str(candidate.expression),
        gloss=" | ".join(link.label for link in (*candidate.entities, *candidate.relations)),
        score=round(candidate.score, 3),
        outcome=(labels or "no answer") if ranked.outcome else "not run",
        features=dict(candidate.features),
    )
