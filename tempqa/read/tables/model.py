"""A table as it was read. A store keeps it, so its fields are part of the store's format."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from tempqa.temporal import Date, Period

Kind = Literal["text", "number", "date"]
#: What a column has to do with the rows' periods.
Role = Literal["", "start", "end", "range", "moment"]


class Cell(NamedTuple):
    #: As written, less footnote marks, on one line. "" if it is empty, "N/A" or the like.
    text: str = ""
    #: Also of a text that leads with one, such as "4th (semis)"; of a date, never.
    number: Decimal | None = None
    #: In a column of dates. For a range, its start.
    date: Date | None = None


@dataclass(frozen=True)
class Column:
    #: The header's levels from the top, such as ("Essay level", "F1", "50%"). There may be none.
    levels: tuple[str, ...]
    #: Unique within the table, and never empty.
    name: str
    kind: Kind
    cells: tuple[Cell, ...]
    role: Role = ""
    #: For `tempqa info`, how it was read: "dates, day first".
    reading: str = ""


class Term(NamedTuple):
    """A time for which a row held. A moment is its own start and end."""

    period: Period
    #: It has no recorded end, and yet it does not still hold.
    is_over: bool = False


@dataclass(frozen=True)
class Table:
    #: The file's name, without its folder; and the sheet's, if the file has several.
    name: str
    columns: tuple[Column, ...]
    #: For each row, its number in the file, from 1, as a spreadsheet shows it.
    lines: tuple[int, ...]
    #: For each row: none if it is undated, and several for "1946–1947 / 1948–1954".
    terms: tuple[tuple[Term, ...], ...]
    #: What stands above the header.
    title: str = ""
    caption: str = ""
    description: str = ""
    #: For `tempqa info`: the separator, the header's row, the rows that were set aside.
    remarks: tuple[str, ...] = ()
    #: What may make an answer wrong. Every result carries them.
    warnings: tuple[str, ...] = ()
    #: That of its file, if it was text.
    encoding: str = ""
    #: Those of `lines` that a workbook hides. They count like any other.
    hidden: tuple[int, ...] = ()
