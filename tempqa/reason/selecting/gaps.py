"""The signs that a series lacks members, so that its first, last or nearest may be wrong."""

from collections.abc import Sequence

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.outcome import Gaps, Match
from tempqa.reason.plan import Fact, Plan
from tempqa.reason.selecting.recorded import qualifiers_of
from tempqa.sparql.terms import Iri
from tempqa.temporal import Day, Span

_HANDOVER = 366  # days between two terms that are no sign of a missing one
_WHOLE_TERM = 4 * 365  # and those that surely are


def find_gaps(
    plan: Plan,
    series: Sequence[Match],
    chosen: Sequence[Match],
    anchors: Sequence[Span],
    kb: KnowledgeBase,
    as_of: Day,
) -> Gaps:
    """`chosen` are the matches that the plan's order picked from `series`."""
    order = plan.order
    if not (order and order.limit and chosen) or any(match.ordinal for match in chosen):
        return Gaps()
    spans = sorted(span for match in series if (span := match.span(order.time, as_of)))
    picked = [span for match in chosen if (span := match.span(order.time, as_of))]
    dated = {match.value for match in series if match.periods[order.time.clock]}
    undated = sum(not m.periods[order.time.clock] and m.value not in dated for m in series)
    if not isinstance(fact := order.time.clock, Fact) or all(span.is_point for span in spans):
        return Gaps(0.0, undated / len(series))  # films and prizes come at any distance
    if plan.nearest:
        days = min((_days_between(span, at) for span in picked for at in anchors), default=0)
    elif plan.answer and not plan.conditions and _names_one_beyond(plan, fact, chosen, kb):
        days = _WHOLE_TERM
    else:
        days = _longest_hole(spans) if plan.answer else 0
    return Gaps(min(1.0, days / _WHOLE_TERM) if days > _HANDOVER else 0.0, undated / len(series))


def _days_between(one: Span, other: Span) -> int:
    first, second = sorted((one, other))
    return max(0, second.start.first.number - first.end.last.number)


def _longest_hole(spans: Sequence[Span]) -> int:
    longest, reached = 0, spans[0].end.last.number
    for span in spans:
        longest = max(longest, span.start.first.number - reached)
        reached = max(reached, span.end.last.number)
    return longest


def _names_one_beyond(plan: Plan, fact: Fact, chosen: Sequence[Match], kb: KnowledgeBase) -> bool:
    """Whether the first is recorded as replacing someone, or the last as replaced."""
    assert plan.order is not None
    marks, value = kb.schema.core_terms, chosen[0].value
    if plan.order.offset or not isinstance(value, Iri) or fact.subject != plan.answer:
        return False
    beyond = marks.successors if plan.order.descending else marks.predecessors
    return not qualifiers_of(replace(fact, subject=value), kb).isdisjoint(beyond)
