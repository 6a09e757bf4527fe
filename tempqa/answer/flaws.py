"""What speaks against a candidate once it has run."""

import math
import re
from collections.abc import Sequence

from tempqa.common.text import STOPWORDS, fold
from tempqa.link.binding.context import PLAUSIBLE
from tempqa.link.candidates import Candidate
from tempqa.reason import Outcome
from tempqa.result.records import Answer
from tempqa.understand.composer.reshaping import how_many
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import VERBS, Tree
from tempqa.weights.decision import Features

_TIMES = ("date", "during")
_OPEN_ENDED = ("since", "between", "by")
_PERIODS = ("date", "during", "before", "after")
_PLURAL = re.compile(r"\w\w[^\Wsui]s\b|(people|men|children)\b", re.IGNORECASE)


def flaws_of(
    candidate: Candidate, outcome: Outcome, answers: Sequence[Answer], *, is_of_a_log: bool
) -> Features:
    if not answers:
        return {"no_answer": 1.0, "other_occasion": outcome.misses_occasion}
    if is_of_a_log:  # any number of parties may do the same thing
        return {"log_says_no": answers[0].value in ("false", "0")}
    first, plan = answers[0], outcome.lead and outcome.lead.plan
    is_timed = bool(plan and (plan.time or plan.conditions or plan.order))
    neutral, order = str(candidate.neutral), plan.order if plan else None
    is_one_period = first.kind == "date" and len({one.evidence for one in answers}) == 1
    is_a_handover = is_timed and not order and _is_a_handover(answers)
    are_several = len(answers) > 1 and not (order or is_one_period or is_a_handover)
    asked, spans_time = _number_asked(candidate.tree), _spans_time(candidate.tree)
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
        "claim_of_another_verb": first.value == "true" and _misreads_its_verb(candidate),
        "noun_retagged_to_nothing": _loses_a_noun(candidate),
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
        "not_so_many": _expected(candidate.tree) not in (None, len(answers)),
        "handover": is_a_handover,
        "several_in_an_order": math.log(len(answers)) if order else 0.0,
        "far_in_an_order": math.log1p(order.offset) if order else 0.0,
        "date_beside_a_date": first.kind == "date" and _has_only_a_date_to_ask(candidate.tree),
        "series_gap": outcome.gaps.hole,
        "series_undated": outcome.gaps.undated,
    }


def _misreads_its_verb(candidate: Candidate) -> bool:
    """That something joins two names is no "yes" to whatever is claimed of them."""
    verbs = candidate.tree.root.tagged("verb") if candidate.tree else []
    said = {one.words.text for one in verbs if not STOPWORDS.issuperset(fold(one.words.text))}
    fits = [link.score for link in candidate.relations if link.words in said]
    return bool(fits) and max(fits) < PLAUSIBLE and "way=relation" in candidate.features


def _loses_a_noun(candidate: Candidate) -> bool:
    """The "centenary" of a death would be lost as the order of one date, or as an ignored verb."""
    ways = {name for name in candidate.features if name.startswith("way=")}
    is_idle = ways == {"way=date"} and "retagged noun as order" in candidate.features
    return is_idle or ("retagged noun as verb" in candidate.features and bool(candidate.ignored))


def _number_asked(tree: Tree | None) -> str:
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


def _expected(tree: Tree | None) -> int | None:
    """How many answers "which two films" has."""
    said = tree and how_many(tree.root)
    amount = said and values.quantity(said.words.text)
    return int(amount.value) if amount and not amount.unit else None
