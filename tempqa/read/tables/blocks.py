"""Finds the tables on one sheet: blocks that empty rows or columns part, each with its header.

An empty row or column is as often only a gap within one table, so a block has to show more.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, islice, takewhile

from tempqa.common.errors import InputError
from tempqa.read.tables.body import is_note, repeats
from tempqa.read.tables.header import split_at_header
from tempqa.read.tables.limits import MAX_TABLES
from tempqa.read.tables.shapes import Row, Shape, column_shapes, sample, shape_of

_MOST_TITLE_ROWS = 3
_ROWS_COMPARED = 30
_SAME_TITLE = re.compile(r"(?i)\W*(?:cont(?:inued|\.|'d)|page \d+(?: of \d+)?)\W*")
_DISTINCT_KEYS = 0.8  # of a column of names


def blocks_of(name: str, rows: list[Row]) -> list[list[Row]]:
    """`rows` are of one width, and none is empty. A block has none of the empty columns."""
    blocks = [trimmed(block) for block in islice(_blocks(rows), MAX_TABLES + 1)]
    if len(blocks) > MAX_TABLES:
        raise InputError(f"{name} has more than the limit of {MAX_TABLES} tables.")
    return blocks


def trimmed(rows: list[Row]) -> list[Row]:
    is_used = _used_columns(rows)
    return rows if all(is_used) else [Row(r.line, tuple(compress(r.cells, is_used))) for r in rows]


def _used_columns(rows: list[Row]) -> list[bool]:
    return [any(row.cells[n] for row in rows) for n in range(len(rows[0].cells))]


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    for strip in _side_by_side(rows):
        for block in _stacked(strip):
            yield from [block] if len(block) == len(strip) else _side_by_side(block)


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    is_used = _used_columns(rows)
    runs = (list(run) for used, run in groupby(range(len(is_used)), is_used.__getitem__) if used)
    (start, end), *others = ((run[0], run[-1] + 1) for run in runs)
    glance = [*rows[:1_000], *rows[1_000:][-1_000:]]
    for left, right in others:
        if _stand_apart(_columns(glance, start, end), _columns(glance, left, right)):
            yield _columns(rows, start, end)
            start = left
        end = right
    yield _columns(rows, start, end) if start or end < len(is_used) else rows


def _columns(rows: list[Row], start: int, end: int) -> list[Row]:
    return [Row(row.line, cells) for row in rows if any(cells := row.cells[start:end])]


def _stand_apart(left: list[Row], right: list[Row]) -> bool:
    """Whether each has its own header, and its own things that its rows are about."""
    if min(len(left), len(right)) < 2:
        return False
    left_title, left_header, left_body = split_at_header(trimmed(left))
    right_title, right_header, right_body = split_at_header(trimmed(right))
    if not (left_header and left_body and right_header and right_body):
        return False
    if left_header[-1].cells == right_header[-1].cells:  # a list that is folded, or two sides
        return bool(left_title and right_title) and left_title[0].cells != right_title[0].cells
    if left_header[-1].line != right_header[-1].line:
        return True
    left_lines, right_lines = ([row.line for row in body] for body in (left_body, right_body))
    is_narrow = min(len(left_body[0].cells), len(right_body[0].cells)) < 2
    if len(left_lines) != len(right_lines):
        # One ends sooner. A column of remarks would have holes.
        is_cut = all(a == b for a, b in zip(left_lines, right_lines, strict=False))
        return is_cut or (not is_narrow and _has_key(left_body) and _has_key(right_body))
    shares_a_heading = not set(left_header[-1].filled).isdisjoint(right_header[-1].filled)
    return not is_narrow and (shares_a_heading or (_has_key(left_body) and _has_key(right_body)))


def _has_key(body: list[Row]) -> bool:
    """Whether one of its first two columns has a different name in each row."""
    for n, shape in enumerate(column_shapes(body)[:2]):
        texts = [row.cells[n] for row in sample(body, 200)]
        if shape == "text" and all(texts) and len(set(texts)) >= _DISTINCT_KEYS * len(texts):
            return True
    return False


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    while start := _second_table(trimmed(rows)):
        yield rows[:start]
        rows = rows[start:]
    yield rows


def _second_table(rows: list[Row]) -> int:
    """Where another header, or its title, stands below an empty row. 0 if none does."""
    title, header, body = split_at_header(rows)
    above: list[Shape] = []
    for n in range(1, len(body) - 1):
        top = body[n]
        if body[n + 1].line > top.line + 1 or not (start := _start_above(body, n)):
            continue
        if len(set(top.filled)) < 2 or is_note(top) or shape_of(top.filled[0]) != "text":
            continue
        if any(_folded(top) == _folded(row) for row in header):  # as on each page of a report
            if _are_other_titles(body[start:n], title):
                return len(title) + len(header) + start
            continue
        if start <= _ROWS_COMPARED or not above:
            above = column_shapes(body[:start][:_ROWS_COMPARED])
        if _is_another_header(top, header, above, _run_below(body, n), body[:start][-200:]):
            return len(title) + len(header) + start
    return 0


def _start_above(body: list[Row], n: int) -> int:
    """The row below the empty one that precedes row `n` and its title. 0 if there is none."""
    start = 0
    for at in range(n, max(0, n - _MOST_TITLE_ROWS - 1), -1):
        if body[at].line > body[at - 1].line + 1:
            start = at
        if len(set(body[at - 1].filled)) > 1 or is_note(body[at - 1]):
            break
    return start


def _run_below(body: list[Row], n: int) -> list[Row]:
    following = enumerate(body[n + 1 : n + 1 + _ROWS_COMPARED], body[n].line + 1)
    return [row for _, row in takewhile(lambda pair: pair[0] == pair[1].line, following)]


def _folded(row: Row) -> list[str]:
    return [text.casefold() for text in row.cells]


def _are_other_titles(own: Sequence[Row], first: Sequence[Row]) -> bool:
    def said(rows: Sequence[Row]) -> set[str]:
        return {_SAME_TITLE.sub("", row.filled[0]) for row in rows} - {""}

    return bool(said(own) - said(first))


def _is_another_header(
    top: Row, header: list[Row], above: list[Shape], rest: list[Row], earlier: list[Row]
) -> bool:
    own, below = [shape_of(text) for text in top.cells], column_shapes(rest)
    headed = [shape_of(text) for text in header[-1].cells] if header else [""] * len(own)
    # Years head columns too, if they do so in the first table.
    if any(shape not in ("", "text") and shape != headed[n] for n, shape in enumerate(own)):
        return False
    if any(repeats(top, row) for row in header):
        return True
    words = [n for n, shape in enumerate(own) if shape]
    over_values = [n for n in words if below[n] not in ("", "text", own[n])]
    under_values = [n for n in words if above[n] not in ("", "text", own[n])]
    if len(over_values) == 1 and over_values == under_values:
        n = over_values[0]
        return above[n] != below[n] or _is_a_heading(top.cells[n], n, header, [*earlier, *rest])
    if over_values:
        return True
    # Both tables are of words alone, or the second is.
    is_narrower = (
        [bool(shape) for shape in below]
        == [bool(shape) for shape in own]
        != [bool(shape) for shape in above]
    )
    shares = any(
        text and text == row.cells[n] for row in header for n, text in enumerate(top.cells)
    )
    return bool(header) and len(rest) > 1 and (shares or is_narrower or bool(under_values))


def _is_a_heading(word: str, n: int, header: list[Row], others: list[Row]) -> bool:
    """One word among numbers may be a result: "DNF", "absent". Headings are cased alike."""
    first = header[-1].cells[n] if header else "Heading"
    is_alike = (word.isupper(), word.islower()) == (first.isupper(), first.islower())
    return is_alike and all(row.cells[n] != word for row in others)
