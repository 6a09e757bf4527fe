"""Takes the cells out of one sheet of an XLSX file, as the text that a spreadsheet shows.

python-calamine would bring XLS and ODS, but version 0.11 gives neither hidden rows nor number
formats, so 39% would be 0.39, and a cell that shows only a year would be its 1 January.
"""

import datetime
import re
import warnings
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.read.tables import limits
from tempqa.read.tables.sources import Grid, TableOptions
from tempqa.read.tables.workbook_parts import Parts
from tempqa.temporal import Date

#: Built-in formats for dates in East Asian and Thai spreadsheets, which openpyxl does not know.
_LOCAL_DATES = frozenset((*range(27, 37), *range(50, 59), *range(71, 82)))
_NOT_A_CODE = re.compile(r'"[^"]*"|\[[^\[\]]*\]|\\.')


def read_workbook(path: Path, options: TableOptions) -> tuple[Grid, list[str]]:
    """The sheet, and warnings."""
    from openpyxl.reader.excel import ExcelReader  # slow to import, and seldom needed

    try:
        with path.open("rb") as file, Parts(file, str(path)) as parts, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of styles and charts
            reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
            reader.archive = parts
            reader.read()
            return _read(path.name, reader.wb.worksheets, parts, options)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        if isinstance(error.__cause__, InputError):  # it wraps every ValueError
            raise error.__cause__ from None
        raise InputError(
            f"{path} is damaged, has a password or is not an XLSX workbook. "
            "Save it again as XLSX or CSV."
        ) from error


def _read(
    name: str, sheets: list[Any], parts: Parts, options: TableOptions
) -> tuple[Grid, list[str]]:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would cut it short
    doubts = []
    filled = [s for s in sheets if s.sheet_state == "visible" and _has_cells(s)] or sheets[:1]
    if options.sheet is None:
        sheet = next(filter(_has_table, filled), filled[0])
    else:
        sheet = _named(name, sheets, options.sheet)
    if options.sheet is None and len(filled) > 1:
        others = ", ".join(repr(other.title) for other in filled if other is not sheet)
        doubts.append(f"Only the sheet {sheet.title!r} was read, not {others}. --sheet picks one.")
    if len(filled) > 1:
        name = f"{name} ({sheet.title})"
    rows, decimals = _rows(name, sheet, "," if options.decimal == "comma" else ".")
    survey = parts.surveys[sheet._worksheet_path]
    _fill_merged(rows, survey.merged)
    if survey.has_uncalculated:
        doubts.append("Formulas with no saved value were read as empty. Open and save the file.")
    cells, hidden = tuple(map(tuple, rows)), frozenset(survey.hidden_rows)
    return Grid(name, cells, decimals=frozenset(decimals), hidden=hidden), doubts


def _has_cells(sheet: Any) -> bool:
    rows = sheet.iter_rows(max_row=1_000, values_only=True)
    return any(value is not None for row in rows for value in row)


def _has_table(sheet: Any) -> bool:
    """A cover or a page of notes has no two rows of several cells."""
    rows = sheet.iter_rows(max_row=100, values_only=True)
    return sum(len(row) - row.count(None) > 1 for row in rows) > 1


def _named(name: str, sheets: list[Any], wanted: str) -> Any:
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known = by_number | {sheet.title.strip().casefold(): sheet for sheet in sheets}
    if (key := wanted.strip().casefold()) not in known:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise InputError(f"{name} has no sheet {wanted[:40]!r}. Its sheets are {titles}.")
    return known[key]


def _rows(name: str, sheet: Any, decimal_mark: str) -> tuple[list[list[str]], set[str]]:
    """The cells, and the numbers among them that look as if they had thousands."""
    rows: list[list[str]] = []
    decimals: set[str] = set()
    width = visited = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        visited += len(cells)  # a row is padded up to its last cell, however far out that is
        if visited > 2 * limits.MAX_CELLS:
            raise InputError(f"{name} has more than the limit of {limits.MAX_CELLS:,} cells.")
        row = ["" if cell.value is None else _shown(cell, decimal_mark) for cell in cells]
        decimals.update(
            text
            for text, cell in zip(row, cells, strict=True)
            if isinstance(cell.value, float) and text.removesuffix("%")[-4:-3] == "."
        )
        while row and not row[-1]:
            row.pop()
        if row:
            width = max(width, len(row))
            limits.check_shape(name, line, width)
            rows += [[] for _ in range(line - 1 - len(rows))]
            rows.append(row)
    return [row + [""] * (width - len(row)) for row in rows], decimals


def _shown(cell: Any, decimal_mark: str) -> str:
    value = cell.value
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and cell.style_array.numFmtId in _LOCAL_DATES:
        value = _as_date(value, cell)
    codes = _NOT_A_CODE.sub("", cell.number_format[:255]).lower()
    if isinstance(value, int | float):
        # Fifteen digits are all that a spreadsheet shows; beyond them is binary noise.
        text = f"{value * 100:.15g}%" if "%" in codes else f"{value:.15g}"
        if text.isdigit() and not codes.strip("0"):  # "00000", as for a postcode
            return text.zfill(len(codes))
        return text.replace(".", decimal_mark)
    if isinstance(value, datetime.date):
        if "y" in codes and "d" not in codes:
            return Date.of(value.year, value.month if "m" in codes else None).label
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' if seconds < 10 else ''}{seconds:g}"
    return str(value)


def _as_date(serial: float, cell: Any) -> Any:
    from openpyxl.utils.datetime import from_excel

    try:
        return from_excel(serial, cell.parent.parent.epoch)
    except (OverflowError, ValueError):
        return serial


def _fill_merged(rows: list[list[str]], ranges: list[str]) -> None:
    from openpyxl.utils.cell import coordinate_to_tuple

    budget = limits.MAX_CELLS  # only in a damaged file do the ranges overlap
    for merged in ranges:
        (top, left), (bottom, right) = map(coordinate_to_tuple, merged.split(":"))
        if top > len(rows) or left > len(rows[0]):
            continue
        first = rows[top - 1]
        if first.count("") == len(first) - 1 and not any(map(any, rows[top:bottom])):
            continue  # alone in its rows, it is a title or a note
        right = min(right, len(first))
        for row in rows[top - 1 : bottom]:
            row[left - 1 : right] = [first[left - 1]] * (right - left + 1)
            if (budget := budget - abs(right - left) - 1) < 0:
                raise ValueError("merged cells overlap")
