"""What an answer from a table stands for, after the rules of WikiTableQuestions' authors.

Texts match apart from accents, case, spacing, the forms of quotes and dashes, enclosing quotes, and
at their end citations, details in parentheses and a period. A number matches an equal one, or a
duration of that many of one unit, unless the gold names another unit. A date matches the same date
at the same precision; `06/05/91` matches only as text.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tempqa.temporal import MONTH_NUMBERS

_CACHED = 1 << 17  # training compares the same cells again and again
_TOLERANCE = 1e-6

_TYPOGRAPHY = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_TRAILING = re.compile(r"(?:(?<=.)\[[^][]*\]|\[\d+\]|[•♦†‡*#+]|(?<=.) \([^()]*\))$")
_QUOTED = re.compile(r'"([^"]*)"')

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?", re.ASCII | re.IGNORECASE)
#: A unit is in lower case, so that "47 Ronin" is no quantity.
_QUANTITY = re.compile(
    r"[$£€¥]?(?P<amount>[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)"
    r"(?:st|nd|rd|th| ?%| (?!hundred|thousand|[mb]illion)(?P<unit>[a-z]+))?",
    re.ASCII,
)
_DURATION = re.compile(r"P(\d+)([YMWD])", re.ASCII)
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}

_DAY, _MONTH, _YEAR = (
    r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    r"(?P<month>[a-z]+)\.?",
    r"(?P<year>\d{3,4})",
)
_DAY_AND_MONTH = (f"{_DAY} {_MONTH}", f"{_MONTH} {_DAY}")
_WRITTEN_DATES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        *(f"(?:[a-z]+day,? )?{both}(?:,? {_YEAR})?" for both in _DAY_AND_MONTH),
        f"{_MONTH},? {_YEAR}",
    )
]
_ISO_DATE = re.compile(r"(-?\d{4}|xx(?:xx)?)-(0\d|1[0-2])(?:-(\d\d|xx))?", re.ASCII)

#: Year, month and day, with None for what is not stated.
_Date = tuple[int | None, int, int | None]


class Denotation(NamedTuple):
    #: Its normalised spellings, the one that a person reads first.
    texts: tuple[str, ...]
    number: float | None = None
    date: _Date | None = None
    unit: str = ""

    def is_met_by(self, guess: "Denotation") -> bool:
        if self.texts[0] in guess.texts:
            return True
        if self.number is not None and guess.number is not None:
            units_agree = not (self.unit and guess.unit) or self.unit == guess.unit
            return units_agree and abs(self.number - guess.number) < _TOLERANCE
        return self.date is not None and self.date == guess.date


def distinct(items: Iterable[Denotation]) -> list[Denotation]:
    """The first of each number, date and text."""
    found: dict[object, Denotation] = {}
    for item in items:
        found.setdefault(item.date or item.texts[0] if item.number is None else item.number, item)
    return list(found.values())


@lru_cache(_CACHED)
def of_gold(text: str) -> Denotation:
    """Only the gold is read for the number or the date in it: "2 years", "14 May 1919"."""
    texts, text = (normalised(text),), " ".join(text.translate(_TYPOGRAPHY).split())
    if date := _iso_date(text) or _written_date(text.lower()):
        return Denotation(texts, date=date)
    if quantity := _QUANTITY.fullmatch(text):
        unit = (quantity["unit"] or "").removesuffix("s")
        return Denotation(texts, float(quantity["amount"].replace(",", "")), unit=unit)
    return Denotation(texts, _number(text))


@lru_cache(_CACHED)
def of_guess(value: str, label: str, kind: str) -> Denotation:
    spellings = (label or value, value)
    texts = tuple(map(normalised, spellings))
    if kind == "duration" and (duration := _DURATION.fullmatch(value)):
        return Denotation(texts, float(duration[1]), unit=_UNITS[duration[2]])
    if date := _iso_date(value) or _iso_date(label):
        return Denotation(texts, date=date)
    number = _number(value)
    return Denotation(texts, _number(label) if number is None else number)


@lru_cache(_CACHED)
def normalised(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(_TYPOGRAPHY))
    text = " ".join("".join(c for c in letters if unicodedata.category(c) != "Mn").split())
    before = None
    while text != before:
        before, text = text, _TRAILING.sub("", text).strip()
        if quoted := _QUOTED.fullmatch(text):
            text = quoted[1].strip()
    return text.removesuffix(".").lower().strip()


def _number(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text) else None


def _iso_date(text: str) -> _Date | None:
    """The authors write xx for a part that is not stated."""
    if not (found := _ISO_DATE.fullmatch(text)):
        return None
    year, day = (None if not part or "x" in part else int(part) for part in found.group(1, 3))
    return year, int(found[2]), day


def _written_date(text: str) -> _Date | None:
    for pattern in _WRITTEN_DATES:
        if (found := pattern.fullmatch(text)) and found["month"] in MONTH_NUMBERS:
            year, day = (found.groupdict().get(part) for part in ("year", "day"))
            return (
                int(year) if year else None,
                MONTH_NUMBERS[found["month"]],
                int(day) if day else None,
            )
    return None
