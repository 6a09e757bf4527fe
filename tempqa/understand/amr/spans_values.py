"""AMR's dates, lengths of time and ordinals as spans."""

from collections.abc import Iterator

from tempqa.common.errors import InputError
from tempqa.logic import Words
from tempqa.temporal import Date, Precision
from tempqa.understand.amr.graph import Concept
from tempqa.understand.frames import senses
from tempqa.understand.parser import NotUnderstood
from tempqa.understand.spans.tree import Branch

_MOST_DIGITS = 6


def span(text: str, tag: str, *children: Branch, is_object: bool = False) -> Branch:
    """It gets its offsets once the tree is whole."""
    return Branch(Words(text, 0, 0), tag, is_object, children)


def unsayable(concept: Concept) -> NotUnderstood:
    return NotUnderstood([Words(concept.name, 0, 0)])


def stated(time: Concept) -> Branch | None:
    """None if the concept states no date."""
    wordings = senses().amr.wordings
    if _is_now(time):
        return span(time.lemma, "now")
    if time.name == "before" and _is_now(time.one("op1")) and (amount := time.one("quant")):
        return span(wordings["ago"].format(length(amount).words.text), "date")
    ends = time.numbered("op") if time.name in ("date-interval", "between") else [time]
    if not ends or any(end.name != "date-entity" for end in ends):
        return None
    labels = [date.label for end in ends for date in _dates(end)]
    first, last = labels[0], labels[-1]
    return span(first if first == last else wordings["range"].format(first, last), "date")


def length(amount: Concept) -> Branch:
    if not (unit := amount.one("unit")):
        raise unsayable(amount)
    return span(f"{_number(amount, 'quant') or 1} {unit.lemma}", "number")


def ordinals(concept: Concept) -> Iterator[Branch]:
    known = senses().amr
    places = [_number(ordinal, "value", "quant") for ordinal in concept.all("ord")]
    places += [known.places[mod.lemma] for mod in concept.all("mod") if mod.lemma in known.places]
    for place in places:
        if not place:
            raise unsayable(concept)
        if abs(place) > 1:
            yield span(known.wordings["nth"].format(abs(place)), "nth")
        if place <= 1:
            yield span(tag := "first" if place > 0 else "last", tag)


def _is_now(time: Concept | None) -> bool:
    return time is not None and time.lemma in senses().amr.now


def _dates(time: Concept) -> list[Date]:
    """One, or the two ends of a century."""
    year, month, day, decade, century = (
        _number(time, role) for role in ("year", "month", "day", "decade", "century")
    )
    if century is not None and year is None and decade is None:
        years = [100 * century - 99, 100 * century]
    elif not (years := [one for one in (year, decade) if one is not None][:1]):
        raise unsayable(time)
    if (era := time.one("era")) and era.name.replace(".", "").lower().startswith("bc"):
        years = [1 - one for one in reversed(years)]
    try:
        dates = [Date.of(one, month, day) for one in years]
    except ValueError as error:
        raise InputError(f"A date in the AMR is impossible: {error}.") from None
    return [dates[0].coarsened(Precision.DECADE)] if year is None and decade else dates


def _number(concept: Concept, *roles: str) -> int | None:
    if (value := concept.one(*roles)) is None:
        return None
    if not ((digits := value.name.removeprefix("-")).isdecimal() and len(digits) <= _MOST_DIGITS):
        raise unsayable(value)
    return int(value.name)
