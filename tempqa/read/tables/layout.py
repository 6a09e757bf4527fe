"""From a grid of cells to named columns of text, with one row for each record."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.read.tables.blocks import blocks_of
from tempqa.read.tables.body import body_of
from tempqa.read.tables.cleaning import clean, value_of
from tempqa.read.tables.header import levels_of, split_at_header
from tempqa.read.tables.headings import words_of
from tempqa.read.tables.limits import MAX_COLUMNS, check_shape
from tempqa.read.tables.shapes import Row, column_shapes, sample, shape_of
from tempqa.read.tables.sources import Grid

_DITTO = frozenset(("〃", "″", '"', "ditto"))
_GIVEN = re.compile(r"(?:first|given|fore|christian)(?:names?)?|vorname|prenom|nombre")
_MIDDLE = re.compile(r"middle(?:names?|initial)?|mi")
_FAMILY = re.compile(r"(?:last|family|sur)(?:name)?|(?:nach)?name|nom|apellidos?")
_ONE_NAME = re.compile(r"(?:(?i:van|von|de|der|la|di) )*[^\W\d_a-z][^\W\d_A-Z'’][\w'’-]*|O['’]\w+")
#: Shares of a column's cells.
_DISTINCT_KEYS, _NAME_LIKE, _DISTINCT_FAMILIES = 0.9, 0.8, 0.7


@dataclass(frozen=True)
class TextColumn:
    levels: tuple[str, ...]
    texts: Sequence[str]
    name: str = ""


@dataclass(frozen=True)
class Layout:
    columns: list[TextColumn]
    lines: tuple[int, ...]
    title: str
    remarks: list[str]
    warnings: list[str]


def layouts_of(grid: Grid) -> list[Layout]:
    """One for each table that the grid holds."""
    blocks = blocks_of(grid.name, _rows(grid))
    return [_layout(block, grid, is_alone=len(blocks) == 1) for block in blocks]


def _layout(block: list[Row], grid: Grid, *, is_alone: bool) -> Layout:
    title, header, below = split_at_header(block)
    rows, sections, set_aside = body_of(below, header, grid) if below else ([], [], [])
    if not rows:
        raise InputError(f"{grid.name} has a header but no rows.")
    levels = levels_of(header, len(rows[0].cells))
    remarks = [
        f"header: row {', '.join(str(row.line) for row in header)}" if header else "no header"
    ]
    if not is_alone:
        remarks.append(f"one of the file's tables, in rows {block[0].line} to {block[-1].line}")
    warnings = _overflow(rows, header, grid) + _shortfall(rows, header, grid)
    if not sections and (width := _block_width(levels, rows)):
        remarks.append(f"{len(levels) // width} blocks that stand side by side are read as one")
        starts = range(0, len(levels), width)
        blocks = (Row(row.line, row.cells[n : n + width]) for n in starts for row in rows)
        levels, rows = levels[:width], [row for row in blocks if any(row.cells)]
    by_column = zip(*(row.cells for row in rows), strict=True)
    columns = [
        TextColumn(of_column, _values(texts), " ".join(of_column) or f"Column {n}")
        for n, (of_column, texts) in enumerate(zip(levels, by_column, strict=True), 1)
    ]
    columns = [column for column in columns if column.levels or any(column.texts)]
    columns = _with_whole_name(columns)
    if sections:
        columns.append(TextColumn(("Section",), sections, "Section"))
    return Layout(
        _named_apart(columns),
        tuple(row.line for row in rows),
        " ".join(text for row in title for text in row.filled),
        remarks + set_aside,
        warnings,
    )


def _rows(grid: Grid) -> list[Row]:
    """Cleaned and of one width, without the rows that are empty."""
    width = max(map(len, grid.rows), default=0)
    check_shape(grid.name, len(grid.rows), width)
    cleaned = cache(clean)
    padded = [(*map(cleaned, row), *[""] * (width - len(row))) for row in grid.rows]
    if not (rows := [Row(line, cells) for line, cells in enumerate(padded, 1) if any(cells)]):
        raise InputError(f"{grid.name} is empty.")
    return rows


def _values(texts: Sequence[str]) -> tuple[str, ...]:
    values = list(map(value_of, texts))
    for n in range(1, len(values)):
        if values[n] in _DITTO:
            values[n] = values[n - 1]
    return tuple(values)


def _overflow(rows: list[Row], header: list[Row], grid: Grid) -> list[str]:
    """A separator within an unquoted cell pushes the rest of its row to the right."""
    width = max((len(grid.rows[row.line - 1]) for row in header), default=MAX_COLUMNS)
    longer = [row.line for row in rows if any(grid.rows[row.line - 1][width:])]
    if not longer or 2 * len(longer) > len(rows):
        return []
    more = f" and {len(longer) - 1:,} more" if len(longer) > 1 else ""
    return [f"Cells may be in the wrong columns: row {longer[0]}{more} ran past the header."]


def _shortfall(rows: list[Row], header: list[Row], grid: Grid) -> list[str]:
    """A cell that is left out pulls the rest to the left. At a row's end it does no harm."""
    width = max((len(grid.rows[row.line - 1]) for row in header), default=0)
    shorter = [row for row in rows if len(grid.rows[row.line - 1]) < width]
    shapes = column_shapes(rows) if shorter else []
    for row in sample(shorter, 1_000):
        for text, (usual, following) in zip(row.cells, pairwise(shapes), strict=False):
            if usual != following == shape_of(text) != "" and "text" in (usual, following):
                return [f"Cells may be in the wrong columns: row {row.line} is short of a cell."]
    return []


def _block_width(levels: list[tuple[str, ...]], rows: list[Row]) -> int:
    """Of a list that is folded to save paper: Year, Name, Year, Name. Otherwise 0."""
    width = levels.index(levels[0], 1) if levels[0] and levels[0] in levels[1:] else 0
    if width < 2 or levels != levels[:width] * (len(levels) // width):
        return 0
    # "Team, Score, Team, Score" is one match: a folded list is led by a key that never repeats.
    shapes = column_shapes(rows)[:width]
    keys = [key for row in rows for key in row.cells[::width] if key]
    is_keyed = shapes[0] in ("date", "integer") and len(set(keys)) > _DISTINCT_KEYS * len(keys)
    return width if is_keyed and "text" in shapes else 0


def _with_whole_name(columns: list[TextColumn]) -> list[TextColumn]:
    if not (places := _name_parts(columns)):
        return columns
    parts = zip(*(columns[n].texts for n in places), strict=True)
    whole = TextColumn(("Name",), [" ".join(filter(None, words)) for words in parts], "Name")
    return [*columns[: min(places)], whole, *columns[min(places) :]]


def _name_parts(columns: list[TextColumn]) -> list[int]:
    """The places of a given name, any middle name and a family name."""
    if any(column.levels for column in columns):
        names = ["".join(words_of(column.name)) for column in columns]
        given, middle, family = (
            [n for n, name in enumerate(names) if part.fullmatch(name) and _is_wordy(columns[n])][
                :1
            ]
            for part in (_GIVEN, _MIDDLE, _FAMILY)
        )
        places = given + middle + family
        return places if given and family and max(places) - min(places) < len(places) else []
    first = next((n for n, column in enumerate(columns) if _is_wordy(column)), len(columns))
    shares = [_share_of_names(column) for column in columns[first : first + 3]]
    has_middle = len(shares) == 3 and not all(columns[first + 1].texts)
    last = first + 2 if has_middle else first + 1
    if len(shares) < 2 or min(shares[0], shares[last - first]) < _NAME_LIKE:
        return []
    # Family names seldom repeat, as a party or a country would.
    family_names = sample(columns[last].texts, 50)
    are_distinct = len(set(family_names)) > _DISTINCT_FAMILIES * len(family_names)
    return [*range(first, last + 1)] if are_distinct else []


def _is_wordy(column: TextColumn) -> bool:
    return not any(text[:1].isdigit() for text in sample(column.texts, 50))


def _share_of_names(column: TextColumn) -> float:
    texts = sample(column.texts, 50)
    return sum(bool(_ONE_NAME.fullmatch(text[:50])) for text in texts) / len(texts)


def _named_apart(columns: list[TextColumn]) -> list[TextColumn]:
    taken: set[str] = set()
    named = []
    for column in columns:
        name, count = column.name, 1
        while name.casefold() in taken:
            count += 1
            name = f"{column.name} ({count})"
        taken.add(name.casefold())
        named.append(replace(column, name=name))
    return named
