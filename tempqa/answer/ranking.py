"""Runs candidates, best first, until none that is left could win."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tempqa.answer.values import answers_of
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate
from tempqa.link.weights import combined
from tempqa.reason import Outcome, Reasoner
from tempqa.result import Answer
from tempqa.settings import Settings


@dataclass(frozen=True)
class Ranked:
    """A candidate and, if it was run, what came of it."""

    candidate: Candidate
    outcome: Outcome | None = None
    answers: tuple[Answer, ...] = ()


def rank(
    candidates: Sequence[Candidate], reasoner: Reasoner, kb: KnowledgeBase, settings: Settings
) -> list[Ranked]:
    """The candidates that were run, best first, and then the others.

    Having an answer only settles near ties. Otherwise a question that has none would be answered
    as some other question. Raises InputError if no candidate can be run.
    """
    ran: list[Ranked] = []
    left: list[Ranked] = []
    faults = []
    for candidate in candidates:
        best = max((ranked.candidate.score for ranked in ran), default=float("-inf"))
        if len(ran) >= settings.candidates or candidate.score <= best:
            left.append(Ranked(candidate))
            continue
        try:
            outcome = reasoner.run(candidate.expression)
        except InputError as fault:
            faults.append(fault)
            continue
        answers = answers_of(outcome, kb, settings.today)
        found = {
            # "No" is half an answer: a namesake of whom the claim is true is likelier meant.
            "no_answer": 0.5 if answers and answers[0].value == "false" else float(not answers),
            "only_undated": float(
                bool(answers) and all(a.undated and not a.certain for a in answers)
            ),
        }
        ran.append(
            Ranked(
                replace(candidate, features=combined(candidate.features, found)), outcome, answers
            )
        )
    if not ran:
        raise faults[0]
    return sorted(ran, key=lambda ranked: -ranked.candidate.score) + left
