"""Tells the rows of data from what stands among them: totals, notes, headings, headers again."""

import re
from collections import defaultdict
from typing import NamedTuple

from tempqa.read.tables.cleaning import quoted, value_of
from tempqa.read.tables.numbers import figure_in
from tempqa.read.tables.shapes import NUMERIC, Row, Shape, column_shapes, shape_of
from tempqa.read.tables.sources import Grid

_TOTAL = re.compile(
    r"(?:(?:grand|career|overall|sub)[ -]?)?"
    r"(?:total(?:s|e|es|t)?|gesamt|insgesamt|summe|totaal|i alt)"
    r"(?: ?\(.*\)| (?:for|of|all|général) .*| général| [\d–-]+)? ?:?",
    re.IGNORECASE,
)
#: Higher up in a table, these may well be data: a system called "Average", a film called "Career".
_LAST_SUMMARY = re.compile(
    r"(?:\w+ totals?|sum|average|avg\.?|mean|median|overall|career|durchschnitt|moyenne|promedio)"
    r"(?: ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"\s*(?:[*†‡§¹²³©]|# |\[\w{1,2}\]|(?:notes?|sources?|quelle|fuente|key|legend)\s?:"
    r"|(?:last )?(?:updated|modified|generated|exported|printed|retrieved|as of)\b.{0,20}?(?=\d)"
    r"|page \d+ of \d|\(?\d+ (?:rows?|records?)\b)",
    re.IGNORECASE,
)
_RULE = re.compile(r":?[-=_`]{3,}:?")
_MOST_NOTES = 30
_REPEATED = 0.6  # of a header's cells


class Body(NamedTuple):
    rows: list[Row]
    #: For each row, the heading that it stands under. Empty if the table has none.
    sections: list[str]
    remarks: list[str]


def body_of(rows: list[Row], header: list[Row], grid: Grid) -> Body:
    shapes = column_shapes(rows)
    end = _end_of_data(rows, shapes, grid)
    aside: dict[str, list[Row]] = defaultdict(list)
    corners = {row.cells[0] for row in header}
    kept: list[Row] = []
    for row in rows[:end]:
        label = _label(row)
        if row.cells[0] in corners and any(repeats(row, other) for other in header):
            is_titled = len(kept) > 1 and kept[-1].line > kept[-2].line + 1
            if is_titled and len(set(kept[-1].filled)) == 1:  # as on each page of a report
                aside["a repeated title"].append(kept.pop())
            aside["a repeated header"].append(row)
        elif _TOTAL.fullmatch(label) and not _is_a_name(row, shapes):
            aside["a total"].append(row)
        elif label and not _RULE.fullmatch(label):
            kept.append(row)
    if len(kept) > 2 and _sums_up(kept[-1], kept[:-1], shapes):
        aside["a total"].append(kept.pop())
    for row in rows[end:]:
        aside["a total" if _is_summary(row) else "a note"].append(row)
    sections = []
    if headings := _headings(kept, shapes):
        aside["a section's heading"] = [row for row in kept if row.line in headings]
        section = ""
        for row in kept:
            section = headings.get(row.line, section)
            sections += [section] if row.line not in headings else []
        kept = [row for row in kept if row.line not in headings]
    remarks = [_remark(reason, found) for reason, found in aside.items()]
    return Body(kept, sections, remarks)


def is_note(row: Row) -> bool:
    return bool(_NOTE.match(_label(row)))


def _sums_up(row: Row, above: list[Row], shapes: list[Shape]) -> bool:
    """Whether it is a total that says so after its figures, or does not say so at all."""
    words = [n for n, text in enumerate(row.cells) if shape_of(text) == "text"]
    if not all(_TOTAL.fullmatch(row.cells[n]) for n in words):
        return False
    if any(shapes[n] != "text" for n in words):
        return True
    if not any(usual not in ("", *NUMERIC) for usual in shapes) or any(
        text and usual == "date" for text, usual in zip(row.cells, shapes, strict=True)
    ):
        return False
    sums = [n for n, text in enumerate(row.cells) if n not in words and figure_in(text)]
    return bool(sums) and all(
        any(_is_sum(row.cells[n], [other.cells[n] for other in above], mark) for mark in ".,")
        for n in sums
    )


def _is_sum(total: str, texts: list[str], mark: str) -> bool:
    whole, *parts = (found.value(mark) for text in (total, *texts) if (found := figure_in(text)))
    return whole == sum(parts) and whole not in parts


def _label(row: Row) -> str:
    return next(filter(value_of, row.cells), "")


def repeats(row: Row, header: Row) -> bool:
    same = sum(a == b != "" for a, b in zip(row.cells, header.cells, strict=True))
    return same > _REPEATED * len(header.filled) and not any(
        a != b and shape_of(a) not in ("", "text")
        for a, b in zip(row.cells, header.cells, strict=True)
    )


def _is_summary(row: Row) -> bool:
    label = _label(row)
    return bool(_TOTAL.fullmatch(label) or _LAST_SUMMARY.fullmatch(label))


def _is_a_name(row: Row, shapes: list[Shape]) -> bool:
    """A firm may be called Total. Its row then has a country and a trade, as the others do."""
    texts = [text for text, usual in zip(row.cells, shapes, strict=True) if usual == "text"]
    return shapes[0] == "text" and len(set(texts)) == len(texts) > 2 and all(map(value_of, texts))


def _end_of_data(rows: list[Row], shapes: list[Shape], grid: Grid) -> int:
    """Where the totals and notes at the foot begin."""
    end = len(rows)
    for n in range(len(rows) - 1, max(0, len(rows) - _MOST_NOTES), -1):
        row = rows[n]
        texts = set(row.filled)
        fits = any(
            usual not in ("", "text") and shape_of(text) not in ("", "text")
            for text, usual in zip(row.cells, shapes, strict=True)
        )
        is_sparse = len(texts) < min(3, len(shapes)) and not fits
        is_marked = _NOTE.match(next(filter(None, grid.rows[row.line - 1])))
        is_prose = len(texts) == 1 and (len(_label(row).split()) > 5 or shapes[0] != "text")
        is_apart = row.line > rows[n - 1].line + 1 or _is_summary(rows[n - 1])
        is_labelled = is_marked and ":" in is_marked[0] and not (fits and len(texts) >= 3)
        is_footnote = is_labelled or (is_marked and not fits and (is_sparse or is_apart))
        if _is_summary(row) or is_footnote or (is_sparse and (is_apart or is_prose)):
            end = n
        elif not is_sparse:
            break
    return end


def _headings(rows: list[Row], shapes: list[Shape]) -> dict[int, str]:
    """By line, the rows that have one text, in the first cell or in all of them."""
    if len(shapes) < 3:
        return {}
    lone = [
        (n, row)
        for n, row in enumerate(rows[:-1])
        if row.cells[1] in ("", row.cells[0]) and len(set(row.cells[1:])) == 1
        if shapes[0] == "text" or shape_of(row.cells[0]) == "text"
    ]
    # A name with nothing known about it looks the same, but headings begin near the top.
    spans = all(row.cells[1] or shapes[0] != "text" for _, row in lone)
    begins_at_top = bool(lone) and (lone[0][0] == 0 or (lone[0][0] < 3 and len(lone) > 1))
    places = {n for n, _ in lone}
    if (spans or begins_at_top) and not any(n + 1 in places for n in places):
        return {row.line: row.cells[0] for _, row in lone}
    return {}


def _remark(reason: str, rows: list[Row]) -> str:
    listed = ", ".join(f"row {row.line} ({quoted(_label(row))})" for row in rows[:3])
    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return f"set aside as {reason}: {listed}{more}"
