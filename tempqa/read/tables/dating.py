"""Dates a table's rows: reads its columns of dates, gives them their roles, and makes the terms."""

from typing import NamedTuple

from tempqa.read.tables import doubts, roles
from tempqa.read.tables.dates import DateColumn, date_columns, from_day_numbers
from tempqa.read.tables.layout import Layout
from tempqa.read.tables.model import Cell, Column, Role, Term
from tempqa.read.tables.ranges import Stretch, is_open
from tempqa.read.tables.sources import TableOptions
from tempqa.read.tables.terms import stretches_between, terms_of, until_death


class Dating(NamedTuple):
    #: The columns of dates, by name.
    columns: dict[str, Column]
    terms: tuple[tuple[Term, ...], ...]
    warnings: list[str]


def dating_of(name: str, layout: Layout, options: TableOptions) -> Dating:
    counted = {c.name: days for c in layout.columns if (days := from_day_numbers(c))}
    warnings = [f"Column {key!r} was read as a spreadsheet's day numbers." for key in counted]
    columns = date_columns(name, [counted.get(c.name, c) for c in layout.columns], options)
    dated = {column.name for column in columns}
    undated = [column for column in layout.columns if column.name not in dated]
    warnings += doubts.months_or_days(undated)
    pairs = roles.pairs_among(columns)
    main = None if pairs else roles.main_column(columns)
    role_of: dict[str, Role] = {start.name: "start" for start, _ in pairs}
    role_of |= {end.name: "end" for _, end in pairs if end}

    # Every answer shows the warnings, so a column such as "Notes" gets none.
    checked = [c for c in columns if c is main or c.name in role_of or c.meaning]
    for column in checked:
        warnings += doubts.unreadable(column, layout.lines, is_bound=column.name in role_of)
        warnings += doubts.drop_backward_ranges(column, layout.lines)
    warnings += doubts.coarsen_new_years(columns)
    warnings += doubts.drop_backwards(pairs, columns, layout)

    times: list[tuple[Stretch, ...]] = [()] * len(layout.lines)
    if pairs:
        times = stretches_between(pairs)
        for deaths in [column for column in columns if column.meaning == "death"][:1]:
            times = list(map(until_death, times, deaths.times))
    elif main:
        if finer := roles.with_days(main, undated):
            columns.append(main := finer)
        role_of[main.name] = "range" if roles.has_ranges(main) else "moment"
        times = main.times
    read = {column.name: _column(column, role_of.get(column.name, "")) for column in columns}
    return Dating(read, terms_of(times), warnings)


def _column(column: DateColumn, role: Role) -> Column:
    shared: dict[str, Cell] = {}
    cells = []
    for text, time in zip(column.source.texts, column.times, strict=True):
        date = time[0].start if time else None
        cell = shared.get(text)
        if cell is None or cell.date is not date:
            is_placeholder = not date and "9999" in text and is_open(text)
            cell = shared[text] = Cell() if is_placeholder else Cell(text, None, date)
        cells.append(cell)
    reading = ", ".join(["periods" if roles.has_ranges(column) else "dates", *column.notes])
    return Column(column.source.levels, column.name, "date", tuple(cells), role, reading)
