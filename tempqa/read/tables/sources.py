"""Where a table comes from, and what its reader cannot tell by itself."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from tempqa.common.decoding import check_encoding
from tempqa.common.errors import InputError

_DELIMITED = (".csv", ".tsv", ".tab")
SUFFIXES = (*_DELIMITED, ".xlsx", ".xlsm")
DATE_ORDERS = ("day-first", "month-first")
DECIMAL_MARKS = ("point", "comma")
#: How much of the text about a table is read, in rising order.
CONTEXTS = ("none", "caption", "description")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """How to read a table. What is None is detected, and is an error if it cannot be."""

    sheet: str | None = None
    dates: str | None = None
    decimal: str | None = None
    context: str = "description"
    #: It also applies to the KB's other text files: documents and RDF.
    encoding: str | None = None

    def __post_init__(self) -> None:
        choices = {"dates": DATE_ORDERS, "decimal": DECIMAL_MARKS, "context": CONTEXTS}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in (
                *allowed,
                *([None] if name != "context" else []),
            ):
                raise InputError(f"--{name} is {' or '.join(allowed)}, not {str(value)[:40]!r}.")
        if self.encoding is not None:
            check_encoding(self.encoding)


@dataclass(frozen=True)
class Grid:
    """A table's cells before they are understood: a file's, or those within a data set."""

    name: str
    rows: tuple[tuple[str, ...], ...] = field(repr=False)
    caption: str = ""
    description: str = ""
    #: "" if the cells were not separated by anything, as in a workbook.
    separator: str = ""
    #: Texts such as "1.234" that a workbook holds as numbers, so that their point is decimal.
    decimals: frozenset[str] = field(default=frozenset(), repr=False)
    encoding: str = ""
    #: The rows that a workbook hides, from 1.
    hidden: frozenset[int] = field(default=frozenset(), repr=False)


def caption_file(table: Path) -> Path:
    return (table.with_suffix("") if table.suffix.lower() == ".gz" else table).with_suffix(".txt")


def is_table_file(path: str | os.PathLike[str]) -> bool:
    return _suffix(path) in SUFFIXES


def is_delimited(path: Path) -> bool:
    return _suffix(path) in _DELIMITED


def _suffix(path: str | os.PathLike[str]) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix
