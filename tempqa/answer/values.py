"""From an outcome's items to answers: entities, dates, amounts, yes and no."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec import Struct

from tempqa.answer.evidence import Labelled
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Grounds, Item, Match, Outcome
from tempqa.reason.amounts import Length, Range, number_of
from tempqa.reason.queries import Ordered
from tempqa.reason.values import Datum, Event, When, finest
from tempqa.result.records import Answer, Kind
from tempqa.sparql.terms import Iri, Value
from tempqa.temporal import Date, Precision

_MOST_DECIMALS = 4  # of a figure that is shown unrounded
_ISO_UNITS = {"year": "Y", "month": "M", "day": "D"}
_MOST_AGES = 2  # a date so coarse that it allows more gives no age


class Shown(Struct, frozen=True):
    kind: Kind
    value: str
    label: str
    certain: bool = True

    def as_answer(self) -> Answer:
        return Answer(self.kind, self.value, self.label, self.certain)


_YES, _NO = Shown("boolean", "true", "yes"), Shown("boolean", "false", "no")
_UNKNOWN = Shown("text", "", "?")


def answers_of(outcome: Outcome, kb: KnowledgeBase) -> tuple[Answer, ...]:
    """Certain answers before possible ones; then by their places, or in the order of time."""
    labelled = Labelled(kb, outcome)
    found: dict[Hashable, list[tuple[Sequence[Shown], Grounds]]] = defaultdict(list)
    for values, grounds in _rows(outcome, labelled, kb):
        found[tuple((one.kind, one.value) for one in values)].append((values, grounds))
    answers = [_answer(own, labelled) for own in found.values()]
    return tuple(sorted(answers, key=lambda answer: not answer.certain))


def _answer(ways: Sequence[tuple[Sequence[Shown], Grounds]], labelled: Labelled) -> Answer:
    values, grounds = ways[0][0], Grounds.of_any([grounds for _, grounds in ways])
    return Answer(
        values[0].kind,
        values[0].value,
        " | ".join(value.label for value in values),
        certain=any(why.certain and all(one.certain for one in own) for own, why in ways),
        evidence=labelled.evidence(grounds),
        undated=bool(grounds.matches) and all(match.undated for match in grounds.matches),
        values=tuple(value.as_answer() for value in values) if values[1:] else (),
    )


def _rows(
    outcome: Outcome, labelled: Labelled, kb: KnowledgeBase
) -> Iterator[tuple[Sequence[Shown], Grounds]]:
    items = list(outcome.items)
    if not isinstance(outcome.query, Ordered):
        order = outcome.lead and outcome.lead.plan.order
        is_backwards = bool(order and order.descending)
        items.sort(key=lambda item: _place_in_a_log(item, kb), reverse=is_backwards)
        items.sort(key=lambda item: _chronology(item, labelled)[: 2 if kb.log else None])
    if all(len(item.values) == 1 and isinstance(item.values[0], When) for item in items):
        yield from _dates(outcome, items)
        return
    for item in items:
        columns = [list(_shown(value, item.grounds.matches, labelled, kb)) for value in item.values]
        if len(columns) == 1:
            yield from (([one], item.grounds) for one in columns[0])
        elif columns[0]:
            yield [own[0] if own else _UNKNOWN for own in columns], item.grounds


def _place_in_a_log(item: Item, kb: KnowledgeBase) -> tuple[int, ...]:
    sources = (fact.source for match in item.grounds.matches for fact in match.witnesses)
    return min(map(kb.place_in_a_log, filter(None, sources)), default=()) if kb.log else ()


def _chronology(item: Item, labelled: Labelled) -> tuple[bool, list[Date], str]:
    def dates(match: Match) -> list[Date]:
        periods = filter(None, match.periods.values())
        return [date for period in periods if (date := period.start or period.end)]

    earliest = min(filter(None, map(dates, item.grounds.matches)), default=[])
    name = value.value if isinstance(value := item.values[0], Value) else ""
    return not earliest, earliest, labelled.labels.get(name, name)


def _dates(outcome: Outcome, items: Sequence[Item]) -> Iterator[tuple[Sequence[Shown], Grounds]]:
    """Both ends of each period. Of an order, the first time is a start, and the last an end."""
    order = outcome.query if isinstance(outcome.query, Ordered) else None
    ordered = order or (outcome.lead and outcome.lead.plan.order)
    found: list[tuple[Date, When, Grounds]] = []
    for item in items:
        when = item.values[0]
        assert isinstance(when, When)
        ends = _ends(when)
        ends = (ends[-1:] if ordered.descending else ends[:1]) if ordered else ends
        found += [(date, when, item.grounds) for date in ends]
    by_fact = defaultdict(set)
    for date, when, _ in found:
        by_fact[when.of].add(date)
    kept = {of: finest(dates) if of else dates for of, dates in by_fact.items()}
    for date, when, grounds in sorted(found, key=lambda one: one[0]):
        if date in kept[when.of] or len(set(_ends(when))) > 1:
            yield [_date(date, when)], grounds


def _ends(when: When) -> list[Date]:
    return [date for date in (when.period.start, when.period.end) if date] if when.period else []


def _date(date: Date, when: When) -> Shown:
    """A decade that is asked for is "1980s"; a date that is known no better, "the 1980s"."""
    is_named = when.kind == "calendar" and not when.exactly and date.precision < Precision.YEAR
    return Shown("date", str(date), date.label.removeprefix("the ") if is_named else date.label)


def _shown(
    value: Datum | bool, matches: Sequence[Match], labelled: Labelled, kb: KnowledgeBase
) -> Iterator[Shown]:
    match value:
        case bool():
            yield _YES if value else _NO
        case When():
            yield from _period(value)
        case Event((subject, relation, thing)):
            names = (labelled.labels.get(iri, iri) for iri in (subject, relation, thing))
            yield Shown("text", said := " | ".join(names), said)
        case Range():
            yield replace(_figure(value.value), certain=value.is_exact)
        case Length():
            yield from _lengths(value)
        case _:
            yield _as_written(value, matches, labelled, kb)


def _period(when: When) -> Iterator[Shown]:
    """As one value among several."""
    if not (period := when.period):
        return
    start, end = period.start, period.end
    if start and start == end:
        yield _date(start, when)
    else:
        opening, closing = (date.label if date else "?" for date in (start, end))
        label = f"{opening} to {closing}" if end or when.is_over else f"from {opening}"
        yield Shown("date", f"{start or ''}/{end or ('' if when.is_over else '..')}", label)


def _lengths(length: Length) -> Iterator[Shown]:
    if length.unit is None:
        sign = "-" if length.days.value < 0 else ""
        if length.days.value or length.days.is_exact:  # within one year is not "0 years"
            yield Shown("duration", sign + str(length.duration), sign + length.duration.label)
    elif not length.is_age or length.unit != "year":
        figure = replace(_figure(length.shown.value), certain=length.shown.is_exact)
        if figure.value.isdecimal() and length.unit in _ISO_UNITS:
            value = f"P{figure.value}{_ISO_UNITS[length.unit]}"
            figure = replace(figure, kind="duration", value=value)
        yield figure
    elif len(ages := range(int(length.shown.low), int(length.shown.high) + 1)) <= _MOST_AGES:
        yield from (Shown("number", str(age), str(age), len(ages) == 1) for age in ages)


def plain_value(value: Value, labels: Mapping[str, str]) -> Shown:
    if isinstance(value, Iri):
        return Shown("entity", value.value, labels[value.value])
    if number_of(value) is not None:
        return Shown("number", value.value.lstrip("+"), value.value.lstrip("+"))
    return Shown("text", value.value, value.value)


def _figure(figure: Decimal) -> Shown:
    """The label has two decimals, or as many as a small number needs to show three digits."""
    places = max(2, 2 - figure.adjusted()) if abs(figure) < Decimal("0.1") else 2
    is_exact = -int(figure.normalize().as_tuple().exponent) <= _MOST_DECIMALS
    shown = figure if is_exact else _rounded(figure, places)
    return Shown("number", _plain(_rounded(figure, places + 4)), _plain(shown))


def _rounded(number: Decimal, places: int) -> Decimal:
    """`round` would pad a large number with more zeros than a Decimal can hold."""
    return round(number, places) if -int(number.as_tuple().exponent) > places else number


def _plain(number: Decimal) -> str:
    return f"{number.normalize() + 0:f}"


def _as_written(
    value: Value, matches: Sequence[Match], labelled: Labelled, kb: KnowledgeBase
) -> Shown:
    """An answer from a table reads as its cell does."""
    shown, cell = plain_value(value, labelled.labels), labelled.cell_of(value, matches)
    if cell is None:
        return shown
    if shown.kind == "entity" and kb.is_a_name(shown.value):
        return replace(shown, label=cell.text)
    if cell.date:
        return Shown("date", str(cell.date), cell.text)
    if cell.number is not None:
        return Shown("number", _plain(cell.number), cell.text)
    return Shown("text", cell.text, cell.text)
