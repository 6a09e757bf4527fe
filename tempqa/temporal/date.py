"""Days and dates of the proleptic Gregorian calendar. Year 0 is 1 BCE, as in XSD 1.1."""

from __future__ import annotations

import calendar
import datetime
import re
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
#: By their English names in lower case, whole or cut short.
MONTH_NUMBERS = {
    form: number
    for number, name in enumerate(map(str.lower, MONTHS), 1)
    for form in (name, name[:3], name[:4] if name == "september" else name)
}
_ISO = re.compile(r"([+-]?\d{4,})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


class Precision(IntEnum):
    """How finely a date is known. The numbers are Wikibase's."""

    BILLION_YEARS = 0
    HUNDRED_MILLION_YEARS = 1
    TEN_MILLION_YEARS = 2
    MILLION_YEARS = 3
    HUNDRED_THOUSAND_YEARS = 4
    TEN_THOUSAND_YEARS = 5
    MILLENNIUM = 6
    CENTURY = 7
    DECADE = 8
    YEAR = 9
    MONTH = 10
    DAY = 11

    @property
    def years(self) -> int:
        """How many a date of this precision covers, or lies in."""
        return int(10 ** max(0, Precision.YEAR - self))


def _stand_in(year: int) -> int:
    """A year that `datetime` can hold, with the same calendar: it repeats every 400 years."""
    return year % 400 + 2000


def _month_length(year: int, month: int) -> int:
    return calendar.monthrange(_stand_in(year), month)[1]


def _first_year(year: int, precision: Precision) -> int:
    size = precision.years
    if precision < Precision.MILLENNIUM:  # "66 million years" is a rounded number
        return year - (year + size // 2) % size
    if precision < Precision.DECADE:  # centuries and millennia begin in a year ending in 1
        return year - (year - 1) % size
    if precision == Precision.DECADE:  # the 500s BCE are 509 to 500 BCE, and there is no year 0 CE
        return max(1, year - year % size) if year > 0 else year - (year - 2) % size
    return year


class Day(NamedTuple):
    """One day. Days compare in the order of time."""

    year: int
    month: int
    day: int

    def plus_days(self, days: int) -> Day:
        cycles, days = divmod(days, 146_097)
        base = _stand_in(self.year)
        moved = datetime.date(base, self.month, self.day) + datetime.timedelta(days)
        return Day(self.year + 400 * cycles + moved.year - base, moved.month, moved.day)

    def plus_months(self, months: int) -> Day:
        """The same day of another month, or that month's last."""
        year, month = divmod(self.year * 12 + self.month - 1 + months, 12)
        return Day(year, month + 1, min(self.day, _month_length(year, month + 1)))

    @property
    def number(self) -> int:
        """A count of days from an arbitrary origin, for subtraction."""
        in_cycle = datetime.date(_stand_in(self.year), self.month, self.day).toordinal()
        return self.year // 400 * 146_097 + in_cycle

    def __str__(self) -> str:
        return f"{'-' if self.year < 0 else ''}{abs(self.year):04}-{self.month:02}-{self.day:02}"


class Date(Struct, frozen=True, order=True):
    """A whole day, month, year, decade, century or more. Make one with `of` or `around`."""

    first: Day
    precision: Precision

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> Date:
        """The date with these parts. Raises ValueError, saying why, if there is none."""
        if month is None:
            return cls(Day(year, 1, 1), Precision.YEAR)
        if not 1 <= month <= 12:
            raise ValueError(f"there is no month {month}")
        if day is None:
            return cls(Day(year, month, 1), Precision.MONTH)
        if day < 1:
            raise ValueError(f"there is no day {day}")
        if day > (length := _month_length(year, month)):
            raise ValueError(f"{cls.of(year, month).label} has {length} days")
        return cls(Day(year, month, day), Precision.DAY)

    @classmethod
    def around(cls, day: Day, precision: Precision = Precision.DAY) -> Date:
        """The date of this precision in which `day` falls."""
        if precision == Precision.DAY:
            return cls(day, precision)
        if precision == Precision.MONTH:
            return cls(Day(day.year, day.month, 1), precision)
        return cls(Day(_first_year(day.year, precision), 1, 1), precision)

    @classmethod
    def parse(cls, text: str) -> Date:
        """Read `1998`, `1998-03` or `-0043-03-15`. Raises ValueError."""
        if not (match := _ISO.fullmatch(text)):
            raise ValueError("it is not written as YYYY, YYYY-MM or YYYY-MM-DD")
        year, month, day = match.groups()
        return cls.of(int(year), int(month) if month else None, int(day) if day else None)

    @classmethod
    def read(cls, text: str) -> Date:
        """The date that prints as `text`, which may be as coarse as `193X`."""
        if not (unknown := text.count("X")):
            return cls.parse(text)
        precision = Precision(Precision.YEAR - unknown)
        digit = "0" if precision < Precision.MILLENNIUM else "5"
        middle = int(text.replace("X", digit, 1).replace("X", "0"))
        return cls.around(Day(middle, 1, 1), precision)

    @property
    def last(self) -> Day:
        year, month, _ = self.first
        if self.precision == Precision.DAY:
            return self.first
        if self.precision == Precision.MONTH:
            return Day(year, month, _month_length(year, month))
        last = year + self.precision.years - 1
        is_short = self.precision == Precision.DECADE and year in (-8, 1)  # those next to year 1
        return Day(last - 1 if is_short else last, 12, 31)

    def coarsened(self, precision: Precision) -> Date:
        return Date.around(self.first, min(precision, self.precision))

    @property
    def adverbial(self) -> str:
        """ "on 9 November 1989", or "in 1989"."""
        return f"{'on' if self.precision == Precision.DAY else 'in'} {self.label}"

    @property
    def label(self) -> str:
        """As a person writes it: "15 March 44 BCE", "the 1930s"."""
        year, month, day = self.first
        era = "" if year > 0 else " BCE"
        count = year if year > 0 else 1 - year
        match self.precision:
            case Precision.DAY:
                return f"{day} {MONTHS[month - 1]} {count}{era}"
            case Precision.MONTH:
                return f"{MONTHS[month - 1]} {count}{era}"
            case Precision.YEAR:
                return f"{count}{era}"
            case Precision.DECADE:
                return f"the {count - count % 10}s{era}"
        if self.precision < Precision.MILLENNIUM:
            return _in_years(self._middle, self.precision)
        nth = -(-count // self.precision.years)
        suffix = "th" if nth % 100 // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(nth % 10, "th")
        return f"the {nth}{suffix} {self.precision.name.lower()}{era}"

    def __str__(self) -> str:
        """ISO 8601 at the date's precision, with X for a digit that is not known: `193X`."""
        if self.precision >= Precision.YEAR:
            return str(self.first).rsplit("-", Precision.DAY - self.precision)[0]
        unknown = Precision.YEAR - self.precision
        return str(Date.of(self._middle))[:-unknown] + "X" * unknown

    @property
    def _middle(self) -> int:
        return self.first.year + self.precision.years // 2


def _in_years(year: int, precision: Precision) -> str:
    era = "CE" if year > 0 else "BCE"
    for unit, word in ((Precision.BILLION_YEARS, "billion"), (Precision.MILLION_YEARS, "million")):
        if precision <= unit:
            return f"{abs(year) // unit.years:,} {word} years {era}"
    return f"{abs(year):,} years {era}"
