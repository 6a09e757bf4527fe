"""Finds the header: under any title, of one level or several, or not there at all."""

import re
from itertools import pairwise
from typing import NamedTuple

from tempqa.read.tables.headings import meaning_of
from tempqa.read.tables.shapes import NUMERIC, Row, Shape, column_shapes, shape_of

_MOST_TITLE_ROWS = 30
_MOST_LEVELS = 3
_COMMENT = re.compile(r"# ?\w+ \w|//|[^:]+:( .+)?$")
_UNIT = re.compile(r"[(\[]\D{1,12}[)\]]|[$€£%]|°[CF]|[kcm]?[gm]|m?s|USD|EUR")


class Parts(NamedTuple):
    title: list[Row]
    header: list[Row]
    body: list[Row]


def split_at_header(rows: list[Row]) -> Parts:
    start = _title_length(rows)
    title, rows = rows[:start], rows[start:]
    if len(rows) > 1 and _is_data(rows[0], column_shapes(rows[1:])):
        return Parts(title, [], rows)
    depth = 1
    while depth < min(_MOST_LEVELS, len(rows) - 1):
        if not _is_lower_level(rows[depth - 1], rows[depth], column_shapes(rows[depth + 1 :])):
            break
        depth += 1
    return Parts(title, rows[:depth], rows[depth:])


def levels_of(header: list[Row], width: int) -> list[tuple[str, ...]]:
    """For each column, its headings from the top, with a spanning one given to all it spans."""
    grid = [list(row.cells) for row in header]
    for depth, upper in enumerate(grid[:-1]):
        lower = [any(row[n] for row in grid[depth + 1 :]) for n in range(width)]
        for n in range(1, width):
            same_parent = all(row[n] == row[n - 1] for row in grid[:depth])
            if not upper[n] and lower[n] and lower[n - 1] and same_parent:
                upper[n] = upper[n - 1]
    return [tuple(dict.fromkeys(row[n] for row in grid if row[n])) for n in range(width)]


def _title_length(rows: list[Row]) -> int:
    """A title's rows are sparse, and stand alone, apart, or as "Exported: 1 May 2020"."""
    top = rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]
    width = max(len(row.filled) for row in rows[: _MOST_TITLE_ROWS + 1])
    length = 0
    for n, (row, below) in enumerate(pairwise(top), 1):
        count, first = len(row.filled), row.cells[0]
        if count == width or count > max(2, width // 2):
            break
        is_apart = below.line > row.line + 1
        is_alone = count == 1 and (width > 2 or _is_all_text(below))
        is_labelled = _COMMENT.match(first) or (_is_all_text(below) and not _is_all_text(row))
        if is_apart or (first and (is_alone or is_labelled)):
            length = n
    return length


def _is_all_text(row: Row) -> bool:
    return all(shape_of(text) == "text" for text in row.filled)


def _is_data(row: Row, below: list[Shape]) -> bool:
    """Whether it has dates and numbers just where the rows below have them."""
    pairs = [
        (shape, usual)
        for shape, usual in zip(map(shape_of, row.cells), below, strict=True)
        if shape and usual not in ("", "text")
    ]
    if not pairs or any(shape == "text" for shape, _ in pairs):
        return False
    # Years and sizes head columns too: "Country, 2001, 2002", "Model, 1, 5, 10".
    labels = [text for text in row.filled if shape_of(text) == "text"]
    if ("date", "date") in pairs:
        return not any(shape == "date" != usual for shape, usual in pairs)
    numbers = [int(text) for text in row.cells if text.isdecimal() and len(text) < 9]
    is_scale = len(numbers) == len(pairs) > 1 and numbers == sorted(set(numbers))
    is_alike = all(shape == usual for shape, usual in pairs)
    return is_alike and bool(row.cells[0]) and not is_scale and not any(map(meaning_of, labels))


def _is_lower_level(upper: Row, row: Row, below: list[Shape]) -> bool:
    if not row.cells[0] and all(map(_UNIT.fullmatch, row.filled)):
        return True
    if len(set(row.filled)) < 2 or row.cells == upper.cells:
        return False
    has_spans = any(left and right in ("", left) for left, right in pairwise(upper.cells))
    shares_corner = row.cells[0] == upper.cells[0] or not row.cells[0]
    pairs = [
        (shape_of(text), usual)
        for text, usual in zip(row.cells, below, strict=True)
        if usual == "date" or usual in NUMERIC
    ]
    if not pairs:
        return has_spans and shares_corner and len(upper.filled) < len(row.filled) + 2
    if has_spans and shares_corner:
        return all(shape != usual for shape, usual in pairs) and any(shape for shape, _ in pairs)
    words = sum(shape == "text" for shape, _ in pairs)
    is_wordy = 2 * words > len(pairs) and all(shape in ("", "text") for shape, _ in pairs)
    return is_wordy and (shares_corner or (has_spans and words > 1))
