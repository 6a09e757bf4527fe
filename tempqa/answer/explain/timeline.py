"""The periods behind a result: the anchors', the answers' and their rivals'."""

from collections.abc import Iterator, Mapping, Sequence

from tempqa.answer.explain.measures import measured
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Match, Outcome
from tempqa.reason.anchors import is_now
from tempqa.reason.describing import is_on_the_calendar, stated
from tempqa.reason.outcome import Anchor
from tempqa.reason.plan import Clock
from tempqa.reason.queries import Applied, Ordered
from tempqa.result.drawing.timeline import Bar, Role, Timeline, with_eras
from tempqa.result.records import Status
from tempqa.sparql.terms import Iri
from tempqa.temporal import Day

MOST_BARS = 50


def timeline_of(
    outcome: Outcome, rivals: Sequence[Match], status: Status, kb: KnowledgeBase, as_of: Day
) -> Timeline | None:
    """None if nothing in it would have a date."""
    anchors, chosen = list(_anchors(outcome)), outcome.matches
    clock = outcome.lead.plan.main_clock if outcome.lead else None
    query = outcome.query
    own: Role = "counted" if isinstance(query, Applied) and query.operator == "count" else "chosen"
    found = {_identity(match, clock): (match, _role(match, status, own)) for match in chosen}
    others: Role = "compared" if isinstance(query, Ordered) and query.named else "rival"
    for match in rivals:
        found.setdefault(_identity(match, clock), (match, others))

    def start(match: Match) -> int | None:
        period = match.periods.get(clock) if clock else None
        return period.span(as_of).start.first.number if period else None

    centres = [start(match) for match in chosen]
    centres += [span.start.first.number for anchor in outcome.anchors for span in anchor.spans]
    centre = next((day for day in centres if day is not None), 0)

    def remoteness(pair: tuple[Match, Role]) -> tuple[bool, bool, int]:
        day = start(pair[0])
        return pair[1] == "rival", day is None, abs((day or 0) - centre)

    kept = sorted(found.values(), key=remoteness)[:MOST_BARS]
    sides = _other_sides(outcome)[:MOST_BARS] if outcome.items else []
    labels = kb.labels({iri for match, _ in (*kept, *sides) for iri in _named(match)})
    bars = [(start(match), _bar(match, role, clock, labels)) for match, role in kept]
    bars.sort(key=lambda pair: (pair[0] is None, pair[0] or 0, pair[1].label))
    if not (anchors or any(day is not None for day, _ in bars)):
        return None
    drawn = [*anchors, *(bar for _, bar in bars)]
    drawn += [_bar(match, "compared", its, labels) for match, its in sides]
    drawn += measured(outcome, drawn, as_of) if status == "answered" else []
    return Timeline(str(as_of), tuple(dict.fromkeys(drawn)), len(found) - len(kept))


def _other_sides(outcome: Outcome) -> list[tuple[Match, Clock]]:
    """What the leading facts were compared with, where that is no anchor."""
    grounds = [item.grounds for item in outcome.items]
    used = {id(match) for one in grounds for match in (*one.matches, *one.beside)}
    return [
        (match, clock)
        for selected in ([] if outcome.marks else outcome.selections[1:])
        if (clock := selected.plan.main_clock)
        for match in selected.matches
        if id(match) in used and match.periods.get(clock)
    ]


def _identity(match: Match, clock: Clock | None) -> object:
    """A query with other conditions may infer another end, so only the start counts."""
    period = match.periods.get(clock) if clock else None
    return match.value or tuple(_named(match)), period and (period.start or period.end)


def _role(match: Match, status: Status, sure: Role) -> Role:
    if status != "answered":
        return "withheld" if status == "declined" else "rival"
    return sure if match.certain else "possible"


def _named(match: Match) -> list[str]:
    """The answer; or, where a date or a yes is asked for, the fact."""
    if match.value:
        return [match.value.value] if isinstance(match.value, Iri) else []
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


def _anchors(outcome: Outcome) -> Iterator[Bar]:
    for anchor in outcome.anchors:
        label = f"{anchor.word} {_name(anchor)}".replace("during now", "now")
        for when, span in zip(anchor.whens, anchor.spans, strict=True):
            still_holds = when.kind == "recorded" and when.period and not when.period.end
            yield Bar(label, "anchor", str(span.start), None if still_holds else str(span.end))


def _name(anchor: Anchor) -> str:
    if is_now(anchor.query):
        return "now"
    return with_eras(stated(anchor.spans[0])) if is_on_the_calendar(anchor) else anchor.name
