"""From matches to answers: entities, dates, durations, ages, counts, yes and no."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from tempqa.answer.evidence import Labelled
from tempqa.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table import vocabulary as tab
from tempqa.reason import Match, Outcome
from tempqa.reason.arithmetic import count_of, number_of
from tempqa.reason.plan import Plan, Time
from tempqa.result import Answer, Kind
from tempqa.sparql.terms import Iri, Value
from tempqa.temporal import Date, Day, Duration, Precision, Span, ages

_MOST_DECIMALS = 4  # of a figure that is shown unrounded
_MOST_AGES = 2  # a date so coarse that it allows more gives no age


class _Value(NamedTuple):
    kind: Kind
    value: str
    label: str


_Found = tuple[_Value, Sequence[Match]]
_YES, _NO = _Value("boolean", "true", "yes"), _Value("boolean", "false", "no")


def answers_of(outcome: Outcome, kb: KnowledgeBase, as_of: Day) -> tuple[Answer, ...]:
    """Certain answers before possible ones, and then in the order of time."""
    if outcome.is_blocked:
        return ()
    labelled = Labelled(kb, outcome)
    grouped: dict[_Value, list[Match]] = defaultdict(list)
    spellings: dict[tuple[str, str], _Value] = {}
    for value, matches in _values(outcome, labelled, as_of):
        grouped[spellings.setdefault(value[:2], value)] += matches
    answers = [
        Answer(
            *value,
            certain=not matches or any(match.certain for match in matches),
            evidence=labelled.evidence(matches),
            undated=bool(matches) and all(match.undated for match in matches),
        )
        for value, matches in grouped.items()
    ]
    return tuple(sorted(answers, key=lambda answer: not answer.certain))


def _values(outcome: Outcome, labelled: Labelled, as_of: Day) -> Iterator[_Found]:
    plan = outcome.plan
    matches = sorted(outcome.matches, key=lambda match: _chronology(match, labelled))
    if outcome.figure is not None:
        yield _figure(outcome.figure), outcome.matches
    elif plan.member is not None:
        found = [match for match in matches if match.value and match.value.value in outcome.sought]
        if matches:
            yield (_YES, found) if found else (_NO, matches)
    elif plan.output == "truth":
        # A fact with no recorded start may have held earlier than the KB can tell.
        is_sure = all(p.start for m in outcome.near_misses for p in m.periods.values() if p)
        misses = [replace(match, certain=is_sure) for match in outcome.near_misses[:50]]
        yield (_YES, matches) if matches else (_NO, misses)
    elif plan.counts:
        yield from _count(plan, matches, outcome.near_misses[:50])
    elif plan.time is None:
        yield from ((_as_written(m, labelled), [m]) for m in matches if m.value)
    elif plan.output == "duration":
        yield from _duration(outcome, plan.time, matches, as_of)
    elif plan.output == "age":
        yield from _ages(outcome, plan.time, matches)
    else:
        dates = [(date, match) for match in matches for date in _dates(plan, plan.time, match)]
        for date, match in sorted(dates, key=lambda pair: pair[0]):
            yield _Value("date", str(date), date.label), [match]


def _chronology(match: Match, labelled: Labelled) -> tuple[bool, list[Date], str]:
    dates = [
        date for period in match.periods.values() if period and (date := period.start or period.end)
    ]
    value = match.value.value if match.value else ""
    return not dates, dates, labelled.labels.get(value, value)


def plain_value(value: Value, labels: Mapping[str, str]) -> _Value:
    if isinstance(value, Iri):
        return _Value("entity", value.value, labels[value.value])
    if number_of(value) is not None:
        return _Value("number", value.value.lstrip("+"), value.value.lstrip("+"))
    return _Value("text", value.value, value.value)


def _count(plan: Plan, matches: Sequence[Match], near_misses: Sequence[Match]) -> Iterator[_Found]:
    if matches or near_misses:
        yield _figure(Decimal(count_of(plan, matches))), matches or near_misses


def _figure(figure: Decimal | bool) -> _Value:
    """The label has two decimals, or as many as a small number needs to show three digits."""
    if isinstance(figure, bool):
        return _YES if figure else _NO
    places = max(2, 2 - figure.adjusted()) if abs(figure) < Decimal("0.1") else 2
    is_exact = -int(figure.normalize().as_tuple().exponent) <= _MOST_DECIMALS
    shown = figure if is_exact else _rounded(figure, places)
    return _Value("number", _plain(_rounded(figure, places + 4)), _plain(shown))


def _rounded(number: Decimal, places: int) -> Decimal:
    """`round` would pad a large number with more zeros than a Decimal can hold."""
    return round(number, places) if -int(number.as_tuple().exponent) > places else number


def _plain(number: Decimal) -> str:
    return f"{number.normalize() + 0:f}"


def _as_written(match: Match, labelled: Labelled) -> _Value:
    """An answer from a table reads as its cell does."""
    assert match.value is not None
    value, cell = plain_value(match.value, labelled.labels), labelled.cell_of(match)
    if cell is None:
        return value
    if value.kind == "entity" and not value.value.startswith(tab.VALUE):
        return value._replace(label=cell.text)
    if cell.date:
        return _Value("date", str(cell.date), cell.text)
    if cell.number is not None:
        return _Value("number", _plain(cell.number), cell.text)
    return _Value("text", cell.text, cell.text)


def _dates(plan: Plan, time: Time, match: Match) -> list[Date]:
    period = match.periods[time.clock]
    if period is None:
        return []
    dates = {"start": [period.start], "end": [period.end], "whole": [period.start, period.end]}[
        time.part
    ]
    found = [date for date in dates if date]
    if plan.order and time.part == "whole":  # the first time is a start, and the last an end
        found = found[-1:] if plan.order.descending else found[:1]
    return [date.coarsened(Precision.YEAR) for date in found] if plan.output == "year" else found


def _duration(
    outcome: Outcome, time: Time, matches: Sequence[Match], as_of: Day
) -> Iterator[_Found]:
    """How long the matches lasted in all, or else how far each lies from the plan's anchor."""
    periods = ((match, match.periods[time.clock]) for match in matches)
    spans = {m.span(time, as_of): m for m, period in periods if period and period.start}
    if outcome.plan.at:
        gaps = (
            (_gap(span, at), match) for span, match in spans.items() if span for at in outcome.at
        )
        lengths = [([gap], [match]) for gap, match in gaps if gap]
    else:
        parts = [part for span in spans if span for part in _clipped(span, outcome, as_of)]
        lengths = [(parts, list(matches))] if parts else []
    for parts, behind in lengths:
        if (total := Duration.total(parts)).precision >= Precision.YEAR:
            yield _Value("duration", str(total), total.label), behind


def _gap(one: Span, other: Span) -> Span | None:
    first, second = sorted((one, other))
    return Span(first.end, second.start) if first.end.first <= second.start.last else None


def _clipped(span: Span, outcome: Outcome, as_of: Day) -> list[Span]:
    """The parts of a span that meet the conditions. At a moment, that is the time until then."""
    today = Date.around(as_of)
    parts = [Span(span.start, min(span.end, today))] if span.start < today else [span]
    for condition, anchors in zip(outcome.plan.conditions, outcome.anchors, strict=True):
        is_stated = condition.anchor.is_stated
        clipped = []
        for part, anchor in product(parts, anchors):
            close = Date.around(anchor.end.last.plus_days(1)) if is_stated else anchor.end
            if condition.relation == "after":
                clipped.append(Span(max(part.start, close), part.end))
            elif condition.relation == "before" or anchor.is_point:
                clipped.append(Span(part.start, min(part.end, anchor.start)))
            else:
                clipped.append(Span(max(part.start, anchor.start), min(part.end, close)))
        parts = clipped
    return [part for part in parts if part.start < part.end]


def _ages(outcome: Outcome, time: Time, matches: Sequence[Match]) -> Iterator[_Found]:
    """The age when an event began, or every age that was held within a stated date."""
    assert outcome.plan.at is not None
    is_stated = outcome.plan.at.is_stated
    for match in matches:
        life = match.periods[time.clock]
        if life is None or life.start is None:
            continue
        death = life.end if life.end != life.start else None
        for span in outcome.at:
            first, last = span.start.first, (span.end if is_stated else span.start).last
            if death and death.last < first:
                continue
            possible = ages(life.start, first, min(last, death.last) if death else last)
            is_sure = len(possible) == 1 or (is_stated and life.start.precision == Precision.DAY)
            for age in possible if len(possible) <= _MOST_AGES or is_sure else ():
                yield (
                    _Value("number", str(age), str(age)),
                    [replace(match, certain=match.certain and is_sure)],
                )
