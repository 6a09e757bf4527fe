"""The times that one cell names: a date, a range, or a list of those."""

import re
from typing import Literal, NamedTuple

from tempqa.temporal import Date, Day, Precision, edtf
from tempqa.temporal.spellings import readings

#: What stands in place of an end's date: "present", "?", or nothing at all.
Ending = Literal["dated", "open", "unknown", "blank"]


class Stretch(NamedTuple):
    """A single date is its own start and end."""

    start: Date | None
    end: Date | None
    ending: Ending = "dated"


class Style(NamedTuple):
    """How a column writes its dates, which no single cell can tell."""

    is_month_first: bool = False
    #: The latest year that two digits may stand for.
    last_year: int = 2049
    #: "2008-09" is two years, not a September.
    has_seasons: bool = True
    #: "958" and "14" are years.
    has_short_years: bool = False
    #: The header promises dates, so "2005 (TV)" may as well be written "2005, TV".
    is_announced: bool = False
    #: "Mar-12" is a month of 2012, not the twelfth of March.
    has_month_years: bool = False


_LONGEST = 300
MONTH_AND_TWO_DIGITS = re.compile(r"[^\W\d]{3,10}\.?(?:-| ')([0-9]{2})")
_OPEN = re.compile(
    r"(?:the |to )?(?:present|pres|incumbent|current|now|today|ongoing|active|still|serving"
    r"|living|alive|in office|open|none|tb[ad]|heute|amtierend|aktuell|en cours|présent|aujourd'hui"
    r"|presente|actual|actualidad|en el cargo|in carica|oggi|heden|nu)(?:ly)?\b.*"
    r"|(?:to )?date|(?:[\d./-]{6})?9999(?:[./-].*)?|0000-00-00"
)
_UNKNOWN = re.compile(
    r"(?:date:? )?(?:\?+|unknown|unk\.?|not (?:known|recorded)|unrecorded|n\.d\.|n/k|unbekannt"
    r"|inconnue?|desconocid[oa])(?: date)?"
)
_DASHES = str.maketrans("‐‑‒–—―−~", "--------")
_REMARK = re.compile(r"\([^()]*\)")
_PREFIX = re.compile(
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?,?"
    r"|circa|ca?\.?(?= ?\d)|about|around|early|mid-?|late|spring|summer|autumn|fall|winter),? ?"
)
_SINCE = re.compile(r"(?:since|from|seit|ab|depuis|desde) (.+)|(.+) onwards?")
_UNTIL = re.compile(r"(?:until|till|to|bis|hasta) (.+)")
_RANGE_MARK = re.compile(r" ?[-/] ?| (?:to|until|till|through|bis|à|al?) ")
_LIST_MARK = re.compile(r" ?[;&] ?| and | / |(?<=\d{4}), ?|(?<=\d{4}-\d\d), ?|(?<=\d{4}) (?=\d)")
_SEASON = re.compile(r"\d{4}[-/]\d\d")
_SHORT_YEAR = re.compile(r"-?[1-9]\d{0,3}")
_SIGNED = re.compile(r"-\d{4}-\d\d-\d\d|-0\d{3}")
_DECADE = re.compile(r"(\d{3}0)'?s")
_CENTURY = re.compile(r"([1-9]\d?)(?:st|nd|rd|th) century")
_QUARTER = re.compile(r"q([1-4])[ -]?(\d{4})|(\d{4})[ -]?q([1-4])")
_DAY_ALONE = re.compile(r"\d\d?(?:st|nd|rd|th|\.)?")
_YEAR_AT_END = re.compile(r"\d{3,4}$|\d+ ?bce?$")
# After a bare year, words are more often a name ("1998 World Cup") than a remark.
_BEFORE_REMARK = re.compile(r"(.{4,60}?\d{4}|.{0,60}?-present)[ ,.:]+(?:[^\d ]|- \d\d?:).*")
_YEAR_BEFORE_REMARK = re.compile(r"(\d{4})[ ,:]+[a-z]{2}\D*")


def is_open(text: str) -> bool:
    """Whether `text` says that there is no end yet."""
    return bool(_OPEN.fullmatch(text.lower().strip("()")))


def is_unknown(text: str) -> bool:
    return bool(_UNKNOWN.fullmatch(text.lower()))


def stretches(text: str, style: Style) -> tuple[Stretch, ...]:
    """Empty if `text` cannot be read."""
    text = text[:_LONGEST].lower().removeprefix("~")
    if "/" in text and (ends := edtf.interval(text)) and not (ends.start and ends.end):
        return (Stretch(ends.start, ends.end, "open" if ends.is_open else "unknown"),)
    if not text.isascii():
        text = text.translate(_DASHES)
    if "(" in text:
        text = " ".join(_REMARK.sub(" ", text).split()) or text.strip("()")
    if whole := _stretch(text.rstrip(".,"), style):
        return (whole,)
    parts = [_stretch(part, style) for part in _LIST_MARK.split(text) if part]
    if len(parts) > 1 and all(parts):
        return tuple(filter(None, parts))
    found = _BEFORE_REMARK.fullmatch(text)
    if not found and style.is_announced:
        found = _YEAR_BEFORE_REMARK.fullmatch(text)
    return (first,) if found and (first := _stretch(found[1], style)) else ()


def _stretch(text: str, style: Style) -> Stretch | None:
    is_season = style.has_seasons and _SEASON.fullmatch(text)
    if not is_season and (date := _date(text, style)):
        return Stretch(date, date)
    if found := _QUARTER.fullmatch(text):
        year, month = int(found[2] or found[3]), 3 * int(found[1] or found[4])
        return Stretch(Date.of(year, month - 2), Date.of(year, month))
    marks = list(_RANGE_MARK.finditer(text))
    for mark in marks if len(marks) < 6 else ():
        left, right = text[: mark.start()].removeprefix("from "), text[mark.end() :]
        if found_range := _range(left, right, style):
            return found_range
    if (found := _SINCE.fullmatch(text)) and (date := _date(found[1] or found[2], style)):
        return Stretch(date, None, "open")
    if (found := _UNTIL.fullmatch(text)) and (date := _date(found[1], style)):
        return Stretch(None, date)
    return None


def _range(left: str, right: str, style: Style) -> Stretch | None:
    start, end = _date(left, style), _date(right, style)
    if start and left.isdecimal() and right.isdecimal() and len(right) <= 2 < len(left):
        year = start.first.year
        end = Date.of(year + (int(right) - year) % 10 ** len(right))  # "1999-00"
        return Stretch(start, end) if end.first.year - year < 70 else None
    if end and end.first.year <= 0 and not re.search("[a-z]", left):
        start = _date(f"{left} bc", style)  # "509-27 BC"
    elif not start or (_DAY_ALONE.fullmatch(left) and not right.isdigit() and " " in right):
        start, end = _completed(left, right, style) or (start, end)
    if start and end:
        return Stretch(start, end)
    if start and (not right or is_open(right)):
        return Stretch(start, None, "open" if right else "blank")
    if start and is_unknown(right):
        return Stretch(start, None, "unknown")
    return Stretch(None, end) if end and (not left or is_unknown(left)) else None


def _completed(left: str, right: str, style: Style) -> tuple[Date, Date] | None:
    """A range that writes once what its ends share: "3-5 May 1973", "May 3-5, 1973"."""
    if not (year := _YEAR_AT_END.search(right)) or not left:
        return None
    first_word, _, rest = right.partition(" ")
    if _DAY_ALONE.fullmatch(left):
        left = f"{left} {rest}"
    else:
        right = right if _date(right, style) else f"{left.partition(' ')[0]} {right}"
        left = f"{left}{'/' if '/' in first_word else ' '}{year[0]}"
    start, end = _date(left, style), _date(right, style)
    if not start or not end or start.precision != end.precision:
        return None
    if start.first.month > end.first.month:  # over New Year
        start = Date(start.first.plus_months(-12), start.precision)
    return start, end


def _date(text: str, style: Style) -> Date | None:
    text = text.removesuffix("?").strip()
    if text[:1].isalpha() and (prefix := _PREFIX.match(text)):
        text = text[prefix.end() :]
    if style.has_month_years and MONTH_AND_TWO_DIGITS.fullmatch(text):
        day = readings(f"1 {text}", style.last_year)[0]
        return day.coarsened(Precision.MONTH) if day else None
    day_first, month_first = readings(text, style.last_year)
    if date := month_first if style.is_month_first else day_first:
        return date if date.first.year < 3000 else None
    if not text[-1:].isdigit() and (date := edtf.date(text)):
        return date
    if (
        style.has_short_years
        and len(text) < 4 + text.startswith("-")
        and _SHORT_YEAR.fullmatch(text)
    ):
        return Date.of(int(text) + text.startswith("-"))  # people write -44 for 44 BCE
    if _SIGNED.fullmatch(text):
        try:
            return Date.parse(text)
        except ValueError:
            return None
    if decade := _DECADE.fullmatch(text):
        return Date.around(Day(int(decade[1]), 1, 1), Precision.DECADE)
    if century := _CENTURY.fullmatch(text):
        return Date.around(Day(100 * int(century[1]), 1, 1), Precision.CENTURY)
    return None
