"""AMR's dates and ordinals, as the grammar's marks."""

from collections.abc import Iterator

from tempqa.errors import InputError
from tempqa.logic import Call, Number, Text, Words, call, date_term
from tempqa.temporal import Date
from tempqa.understand.amr.graph import Concept
from tempqa.understand.compose import Unsayable
from tempqa.understand.dates import Dates
from tempqa.understand.tree import Ordinal

_NOW = ("now", "current", "today", "present")
_YEARS = {"year": 1, "decade": 10, "century": 100}
_PLACES = {"first": 1, "last": -1, "latest": -1, "final": -1}


def dates_of(time: Concept) -> Dates | None:
    """None if the concept states no date."""
    words = Words("", 0, 0)
    ends = time.numbered("op") if time.name in ("date-interval", "between") else [time]
    if time.name == "before" and _is_now(time.one("op1")) and (length := time.one("quant")):
        unit = length.one("unit")
        ago = call(
            "ago", Number(_number(length, "quant") or 1), Text(unit.name if unit else "year")
        )
        return Dates((ago,), words)
    terms = [term for end in ends for term in _terms(end)]
    return Dates(tuple(dict.fromkeys((terms[0], terms[-1]))), words) if terms else None


def ordinals_of(concept: Concept) -> Iterator[Ordinal]:
    for ordinal in concept.all("ord"):
        if not (place := _number(ordinal, "value", "quant")):
            raise Unsayable
        yield Ordinal(place)
    yield from (Ordinal(_PLACES[mod.lemma]) for mod in concept.all("mod") if is_ordinal(mod))


def years_in(length: Concept) -> int:
    unit, count = length.one("unit"), _number(length, "quant")
    if not (count and unit and unit.name in _YEARS):
        raise Unsayable
    return count * _YEARS[unit.name]


def is_ordinal(modifier: Concept) -> bool:
    return modifier.lemma in _PLACES


def _is_now(time: Concept | None) -> bool:
    return time is not None and time.lemma in _NOW


def _terms(time: Concept) -> list[Call]:
    if _is_now(time):
        return [call("now")]
    if time.name != "date-entity":
        return []
    year, month, day, decade, century = (
        _number(time, role) for role in ("year", "month", "day", "decade", "century")
    )
    if year is not None:
        first = last = year
    elif decade is not None:
        first, last = decade, decade + 9
    elif century is not None:
        first, last = 100 * century - 99, 100 * century
    else:
        raise Unsayable
    if (era := time.one("era")) and era.name.replace(".", "").lower().startswith("bc"):
        first, last = 1 - last, 1 - first
    try:
        return [date_term(Date.of(end, month, day)) for end in (first, last)]
    except ValueError as error:
        raise InputError(f"A date in the AMR is impossible: {error}.") from None


def _number(concept: Concept, *roles: str) -> int | None:
    if (value := concept.one(*roles)) is None:
        return None
    if not (value.name.removeprefix("-").isdecimal() and len(value.name) < 7):
        raise Unsayable
    return int(value.name)
