"""A table's row has no identity in another table. Its counterpart shares the most cells with it."""

from collections.abc import Iterator
from typing import NamedTuple

from tempqa.common.text import fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.read.tables.model import Cell, Table


class Difference(NamedTuple):
    column: str
    own: str
    #: "" if the cell is empty there, or its column is missing.
    theirs: str
    is_date: bool


def differences(source: str, here: KnowledgeBase, there: KnowledgeBase) -> list[Difference] | None:
    """Of the row that a piece of evidence cites. None if `there` has no row like it."""
    name, _, line = source.rpartition("#row=")
    cited = (t for t in _tables(here) if t.name == name and int(line) in t.lines)
    if not (table := next(cited, None)):
        return []
    at = table.lines.index(int(line))
    own = [(column, column.cells[at]) for column in table.columns if column.cells[at].text]
    rivals = (
        [
            Difference(column.name, cell.text, other.text, bool(column.role or cell.date))
            for (column, cell), other in zip(own, row, strict=True)
            if not _are_alike(cell, other, is_range=column.role == "range")
        ]
        for theirs in _tables(there)
        for row in _rows(theirs, [column.name for column, _ in own])
    )
    fewest = min(rivals, key=len, default=None)
    return fewest if fewest is not None and len(fewest) < len(own) else None


def _tables(kb: KnowledgeBase) -> list[Table]:
    return [sheet.table for sheet in kb.sheets] if isinstance(kb, TableKB) else []


def _rows(table: Table, names: list[str]) -> Iterator[tuple[Cell, ...]]:
    """Only these columns, in this order."""
    cells = {column.name.casefold(): column.cells for column in table.columns}
    empty = (Cell(),) * len(table.lines)
    return zip(*(cells.get(name.casefold(), empty) for name in names), strict=True)


def _are_alike(one: Cell, other: Cell, *, is_range: bool) -> bool:
    if one.date and other.date and not is_range:  # a range's date is only its start
        return one.date == other.date
    if one.number is not None and other.number is not None:
        return one.number == other.number
    return one.text == other.text or (bool(other.text) and fold(one.text) == fold(other.text))
