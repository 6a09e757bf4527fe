"""Writes each row of a table so that it can be read alone: "Year: 1990; Club: Ajax"."""

from collections.abc import Iterator
from typing import NamedTuple

#: Headers and merged cells are repeated, so a small file could otherwise fill the memory.
_MAX_REPEATED = 100
_MAX_SPANNED_COLUMNS = 50


class Cell(NamedTuple):
    text: str
    is_header: bool = False
    columns: int = 1
    rows: int = 1


def row_texts(rows: list[list[Cell]]) -> Iterator[str]:
    headers: dict[int, str] = {}
    in_head = True
    for at, row in enumerate(_placed(rows), 1):
        cells = list(row.values())
        is_header = len(cells) > 1 and all(cell.is_header or not cell.text for cell in cells)
        if is_header and in_head and at < len(rows):
            for column, cell in row.items():
                for spanned in range(column, column + min(cell.columns, _MAX_SPANNED_COLUMNS)):
                    above = headers.get(spanned, "")
                    both = above if above == cell.text else f"{above} {cell.text}"
                    headers[spanned] = both.strip()[:_MAX_REPEATED]
            continue
        in_head = in_head and len(cells) < 2
        if not headers and len(cells) == 2 and cells[0].is_header and cells[0].text:
            yield f"{cells[0].text.rstrip(':')}: {cells[1].text}".strip()
        else:
            yield "; ".join(
                f"{headers[column]}: {cell.text}"
                if headers.get(column) and (len(cells) > 1 or cell.columns == 1)
                else cell.text
                for column, cell in row.items()
                if cell.text
            )


def _placed(rows: list[list[Cell]]) -> Iterator[dict[int, Cell]]:
    """Each row's cells by column, with those that reach down into it from above."""
    placed: dict[int, Cell] = {}
    for row in filter(None, rows):
        placed = {
            column: cell._replace(text=cell.text[:_MAX_REPEATED], rows=cell.rows - 1)
            for column, cell in placed.items()
            if cell.rows > 1 and column < _MAX_SPANNED_COLUMNS
        }
        column = 0
        for cell in row:
            while column in placed:
                column += placed[column].columns
            placed[column] = cell
            column += cell.columns
        yield dict(sorted(placed.items()))
