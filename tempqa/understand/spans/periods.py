"""A reader for each pattern of time in `patterns.toml`. One that finds no sense gives nothing."""

from collections.abc import Callable
from functools import lru_cache

from tempqa.common.errors import InputError
from tempqa.logic import Call, Number, Text, call, stated_span, walk
from tempqa.temporal import Date, Day, Precision, Span, units
from tempqa.understand.spans.patterns import (
    CLASSES,
    CONSTANTS,
    VALUES,
    Phrase,
    Slots,
    integer,
    matches,
)

#: Each is one term, or the two ends of a range. The likeliest is first.
Readings = tuple[tuple[Call, ...], ...]

#: '29 is 2029, and '30 is 1930; but "the 20s" are the 1920s.
_FIRST_SHORT_YEAR, _FIRST_SHORT_DECADE = 30, 20
#: An as-of date by which to tell how long a period is. Its year has 53 weeks.
_ANY_DAY = Day(2020, 7, 1)
_NOW = call("now")


class BackwardRangeError(ValueError):
    """A range ends before it begins."""


@lru_cache(maxsize=4096)
def readings(phrase: Phrase) -> Readings:
    """Raises ValueError, saying why, if the date is impossible."""
    for reader, slots in matches("time", phrase):
        if found := _READERS[reader](slots):
            return found
    return ()


def early_years(phrase: Phrase) -> Readings:
    """ "In 69" is in antiquity, or else short for 1969."""
    for _, slots in matches("early_year", phrase):
        if year := int(slots["year"]):
            if "last" in slots:
                return _years(year, last) if (last := integer(slots["last"])) > year else ()
            years = year, _in_full(year, slots, _FIRST_SHORT_YEAR)
            return tuple((_term(Date.of(one)),) for one in years[: len(slots["year"])])
    return ()


def _only(*terms: Call) -> Readings:
    return (terms,)


def _term(date: Date) -> Call:
    return call("date", Text(str(date)))


def _ago(count: int, unit: str) -> Call:
    return call("ago", Number(count), Text(unit))


def _span(term: Call) -> Span:
    return stated_span(term, _ANY_DAY)


def _is_relative(term: Call) -> bool:
    return any(isinstance(node, Call) and node.name in ("now", "ago") for node in walk(term))


def _from_to(first: Call, last: Call) -> Readings:
    is_fixed = not _is_relative(first) and not _is_relative(last)
    if is_fixed and _span(last).end.last < _span(first).start.first:
        raise BackwardRangeError
    return _only(first) if first == last else _only(first, last)


def _years(first: int, last: int) -> Readings:
    return _from_to(_term(Date.of(first)), _term(Date.of(last)))


def _in_full(short: int, slots: Slots, first_short: int) -> int:
    if "hundreds" in slots:
        return 100 * int(slots["hundreds"]) + short
    return short + (2000 if short < first_short else 1900)


def _is_bce(slots: Slots) -> bool:
    return slots.get("era") in CLASSES["BCE"]


def _year(slots: Slots) -> int:
    if "short" in slots:
        return _in_full(int(slots["short"]), slots, _FIRST_SHORT_YEAR)
    year = integer(slots["year"])
    if year == 0:
        raise ValueError("there is no year 0")
    return 1 - year if _is_bce(slots) else year


def _calendar_date(slots: Slots) -> Readings:
    month = day = None
    if "month" in slots:
        month = VALUES["MONTH"].get(slots["month"]) or int(slots["month"])
    if "day" in slots:
        day = integer(slots["day"])
    return _only(_term(Date.of(_year(slots), month, day)))


def _year_first(slots: Slots) -> Readings:
    """Exports write 0 for a part that is not known, or a bare year as its 1 January."""
    year = int(slots.get("minus", "") + slots["year"])
    month, day = int(slots.get("month", 0)), int(slots.get("day", 0))
    term = _term(Date.of(year, month, day) if day else Date.of(year, month or None))
    if month == day == 1:
        return (term,), (_term(Date.of(year)),)
    return _only(term)


def _year_last(slots: Slots) -> Readings:
    first, second, year = int(slots["first"]), int(slots["second"]), _year(slots)
    if first != second and max(first, second) <= 12 and slots["mark"] != ".":
        written = slots["mark"].join(
            (slots["first"], slots["second"], slots.get("year") or slots["short"])
        )
        either = f"{Date.of(year, second, first)} or {Date.of(year, first, second)}"
        raise InputError(f'The date "{written}" is ambiguous. Write {either}.')
    month, day = (first, second) if first <= 12 < second else (second, first)
    return _only(_term(Date.of(year, month, day)))


def _split_season(slots: Slots) -> Readings:
    year = _year(slots)
    if int(slots["next"]) not in (year + 1, (year + 1) % 100):
        return ()
    part = CONSTANTS["SEASON"][slots["part"]] if "part" in slots else "season"
    return _only(call("portion", Text(part), _term(Date.of(year))))


def _year_and_number(slots: Slots) -> Readings:
    """A month (1998-03) or a range of years (1998-99, 1960-1975)."""
    year, number = int(slots["year"]), int(slots["next"])
    if len(slots["next"]) == 4:
        return _years(year, number)
    if number == (year + 1) % 100 and len(slots["next"]) == 2:
        return _years(year, year + 1)
    if number > max(12, year % 100):
        return _years(year, year // 100 * 100 + number)
    return _only(_term(Date.of(year, number)))


def _days_of_a_month(slots: Slots) -> Readings:
    first, last = _calendar_date(slots), _calendar_date(slots | {"day": slots["last"]})
    return _from_to(first[0][0], last[0][0])


def _decade(slots: Slots) -> Readings:
    year = VALUES["DECADE"][slots["name"]] if "name" in slots else int(slots["tens"][:-1])
    if _is_bce(slots):
        year = 1 - max(year, 1)
    elif year < 100 and "era" not in slots:
        year = _in_full(year, slots, _FIRST_SHORT_DECADE)
    elif year % 100 == 0 and 0 < year < 2000:
        return _years(year, year + 99)
    return _only(_term(Date.around(Day(year, 1, 1), Precision.DECADE)))


def _century(slots: Slots) -> Readings:
    last = 100 * integer(slots["nth"])
    year = 1 - last if _is_bce(slots) else last
    return _only(_term(Date.around(Day(year, 1, 1), Precision.CENTURY)))


def _count_and_unit(slots: Slots) -> tuple[int, str]:
    return integer(slots.get("count", "1")), CONSTANTS["UNIT"][slots["unit"]]


def _units_ago(slots: Slots) -> Readings:
    count, unit = _count_and_unit(slots)
    day = _ago(-count if "ahead" in slots else count, unit)
    around = "month" if unit in ("day", "week", "month") else "year"
    return (day,), (call("whole", Text(around), day),)


def _window(slots: Slots) -> Readings:
    count, unit = _count_and_unit(slots)
    if "ahead" in slots or VALUES["WINDOW"][slots["way"]] < 0:
        return _only(_NOW, _ago(-count, unit))
    if unit == "quarter" and "count" not in slots:
        return _only(call("whole", Text(unit), _ago(1, unit)))
    return _only(_ago(count, unit), _NOW)


def _whole_unit(slots: Slots) -> Readings:
    count, unit = VALUES["SHIFT"][slots["shift"]], CONSTANTS["UNIT"][slots["unit"]]
    return _only(call("whole", Text(unit), _ago(count, unit) if count else _NOW))


def _inner(slots: Slots) -> Readings:
    return readings(tuple(slots["time"].split()))


def _inner_terms(slots: Slots) -> tuple[Call, ...]:
    found = _inner(slots)
    return found[0] if found else ()


def _joined(slots: Slots, joints: frozenset[str]) -> Readings:
    """A range whose ends lie on either side of the middle one of these words."""
    words = tuple(slots["ends"].split())
    places = [at for at, word in enumerate(words) if word in joints]
    if len(places) % 2 == 0:
        return ()
    joint = places[len(places) // 2]
    left, right = words[:joint], words[joint + 1 :]
    if not left or not (last := readings(right)):
        return ()
    # The second date completes the first: "500 to 400 BC", "March to May 1998".
    first = readings((*left, right[-1])) if right[-1] in CLASSES["BCE"] else ()
    for shared in range(len(right), 0, -1):
        first = first or readings(left + right[shared:])
    return _from_to(first[0][0], last[0][-1]) if first else ()


def _dashed(slots: Slots) -> Readings:
    return _joined(slots, frozenset("-"))


def _precision(term: Call) -> Precision | None:
    span = _span(term)
    return span.start.precision if span.is_point else None


def _of_a_year(part: str, slots: Slots) -> Readings:
    terms = _inner_terms(slots)
    if len(terms) != 1 or _precision(terms[0]) != Precision.YEAR:
        return ()
    if part not in units.PORTIONS:
        raise ValueError(f"a year has no {part}")
    units.portion(part, _span(terms[0]))  # raises for a 53rd week that the year lacks
    return _only(call("portion", Text(part), terms[0]))


def _half(slots: Slots) -> Readings:
    half, terms = VALUES["HALF"][slots["half"]], _inner_terms(slots)
    precision = _precision(terms[0]) if len(terms) == 1 else None
    if precision is None or precision >= Precision.YEAR:
        return _of_a_year(f"H{half}", slots)
    years = precision.years // 2
    return _only(call("portion", Number(years if half == 1 else -years), Text("year"), terms[0]))


def _numbered_part(slots: Slots) -> Readings:
    if "quarter" in slots:
        return _of_a_year(f"Q{VALUES['QUARTER'][slots['quarter']]}", slots)
    return _of_a_year(f"{CONSTANTS['NUMBERED'][slots['kind']]}{int(slots['number'])}", slots)


def _month_of(slots: Slots) -> Readings:
    """ "March last year"."""
    terms = _inner_terms(slots)
    if len(terms) != 1 or not _is_relative(terms[0]) or _precision(terms[0]) != Precision.YEAR:
        return ()
    return _only(_month_within(terms[0], VALUES["MONTH"][slots["month"]]))


def _month_within(year: Call, month: int) -> Call:
    up_to_it = call("portion", Number(month), Text("month"), year)
    return call("portion", Number(-1), Text("month"), up_to_it)


def _nearest_part(slots: Slots) -> Readings:
    """ "Last summer" is the latest that is over, and "next May" the first that has not begun."""
    season = CONSTANTS["SEASON"].get(slots["part"])
    first, length = units.months_of(season) if season else (VALUES["MONTH"][slots["part"]], 1)
    last = first + length - 1
    # So many months ago, it was the year in which that part begins.
    months = {"last": last, "this": max(0, last - 12), "next": first - 13}[slots["shift"]]
    year = call("whole", Text("year"), _ago(months, "month") if months else _NOW)
    return _only(call("portion", Text(season), year) if season else _month_within(year, first))


def _months_of_a_year(slots: Slots) -> Readings:
    first, last = (_calendar_date(slots | {"month": slots[end]}) for end in ("first", "last"))
    return _from_to(first[0][0], last[0][0])


def _end_portion(slots: Slots) -> Readings:
    (count, unit), terms = _count_and_unit(slots), _inner_terms(slots)
    is_a_fraction = unit == "quarter" and "count" not in slots  # "the first quarter of a century"
    if len(terms) != 1 or count == 0 or is_a_fraction:
        return ()
    return _only(
        call("portion", Number(count * VALUES["SIDE"][slots["side"]]), Text(unit), terms[0])
    )


def _stage(slots: Slots) -> Readings:
    stage, terms = CONSTANTS["STAGE"][slots["stage"]], _inner_terms(slots)
    if len(terms) == 1 and _precision(terms[0]) not in (None, Precision.DAY):
        return _only(call("portion", Text(stage), terms[0]))
    if len(terms) == 2:
        # "The 1800s" begin a year before their century, and so do their thirds.
        year = _span(terms[0]).start.first.year
        if year % 100 == 0 and (terms,) == _years(year, year + 99):
            century = Date.around(Day(year + 1, 1, 1), Precision.CENTURY)
            third = units.portion(stage, Span(century, century))
            return _years(third.start.first.year - 1, third.end.last.year - 1)
    return ()


def _edge(slots: Slots) -> Readings:
    """The first or the last day."""
    side, terms = VALUES["EDGE"][slots["edge"]], _inner_terms(slots)
    if not terms:
        return ()
    term = terms[0] if side > 0 else terms[-1]
    if _is_relative(term):
        return _only(call("portion", Number(side), Text("day"), term))
    span = _span(term)
    return _only(_term(Date.around(span.start.first if side > 0 else span.end.last)))


_READERS: dict[str, Callable[[Slots], Readings]] = {
    "year_first": _year_first,
    "year_last": _year_last,
    "split_season": _split_season,
    "year_and_number": _year_and_number,
    "calendar_date": _calendar_date,
    "days_of_a_month": _days_of_a_month,
    "decade": _decade,
    "century": _century,
    "now": lambda slots: _only(_NOW),
    "near_day": lambda slots: _only(_ago(VALUES["NEAR_DAY"][slots["day"]], "day")),
    "ago": _units_ago,
    "window": _window,
    "nearest_part": _nearest_part,
    "months_of_a_year": _months_of_a_year,
    "whole_unit": _whole_unit,
    "inner": _inner,
    "between": lambda slots: _joined(slots, CLASSES["AND"] | CLASSES["TO"]) or _dashed(slots),
    "range": lambda slots: _joined(slots, CLASSES["TO"]),
    "half": _half,
    "numbered_part": _numbered_part,
    "end_portion": _end_portion,
    "nth_week": lambda slots: _of_a_year(f"W{integer(slots['nth'])}", slots),
    "season": lambda slots: _of_a_year(CONSTANTS["SEASON"][slots["season"]], slots),
    "stage": _stage,
    "edge": _edge,
    "month_of": _month_of,
    "hyphenated_range": _dashed,
}
