"""Days that a file of answers spells otherwise than in ISO 8601."""

import re
from collections.abc import Callable

from tempqa.errors import InputError
from tempqa.logic import Call, Text, read_date
from tempqa.passages.stated.dates import date_at
from tempqa.passages.stated.words import split_words
from tempqa.temporal import Precision

_YEAR_FIRST = r"\d{4}[/.]\d\d?[/.]\d\d?"
_YEAR_LAST = r"(?:\d\d?\D{1,16}\d{0,2}|\w{3,9}\.? \d.{1,4})\W\d{4}"
_MAY_BE_A_DAY = re.compile(f"{_YEAR_FIRST}|{_YEAR_LAST}")


def iso_day(value: str, warn: Callable[[str], None]) -> str:
    """ "2 September 1945" is 1945-09-02. Anything that is not plainly one day stays as it is."""
    if not _MAY_BE_A_DAY.fullmatch(value):
        return value
    try:
        found = date_at(words := split_words(value), 0)
    except InputError as error:
        warn(f"{error} It is compared as text.")
        return value
    match found and found[1] == len(words) and found[0].terms:
        case (Call("date", (Text(text),)),) if read_date(text).precision == Precision.DAY:
            return str(read_date(text))
    return value
