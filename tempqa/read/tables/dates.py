"""Finds the columns of dates, and reads them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from tempqa.common.copying import replace
from tempqa.read.tables import styles
from tempqa.read.tables.headings import Meaning, meaning_of, words_of
from tempqa.read.tables.layout import TextColumn
from tempqa.read.tables.ranges import Stretch, Style, is_open, is_unknown, stretches
from tempqa.read.tables.shapes import sample
from tempqa.read.tables.sources import TableOptions
from tempqa.temporal import Day

_ERA = re.compile(r"\d ?(?:BCE?|B\.C\.|AD|CE)\b|\bAD \d")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_SHORT = re.compile(r"(?<!\d)\d{3}(?!\d)")
_FLOAT_YEAR = re.compile(r"\d{4}\.0")
_YEARS = range(1000, 2200)
_RECENT_YEARS = range(1700, 2060)
_DAY_NUMBER = re.compile(r"(\d{4,5})(?:[.,]\d+)?")
_DAY_NUMBERS = range(3_000, 73_000)  # 1908 to 2099
_DAY_ZERO = Day(1899, 12, 30)
#: The share of its cells that make a column one of dates, if its header does not say so.
_UNHEADED = 0.7
#: If it does: of the cells that have digits, and of them all.
_HEADED, _HEADED_OF_ALL = 0.5, 0.3


@dataclass
class DateColumn:
    source: TextColumn
    #: For each row, the times that its cell names.
    times: list[tuple[Stretch, ...]]
    #: How it was read: "day first".
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def meaning(self) -> Meaning:
        return meaning_of(self.name)


def date_columns(name: str, columns: list[TextColumn], options: TableOptions) -> list[DateColumn]:
    has_eras = any(
        _ERA.search(text[:100])
        for column in columns
        if meaning_of(column.name)
        for text in sample(column.texts, 200)
    )
    columns = [_without_point_zero(column) for column in columns]
    has_month_years = any(any(styles.months_with_two_digits(c).values()) for c in columns)
    guesses = {
        column.name: _first_guess(column, has_eras)._replace(has_month_years=has_month_years)
        for column in columns
    }
    found = [column for column in columns if _holds_dates(column, guesses[column.name])]
    found = [column for column in found if not _is_mere_numbers(column, found)]
    distinct = {column.name: dict.fromkeys(filter(None, column.texts)) for column in found}
    orders = {key: styles.order_in(texts) for key, texts in distinct.items()}
    abridged = [column for column in found if styles.has_two_digit_years(distinct[column.name])]
    last_year = styles.last_year_of(abridged)
    read = []
    for column in found:
        where, own = f"{name}, column {column.name!r}", orders[column.name]
        order = options.dates or styles.settled_order(where, own, list(orders.values()))
        texts = distinct[column.name]
        style = guesses[column.name]._replace(
            is_month_first=order == "month-first",
            last_year=last_year,
            has_seasons=styles.has_seasons(texts),
        )
        times = {text: stretches(text, style) for text in texts} | {"": ()}
        if not order and own.month_first:  # in both orders, but none can be mistaken
            other = style._replace(is_month_first=True)
            times = {text: time or stretches(text, other) for text, time in times.items()}
        notes = [order.replace("-", " ")] if order and any(own) else []
        if column in abridged:
            notes.append(f"two-digit years are {last_year - 99} to {last_year}")
        read.append(DateColumn(column, [times[text] for text in column.texts], notes))
    return read


def from_day_numbers(column: TextColumn) -> TextColumn | None:
    """Dates that lost their format on the way out of a spreadsheet, where 45000 is in 2023."""
    if meaning_of(column.name) not in ("start", "end") and "date" not in words_of(column.name):
        return None
    found = [_DAY_NUMBER.fullmatch(text) for text in _values(column)]
    if not found or not all(number and int(number[1]) in _DAY_NUMBERS for number in found):
        return None
    days = {
        text: str(_DAY_ZERO.plus_days(int(number[1])))
        for text in set(column.texts)
        if (number := _DAY_NUMBER.fullmatch(text))
    }
    return replace(column, texts=[days.get(text, text) for text in column.texts])


def _without_point_zero(column: TextColumn) -> TextColumn:
    """pandas writes "1995.0" throughout a column of years in which one is missing."""
    if not styles.is_about_time(column) or not all(map(_FLOAT_YEAR.fullmatch, _values(column))):
        return column
    return replace(column, texts=[text.removesuffix(".0") for text in column.texts])


def _values(column: TextColumn) -> list[str]:
    """A sample of those that should be dates."""
    texts = sample([text for text in column.texts if text], 100)
    return [text for text in texts if not is_open(text) and not is_unknown(text)]


def _first_guess(column: TextColumn, has_eras: bool) -> Style:
    is_announced = meaning_of(column.name) in ("date", "year")
    return Style(
        has_seasons=styles.has_seasons(_values(column)),
        has_short_years=_has_short_years(column, has_eras),
        is_announced=is_announced,
    )


def _has_short_years(column: TextColumn, has_eras: bool) -> bool:
    """Only the header can tell the year 958 from a number."""
    meaning, values = meaning_of(column.name), _values(column)
    numbers = [abs(float(text)) for text in values if _NUMBER.fullmatch(text)]
    if meaning in ("", "quantity") or any(number > _YEARS.stop for number in numbers):
        return False
    if meaning in ("span", "opening", "closing") and len(numbers) == len(values):
        return False  # "Years in office"
    long_enough = sum(bool(re.search(r"\d{3}", text)) for text in values)
    is_ancient = any(map(_SHORT.search, values)) and long_enough > _UNHEADED * len(values)
    return has_eras or is_ancient


def _holds_dates(column: TextColumn, style: Style) -> bool:
    meaning, values = meaning_of(column.name), _values(column)
    both = (style, style._replace(is_month_first=True))
    dates = [text for text in values if any(stretches(text, either) for either in both)]
    if meaning in ("", "quantity"):
        # "1.2.10" may be a version and "10-2-11" a record, and "2015.10" is a number.
        dates = [text for text in dates if re.search(r"\d{4}|/|[^\W\d]|\d\d\.\d\d\.", text)]
        dates = [text for text in dates if text.isdigit() or not _NUMBER.fullmatch(text)]
        return len(dates) > _UNHEADED * len(values)
    with_digits = sum(bool(re.search(r"\d", text)) for text in values)
    return len(dates) > _HEADED * with_digits and len(dates) > _HEADED_OF_ALL * len(values)


def _is_mere_numbers(column: TextColumn, found: list[TextColumn]) -> bool:
    """Whether they only look like years, as an attendance or a serial number may."""
    meaning, values = meaning_of(column.name), _values(column)
    shapes = Counter(bool(re.fullmatch(r"[\d–,; -]+", text)) for text in values)
    is_bare = shapes[True] >= shapes[False] and not any(
        re.search(r"\d[–-]\d\d?[–-]\d", text) for text in values
    )
    if not is_bare or meaning == "quantity":
        return is_bare
    numbers = [int(lead[0]) for text in values if (lead := re.match(r"\d{4,9}", text))]
    if meaning:
        is_compact = meaning != "span" and all(number > 10**7 for number in numbers)  # 19980315
        return not is_compact and 5 * sum(n >= _YEARS.stop for n in numbers) > len(values)
    if any(number not in _YEARS for number in numbers) or 2 * len(numbers) < len(values):
        return True
    if not column.levels or any(word.endswith("ed") for word in words_of(column.name)):
        return False
    if 2 * sum(not text.isdigit() for text in values) > len(values):
        return False  # ranges
    if any(is_succession(a, b) for a, b in pairwise(found) if column is a or column is b):
        return False
    is_sorted = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    is_recent = len(set(numbers)) > 2 and all(number in _RECENT_YEARS for number in numbers)
    return not (is_sorted and is_recent and len(found) == 1)


def is_succession(starts: TextColumn, ends: TextColumn) -> bool:
    """Whether most rows end with the very date with which another begins."""
    begun = set(starts.texts)
    pairs = [(start, end) for start, end in zip(starts.texts, ends.texts, strict=True) if end]
    return 2 * sum(end in begun and end != start for start, end in pairs) > len(pairs) > 1
