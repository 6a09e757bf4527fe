"""From a file, or from cells, to a table."""

from pathlib import Path

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import read_text
from tempqa.common.memory import no_collecting
from tempqa.read.tables.dating import dating_of
from tempqa.read.tables.delimited import SEPARATORS, read_delimited
from tempqa.read.tables.layout import Layout, layouts_of
from tempqa.read.tables.limits import check_file
from tempqa.read.tables.model import Table
from tempqa.read.tables.sources import Grid, TableOptions, caption_file
from tempqa.read.tables.values import numbers_and_texts
from tempqa.read.tables.workbook import read_workbook

_DETECT = TableOptions()
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


def read_tables(path: Path, options: TableOptions = _DETECT) -> list[Table]:
    """Reads a CSV, TSV or XLSX file, and the text file of the same name beside it."""
    check_file(path)
    suffix = path.suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as XLSX or CSV.")
    if suffix in _WORKBOOKS:
        grid, warnings = read_workbook(path, options)
    else:
        grid, warnings = read_delimited(path, options.encoding), []
    beside = caption_file(path)
    if options.context != "none" and beside != path and beside.is_file():
        check_file(beside)
        caption, _, description = read_text(beside, options.encoding).partition("\n\n")
        grid = replace(grid, caption=caption.strip(), description=description.strip())
    first, *others = tables_of(grid, options)
    return [replace(first, warnings=(*warnings, *first.warnings)), *others]


@no_collecting()
def tables_of(grid: Grid, options: TableOptions = _DETECT) -> list[Table]:
    return [_table(layout, grid, options) for layout in layouts_of(grid)]


def _table(layout: Layout, grid: Grid, options: TableOptions) -> Table:
    dating = dating_of(grid.name, layout, options)
    undated = [column for column in layout.columns if column.name not in dating.columns]
    others, warnings = numbers_and_texts(undated, grid, options)
    columns = dating.columns | others
    separators = SEPARATORS.get(grid.separator, repr(grid.separator))
    return Table(
        grid.name,
        tuple(columns[column.name] for column in layout.columns),
        layout.lines,
        dating.terms,
        title=layout.title,
        caption=grid.caption if options.context != "none" else "",
        description=grid.description if options.context == "description" else "",
        remarks=(*([f"separated by {separators}"] if grid.separator else []), *layout.remarks),
        warnings=(*layout.warnings, *dating.warnings, *warnings),
        encoding=grid.encoding,
        hidden=tuple(line for line in layout.lines if line in grid.hidden),
    )
