"""Units of time: moving by them, the whole one around a day, and the parts of a longer period."""

from tempqa.temporal.date import MONTHS, Date, Day, Precision
from tempqa.temporal.period import Span

DAYS_IN = {"day": 1, "week": 7}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
UNITS = (*DAYS_IN, *MONTHS_IN)

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
#: The first month of each part of a year, and its length. The seasons are the northern ones.
_OF_A_YEAR = {
    **{"H1": (1, 6), "H2": (7, 6)},
    **{"Q1": (1, 3), "Q2": (4, 3), "Q3": (7, 3), "Q4": (10, 3)},
    **{"spring": (3, 3), "summer": (6, 3), "autumn": (9, 3), "winter": (12, 3)},
    "season": (7, 12),
}
_THIRDS = ("early", "mid", "late")
#: By the precision of what is divided: a unit, and how many of it pass before "mid" and "late".
_CUTS = {
    Precision.MONTH: ("day", 10, 20),
    Precision.YEAR: ("month", 4, 8),
    Precision.DECADE: ("year", 4, 7),
    Precision.CENTURY: ("year", 33, 66),
}
_WEEKS = tuple(f"W{number}" for number in range(1, 54))
PORTIONS = (*_OF_A_YEAR, *_THIRDS, *_WEEKS)


def moved(day: Day, count: int, unit: str) -> Day:
    if unit in DAYS_IN:
        return day.plus_days(count * DAYS_IN[unit])
    return day.plus_months(count * MONTHS_IN[unit])


def weekday(day: Day) -> str:
    return WEEKDAYS[_days_since_monday(day)]


def month_name(day: Day) -> str:
    return MONTHS[day.month - 1]


def whole(unit: str, date: Date) -> Span:
    """The week, the year or the like in which the date begins."""
    if unit == "week":
        return _lasting(date.first.plus_days(-_days_since_monday(date.first)), 1, unit)
    if unit == "quarter":
        return _lasting(Day(date.first.year, (date.first.month - 1) // 3 * 3 + 1, 1), 1, unit)
    coarse = date.coarsened(Precision[unit.upper()])
    return Span(coarse, coarse)


def portion(name: str, of: Span) -> Span:
    """One of `PORTIONS`. Raises ValueError, saying why, if the period has no such part."""
    if name in _THIRDS:
        return _third(_THIRDS.index(name), of)
    if not of.is_point or of.start.precision != Precision.YEAR:
        raise ValueError(f"{name} is a part of one year")
    year = of.start.first.year
    if name in _OF_A_YEAR:
        month, months = _OF_A_YEAR[name]
        return _lasting(Day(year, month, 1), months, "month")
    first_week = whole("week", Date.of(year, 1, 4))  # ISO 8601's
    week = _lasting(moved(first_week.start.first, _WEEKS.index(name), "week"), 1, "week")
    if week.start.first.plus_days(3).year != year:
        raise ValueError(f"{year} has 52 weeks")
    return week


def months_of(name: str) -> tuple[int, int]:
    """The first month of a half, a quarter or a season, and how many it has."""
    return _OF_A_YEAR[name]


def end_portion(count: int, unit: str, of: Span) -> Span:
    """The first so many units of a period; or, if the count is negative, the last."""
    first, last = of.start.first, of.end.last
    if count == 0:
        raise ValueError("a portion cannot be empty")
    if count > 0:
        return Span.covering(first, min(last, moved(first, count, unit).plus_days(-1)))
    return Span.covering(max(first, moved(last.plus_days(1), count, unit)), last)


def _third(place: int, of: Span) -> Span:
    if not of.is_point or of.start.precision not in _CUTS:
        raise ValueError(f"{_THIRDS[place]} is a part of one month, year, decade or century")
    unit, *cuts = _CUTS[of.start.precision]
    starts = [*(moved(of.start.first, cut, unit) for cut in (0, *cuts)), of.end.last.plus_days(1)]
    return Span.covering(starts[place], starts[place + 1].plus_days(-1))


def _lasting(first: Day, count: int, unit: str) -> Span:
    return Span.covering(first, moved(first, count, unit).plus_days(-1))


def _days_since_monday(day: Day) -> int:
    return (day.number - 1) % 7
