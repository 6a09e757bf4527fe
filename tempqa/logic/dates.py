"""A date in λ: ISO 8601, or TempQA-WD's day-month-year with `dd` and `mm` for what is not given."""

import re

from tempqa.common.errors import InputError
from tempqa.logic.nodes import Call, Text, Words, call
from tempqa.temporal import Date, Precision

_DATE = re.compile(r"(dd|\d\d?)-(mm|\d\d?)-(-?\d{1,6})", re.ASCII)
_ISO = re.compile(r"-?(?:\d{4,6}(?:-\d\d){0,2}|\d{3}X|\d\dXX)", re.ASCII)


def date_term(date: Date, words: Words | None = None) -> Call:
    """`date("dd-3-1998")`. The date is a day, a month or a year."""
    year, month, day = date.first
    parts = (
        day if date.precision >= Precision.DAY else "dd",
        month if date.precision >= Precision.MONTH else "mm",
        year,
    )
    return call("date", Text("-".join(map(str, parts))), words=words)


def read_date(text: str) -> Date:
    match = _DATE.fullmatch(text)
    if not (_ISO.fullmatch(text) or (match and (match[2] != "mm" or match[1] == "dd"))):
        raise InputError('a date reads like "1998-03-14", "1998-03", "1998" or "14-3-1998".')
    try:
        if not match:
            return Date.read(text)
        day, month = (int(part) if part.isdigit() else None for part in match.group(1, 2))
        return Date.of(int(match[3]), month, day)
    except ValueError as error:
        raise InputError(f"that date is impossible: {error}.") from None
