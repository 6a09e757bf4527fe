"""The periods behind a result: the anchors', the answers' and their rivals'."""

from collections.abc import Iterator, Mapping, Sequence

from tempqa.copying import replace
from tempqa.drawing.timeline import Bar, Role, Timeline, with_eras
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Match, Outcome
from tempqa.reason.anchors import describe, stated
from tempqa.reason.plan import Anchor, Clock, Plan
from tempqa.result import Status
from tempqa.sparql.terms import Iri
from tempqa.temporal import Date, Day, Span

MOST_BARS = 50


def timeline_of(
    outcome: Outcome, rivals: Sequence[Match], status: Status, kb: KnowledgeBase, as_of: Day
) -> Timeline | None:
    """None if nothing in it would have a date."""
    plan, anchors = outcome.plan, list(_anchors(outcome, kb, as_of))
    clock = plan.main_clock
    found = {_identity(match, clock): (match, _role(match, status)) for match in outcome.matches}
    for match in rivals:
        found.setdefault(_identity(match, clock), (match, "rival"))

    def start(match: Match) -> int | None:
        period = match.periods.get(clock) if clock else None
        return period.span(as_of).start.first.number if period else None

    centres = [start(match) for match in outcome.matches]
    centres += [span.start.first.number for spans in outcome.anchors for span in spans]
    centre = next((day for day in centres if day is not None), 0)

    def remoteness(pair: tuple[Match, Role]) -> tuple[bool, bool, int]:
        day = start(pair[0])
        return pair[1] == "rival", day is None, abs((day or 0) - centre)

    kept = sorted(found.values(), key=remoteness)[:MOST_BARS]
    labels = kb.labels({iri for match, _ in kept for iri in _named(match)})
    bars = [(start(match), _bar(match, role, clock, labels)) for match, role in kept]
    bars.sort(key=lambda pair: (pair[0] is None, pair[0] or 0, pair[1].label))
    if not (anchors or any(day is not None for day, _ in bars)):
        return None
    whole = dict.fromkeys((*anchors, *(bar for _, bar in bars)))
    return Timeline(str(as_of), tuple(whole), len(found) - len(kept))


def _identity(match: Match, clock: Clock | None) -> object:
    """A query with other conditions may infer another end, so only the start counts."""
    period = match.periods.get(clock) if clock else None
    return match.value or tuple(_named(match)), period and (period.start or period.end)


def _role(match: Match, status: Status) -> Role:
    if status != "answered":
        return "withheld" if status == "declined" else "rival"
    return "chosen" if match.certain else "possible"


def _named(match: Match) -> list[str]:
    """The answer; or, where a date or a yes is asked for, the fact."""
    if match.value:
        return [match.value.value] * isinstance(match.value, Iri)
    facts = match.witnesses[:1]
    values = [fact.value.value for fact in facts if isinstance(fact.value, Iri)]
    is_a_life = len({fact.relation for fact in match.witnesses}) > 1 and not values
    relations = [fact.relation for fact in facts if not (values or is_a_life)]
    return [*(fact.subject for fact in facts), *values, *relations]


def _bar(match: Match, role: Role, clock: Clock | None, labels: Mapping[str, str]) -> Bar:
    names = [labels[iri] for iri in _named(match)]
    bar = Bar(" | ".join(names) or (match.value.value if match.value else ""), role)
    if not (period := match.periods.get(clock) if clock else None):
        return bar
    start, end = (str(date) if date else None for date in (period.start, period.end))
    is_over = clock in match.unknown_ends
    return replace(bar, start=start, end=end, end_inferred=period.end_inferred, is_over=is_over)


def _anchors(outcome: Outcome, kb: KnowledgeBase, as_of: Day) -> Iterator[Bar]:
    plan = outcome.plan
    pairs = zip(plan.conditions, outcome.anchors, strict=False)
    named = [(condition.word, condition.anchor, spans) for condition, spans in pairs]
    for word, anchor, spans in named + ([("at", plan.at, outcome.at)] if plan.at else []):
        label = f"{word} {anchor_name(anchor, kb, spans)}".replace("during now", "now")
        for span in spans:
            end = None if _still_holds(anchor, span, outcome, as_of) else str(span.end)
            yield Bar(label, "anchor", str(span.start), end)


def _still_holds(anchor: Anchor, span: Span, outcome: Outcome, as_of: Day) -> bool:
    """An anchor with no end has been cut off at the as-of date."""
    ends = {fact.period.end for fact in outcome.support if fact.period}
    is_whole = isinstance(anchor.source, Plan) and not (anchor.cuts or anchor.ages)
    return is_whole and span.end == Date.around(as_of) and span.end not in ends


def anchor_name(anchor: Anchor, kb: KnowledgeBase, spans: Sequence[Span] = ()) -> str:
    if isinstance(anchor.source, Plan):
        ages = " at ages {} to {}".format(*anchor.ages) if anchor.ages else ""
        return describe(anchor.source, kb) + ages
    span = spans[0] if spans else anchor.source
    return "now" if anchor.is_now else anchor.name or with_eras(stated(span))
