"""Splits a CSV or TSV file into cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from tempqa.common.decoding import decoded
from tempqa.common.errors import InputError
from tempqa.common.files import read_bytes
from tempqa.read.tables.limits import MAX_COLUMNS, check_shape
from tempqa.read.tables.sources import Grid

#: A tie goes to the first, since commas are the likeliest to be there for another reason.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_MOST_SEPARATORS = 200_000  # on one line, with those in quotes and those that end a styled row
_LONG_LINE = re.compile(rf"(?m)^.{{{_MOST_SEPARATORS},}}")
_OTHER_FORMAT = re.compile(
    r'\s*(?:(?P<HTML><!doctype html|<html|<table)|(?P<XML><\?xml)|(?P<JSON>(?:\[\s*)?\{\s*"))',
    re.IGNORECASE,
)


def read_delimited(path: Path, encoding: str | None = None) -> Grid:
    text, encoding = decoded(read_bytes(path), str(path), encoding)
    if other := _OTHER_FORMAT.match(text):  # as when a link to a file gives its web page
        raise InputError(f"{path} holds {other.lastgroup}, not rows of cells. Save it as CSV.")
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = separator_of(text[:60_000])
    rows = _split(path.name, text, separator)
    if inner := _wrapped_lines(rows):
        separator = separator_of(inner[:60_000])
        rows = _split(path.name, inner, separator)
    return Grid(path.name, rows, separator=separator, encoding=encoding)


def _wrapped_lines(rows: tuple[tuple[str, ...], ...]) -> str:
    """A spreadsheet that expected another separator saves each line as one quoted cell."""
    if any(len(row) > 1 for row in rows):
        return ""
    lines = ["".join(row) for row in rows]
    top = [line for line in lines[:200] if line]
    is_wrapped = any(all(line.count(mark) > 1 for line in top) for mark in SEPARATORS)
    return "\n".join(lines) if is_wrapped else ""


def separator_of(sample: str) -> str:
    """The separator that splits most rows, and most evenly. `csv.Sniffer` fails on a title."""

    def score(separator: str) -> int:
        rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(filter(None, rows), 200))
        unsplit = widths.pop(1, 0)
        return widths.total() + max(widths.values()) if 3 * widths.total() > unsplit else 0

    best = max(SEPARATORS, key=score)
    return best if score(best) else ","


def _split(name: str, text: str, separator: str) -> tuple[tuple[str, ...], ...]:
    for line in _LONG_LINE.finditer(text):  # the reader would first make a list of all its cells
        if text.count(separator, *line.span()) > _MOST_SEPARATORS:
            raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
    # The reader takes an unclosed quote to run to the end. An empty last line shows if it did.
    lines = io.StringIO(text.removesuffix("\n") + "\n\n")
    rows: list[tuple[str, ...]] = []
    width = 0
    start = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=separator != " "):
            source, start = text[start : lines.tell() - 1], lines.tell()
            if "\n" in source and _has_stray_quote(source, row, separator):
                raise InputError(
                    f"{name}: row {len(rows) + 1} opens a quotation mark that takes in the rows "
                    "below it. Close it or remove it."
                )
            while len(row) > MAX_COLUMNS and not row[-1]:  # a styled row, saved to its end
                row.pop()
            width = max(width, len(row))
            check_shape(name, len(rows), width)
            rows.append(tuple(row))
    except csv.Error:
        raise InputError(
            f"{name}: row {len(rows) + 1} has a cell of over {csv.field_size_limit():,} "
            "characters. Is a quotation mark left open?"
        ) from None
    if rows.pop():
        raise InputError(f"{name}: row {len(rows) + 1} opens a quotation mark that never closes.")
    return tuple(rows)


def _has_stray_quote(source: str, row: list[str], separator: str) -> bool:
    """A cell may have several lines, but then the mark that closes it is at its end."""
    if not any("\n" in cell and separator in cell for cell in row):
        return False
    try:
        tight = source.replace('" ', '"')
        list(csv.reader([tight], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
