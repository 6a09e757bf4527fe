"""Runs the candidates that could matter, and gives each answer its share of the probability."""

import math
import re
from collections.abc import Sequence

from tempqa.answer.ranked import Ranked
from tempqa.answer.values import answers_of
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.binding.bindings import Features, combined
from tempqa.link.candidates import Candidate
from tempqa.logic import Call, walk
from tempqa.reason import Outcome, Reasoner
from tempqa.reason.selecting.limits import TooMany
from tempqa.result import Answer
from tempqa.understand.spans.tree import VERBS, Tree
from tempqa.weights.decision import Decision

#: Running a candidate can only lower its score, so one this far behind has little share to gain.
MARGIN = 2.0
#: Begins the name of a feature that is known only once its candidate has run.
OUTCOME = "ran:"
_TIMES = ("date", "during")
_OPEN_ENDED = ("since", "between", "by")
_PERIODS = ("date", "during", "before", "after")
_PLURAL = re.compile(r"\w\w[^\Wsui]s\b|(people|men|children)\b", re.IGNORECASE)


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
        flaws = {OUTCOME + name: x for name, x in _flaws(candidate, outcome, answers).items()}
        features = combined(candidate.features, flaws)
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


def number_asked(tree: Tree | None) -> str:
    """Whether the question's own noun is a plural; or else what kind of question it is."""
    if tree is None or tree.root.tag != "noun":
        return tree.root.tag if tree else "unknown"
    is_open_ended = any(span.tag in _OPEN_ENDED for span in tree.spans)  # "who was mayor since"
    return "plural" if is_open_ended or _PLURAL.search(tree.root.words.text) else "singular"


def _spans_time(tree: Tree | None) -> bool:
    """Over a period, even "the president" may be several."""
    return tree is not None and any(span.tag in _PERIODS for span in tree.spans)


def _has_only_a_date_to_ask(tree: Tree | None) -> bool:
    """Keywords with a verb and its time want something else than that verb's date."""
    return tree is not None and tree.root.tag in VERBS and bool(tree.root.tagged(_TIMES))


def _is_a_handover(answers: Sequence[Answer]) -> bool:
    """Two, of whom the second began as the first ended."""
    facts = [one.evidence[0] for one in answers if one.evidence and one.kind == "entity"]
    if len(answers) != 2 or len(facts) != 2:
        return False
    return facts[0].end is not None and facts[0].end == facts[1].start != facts[0].start


def _flaws(candidate: Candidate, outcome: Outcome, answers: Sequence[Answer]) -> Features:
    if not answers:
        return {"no_answer": 1.0, "other_occasion": outcome.misses_occasion}
    first, plan = answers[0], outcome.lead and outcome.lead.plan
    is_timed = bool(plan and (plan.time or plan.conditions or plan.order))
    neutral, order = str(candidate.neutral), plan.order if plan else None
    is_one_period = first.kind == "date" and len({one.evidence for one in answers}) == 1
    is_a_handover = is_timed and not order and _is_a_handover(answers)
    are_several = len(answers) > 1 and not (order or is_one_period or is_a_handover)
    asked, spans_time = number_asked(candidate.tree), _spans_time(candidate.tree)
    many = math.log(max(1, len(answers) / 2))
    is_a_claim = first.value in ("true", "false")
    is_of_a_post = "way=post" in candidate.features
    # An undated fact is taken to hold now, so "who works for Acme" leaves none in doubt.
    is_as_asked = first.undated and "current(" in neutral and asked != "singular"
    is_a_choice = "any(" in neutral
    is_named = any(link.iri == first.value for link in candidate.entities)
    return {
        "says_no": first.value == "false",
        "claim_with_a_verb_unsaid": is_a_claim and "row_unsaid_verb" in candidate.features,
        "says_zero": first.value == "0",
        "says_one": first.value == "1",
        "only_undated": first.undated and not first.certain,
        "order_of_undated": first.undated and bool(order),
        "order_of_undated_holders": first.undated and bool(order) and is_of_a_post,
        "echo": is_named and not is_a_choice,
        "other_occasion": outcome.misses_occasion,
        "only_possible": not first.undated and not first.certain,
        "undated_rivals": math.log(len(answers)) if first.undated and not is_as_asked else 0.0,
        "many_answers": many if is_timed and not is_as_asked else 0.0,
        "inferred_date": first.kind == "date" and any(one.end_inferred for one in first.evidence),
        "coarse_date": first.kind == "date" and len(first.value) <= 4 and "year(" not in neutral,
        "dated_by_year": is_timed and any(len(one.start or "") == 4 for one in first.evidence[:1]),
        "negative": first.value.startswith("-") and "difference(" in neutral,
        f"several_answers={asked}": are_several,
        "several_answers_at_once": are_several and asked == "singular" and not spans_time,
        "handover": is_a_handover,
        "several_in_an_order": math.log(len(answers)) if order else 0.0,
        "far_in_an_order": math.log1p(order.offset) if order else 0.0,
        "date_beside_a_date": first.kind == "date" and _has_only_a_date_to_ask(candidate.tree),
        "series_gap": outcome.gaps.hole,
        "series_undated": outcome.gaps.undated,
    }
