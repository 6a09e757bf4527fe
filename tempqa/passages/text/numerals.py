"""English numbers that are spelled out, as in a transcript: "nineteen sixty nine" is 1969."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

_TABLES: dict[str, dict[str, int]] = tomllib.loads(
    (files(__package__) / "numerals.toml").read_text(encoding="utf-8")
)
CARDINALS, ORDINALS, DECADES = _TABLES["cardinals"], _TABLES["ordinals"], _TABLES["decades"]
_SCALES = {"hundred": 100, "thousand": 1000}
_VALUES = CARDINALS | ORDINALS
WORDS = frozenset((*_VALUES, *DECADES))


def number_at(words: Sequence[str], at: int) -> tuple[str, int]:
    """The figures of the number that one of WORDS begins, and where it ends."""
    first, end = _below_100(words, at)
    if words[at] in DECADES:
        return f"{DECADES[words[at]]}s", at + 1
    if words[end - 1] in ORDINALS:
        return str(first), end
    following = _word(words, end)
    if following in _SCALES:
        return _scaled(words, first, end)
    if 10 <= first <= 20:  # the first half of a year
        if following in DECADES:
            return f"{first}{DECADES[following]}s", end + 1
        if following in ("oh", "o") and 0 < CARDINALS.get(_word(words, end + 1), 0) < 10:
            return f"{first}0{CARDINALS[words[end + 1]]}", end + 2
        if CARDINALS.get(following, 0) >= 10:
            second, after = _below_100(words, end)
            if words[after - 1] not in ORDINALS:
                return f"{first}{second}", after
    return _with_fraction(words, first, end)


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""


def _below_100(words: Sequence[str], at: int) -> tuple[int, int]:
    value, unit = _VALUES.get(words[at], 0), _VALUES.get(_word(words, at + 1), 0)
    if value >= 20 and words[at] in CARDINALS and 0 < unit < 10:
        return value + unit, at + 2
    return value, at + 1


def _scaled(words: Sequence[str], part: int, at: int) -> tuple[str, int]:
    thousands = 0
    while (scale := _SCALES.get(_word(words, at))) and part and not (scale == 1000 and thousands):
        if scale == 100 and part >= 100:
            break
        thousands, part = (part * scale, 0) if scale == 1000 else (thousands, part * scale)
        at += 1
        after = at + 1 if _word(words, at) == "and" else at
        if _word(words, after) in _VALUES:
            more, at = _below_100(words, after)
            part += more
    return _with_fraction(words, thousands + part, at)


def _with_fraction(words: Sequence[str], whole: int, at: int) -> tuple[str, int]:
    digits, end = "", at + 1
    while _word(words, at) == "point" and 0 < CARDINALS.get(_word(words, end), 0) < 10:
        digits, end = digits + str(CARDINALS[words[end]]), end + 1
    return (f"{whole}.{digits}", end) if digits else (str(whole), at)
