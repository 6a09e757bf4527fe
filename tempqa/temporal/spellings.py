"""Dates as people write them in their data."""

import re
from contextlib import suppress

from tempqa.temporal.date import MONTHS, Date

_MONTHS = {name.lower()[:size]: n for n, name in enumerate(MONTHS, 1) for size in (3, 4, 9)}
_DAY, _MONTH, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<m>[a-z]{3,9})", r"(?P<y>\d{4})"
_GAP = r"[ ,./-]+(?:of )?"
_PLAIN = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        _GAP.join((_DAY, _MONTH, _YEAR)),
        _GAP.join((_MONTH, _DAY, _YEAR)),
        _GAP.join((_MONTH, _YEAR)),
        _YEAR + r"(?:[./-](?P<m>\d\d?)(?:[./-](?P<d>\d\d?))?)?",
        _YEAR + r"(?P<m>\d\d)(?P<d>\d\d)",
        r"(?P<m>\d\d?)[./-]" + _YEAR,
    )
]
_EITHER_ORDER = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4})", re.ASCII)
_CLOCK = re.compile(r"[ t]\d\d?:\d\d.*")


def readings(text: str) -> tuple[Date | None, Date | None]:
    """The date if days come before months, and if they come after. Mostly the two are the same."""
    text = _CLOCK.sub("", text.strip().lower())
    if found := _EITHER_ORDER.fullmatch(text):
        first, second, year = map(int, found.groups())
        return _date(year, second, first), _date(year, first, second)
    for found in filter(None, (pattern.fullmatch(text) for pattern in _PLAIN)):
        parts = (found.groupdict().get(part) for part in "ymd")
        date = _date(*(int(x) if x.isdigit() else _MONTHS.get(x, 0) for x in parts if x))
        return date, date
    return None, None


def _date(*parts: int) -> Date | None:
    with suppress(ValueError):
        return Date.of(*parts)
    return None
