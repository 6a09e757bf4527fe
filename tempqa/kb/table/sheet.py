"""A table with its identifiers, as the KB and the linker see it.

A row with several terms stands once for each. Each of those is a record.
"""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from tempqa.kb.meanings import date_meaning
from tempqa.kb.row_arrays import Coded, Floats
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.holders import key_column
from tempqa.kb.table.words import pieces
from tempqa.read.tables.model import Cell, Column, Table, Term
from tempqa.read.tables.ranges import Style, is_open, is_unknown, stretches
from tempqa.temporal import Precision

_FORWARDS, _BACKWARDS = 0.8, 0.2  # shares of the rows that are later than the one above


class Field:
    """A column, by record."""

    def __init__(self, sheet: "Sheet", column: Column, slug: str) -> None:
        self.column, self.name, self.kind = column, column.name, column.kind
        self.relation, self.numbers, self.dates = (
            space + slug for space in (tab.COLUMN, tab.NUMBER, tab.DATE)
        )
        self.slug, self._sheet = slug, sheet
        self.cells: list[Cell] = [column.cells[row] for row in sheet.rows]
        if column.role == "end":  # "Incumbent" and "present" say what an empty cell says
            self.cells = [cell if cell.date else Cell() for cell in self.cells]

    @cached_property
    def things(self) -> list[str]:
        """The IRI of each record's cell; "" if that is empty."""
        is_name, joined = self.kind == "text", self._sheet.joined
        texts = {cell.text for cell in self.column.cells} - {""}
        iris = {text: tab.cell_iri(text, is_name=is_name) for text in texts}
        iris |= {text: tab.hashed(iris[text]) for text in texts if len(text) > self._sheet.spelled}
        return [joined.get(iri := iris.get(cell.text, ""), iri) for cell in self.cells]

    @property
    def is_joined(self) -> bool:
        """Whether the RDF has facts of the same relation."""
        names = (self.slug, date_meaning(self.name) if self.kind == "date" else self.slug)
        return any(tab.PAIR + name in self._sheet.joined for name in names)

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each distinct thing, as it is first written."""
        found: dict[str, str] = {}
        for thing, cell in zip(self.things, self.cells, strict=True):
            if thing:
                found.setdefault(thing, cell.text)
        return found

    @cached_property
    def amounts(self) -> list[Decimal | None]:
        """A row's numbers go with its first record, so that no sum has them twice."""
        rows = self._sheet.rows
        return [
            None if at and rows[at - 1] == rows[at] else cell.number
            for at, cell in enumerate(self.cells)
        ]

    @cached_property
    def coded(self) -> Coded:
        code_of = {thing: code for code, thing in enumerate(self.texts)}
        codes = np.array([code_of.get(thing, -1) for thing in self.things], np.intp)
        return Coded(list(code_of), code_of, codes)

    @cached_property
    def exact_amounts(self) -> NDArray[np.object_]:
        return np.fromiter(self.amounts, object, len(self.amounts))

    @cached_property
    def floats(self) -> Floats:
        return np.array([np.nan if n is None else float(n) for n in self.amounts])

    @cached_property
    def postings(self) -> dict[str, list[int]]:
        """For each word, the codes of the things that have it, in order."""
        found, code_of = defaultdict(list), self.coded.code_of
        for thing, words in self.words.items():
            for word in set(words):
                found[word].append(code_of[thing])
        return dict(found)

    @cached_property
    def words(self) -> dict[str, tuple[str, ...]]:
        """Of each distinct thing. A number is found by its value instead."""
        texts = dict(self.texts)
        if self.kind == "date":  # so that it makes no difference how a day is spelled
            pairs = zip(self.things, self.cells, strict=True)
            days = {thing: cell.date for thing, cell in pairs if self.column.role != "range"}
            texts |= {
                thing: day.label
                for thing, day in days.items()
                if day and day.precision > Precision.YEAR
            }
        return {
            thing: pieces(text)
            for thing, text in texts.items()
            if self.kind != "number" or any(map(str.isalpha, text))
        }


class Sheet:
    #: What the linker has worked out about it, kept from one question to the next.
    view: object = None

    def __init__(
        self,
        table: Table,
        number: int,
        joined: Mapping[str, str],
        spelled: int,
        *,
        is_unfolded: bool = False,
    ) -> None:
        """`joined` has the IRIs that other files gave to the things in its cells."""
        #: The most characters of a cell whose IRI spells it out.
        self.spelled = spelled
        self.table, self.joined, self.is_unfolded = table, joined, is_unfolded
        self.iri = f"{tab.TAB}{'cells' if is_unfolded else 'table'}{number if number > 1 else ''}"
        self.row_space = (
            tab.ROW + (f"t{number}-" if number > 1 else "") + ("cell-" if is_unfolded else "")
        )
        #: For each record, its row of the table, and its term.
        self.rows = [row for row, terms in enumerate(table.terms) for _ in terms or [None]]
        self.terms: list[Term | None] = [t for terms in table.terms for t in terms or [None]]
        self.size, self.is_dated = len(self.rows), any(table.terms)
        self.has_ranges = any(t and t.period.start != t.period.end for t in self.terms)
        self.hidden = frozenset(table.hidden)
        self.fields: list[Field] = []
        taken: dict[str, int] = defaultdict(int)
        for column in table.columns:
            slug = quote(tab.slug(column.name)) or "column"
            taken[slug] += 1
            self.fields.append(
                Field(self, column, slug + (f"-{taken[slug]}" if taken[slug] > 1 else ""))
            )
        key = key_column(table)
        #: The column that says whom or what each row is about.
        self.key = None if key is None else self.fields[key]
        self.by_relation = {
            relation: field
            for field in self.fields
            for relation in (field.relation, field.numbers, field.dates)
        }

    def unread_dates(self) -> dict[str, str]:
        """By what its row is about, the text of a date that could not be read."""
        found: dict[str, str] = {}
        for field in (field for field in self.fields if field.kind == "date"):
            texts = {cell.text for cell in field.cells if not cell.date} - {""}
            odd = {x for x in texts if not (is_open(x) or is_unknown(x) or stretches(x, Style()))}
            if odd and self.key:
                pairs = zip(self.key.things, field.cells, strict=True)
                found |= {thing: cell.text[:40] for thing, cell in pairs if cell.text in odd}
        return found

    def record_iri(self, record: int) -> str:
        return f"{self.row_space}{record + 1}"

    def record_of(self, iri: str) -> int | None:
        number = iri.removeprefix(self.row_space)
        is_own = number.isascii() and number.isdecimal() and 0 < int(number[:9]) <= self.size
        return int(number) - 1 if is_own else None

    def line(self, record: int) -> int:
        return self.table.lines[self.rows[record]]

    @cached_property
    def direction(self) -> int:
        """1 if the rows run forwards in time, or have no dates; -1 if backwards; else 0."""
        starts = [t.period.start or t.period.end for t in self.terms if t]
        steps = [a < b for a, b in pairwise(starts) if a and b and a != b]
        share = sum(steps) / len(steps) if steps else 1
        return 1 if share >= _FORWARDS else -1 if share <= _BACKWARDS else 0

    @cached_property
    def tied(self) -> set[int]:
        """The records that begin together with another."""
        starts = [term and term.period.start for term in self.terms]
        return {at for a, b in pairwise(self.in_time) if starts[a] == starts[b] for at in (a, b)}

    @cached_property
    def in_time(self) -> list[int]:
        """The dated records by their start. Those of one date keep the order of the table."""
        records = range(self.size)[:: -1 if self.direction < 0 else 1]
        starts = [t and (t.period.start or t.period.end) for t in self.terms]
        dated = [(start.first, record) for record in records if (start := starts[record])]
        return [record for _, record in sorted(dated, key=lambda pair: pair[0])]
