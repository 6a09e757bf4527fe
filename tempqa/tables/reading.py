"""From a file, or from cells, to a table."""

import csv
import io
import re
from decimal import Decimal
from pathlib import Path

from tempqa.errors import InputError
from tempqa.files import read_text
from tempqa.tables.model import Cell, Column, Kind, Role, Table, Term
from tempqa.tables.sources import Grid, TableOptions
from tempqa.temporal import Date, Period
from tempqa.temporal.spellings import readings

_DETECT = TableOptions()
_ROLES: dict[Role, str] = {"start": "start|took|from", "end": r"end|left|\bto\b"}


def read_table(path: Path, options: TableOptions = _DETECT) -> Table:
    text = read_text(path)
    separator = max(",;\t|", key=text[:5000].count)
    rows = tuple(map(tuple, csv.reader(io.StringIO(text), delimiter=separator)))
    beside = path.with_suffix(".txt")
    caption, _, description = (read_text(beside) if beside.exists() else "").partition("\n\n")
    return table_of(Grid(path.name, rows, caption.strip(), description.strip(), separator), options)


def table_of(grid: Grid, options: TableOptions = _DETECT) -> Table:
    rows = {
        line: [_clean(text) for text in row]
        for line, row in enumerate(grid.rows, 1)
        if sum(map(bool, row)) > 1 and row[0] != "Total"
    }
    if len(rows) < 2:
        raise InputError(f"{grid.name} has no rows.")
    header = rows.pop(min(rows))
    columns: list[Column] = []
    for n, level in enumerate(header):
        name = level or f"Column {n + 1}"
        name += f" ({n + 1})" * any(column.name == name for column in columns)
        texts = [row[n] if n < len(row) else "" for row in rows.values()]
        columns.append(_column(level, name, texts))
    roles = {column.role: column.cells for column in reversed(columns)}
    terms: list[tuple[Term, ...]] = []
    for n in range(len(rows)):
        start = end = None
        if "start" in roles:
            start, end = roles["start"][n].date, roles["end"][n].date if "end" in roles else None
        elif "range" in roles:
            start = roles["range"][n].date
            end = readings(re.split("[–-]", roles["range"][n].text)[-1])[0]
        elif "moment" in roles:
            start = end = roles["moment"][n].date
        terms.append((Term(Period(start, end)),) if start else ())
    return Table(
        grid.name,
        tuple(columns),
        tuple(rows),
        tuple(terms),
        caption=grid.caption * (options.context != "none"),
        description=grid.description * (options.context == "description"),
    )


def _clean(text: str) -> str:
    text = " ".join(re.sub(r"\[\w{1,6}\]|[†‡]", "", text).split())
    return "" if text in ("-", "—", "N/A", "NA") else text


def _column(level: str, name: str, texts: list[str]) -> Column:
    half = sum(map(bool, texts)) / 2
    both = [readings(text) for text in texts]
    dates: list[Date | None] = max(
        ([pair[n] for pair in both] for n in (0, 1)), key=lambda x: sum(map(bool, x))
    )
    role: Role = next((r for r in _ROLES if re.search(_ROLES[r], name.lower())), "moment")
    if sum(bool(re.match(r"\d{4} ?(–|-\d{4})", text)) for text in texts) > half:
        dates, role = [readings(text[:4])[0] for text in texts], "range"
    is_dated = role != "moment" or re.search("year|date|season", name.lower())
    if is_dated and sum(map(bool, dates)) > half:
        cells = tuple(Cell(text, None, date) for text, date in zip(texts, dates, strict=True))
        return Column((level,), name, "date", cells, role)
    found = [re.match(r"-?\d*\.?\d+", text.replace(",", "")) for text in texts]
    cells = tuple(Cell(t, Decimal(f[0]) if f else None) for t, f in zip(texts, found, strict=True))
    kind: Kind = "number" if sum(map(bool, found)) > half else "text"
    return Column((level,) * bool(level), name, kind, cells)
