"""The times that a query gives, as an anchor."""

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.describing import name_of_time
from tempqa.reason.outcome import Anchor, Outcome
from tempqa.reason.queries import Constant, Query
from tempqa.reason.values import When
from tempqa.temporal import Day


def anchor_of(outcome: Outcome, word: str, kb: KnowledgeBase, as_of: Day) -> Anchor:
    """It has no spans if it is unknown or undated."""
    whens = (item.values[0] for item in outcome.items)
    spans = {s: when for when in whens if isinstance(when, When) and (s := when.span(as_of))}
    ordered = tuple(sorted(spans))
    if kb.log and word in ("before", "after"):
        ordered = ordered[:1]  # "after Peru did" is after it first did
    name = name_of_time(outcome.query, kb)
    return Anchor(outcome.query, tuple(spans[span] for span in ordered), ordered, name, word)


def lacks_a_date(anchor: Anchor) -> str:
    return f"The question depends on the date of {anchor.name}, which the KB does not have."


def is_now(query: Query) -> bool:
    return isinstance(query, Constant) and query.is_now
