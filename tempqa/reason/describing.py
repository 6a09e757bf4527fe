"""What a query is about, in the labels of its entities and relations."""

from collections.abc import Mapping

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.outcome import Anchor
from tempqa.reason.plan import Fact, Plan
from tempqa.reason.queries import (
    Body,
    Constant,
    Derive,
    Gather,
    Not,
    Or,
    Query,
    Select,
    Step,
    Test,
    leading_plan,
    parts,
)
from tempqa.reason.values import Datum, When
from tempqa.sparql.terms import Iri
from tempqa.temporal import Precision, Span

_SPANS_NAMED = 6
#: The operators that leave a time as it is, or give something else.
_NO_NEW_TIME = ("equal", "interval", "date_part", "duration", "old")


def describe(plan: Plan, kb: KnowledgeBase) -> str:
    things = [clock for clock in (*plan.dates, plan.time and plan.time.clock) if clock]
    things = things or [clock for clock in [plan.main_clock] if clock and not plan.facts]
    terms = [part for fact in plan.facts for part in (fact.subject, Iri(fact.relation), fact.value)]
    for own in (clock for clock in things if not isinstance(clock, Fact)):
        terms += [own.thing, *([Iri(own.relation)] if own.relation else [])]
    named = (term.value for term in terms if isinstance(term, Iri))
    iris = list(dict.fromkeys(iri for iri in named if not kb.is_scaffolding(iri)))
    inner = [f"({describe_query(source, kb)})" for _, source in plan.inputs]
    classes = [one.whole.value for one in plan.enclosures if one.is_class]
    places = kb.labels([one.whole.value for one in plan.enclosures if not one.is_class])
    within = (f"within {place}" for place in places.values())
    return " | ".join([*inner, *kb.labels(iris + classes).values(), *within])


def with_its_kinds(plan: Plan, kb: KnowledgeBase) -> str:
    """For a query that found nothing, which may be for want of things of that kind."""
    kinds = ([one.value for one in trait.values if isinstance(one, Iri)] for trait in plan.traits)
    plainest = (min(kb.labels(own).values(), key=len) for own in kinds if own)
    return " | ".join([describe(plan, kb), *dict.fromkeys(plainest)])


def describe_query(query: Query, kb: KnowledgeBase) -> str:
    if plan := leading_plan(query):
        return describe(plan, kb)
    if not isinstance(query, Constant):
        return " | ".join(describe_query(part, kb) for part in parts(query))
    labels = kb.labels([datum.value for datum in query.data if isinstance(datum, Iri)])
    periods = (datum.period for datum in query.data if isinstance(datum, When))
    spans = (Span(one.start, one.end) for one in periods if one and one.start and one.end)
    return query.name or ", ".join([*labels.values(), *map(stated, spans)])


def name_of_time(query: Query, kb: KnowledgeBase) -> str:
    """ "the start of Harbour Strike", "Ada Okafor at ages 13 to 19"."""
    name = describe_query(query, kb)
    for step in query.steps if isinstance(query, Body) else ():
        match step:
            case Select(plan) if plan.time and plan.time.part != "whole":
                name = f"the {plan.time.part} of {name}"
            case Derive("aged", constants=(first, last)):
                name += f" at ages {first} to {last}"
            case Derive("year", constants=(years,)):
                name = f"{years:+} years from {name}"
            case Derive("shift", constants=(count, unit)):
                name = f"{count:+} {unit}s from {name}"
            case Derive("around", constants=(count, unit)):
                name = f"{count} {unit}s around {name}"
            case Derive(part) if part not in _NO_NEW_TIME:
                name = f"the {part} of {name}"
    return name


def why_none_passed(step: Step, body: Body, row: Mapping[str, Datum], kb: KnowledgeBase) -> str:
    """`row` is one of those that came to the step."""
    about = describe_query(body, kb)
    match step:
        case Derive("old", _, (life, time)):
            lived, at = (
                x.period if isinstance(x := row[name], When) else None for name in (life, time)
            )
            if not (lived and lived.start and at):
                return f"The KB has no date for {about}."
            known = f"from {lived.start}" + (f" to {lived.end}" if lived.end else "")
            return f"No age can be given at {at.start or at.end}: the KB dates {about} {known}."
        case Derive("duration") | Gather("duration"):
            if any(isinstance(time, When) and time.period for time in row.values()):
                return f"The KB's dates for {about} do not give that length of time."
            return f"The KB has no date for {about}."
        case Derive() | Gather():
            return f"The KB's facts for {about} do not tell that."
        case Test(said=said) | Not(said=said) | Or(said=said) if "#" not in said:
            return f"The KB has facts for {about}, but none that is known to meet {said[:200]}."
    return f"The KB has facts for {about}, but none that is known to meet the other conditions."


def with_its_dates(anchor: Anchor) -> str:
    query, spans = anchor.query, anchor.spans
    if is_on_the_calendar(anchor):
        return stated(spans[0]) + (" (now)" if isinstance(query, Constant) and query.is_now else "")
    more = [f"and {len(spans) - _SPANS_NAMED:,} more"] if len(spans) > _SPANS_NAMED else []
    return f"{anchor.name}: " + "; ".join([*map(str, spans[:_SPANS_NAMED]), *more])


def is_on_the_calendar(anchor: Anchor) -> bool:
    """Whether λ states it outright, so that its dates are its name."""
    return not leading_plan(anchor.query) and [when.kind for when in anchor.whens] == ["calendar"]


def stated(span: Span) -> str:
    """A range of days, as coarsely as it can be put: 1962 for 1962-01-01 to 1962-12-31."""
    for precision in (Precision.YEAR, Precision.MONTH):
        start, end = span.start.coarsened(precision), span.end.coarsened(precision)
        if (start.first, end.last) == (span.start.first, span.end.last):
            return str(Span(start, end))
    return str(span)
