"""Runs the candidates that could matter, and gives each answer its share of the probability.

Having an answer is worth little: otherwise a question with no answer would be answered as some
other question.
"""

import math
from collections.abc import Sequence

from tempqa.answer.flaws import flaws_of
from tempqa.answer.ranked import Ranked
from tempqa.answer.values import answers_of
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.binding.bindings import combined
from tempqa.link.candidates import Candidate
from tempqa.logic import Call, walk
from tempqa.reason import Reasoner
from tempqa.reason.selecting.limits import TooMany
from tempqa.weights.decision import Decision

#: Running a candidate can only lower its score, so one this far behind has little share to gain.
MARGIN = 2.0
#: Begins the name of a feature that is known only once its candidate has run.
OUTCOME = "ran:"


def run_candidates(
    candidates: Sequence[Candidate],
    reasoner: Reasoner,
    kb: KnowledgeBase,
    model: Decision,
    most: int,
    margin: float = MARGIN,
) -> list[Ranked]:
    """Those that were run, best first, and then the others.

    Raises InputError if none can be run, and TooMany if the best is past a limit: the next one's
    answer would be to another question.
    """
    ran: list[Ranked] = []
    left: list[Ranked] = []
    faults = []
    for candidate in candidates:
        unrun = Ranked(candidate, candidate.features, model.score(candidate.features))
        best = max((one.score for one in ran), default=-math.inf)
        allowance = 0.0 if margin < math.inf and _is_costly(candidate) else margin
        if unrun.score < best - allowance or len(ran) >= most:
            left.append(unrun)
            continue
        try:
            outcome = reasoner.run(candidate.expression)
        except InputError as fault:
            faults.append(fault)
            continue
        except TooMany:
            if unrun.score > max(best, model.none) and not any(one.answers for one in ran):
                raise
            left.append(unrun)
            continue
        answers = answers_of(outcome, kb)
        if candidate.ignored:  # the KB was not asked whether that part is true
            answers = tuple(replace(answer, certain=False) for answer in answers)
        flaws = flaws_of(candidate, outcome, answers, is_of_a_log=bool(kb.log))
        features = combined(candidate.features, {OUTCOME + name: x for name, x in flaws.items()})
        ran.append(Ranked(candidate, features, model.score(features), outcome, answers))
    if not ran:
        raise faults[0] if faults else InputError("Every reading of it is too large to run.")
    return sorted(ran, key=lambda one: -one.score) + left


def confidence(best: Ranked, ranked: Sequence[Ranked], model: Decision) -> float:
    """The share of all the candidates that give its answers."""
    if (own := model.score(best.features)) != best.score:  # a user's ranker has its own scale
        ranked = [replace(best, score=own)]
    ran = [one for one in ranked if one.outcome]
    top = max(model.none, *(one.score for one in ran))
    shares = [math.exp(one.score - top) for one in ran]
    agreeing = (s for one, s in zip(ran, shares, strict=True) if _said(one) == _said(best))
    return sum(agreeing) / (sum(shares) + math.exp(model.none - top))


def _is_costly(candidate: Candidate) -> bool:
    """To list all that lies in a place, is of a class or has some date may take seconds."""
    if not {"way=date alone", "class_is_large"}.isdisjoint(candidate.features):
        return True
    calls = (node for node in walk(candidate.expression) if isinstance(node, Call))
    return any(one.name in ("within", "subclass") for one in calls)


def _said(one: Ranked) -> frozenset[str]:
    return frozenset(answer.value for answer in one.answers)
