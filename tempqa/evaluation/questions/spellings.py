"""Days that a file of answers spells otherwise than in ISO 8601."""

import re
from collections.abc import Callable

from tempqa.common.errors import InputError
from tempqa.logic import Call, Text, read_date
from tempqa.temporal import Precision

_YEAR_FIRST = r"\d{4}[/.]\d\d?[/.]\d\d?"
_YEAR_LAST = r"(?:\d\d?\D{1,16}\d{0,2}|\w{3,9}\.? \d.{1,4})\W\d{4}"
_MAY_BE_A_DAY = re.compile(f"{_YEAR_FIRST}|{_YEAR_LAST}")


def iso_day(value: str, warn: Callable[[str], None]) -> str:
    """ "2 September 1945" is 1945-09-02. Anything that is not plainly one day stays as it is."""
    if not _MAY_BE_A_DAY.fullmatch(value):
        return value
    from tempqa.understand.spans.values import stated_times  # spaCy is slow to import

    try:
        found = stated_times(value)
    except InputError as error:
        warn(f"{error} It is compared as text.")
        return value
    match found and found[0].terms:
        case (Call("date", (Text(text),)),) if read_date(text).precision == Precision.DAY:
            return str(read_date(text))
    return value
