"""What the words of a date, a number or a unit stand for."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import dropwhile

from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.logic import Call
from tempqa.temporal.date import MONTHS
from tempqa.temporal.units import WEEKDAYS
from tempqa.understand.spans import periods
from tempqa.understand.spans.patterns import (
    CLASSES,
    CONSTANTS,
    VALUES,
    Slots,
    decimal,
    integer,
    matches,
    phrase_of,
)

_CACHED = 4096
#: In a date it is no decimal point.
_STOP_AFTER_A_FIGURE = re.compile(r"(?<=[0-9])\.(?=\s*\w)")


class Stated(Struct, frozen=True):
    """One λ term for a time, or the two ends of a range."""

    terms: tuple[Call, ...]


class Quantity(Struct, frozen=True):
    value: Decimal
    #: One of λ's units of time; "times" for times, terms and spells; or "".
    unit: str = ""


def stated_times(text: str) -> list[Stated]:
    """The readings of a whole date or period, likeliest first. Raises InputError if impossible."""
    return [Stated(terms) for terms in _readings(text)]


@lru_cache(maxsize=_CACHED)
def _readings(text: str) -> periods.Readings:
    words = text.lower().split()
    try:
        phrase = phrase_of(_STOP_AFTER_A_FIGURE.sub(" . ", text))
        return periods.readings(phrase) or periods.early_years(phrase)
    except InputError:
        raise
    except periods.BackwardRangeError:
        written = " ".join(words)
        raise InputError(
            f'The range "{written}" is impossible: it ends before it begins.'
        ) from None
    except ValueError as error:
        written = " ".join(dropwhile(CLASSES["LEAD"].__contains__, words))
        raise InputError(f'The date "{written}" is impossible: {error}.') from None


def _slots(kind: str, text: str) -> Slots | None:
    return next((slots for _, slots in matches(kind, phrase_of(text))), None)


@lru_cache(maxsize=_CACHED)
def quantity(text: str) -> Quantity | None:
    if (slots := _slots("quantity", text)) is None:
        return None
    value = decimal(slots.get("minus", "") + slots.get("number", "1"))
    if "half" in slots:
        value += Decimal("0.5")
    if "scale" in slots:
        value *= VALUES["SHORT_SCALE"][slots["scale"]]
    unit = slots.get("unit", "")
    return Quantity(value, "times" if unit in CLASSES["TIMES"] else CONSTANTS["UNIT"].get(unit, ""))


@lru_cache(maxsize=_CACHED)
def ordinal(text: str) -> int | None:
    """From 1; or from -1, if it is counted from the end."""
    if (slots := _slots("ordinal", text)) is None:
        return None
    nth = slots.get("nth", "1")
    place = VALUES["PLACE"].get(nth) or integer(nth) + integer(slots.get("skipped", "0"))
    return (-place if "backwards" in slots else place) or None


@lru_cache(maxsize=_CACHED)
def unit_of(text: str) -> str | None:
    """The unit of time that the words name."""
    units = CONSTANTS["UNIT"]
    return next((units[word] for word in phrase_of(text) if word in units), None)


@lru_cache(maxsize=_CACHED)
def date_part_of(text: str) -> str | None:
    """The part of a date that the words ask for, as `date_part` names it."""
    words, parts = phrase_of(text), CONSTANTS["DATE_PART"]
    named = [parts[word] for word in words if word in parts]
    asks_for_several = len(set(named)) > 1 and not CLASSES["AND"].isdisjoint(words)
    if not named or asks_for_several:
        return None
    return named[0] or None


def named_part(text: str) -> tuple[str, str] | None:
    """Of a month or a weekday in no certain year: which of the two it is, and its name."""
    name = "".join(text.split()[-1:]).removesuffix("s").capitalize()
    if not CLASSES["LEAD"].issuperset(set(text.lower().split()[:-1]) - {"a"}):
        return None
    return ("month", name) if name in MONTHS else ("weekday", name) if name in WEEKDAYS else None


def is_up_to_now(text: str) -> bool:
    """Whether a word for the present takes in the past too, as "so far" does."""
    return not CLASSES["UP_TO_NOW"].isdisjoint(text.lower().split())


def compares_lengths(text: str) -> int:
    """1 for "longer", -1 for "shorter", and else 0."""
    signs = VALUES["OF_LENGTH"]
    return next((signs[word] for word in text.lower().split() if word in signs), 0)


def is_a_completed_unit(text: str) -> bool:
    """As "full years" is. Lengths are always in those."""
    *before, last = text.lower().split()
    return len(before) == 1 and before[0] in CLASSES["COMPLETED"] and last in CONSTANTS["UNIT"]
