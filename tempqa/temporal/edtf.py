"""The Extended Date/Time Format (ISO 8601-2), in which libraries and museums write their dates."""

import re
from typing import NamedTuple

from tempqa.temporal.date import Date, Precision

#: "About" and "perhaps". A date that has them is taken as it stands.
_QUALIFIERS = str.maketrans("", "", "?~%")
#: Drafts of the standard have "u" for the "X" of an unspecified digit.
_DATE = re.compile(
    r"(-?\d\d(?:\d[\dX]|XX))(?:-(\d\d|XX)(?:-(\d\d|XX)(?:T[\d:.Z+-]+)?)?)?", re.ASCII
)
_SEASONS = range(21, 42)  # and quarters and halves, which all stand in the month's place
_OPEN, _UNKNOWN = ("..", "open"), ("", "unknown")


class Interval(NamedTuple):
    """At least one of the dates is known."""

    start: Date | None
    end: Date | None
    #: With no end, it still holds. Otherwise it has ended, none knows when.
    is_open: bool = False


def date(text: str) -> Date | None:
    """`1850~`, `188X`, `1985-04-XX`: as finely as its leading parts are given."""
    if not (found := _DATE.fullmatch(text.upper().translate(_QUALIFIERS).replace("U", "X"))):
        return None
    year, month, day = found.groups("XX")
    try:
        if "X" in year:
            return Date.read(year)
        if month == "XX" or (int(month) in _SEASONS and day == "XX"):
            return Date.of(int(year))
        return Date.of(int(year), int(month), None if day == "XX" else int(day))
    except ValueError:
        return None


def interval(text: str) -> Interval | None:
    """`1964/2008`; `1985/..`, which is open; `1985/`, whose end is unknown."""
    left, slash, right = (part.strip() for part in text.lower().partition("/"))
    start, end = date(left), date(right)
    is_read = all(own or side in (*_OPEN, *_UNKNOWN) for own, side in ((start, left), (end, right)))
    return Interval(start, end, right in _OPEN) if slash and is_read and (start or end) else None


def covering(start: Date, end: Date) -> Date | None:
    """The finest date, up to a century, that both lie in."""
    for precision in sorted(Precision, reverse=True):
        whole = start.coarsened(precision)
        if precision >= Precision.CENTURY and whole.last >= end.last:
            return whole
    return None
