"""Mends or leaves out the dates that cannot be meant as written, and warns of each kind once."""

import re
from collections.abc import Iterator

from tempqa.read.tables.cleaning import quoted
from tempqa.read.tables.dates import DateColumn
from tempqa.read.tables.layout import Layout, TextColumn
from tempqa.read.tables.ranges import Stretch, is_open, is_unknown
from tempqa.read.tables.roles import Pair
from tempqa.read.tables.styles import months_with_two_digits
from tempqa.temporal import Date, Precision

_BCE = re.compile(r"\bBCE?\b")
#: So many dates on 1 January, and so large a share, may be years that were padded.
_PADDED, _PADDED_SHARE = 3, 0.3


def unreadable(column: DateColumn, lines: tuple[int, ...], is_bound: bool) -> Iterator[str]:
    """A word such as "Cancelled" is no failed date, but as a start or an end it hides one."""
    texts = column.source.texts
    rows = [
        n
        for n, time in enumerate(column.times)
        if not time and texts[n] and not is_open(texts[n]) and not is_unknown(texts[n])
        if is_bound or any(map(str.isdigit, texts[n]))
    ]
    if rows:
        where = _listed(rows, lines)
        yield f"{column.name!r} cannot be read as a date in {where}: {quoted(texts[rows[0]])}."


def months_or_days(undated: list[TextColumn]) -> Iterator[str]:
    for column in undated:
        if text := next(iter(months_with_two_digits(column)), ""):
            yield (
                f"{column.name!r} was read as text: {quoted(text)} may end in a day or in a year. "
                "Write years with four digits."
            )


def coarsen_new_years(columns: list[DateColumn]) -> Iterator[str]:
    """Programs that want a full date make people write 1 January when they know only the year."""
    days = {
        column.name: [
            date.first[1:]
            for time in column.times
            if time and (date := time[0].start) and date.precision == Precision.DAY
        ]
        for column in columns
    }
    # Terms that end on 31 December do begin on 1 January, and so do quarters.
    if any(4 * found.count((12, 31)) > len(found) for found in days.values()):
        return
    padded = [
        column
        for column in columns
        if (count := (found := days[column.name]).count((1, 1))) >= _PADDED
        if count >= _PADDED_SHARE * len(found)
        if count == len(found) or any(day != 1 for _, day in found)
    ]
    for column in padded:
        column.times = [tuple(map(_as_years, time)) for time in column.times]
        column.notes.append("1 January is the year")
    if padded:
        names = ", ".join(repr(column.name) for column in padded)
        yield f"1 January is so common in {names} that it was read as the year alone."


def drop_backwards(pairs: list[Pair], columns: list[DateColumn], layout: Layout) -> Iterator[str]:
    """Leaves out a start after its end, and a birth after the death."""
    births, deaths = ([c for c in columns if c.meaning == kind] for kind in ("birth", "death"))
    for earlier, later in [*pairs, *zip(births[:1], deaths, strict=False)]:
        if not later or not (rows := _backwards(earlier, later)):
            continue
        # The later date is believed if some other row begins in its year.
        wrong = set(rows)
        begun = {
            time[0].start.first.year
            for starts, _ in pairs
            for n, time in enumerate(starts.times)
            if time and time[0].start and n not in wrong
        }
        for n in rows:
            if not ((end := later.times[n][-1].end) and end.first.year in begun):
                later.times[n] = ()
        is_ancient = any((d := earlier.times[n][0].start) and d.first.year < 1000 for n in rows)
        rows = sorted(wrong | set(_noted_as_bce(earlier, layout) if is_ancient else ()))
        for n in rows:
            earlier.times[n] = ()
        yield (
            f"{earlier.name!r} was left out in {_listed(rows, layout.lines)}: it is after "
            f"{later.name!r}" + (", or is BCE without saying so." if is_ancient else ".")
        )


def drop_backward_ranges(column: DateColumn, lines: tuple[int, ...]) -> Iterator[str]:
    rows = [
        n
        for n, time in enumerate(column.times)
        if any(start is not end and _is_after(start, end) for start, end, _ in time)
    ]
    for n in rows:
        column.times[n] = ()
    if rows:
        yield f"{column.name!r} was left out in {_listed(rows, lines)}: it ends before it starts."


def _backwards(earlier: DateColumn, later: DateColumn) -> list[int]:
    return [
        n
        for n, (first, second) in enumerate(zip(earlier.times, later.times, strict=True))
        if first and second and _is_after(first[0].start, second[-1].end)
    ]


def _is_after(start: Date | None, end: Date | None) -> bool:
    return bool(start and end and start.first > end.first and start.first > end.last)


def _noted_as_bce(column: DateColumn, layout: Layout) -> Iterator[int]:
    """The rows in which a note names the column and the era. Their dates may look sound."""
    for other in layout.columns:
        for n, text in enumerate(other.texts):
            if _BCE.search(text) and column.name.lower() in text.lower():
                yield n


def _as_years(stretch: Stretch) -> Stretch:
    start, end = (
        date.coarsened(Precision.YEAR)
        if date and date.precision == Precision.DAY and date.first[1:] == (1, 1)
        else date
        for date in (stretch.start, stretch.end)
    )
    return Stretch(start, end, stretch.ending)


def _listed(rows: list[int], lines: tuple[int, ...]) -> str:
    return f"row {lines[rows[0]]}" + (f" and {len(rows) - 1:,} more" if len(rows) > 1 else "")
