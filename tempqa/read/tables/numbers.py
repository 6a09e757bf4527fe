"""The number in a cell, whatever decorates it."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from tempqa.temporal.spellings import is_month

_LONGEST = 200
_MOST_DIGITS = 300  # a float holds no more
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF|Rs\.?)(?=[ \d]))\ ?"
_NUMBER = re.compile(
    rf"""
    (?P<bracket>\()? (?:[~≈<>≤≥=\#'] | ca?\. | No\. | T-?(?=\d{{1,3}}(?:st|nd|rd|th)?$))? \ ?
    (?P<sign>[-−–+]\ ?)? (?P<currency>{_CURRENCY})? (?P<late_sign>[-−])?
    (?P<digits> \d{{1,3}}(?:[ '’]\d{{3}})+(?!\d)(?:[.,]\d+)? | \d+(?:[.,]\d+)* | [.,]\d+ )
    (?P<exponent>[eE][-+]?\d{{1,3}}\b)?
    (?P<scale> (?:[kKB]|\ ?(?:M|bn|mn|[Tt]housand|[MmBb]illion|[Tt]rillion))\b(?!/) )?
    (?P<rest>.*)
    """,
    re.VERBOSE | re.ASCII,
)
_DECORATION = re.compile(
    r"(?:st|nd|rd|th|[.+]|\ ?(?:[%‰$€£¥°×]|[^\W\d])[\w/.]{0,9})?\)?"
    r"(?:\ ?(?:±|\+/?-)\ ?[\d.,]+\ ?%?)?(?:\ ?\([^()]*\))?"
)
_RUNS_ON = re.compile(r" ?[-–—−/:x×] ?\d|[^\W\d]+\d|[-_]")  # a score, a fraction, a code
_TIME = re.compile(r"\+?(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)(?![\d:]) ?([ap]\.?m\b)?")
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "trillion": 12}
_SCALES |= dict.fromkeys(("b", "bn", "billion"), 9)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3}(?:\1\d{2,3})*\1|[.,])\d{3}")
_OTHER = {".": ",", ",": "."}


class Figure(NamedTuple):
    """A number as it is written, before its points and commas are understood."""

    digits: str
    #: The decimal mark that the digits imply: "" if they have none, "?" for "1,234".
    mark: str = ""
    #: The cell is this number and its decoration, and no more.
    is_whole_cell: bool = True
    is_negative: bool = False
    exponent: int = 0
    is_bracketed: bool = False

    def value(self, column_mark: str) -> Decimal:
        digits = self.digits
        if self.mark:
            mark = column_mark if self.mark == "?" else self.mark
            digits = digits.replace(_OTHER[mark], "").replace(mark, ".")
        number = Decimal("-" + digits if self.is_negative else digits)
        return Decimal(f"{number.scaleb(self.exponent):f}") if self.exponent else number


def figure_in(text: str) -> Figure | None:
    """The number that `text` leads with."""
    if len(text) < 30 and text.isdigit() and text.isascii():
        return Figure(text)
    text = text[:_LONGEST]
    if "０" <= text[:1] <= "９" or text.startswith("－"):  # as typed on an East Asian keyboard
        text = unicodedata.normalize("NFKC", text)
    if ":" in text and (time := _TIME.match(text.lower())):
        return Figure(str(_seconds(time)), ".", bool(_DECORATION.fullmatch(text, time.end())))
    if not (found := _NUMBER.fullmatch(text)):
        return None
    bracket, sign, currency, late_sign, digits, exponent, scale, rest = found.groups("")
    if rest == "-" and not digits.isdigit():  # a ledger's "20.75-", and not the years "2018-"
        sign, rest = "-", ""
    if rest and (_RUNS_ON.match(rest) or is_month(_first_word(rest))):
        return None
    if not digits.isdigit():
        digits = re.sub("[ '’]", "", digits)
    if (mark := _mark(digits)) is None:
        return None
    scale = scale or ("m" if currency and rest == "m" else "")  # elsewhere that is metres
    power = int(exponent[1:] or 0) + _SCALES.get(scale.strip().lower(), 0)
    if len(digits) + power > _MOST_DIGITS:
        return None
    is_negative = bool(late_sign or (bracket and currency)) or sign.strip() not in ("", "+")
    is_whole_cell = not rest or bool(_DECORATION.fullmatch(rest))
    return Figure(digits, mark, is_whole_cell, is_negative, power, bool(bracket) and rest == ")")


def _mark(digits: str) -> str | None:
    """None if the digits are no number, as in "1.2.3"."""
    if digits.isdigit():
        return ""
    last = max(".,", key=digits.rfind)
    if _OTHER[last] in digits:
        whole = digits.rpartition(last)[0]
        return last if last not in whole and _GROUPED.fullmatch(whole) else None
    if digits.count(last) > 1:
        return _OTHER[last] if _GROUPED.fullmatch(digits) else None
    return "?" if _GROUPED.fullmatch(digits) else last


def _seconds(time: re.Match[str]) -> Decimal:
    hours, minutes, seconds = (Decimal(part.replace(",", ".")) for part in time.groups("0")[:3])
    if half_of_day := time[4]:
        if not time[1]:
            hours, minutes, seconds = minutes, seconds, Decimal(0)
        hours = hours % 12 + (12 if half_of_day.startswith("p") else 0)
    return (hours * 60 + minutes) * 60 + seconds


def _first_word(rest: str) -> str:
    word = re.match(r"(?:st|nd|rd|th)?[ .]*(\w*)", rest)
    return word[1] if word else ""
