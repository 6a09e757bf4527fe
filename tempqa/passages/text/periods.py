"""The dates and periods that a text mentions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from tempqa.common.text import word_set
from tempqa.passages.text.tokens import Tokens
from tempqa.temporal import Date, Precision, Span
from tempqa.temporal.spellings import month_number, readings

Role = Literal["range", "point", "since", "until"]

_YEAR = re.compile(r"(?:1\d|20)\d\ds?")
_TO = word_set("to until till through bis a al hasta până à au tot")
_AND = word_set("and und y și et e")
_BETWEEN = word_set("between zwischen entre între tra tussen")
_FILLERS = word_set("of the de del el zum în la anul año")
_SINCE = word_set("since from after seit ab nach desde partir începând depuis dal sinds")
_UNTIL = word_set("until till to before bis vor hasta până")
_LABELS = word_set("no nr article rule section regulation directive paragraph page")
_LONGEST = 600  # years

# Each word is two letters: what stands before it (a space, a dash, a slash), and its own class.
_DATE = r"(?:.D(?: f)? M(?: f)? Y|.M(?: f)? D Y|.M(?: f)? Y|.Y-D-D|.[YN])"
_YEARLESS = r"(?:.D(?: f)? M|.M(?: f)? D|.[MD])"
_LINK = r"(?:(?: [ta])(?: f){0,2}|(?=-))"
_PERIOD = re.compile(
    rf"(?P<start>{_DATE}|{_YEARLESS}){_LINK}(?P<end>{_DATE})"
    rf"|(?P<first>{_DATE})(?:(?:{_LINK}|(?=/))(?P<short>.[Dn])(?! M))?"
)


class Mentioned(NamedTuple):
    span: Span
    role: Role
    #: Its first word, and the one after its last.
    at: int
    end: int

    @property
    def years(self) -> tuple[int, int]:
        return self.span.start.first.year, self.span.end.last.year


def periods_in(text: str, tokens: Tokens) -> list[Mentioned]:
    classes = list(map(_class_of, tokens.words))
    if "Y" not in classes and "N" not in classes:
        return []
    gaps = (text[end:start] for end, start in zip([0, *tokens.ends], tokens.starts, strict=False))
    shape = "".join(_gap(gap) + own for gap, own in zip(gaps, classes, strict=True))
    return [one for found in _PERIOD.finditer(shape) for one in _read(found, tokens.words, shape)]


def _gap(between: str) -> str:
    return "-" if between.strip() in ("-", "–", "—", "−") else "/" if between == "/" else " "


@lru_cache(maxsize=200_000)
def _class_of(word: str) -> str:
    if _YEAR.fullmatch(word):
        return "Y"
    if re.fullmatch(r"\d\d?(?:st|nd|rd|th)?", word):
        return "D" if 1 <= int(word.rstrip("stndrh")) <= 31 else "n"
    if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", word):
        return "N"
    named = {"t": word in _TO, "a": word in _AND, "f": word in _FILLERS, "M": month_number(word)}
    return next((name for name, fits in named.items() if fits), "x")


def _read(found: re.Match[str], words: list[str], shape: str) -> Iterator[Mentioned]:
    def part(name: str) -> list[str]:
        return words[found.start(name) // 2 : found.end(name) // 2]

    at, end = found.start() // 2, found.end() // 2
    before = [word for word in words[max(0, at - 3) : at] if word not in _FILLERS][-1:]
    if _LABELS.intersection(before) or found[0][0] == "/":  # "Regulation No 1408/71"
        return
    is_linked = " a" not in found[0] or bool(_BETWEEN.intersection(before))
    role: Role = "since" if _SINCE.intersection(before) else "point"
    role = "until" if _UNTIL.intersection(before) else role
    if found["start"]:
        last = _date(part("end"))
        first = _date(part("start"), last)
    else:
        first = last = _date(part("first"))
        if first and found["short"] and is_linked and len(digits := part("short")[0]) == 2:
            year = first.first.year + (int(digits) - first.first.year) % 100
            last = Date.of(year) if year - first.first.year < 50 else first
        end = end if last != first else found.end("first") // 2
    if first and last and is_linked and first.first <= last.last and first != last:
        yield from (
            [Mentioned(Span(first, last), "range", at, end)]
            if last.first.year - first.first.year < _LONGEST
            else []
        )
    else:
        dates = dict.fromkeys(filter(None, (first, last)))
        yield from (Mentioned(Span(date, date), role, at, end) for date in dates)


def _date(words: list[str], later: Date | None = None) -> Date | None:
    """What the words leave out, "from 3 to 9 May 1934", is as in the later date."""
    by_class = [(_class_of(word), word) for word in words]
    if by_class[0][0] == "N":
        return readings(words[0])[0]  # with full stops, the day comes first
    years = [word for own, word in by_class if own == "Y"]
    numbers = [int(word.rstrip("stndrh")) for own, word in by_class if own == "D"]
    numbers = [month_number(word) for own, word in by_class if own == "M"] + numbers
    if years and years[0].endswith("s"):
        return Date.of(int(years[0][:4])).coarsened(Precision.DECADE)
    if not years and later and all(own != "M" for own, _ in by_class):
        if later.precision < Precision.DAY:
            return None
        numbers.insert(0, later.first.month)
    try:
        year = int(years[0]) if years else later.first.year if later else None
        return None if year is None else Date.of(year, *numbers[:2])
    except ValueError:
        return None
