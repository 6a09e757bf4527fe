"""Chooses the columns that date the rows."""

import re
from itertools import pairwise

from tempqa.read.tables.dates import DateColumn, is_succession
from tempqa.read.tables.headings import words_of
from tempqa.read.tables.layout import TextColumn
from tempqa.read.tables.ranges import Stretch, Style, stretches
from tempqa.read.tables.shapes import sample
from tempqa.temporal import MONTHS, Precision

#: A column of starts, and that of their ends if there is one.
Pair = tuple[DateColumn, DateColumn | None]
_MONTH_HEADINGS = {("month",), ("monat",), ("mois",), ("mes",)}
_DAY_HEADINGS = {("day",), ("tag",), ("jour",), ("dia",)}
_FURTHER = re.compile(r"second|third|2nd|3rd|again|anden|zweite|segund|deuxieme|\b[2-9]\b")
#: Two columns are a start and an end if these shares of the rows run forwards, and take time.
_IN_ORDER, _LASTING = 0.8, 0.4


def pairs_among(columns: list[DateColumn]) -> list[Pair]:
    """The columns of starts and ends: by their names, or failing that by their values."""
    columns = _of_the_rows(columns)
    pairs = _named(columns, ("start",), ("end",)) or _named(
        columns, ("start", "opening"), ("end", "closing")
    )
    if pairs:
        return [pairs[0], *(pair for pair in pairs[1:] if _is_further_term(pair, pairs[0]))]
    for first, second in pairwise(columns):
        is_unnamed = not (first.meaning or second.meaning) or _share_a_heading(first, second)
        is_named_once = first.meaning == "start" or second.meaning == "end"
        is_likely = is_unnamed or is_named_once or is_succession(first.source, second.source)
        if is_likely and not has_ranges(first) and _runs_forwards(first, second):
            return [(first, second)]
    main = main_column(columns)
    return [(main, None)] if main and main.meaning == "start" and not has_ranges(main) else []


def main_column(columns: list[DateColumn]) -> DateColumn | None:
    """The column that is likeliest to say when a row held. A tie goes to the left."""

    def merit(column: DateColumn) -> tuple[bool, ...]:
        is_filled = 2 * sum(map(bool, column.times)) > len(column.times)
        is_plain = words_of(column.name) in (("date",), ("dates",))
        return is_filled, is_plain, column.meaning not in ("", "quantity", "closing", "end")

    return max(_of_the_rows(columns), key=merit, default=None)


def has_ranges(column: DateColumn) -> bool:
    times = sample([time for time in column.times if time], 200)
    return 5 * sum(len(time) > 1 or time[0].start != time[0].end for time in times) > len(times)


def with_days(years: DateColumn, others: list[TextColumn]) -> DateColumn | None:
    """Full dates, from a column of years and one of days and months, or one of each."""
    if not all(map(_is_year, filter(None, sample(years.times, 50)))):
        return None
    months = next((c for c in others if words_of(c.name) in _MONTH_HEADINGS), None)
    days = next((c for c in others if words_of(c.name) in _DAY_HEADINGS), None)
    if months:
        names = {f"{n:0{size}}": name for n, name in enumerate(MONTHS, 1) for size in (1, 2)}
        texts = [names.get(text, text) for text in months.texts]
        if days and all(text.isdigit() for text in days.texts if text):
            texts = [f"{day} {month}".strip() for day, month in zip(days.texts, texts, strict=True)]
        return _joined(years, years.source, texts)
    candidates = (
        c for c in others if {"date", "dates", "day", "datum", "fecha"} & {*words_of(c.name)}
    )
    return next(filter(None, (_joined(years, c, list(c.texts)) for c in candidates)), None)


def _joined(years: DateColumn, source: TextColumn, texts: list[str]) -> DateColumn | None:
    known: dict[str, tuple[Stretch, ...]] = {}
    times = []
    for text, year in zip(texts, years.times, strict=True):
        whole = f"{text} {year[0].start}" if _is_year(year) and re.search("[a-z]", text) else ""
        if whole not in known:
            known[whole] = stretches(whole, Style())
        times.append(known[whole] or year)
    if 2 * sum(bool(time) and not _is_year(time) for time in times) <= len(times):
        return None
    other = (
        "month and day from their columns" if source is years.source else f"year from {years.name}"
    )
    return DateColumn(source, times, [other])


def _share_a_heading(first: DateColumn, second: DateColumn) -> bool:
    return first.meaning == "span" and first.source.levels == second.source.levels


def _is_year(time: tuple[Stretch, ...]) -> bool:
    if len(time) != 1 or (start := time[0].start) is None:
        return False
    return start == time[0].end and start.precision == Precision.YEAR


def _of_the_rows(columns: list[DateColumn]) -> list[DateColumn]:
    """A birth or a death is a fact about a person, and not the time of a row."""
    return [column for column in columns if column.meaning not in ("birth", "death")]


def _named(columns: list[DateColumn], starts: tuple[str, ...], ends: tuple[str, ...]) -> list[Pair]:
    firsts = [column for column in columns if column.meaning in starts]
    lasts = [column for column in columns if column.meaning in ends]
    is_plain = starts == ("start",)
    pairs = zip(firsts, lasts, strict=False)
    return [(first, last) for first, last in pairs if is_plain or _runs_forwards(first, last)]


def _is_further_term(pair: Pair, first: Pair) -> bool:
    """A second reign follows the first; a contract's or a course's dates run alongside."""
    (starts, _), (_, ends) = pair, first
    is_numbered = _FURTHER.search(" ".join(words_of(starts.name)))
    return bool(is_numbered or (ends and _runs_forwards(ends, starts)))


def _runs_forwards(earlier: DateColumn, later: DateColumn) -> bool:
    bounds = [
        (start, end)
        for first, second in zip(earlier.times, later.times, strict=True)
        if first and second and (start := first[0].start) and (end := second[-1].end)
    ]
    in_order = sum(end.last >= start.first for start, end in bounds)
    lasting = sum(end != start for start, end in bounds)
    return in_order > _IN_ORDER * len(bounds) and lasting > _LASTING * len(bounds)
