"""Dates as people write them in their data."""

import re

from tempqa.temporal.date import MONTHS, Date

_MONTH_NAMES = (
    " ".join(MONTHS).lower(),
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie "
    "decembrie",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_MONTHS = {
    name[:size]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for size in (3, 4, None)
    if name[:size] != "jui"  # June or July
} | {"mrz": 3, "mrt": 3}
_DAY, _MONTH = r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?", r"(?P<m>[a-zäçéû]{3,10})"
_YEAR, _ANY_YEAR = r"(?P<y>\d{4})", r"'?(?P<y>\d{1,4})"
_GAP = r"[ ,./-]+(?:of |de )?"
_PLAIN = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        _YEAR + r"(?:[./-](?P<m>\d\d?)(?:[./-](?P<d>\d\d?))?)?",
        _GAP.join((_DAY, _MONTH, _ANY_YEAR)),
        _GAP.join((_MONTH, _DAY, _ANY_YEAR)),
        _GAP.join((_MONTH, r"(?P<y>\d{3,4})")),
        _GAP.join((_YEAR, _MONTH)) + f"(?:{_GAP}{_DAY})?",
        _YEAR + r"(?P<m>\d\d)(?P<d>\d\d)",
        r"(?P<m>\d\d?)[./-]" + _YEAR,
        r"(?P<y>\d{3})-(?P<m>\d\d)-(?P<d>\d\d)",
        _YEAR + r"年(?:(?P<m>\d\d?)月(?:(?P<d>\d\d?)日)?)?",
    )
]
_WITH_ERA = [*_PLAIN, re.compile(f"(?:{_MONTH}{_GAP})?{_ANY_YEAR}", re.ASCII)]
_EITHER_ORDER = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{2,4})", re.ASCII)
_CLOCK = re.compile(r"[ t]\d\d?:\d\d.*")
_ERA = re.compile(r" ?(?<![a-z])(?:(b\.?c\.?(?:e\.?)?|v\. ?chr\.)|a\.?d\.?|c\.?e\.?)(?![a-z])")


def readings(text: str, last_year: int | None = None) -> tuple[Date | None, Date | None]:
    """The date if days come before months, and if they come after. Mostly the two are the same.

    A year of two digits is read only if `last_year` says which is the latest that it may be.
    """
    text = text.strip().lower()
    if ":" in text:
        text = _CLOCK.sub("", text)
    if found := _EITHER_ORDER.fullmatch(text):
        first, second, year = int(found[1]), int(found[2]), _year(found[3], last_year)
        return _date(year, second, first), _date(year, first, second)
    if era := _ERA.search(text):
        text = _ERA.sub("", text).strip()
    for pattern in _WITH_ERA if era else _PLAIN:
        if found := pattern.fullmatch(text):
            digits, month, day = map(found.groupdict().get, "ymd")
            year = _year(digits or "", last_year)
            if era:
                year = 1 - int(found["y"]) if era[1] else int(found["y"])
            date = _date(year, _number(month), _number(day))
            return date, date
    return None, None


def month_number(word: str) -> int:
    """0 if it is no month."""
    word = word.lower().removesuffix(".")
    return 0 if word == "out" else _MONTHS.get(word, 0)  # "3 out of 5" is not in outubro


def is_month(word: str) -> bool:
    return bool(month_number(word))


def _year(digits: str, last_year: int | None) -> int | None:
    if len(digits) > 2:
        return int(digits)
    if last_year is None or len(digits) < 2:
        return None
    return last_year - (last_year - int(digits)) % 100


def _number(part: str | None) -> int | None:
    if part is None:
        return None
    return int(part) if part.isdigit() else _MONTHS.get(part, 0)


def _date(year: int | None, month: int | None, day: int | None) -> Date | None:
    try:
        return None if year is None or day == 0 else Date.of(year, month, day)
    except ValueError:
        return None
