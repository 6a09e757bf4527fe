"""The dates that a question states: days, months, years, decades, ranges, "ten years ago"."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from tempqa.errors import InputError
from tempqa.logic import Call, Number, Text, Words, call, date_term
from tempqa.passages.stated import numbers
from tempqa.passages.stated.numbers import CARDINAL, DECADES, ORDINAL
from tempqa.passages.stated.words import Word, match_at, source
from tempqa.temporal import MONTH_NUMBERS, Date

_SEASONS = {"spring": (3, 5), "summer": (6, 8), "autumn": (9, 11), "fall": (9, 11)}

_BCE = r"bce?|b\.c\.(?:e\.)?|b c"
_CE = r"ad|ce|a\.d\.|c\.e\.|a d"
_MONTH = f"(?P<month>{'|'.join(MONTH_NUMBERS)})"
_DAY = f"(?:the )?(?P<day>{ORDINAL}|[0-9]{{1,2}})"
_ERA = f"(?: ?(?P<bce>{_BCE})| ?(?:{_CE}))"
_YEAR = f"(?:(?:{_CE}) ?)?(?P<year>[0-9]{{1,4}}){_ERA}?"
# By itself, a number is a year only if it has four figures or an era.
_SURELY_A_YEAR = f"(?=[12][0-9]{{3}}(?![0-9])|(?:{_CE}) ?[0-9]|[0-9]+ ?(?:{_BCE}|{_CE})(?: |$))"
_UNIT = "(?P<unit>day|week|month|year|decade|century|centurie)s?"
_STAGE = "(?:(?P<stage>early|mid|late) )?"
_LEAD = (
    "(?:(?:way )?back |sometime |some time )?(?:(?:in|over|during) the course of"
    "|in|on|at|for|of|from|over|across|within|as of|as at|around|circa)"
)
# Every form below has one of these. Looking for them first spares most words the other patterns.
_PART_OF_A_DATE = re.compile(
    r"[0-9]|ties$|centur|^(?:now|today|current|present|incumbent|sitting|reigning|still|moment"
    r"|day|week|month|year|decade)"
    r"|^yesterday"
)
_TO = "to|until|till|through|thru|-"


class Dates(Struct, frozen=True):
    """A stated date, or the two ends of a stated range, as λ terms."""

    terms: tuple[Call, ...]
    words: Words
    #: A looser reading, as "ten years ago" may mean that day or that whole year.
    looser: tuple[Call, ...] = ()


_Range = tuple[Date, Date]


def _year(match: re.Match[str]) -> int:
    year = int(match["year"])
    if year == 0:
        raise ValueError("there is no year 0")
    return 1 - year if match["bce"] else year


def _calendar_date(match: re.Match[str]) -> _Range:
    month, day = (match.groupdict().get(part) for part in ("month", "day"))
    date = Date.of(
        _year(match), MONTH_NUMBERS.get(month or ""), numbers.value(day) if day else None
    )
    return date, date


def _year_first(match: re.Match[str]) -> _Range:
    year, month, day = int(match[1]), int(match[2]), int(match[3])
    date = Date.of(year, month or None, day or None) if month or not day else Date.of(year, 0)
    return date, date


def _year_last(match: re.Match[str]) -> _Range:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    if first != second and max(first, second) <= 12 and match[2] != ".":
        either = " or ".join(str(Date.of(year, *md)) for md in ((second, first), (first, second)))
        raise InputError(f'The date "{match[0]}" is ambiguous. Write {either}.')
    date = Date.of(year, first, second) if first <= 12 < second else Date.of(year, second, first)
    return date, date


def _year_and_number(match: re.Match[str]) -> _Range:
    """A month (1998-03) or a range of years (1998-99, 1960-1975)."""
    year, number = int(match[1]), int(match[2])
    if len(match[2]) == 4:
        return Date.of(year), Date.of(number)
    if number == (year + 1) % 100:
        return Date.of(year), Date.of(year + 1)
    if number > max(12, year % 100):
        return Date.of(year), Date.of(year // 100 * 100 + number)
    return Date.of(year, number), Date.of(year, number)


def _years(first: int, count: int, stage: str | None) -> _Range:
    low, high = {"early": (0, 4), "mid": (3, 7), "late": (6, 10), None: (0, 10)}[stage]
    return Date.of(first + count * low // 10), Date.of(first + count * high // 10 - 1)


def _decade(match: re.Match[str]) -> _Range:
    first = DECADES.get(match["name"]) or int(match["figures"])
    if match["bce"]:
        return _years(-first - 8, 10, match["stage"])
    if first < 100:
        first += 2000 if first < 20 else 1900
    return _years(first, 100 if first % 100 == 0 and first < 2000 else 10, match["stage"])


def _century(match: re.Match[str]) -> _Range:
    nth = numbers.value(match["nth"])
    return _years(1 - 100 * nth if match["bce"] else 100 * nth - 99, 100, match["stage"])


def _part_of_year(match: re.Match[str]) -> _Range:
    first, last = (_SEASONS | {"early": (1, 4), "mid": (5, 8), "late": (9, 12)})[match["part"]]
    return Date.of(_year(match), first), Date.of(_year(match), last)


_FORMS: list[tuple[str, Callable[[re.Match[str]], _Range]]] = [
    (r"(-?[0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", _year_first),
    (r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{4})", _year_last),
    (r"([0-9]{4})[-/]([0-9]{4}|[0-9]{1,2})", _year_and_number),
    (r"([0-9]{1,2})[-/.]([0-9]{4})", lambda m: (Date.of(int(m[2]), int(m[1])),) * 2),
    (f"{_DAY}[ -](?:of )?{_MONTH}[ -](?:, |of )?{_YEAR}", _calendar_date),
    (f"{_MONTH} {_DAY} (?:, |of )?{_YEAR}", _calendar_date),
    (f"(?:the month of )?{_MONTH} (?:, |of |in )?{_SURELY_A_YEAR}{_YEAR}", _calendar_date),
    (
        f"(?:the )?(?P<part>early|mid|late|{'|'.join(_SEASONS)}) (?:of |in )?"
        f"{_SURELY_A_YEAR}{_YEAR}(?! 's)",
        _part_of_year,
    ),
    (
        f"(?:the )?(?:decade of the )?{_STAGE}(?:nineteen )?"
        f"(?:(?P<figures>[0-9]{{1,3}}0)(?:s| 's)|(?P<name>{'|'.join(DECADES)})){_ERA}?",
        _decade,
    ),
    (f"(?:the )?{_STAGE}(?P<nth>{ORDINAL})[ -]century{_ERA}?", _century),
    (f"(?:the )?year (?:of )?{_YEAR}", _calendar_date),
    (f"(?:the )?{_SURELY_A_YEAR}{_YEAR}(?: season)?", _calendar_date),
]


def _stated(words: Sequence[Word], at: int) -> tuple[_Range, int] | None:
    for pattern, read in _FORMS:
        if found := match_at(pattern, words, at):
            match, end = found
            try:
                first, last = read(match)
            except InputError:
                raise
            except ValueError as error:
                raise InputError(f'The date "{match[0]}" is impossible: {error}.') from None
            return (first, last), end
    return None


def _range(words: Sequence[Word], at: int) -> tuple[_Range, int] | None:
    """One stated date, or two with a word such as "to" between them."""
    opening = match_at(
        "between(?: the years)?|(?:the )?(?:(?:time )?period|time frame|years)(?: from| of)?",
        words,
        at,
    )
    at = opening[1] if opening else at
    first = _stated(words, at)
    # "Between 50 and 40 BC", "from March to May 1998": the second date completes the first.
    partial = None if first else match_at(f"[0-9]{{1,3}}|{_MONTH}", words, at)
    if not (left := first or partial):
        return None
    joint = match_at(f"{_TO}|and" if opening else _TO, words, left[1])
    second = _stated(words, joint[1]) if joint else None
    if not second:
        return None if opening and opening[0][0].startswith("between") else first
    last = second[0][1]
    if first:
        return (first[0][0], last), second[1]
    text, year = words[at].text, last.first.year
    if text in MONTH_NUMBERS:
        return (Date.of(year, MONTH_NUMBERS[text]), last), second[1]
    return (Date.of(int(text) if year > 0 else 1 - int(text)), last), second[1]


def _relative(
    words: Sequence[Word], at: int
) -> tuple[tuple[Call, ...], tuple[Call, ...], int] | None:
    def ago(count: int, unit: str) -> Call:
        return call("ago", Number(count), Text(unit.replace("centurie", "century")))

    now = call("now")
    if found := match_at(
        "(?:right )?now(?:adays)?|today|current(?:ly)?|present(?:ly|-day| day)?|incumbent|sitting"
        "|reigning|still|these days"
        "|(?:the|this) (?:moment|present time|present)(?! (?:of|when|that))",
        words,
        at,
    ):
        return (now,), (), found[1]
    if found := match_at(
        f"(?:exactly |about )?(?P<count>{CARDINAL}|an?) {_UNIT} (?:ago(?: today)?|back)", words, at
    ):
        day = ago(numbers.value(found[0]["count"]), found[0]["unit"])
        unit = "month" if found[0]["unit"] in ("day", "week", "month") else "year"
        return (day,), (call("whole", Text(unit), day),), found[1]
    if found := match_at(
        f"(?:over |within )?the (?:last|past) (?:(?P<count>{CARDINAL}) )?{_UNIT}"
        "(?= ,|$| (?:who|what|which|how))",
        words,
        at,
    ):
        return (ago(numbers.value(found[0]["count"] or "a"), found[0]["unit"]), now), (), found[1]
    if found := match_at("(this|last) (month|year|decade|century)", words, at):
        which, unit = found[0].groups()
        if at == 0 or words[at - 1].text not in ("the", "'s"):
            return (
                (call("whole", Text(unit), ago(1, unit) if which == "last" else now),),
                (),
                found[1],
            )
    if found := match_at("half a (century|decade) ago", words, at):
        day = ago(50 if found[0][1] == "century" else 5, "year")
        return (day,), (call("whole", Text("year"), day),), found[1]
    if found := match_at("yesterday", words, at):
        return (ago(1, "day"),), (), found[1]
    return None


def date_at(words: Sequence[Word], at: int) -> tuple[Dates, int] | None:
    """The date that begins at `at`, with its preposition, and the index after it."""
    if not any(_PART_OF_A_DATE.search(word.shape) for word in words[at : at + 8]):
        return None
    lead = match_at(_LEAD, words, at)
    begin = lead[1] if lead else at
    if relative := _relative(words, begin):
        terms, looser, end = relative
        return Dates(terms, source(words[at:end]), looser), end
    edge = match_at("(?:the )?(?:(start|beginning)|end) of", words, begin)
    found = _range(words, edge[1] if edge else begin)
    if not found and words[at].shape == "in" and (short := match_at("[1-9][0-9]{2}", words, begin)):
        found = (Date.of(int(short[0][0])),) * 2, short[1]
    if not found:
        return None
    (first, last), end = found
    phrase = source(words[at:end])
    if last.last < first.first:
        raise InputError(f'The range "{phrase.text}" is impossible: it ends before it begins.')
    if edge:
        first = last = Date.around(first.first if edge[0][1] else last.last)
    terms = tuple(date_term(date, phrase) for date in dict.fromkeys((first, last)))
    # Exports write a bare year as its 1 January.
    is_padded = first == last and re.fullmatch("-?[0-9]{4}-0?1-0?1", words[end - 1].shape)
    return Dates(terms, phrase, (date_term(Date.of(first.first.year)),) if is_padded else ()), end
