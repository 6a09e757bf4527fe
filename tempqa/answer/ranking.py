"""Runs candidates, best first, until none that is left could win."""

import math
from collections.abc import Sequence

from msgspec import Struct

from tempqa.answer.values import answers_of
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate
from tempqa.link.weights import combined
from tempqa.reason import Outcome, Reasoner
from tempqa.reason.selecting.limits import TooMany
from tempqa.result import Answer
from tempqa.settings import Settings
from tempqa.weights import Features, Model


class Ranked(Struct, frozen=True):
    """A candidate and, if it was run, what came of it."""

    candidate: Candidate
    #: The candidate's own, and those of its outcome.
    features: Features
    score: float
    outcome: Outcome | None = None
    answers: tuple[Answer, ...] = ()


def rank(
    candidates: Sequence[Candidate],
    reasoner: Reasoner,
    kb: KnowledgeBase,
    settings: Settings,
    model: Model,
    *,
    run_all: bool = False,
) -> list[Ranked]:
    """The candidates that were run, best first, and then the others.

    Running one can only lower its score. Raises InputError if no candidate can be run, and
    TooMany if the best is past a limit: the next one's answer would be to another question.
    """
    ran: list[Ranked] = []
    left: list[Ranked] = []
    faults = []
    unrun = (Ranked(c, c.features, model.score(c.features)) for c in candidates)
    for ranked in sorted(unrun, key=lambda ranked: -ranked.score):
        is_beaten = not run_all and any(ranked.score <= other.score for other in ran)
        if is_beaten or len(ran) >= settings.candidates:
            left.append(ranked)
            continue
        try:
            outcome = reasoner.run(ranked.candidate.expression)
        except InputError as fault:
            faults.append(fault)
            continue
        except TooMany:
            if all(ranked.score > other.score for other in ran):
                raise
            left.append(ranked)
            continue
        answers = answers_of(outcome, kb)
        if "aside" in ranked.features:  # the KB was not asked whether that part is true
            answers = tuple(replace(answer, certain=False) for answer in answers)
        features = combined(ranked.features, _flaws(ranked.candidate, outcome, answers))
        ran.append(Ranked(ranked.candidate, features, model.score(features), outcome, answers))
    if not ran:
        raise faults[0]
    return sorted(ran, key=lambda ranked: -ranked.score) + left


def _flaws(candidate: Candidate, outcome: Outcome, answers: Sequence[Answer]) -> Features:
    if not answers:
        return {
            "no_answer": 1,
            "loose_no_answer": "loose" in candidate.features,
            "other_occasion": outcome.misses_occasion,
        }
    first, plan = answers[0], outcome.lead and outcome.lead.plan
    is_timed = bool(plan and (plan.time or plan.conditions or plan.order))
    return {
        # "No" is half an answer: a namesake of whom the claim is true is likelier meant.
        "no_answer": 0.5 * (first.value == "false"),
        "only_undated": first.undated and not first.certain,
        "echo": any(link.iri == first.value for link in candidate.entities),
        "other_occasion": outcome.misses_occasion,
        "only_possible": not first.undated and not first.certain,
        "undated_rivals": math.log(len(answers)) * first.undated,
        "many_answers": math.log(max(1, len(answers) / 2)) * is_timed,
        "series_gap": outcome.gaps.hole,
        "series_undated": outcome.gaps.undated,
    }
