"""Dates the anchors that conditions compare with."""

from collections.abc import Callable
from typing import NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table import vocabulary as tab
from tempqa.reason.compiler import Dated
from tempqa.reason.outcome import Outcome
from tempqa.reason.plan import Anchor, Cut, Fact, Plan
from tempqa.sparql.terms import Iri
from tempqa.temporal import Date, Day, Precision, Span

_SPANS_NAMED = 6


class Resolved(NamedTuple):
    """An anchor with no spans is unknown or undated. `outcome` has the facts that date it."""

    dated: Dated
    outcome: Outcome | None = None


#: Another source of dates, such as documents, can stand in for `resolve_anchor` or wrap it.
AnchorResolver = Callable[[Anchor, Callable[[Plan], Outcome], KnowledgeBase, Day], Resolved]


def resolve_anchor(
    anchor: Anchor, run: Callable[[Plan], Outcome], kb: KnowledgeBase, as_of: Day
) -> Resolved:
    if isinstance(anchor.source, Span):
        span = _cut(anchor.source, anchor.cuts)
        said = f"{anchor.name}: {span}" if anchor.name else stated(span)
        return Resolved(Dated((span,), said + " (now)" * anchor.is_now))
    plan, outcome = anchor.source, run(anchor.source)
    assert plan.time is not None
    spans = set()
    for match in outcome.matches:
        period, whole = match.periods[plan.time.clock], match.span(plan.time, as_of)
        if not (period and whole):
            continue
        needed = "start" if anchor.ages else str(next(iter(anchor.cuts), ""))
        if getattr(period, needed, True):  # what has not ended has no end to compare with
            spans.add(_cut(_stage(whole.start, anchor.ages) if anchor.ages else whole, anchor.cuts))
    found = tuple(sorted(spans))
    name = describe(plan, kb) + (" at ages {} to {}".format(*anchor.ages) if anchor.ages else "")
    name = (
        "".join(
            f"{cut:+} years from " if isinstance(cut, int) else f"the {cut} of "
            for cut in reversed(anchor.cuts)
        )
        + name
    )
    if found:
        name += ": " + "; ".join(map(str, found[:_SPANS_NAMED]))
    if len(found) > _SPANS_NAMED:
        name += f"; and {len(found) - _SPANS_NAMED:,} more"
    return Resolved(Dated(found, name), outcome)


def describe(plan: Plan, kb: KnowledgeBase) -> str:
    """What a plan is about, by the labels of its entities and relations."""
    things = [clock for clock in (*plan.dates, plan.time and plan.time.clock) if clock]
    parts = [part for fact in plan.facts for part in (fact.subject, Iri(fact.relation), fact.value)]
    parts = [part for part in parts if part != Iri(tab.IN)]  # the table's name says as much
    for own in (clock for clock in things if not isinstance(clock, Fact)):
        parts += [own.thing, *([Iri(own.relation)] if own.relation else [])]
    iris = list(dict.fromkeys(part.value for part in parts if isinstance(part, Iri)))
    inner = [f"({describe(source, kb)})" for _, source in plan.inputs]
    classes = [one.whole.value for one in plan.enclosures if one.is_class]
    places = kb.labels([one.whole.value for one in plan.enclosures if not one.is_class])
    within = (f"within {place}" for place in places.values())
    return " | ".join([*inner, *kb.labels(iris + classes).values(), *within])


def stated(span: Span) -> str:
    """A range of days, as coarsely as it can be put: 1962 for 1962-01-01 to 1962-12-31."""
    for precision in (Precision.YEAR, Precision.MONTH):
        start, end = span.start.coarsened(precision), span.end.coarsened(precision)
        if (start.first, end.last) == (span.start.first, span.end.last):
            return str(Span(start, end))
    return str(span)


def _stage(born: Date, ages: tuple[int, int]) -> Span:
    first = born.first.plus_months(12 * ages[0])
    after = born.first.plus_months(12 * (ages[1] + 1))
    last = after.plus_days(-1) if born.precision == Precision.DAY else after
    return Span(Date.around(first, born.precision), Date.around(last, born.precision))


def _cut(span: Span, cuts: tuple[Cut, ...]) -> Span:
    for cut in cuts:
        if isinstance(cut, int):
            year = Date.of(span.start.first.year + cut)
            span = Span.covering(year.first, year.last)
        elif cut == "year":
            start, end = (date.coarsened(Precision.YEAR) for date in (span.start, span.end))
            span = Span.covering(start.first, end.last)
        else:
            span = Span(*[span.start if cut == "start" else span.end] * 2)
    return span
