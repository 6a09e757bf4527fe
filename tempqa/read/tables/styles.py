"""Decides how the dates of whole columns are written: the order, the century, the seasons."""

import datetime
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from tempqa.common.errors import InputError
from tempqa.read.tables.cleaning import quoted
from tempqa.read.tables.headings import meaning_of, words_of
from tempqa.read.tables.layout import TextColumn
from tempqa.read.tables.ranges import MONTH_AND_TWO_DIGITS, Style, stretches
from tempqa.temporal.spellings import is_month

_NUMERIC_DATE = re.compile(
    r"(?<![\d./])(?<!\d{4}-)(\d\d?)([./–-]) ?(\d\d?)\2 ?(?:\d{3,4}|\d\d)(?![\d/]|\.\d)", re.ASCII
)
_TWO_DIGIT_YEAR = re.compile(
    r"(?:\d\d?[ ./-]+(?:\d\d?[./-] ?|[^\W\d]{3,10}[ ,./-]+)"
    r"|[^\W\d]{3,10}\.?(?: \d\d?, ?|-| (?=')))'?([0-9]{2})"
    r"(?: \d\d?:.*)?"
)
_YEAR_AND_TWO_DIGITS = re.compile(r"(\d{4})[-/](\d\d)", re.ASCII)
_PLAIN_RANGE = re.compile(r"\d{4} ?(?:–|- ?(?:\d{4}|$|[a-zA-Z]))")
_EARLIER, _LATER = ("birth", "start", "opening"), ("death", "end", "closing")


class Order(NamedTuple):
    """What a column's values say on whether the day or the month comes first."""

    day_first: int
    month_first: int
    #: A value that makes a different date either way, if there is one.
    doubtful: str

    @property
    def verdict(self) -> str | None:
        """A stray value or two do not overturn the rest."""
        if self.day_first > 4 * self.month_first:
            return "day-first"
        return "month-first" if self.month_first > 4 * self.day_first else None


def order_in(texts: Collection[str]) -> Order:
    day_first = month_first = 0
    doubtful = ""
    for text in texts:
        for found in _NUMERIC_DATE.finditer(text, 0, 300):
            first, second = int(found[1]), int(found[3])
            day_first += second <= 12 < first
            month_first += first <= 12 < second
            if not doubtful and first != second and 0 < first <= 12 >= second > 0:
                doubtful = found[0]
    return Order(day_first, month_first, doubtful)


def settled_order(where: str, own: Order, siblings: Sequence[Order]) -> str | None:
    """None if the order makes no difference."""
    is_mixed = own.day_first and own.month_first
    if own.verdict or not own.doubtful:
        return own.verdict
    verdicts = {order.verdict for order in siblings} - {None}
    if len(verdicts) == 1 and not is_mixed:
        return verdicts.pop()
    both = (stretches(own.doubtful, Style(is_month_first=flag)) for flag in (False, True))
    either = " or ".join(date.label for found in both for date, _, _ in found if date)
    reason = "are written in both orders" if is_mixed else "do not settle which"
    raise InputError(
        f"{where}: {quoted(own.doubtful)} may be {either}, and the other dates {reason}. "
        "Say --dates day-first or --dates month-first."
    )


def has_seasons(texts: Collection[str]) -> bool:
    """Whether "2008-09" is two years here, and not a month."""
    pairs = [
        (int(found[1]), int(found[2]))
        for found in map(_YEAR_AND_TWO_DIGITS.fullmatch, texts)
        if found
    ]
    if not pairs:
        return True
    if any(re.match(r"\d{4}-\d\d-\d\d", text) for text in texts):
        return False
    return (
        all((year + 1) % 100 == rest for year, rest in pairs)
        or 4 * sum(not 1 <= rest <= 12 for _, rest in pairs) > len(pairs)
        or any(map(_PLAIN_RANGE.match, texts))
    )


def months_with_two_digits(column: TextColumn) -> dict[str, bool]:
    """Its values such as "Mar-95", each with whether the digits cannot be a day."""
    return {
        text: "'" in text or not 0 < int(found[1]) <= 31
        for text in (dict.fromkeys(column.texts) if is_about_time(column) else ())
        if (found := MONTH_AND_TWO_DIGITS.fullmatch(text)) and is_month(text[:-3].strip())
    }


def is_about_time(column: TextColumn) -> bool:
    return meaning_of(column.name) not in ("", "quantity") or "month" in words_of(column.name)


def has_two_digit_years(texts: Collection[str]) -> bool:
    return any(map(_TWO_DIGIT_YEAR.fullmatch, texts))


def last_year_of(columns: Sequence[TextColumn]) -> int:
    """The latest year that two digits stand for: this one, unless periods would run backwards."""
    periods: Counter[tuple[int, int]] = Counter()
    for earlier, later in combinations(columns[:6], 2):
        if meaning_of(earlier.name) in _EARLIER and meaning_of(later.name) in _LATER:
            for texts in zip(earlier.texts, later.texts, strict=True):
                start, end = map(_TWO_DIGIT_YEAR.fullmatch, texts)
                if start and end:
                    periods[int(start[1]), int(end[1])] += 1

    def backwards(last: int) -> int:
        return sum(n for (a, b), n in periods.items() if (last - a) % 100 < (last - b) % 100)

    now = datetime.date.today().year
    return min(range(now - 30, now + 30), key=lambda last: (backwards(last), abs(last - now)))
