"""Makes every sketch of a question on a table, and marks each against the gold.

Data sets seldom have questions that their tables cannot answer. So each question is also asked of
its table less a column or some rows that it names, or less the answer's cell, where the right
outcome is then no answer.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.evaluate.batch import Setup
from tempqa.evaluate.cells import is_right
from tempqa.evaluate.formats import Example
from tempqa.evaluate.matching import Guess
from tempqa.kb.table.book import Book
from tempqa.link.rows.context import Context
from tempqa.link.rows.linker import Sketched, all_sketches
from tempqa.link.rows.parts import Foreseen, Part
from tempqa.tables.model import Cell, Column, Table
from tempqa.tables.reading import read_tables, tables_of
from tempqa.tables.sources import Grid
from tempqa.weights import fold_of

_ONE_IN = 2  # questions is asked of a lesser table too


class Marked(NamedTuple):
    """One question's sketches. The last stands for no answer, and has no parts."""

    question: str
    #: What is held out together: a table, or the tables of one paper.
    group: str
    features: list[str]
    #: Parts by features, and sketches by parts.
    parts: sparse.csr_array
    sketches: sparse.csr_array
    answers: list[Foreseen]
    #: For each sketch, its place in `answers`.
    answer_of: NDArray[np.int32]
    right: NDArray[np.bool_]


def marker(setup: Setup) -> Callable[[Example], list[Marked]]:
    as_of = setup.settings().today

    @lru_cache(maxsize=16)
    def opened(source: Path | Grid) -> Book:
        if isinstance(source, Grid):
            return Book(tuple(tables_of(source, setup.table)))
        return Book(tuple(read_tables(source, setup.table)))

    def mark(example: Example) -> list[Marked]:
        try:
            book = opened(example.table or Path(setup.kb or ""))
        except InputError:
            if not example.table:
                raise
            return []
        found = list(all_sketches(example.question, book.sheets, as_of))
        marked = [_marked(example, book.tables[0], found)]
        lesser = (
            list(_lesser(found[0].context, example.answers)) if found and example.answers else []
        )
        if lesser and not fold_of(example.question, _ONE_IN):
            table = lesser[len(example.question) % len(lesser)]
            found = list(all_sketches(example.question, Book((table,)).sheets, as_of))
            if not (own := _marked(example, table, found)).right.any():
                is_empty = np.array([not answers for answers in own.answers])
                marked.append(own._replace(right=is_empty[own.answer_of]))
        return marked

    return mark


def _lesser(context: Context, answers: Sequence[str]) -> Iterator[Table]:
    table, rows = context.sheet.table, np.array(context.sheet.rows)
    if context.sheet.is_unfolded:
        return
    for col, heading in context.headings.items():
        if heading.fit == "all" and not col.field.column.role and len(table.columns) > 2:
            yield replace(
                table, columns=tuple(c for c in table.columns if c is not col.field.column)
            )
        if heading.fit == "all" and not (col.field.column.role or col.is_key):
            yield from _blanked(table, col.field.column, answers)
    for mention in (m for m in context.mentions[:2] if m.is_whole and m.col.kind == "text"):
        gone = set(rows[np.isin(mention.col.codes, mention.codes)].tolist())
        if len(kept := [row for row in range(len(table.lines)) if row not in gone]) > 1:
            columns = (replace(c, cells=tuple(c.cells[row] for row in kept)) for c in table.columns)
            yield replace(
                table,
                columns=tuple(columns),
                lines=tuple(table.lines[row] for row in kept),
                terms=tuple(table.terms[row] for row in kept),
            )


def _blanked(table: Table, column: Column, answers: Sequence[str]) -> Iterator[Table]:
    cells = tuple(Cell() if cell.text in answers else cell for cell in column.cells)
    if cells != column.cells:
        columns = (replace(c, cells=cells) if c is column else c for c in table.columns)
        yield replace(table, columns=tuple(columns))


def _marked(example: Example, table: Table, found: Sequence[Sketched]) -> Marked:
    parts: dict[Part, int] = {}
    features: dict[str, int] = {}
    answers: dict[Foreseen, int] = {}
    members = [[parts.setdefault(part, len(parts)) for part in one.parts] for one, _ in found]
    named = [[features.setdefault(f, len(features)) for f in part.features] for part in parts]
    foreseen = [*(one.foresee() for one, _ in found), ()]
    answer_of = np.array([answers.setdefault(own, len(answers)) for own in foreseen], np.int32)
    right = [is_right(example.answers, [Guess(*pair) for pair in own]) for own in answers]
    return Marked(
        example.question,
        _group(example, table),
        list(features),
        _incidence(named, len(features)),
        _incidence([*members, []], len(parts)),
        list(answers),
        answer_of,
        np.array(right)[answer_of],
    )


def _group(example: Example, table: Table) -> str:
    """A paper's tables share their words. SciTabQA's ids are PAPER-TABLE-QUESTION."""
    if example.id.count("-") >= 2:
        return example.id.rsplit("-", 2)[0]
    return table.name if example.table else example.question


def _incidence(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    columns = np.fromiter((at for row in rows for at in row), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, starts), (len(rows), width))
