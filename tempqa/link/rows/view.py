"""A sheet as arrays, from which a sketch's rows are foreseen without a query for each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.sheet import Field, Sheet
from tempqa.kb.table.unfolding import FIGURE, HEADING
from tempqa.kb.table.words import pieces
from tempqa.link.rows import cues
from tempqa.link.rows.glossary import glossary
from tempqa.memory import no_collecting
from tempqa.temporal import Date, Precision

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Figures = NDArray[np.float64]


class Days(NamedTuple):
    """The first and the last day of each record's date, as yyyymmdd; NaN if it has none."""

    first: Figures
    last: Figures

    @classmethod
    def of(cls, dates: Sequence[Date | None]) -> "Days":
        known = {d: (day_number(d.first), day_number(d.last)) for d in set(dates) if d}
        pairs = np.array([known[date] if date else (np.nan, np.nan) for date in dates], float)
        return cls(*pairs.reshape(-1, 2).T)


def day_number(day: tuple[int, int, int]) -> int:
    return day[0] * 10_000 + day[1] * 100 + day[2]


class Series(NamedTuple):
    """An order of the records: in time, or as they stand."""

    name: str
    relation: str
    step: str
    places: Figures


class Col:
    def __init__(self, field: Field, place: int, is_key: bool) -> None:
        self.field, self.place, self.is_key = field, place, is_key
        self.things = list(field.texts)
        numbered = {thing: code for code, thing in enumerate(self.things)}
        #: For each record, its thing's place in `things`; -1 if the cell is empty.
        self.codes: Rows = np.array([numbered.get(thing, -1) for thing in field.things], np.intp)
        self.numbers: Figures = np.array([np.nan if n is None else n for n in field.amounts], float)
        self.filled = int((self.codes >= 0).sum())
        self.has_numbers = 2 * int((~np.isnan(self.numbers)).sum()) > self.filled
        own = pieces(field.name)
        self.header = tuple(dict.fromkeys(p for p in own if p not in cues.GRAMMAR)) or own
        if field.name == FIGURE or field.name.startswith((HEADING, "Column ")):
            self.header = ()  # these are tempqa's own words
        self.has_figures = any(char.isdigit() for c in field.cells[:200] for char in c.text)
        self.postings: dict[str, list[int]] = defaultdict(list)
        for thing, words in field.words.items():
            for word in set(words):
                self.postings[word].append(numbered[thing])

    @cached_property
    def days(self) -> Days:
        return Days.of([cell.date for cell in self.field.cells])

    @cached_property
    def kind(self) -> str:
        """Finer than the column's own."""
        field, sample = self.field, [cell for cell in self.field.cells[:200] if cell.text]
        if field.kind == "date":
            is_year = all(c.date.precision <= Precision.YEAR for c in sample if c.date)
            return "year" if is_year else "date"
        if field.kind == "number":
            return "number"
        if sum(len(cell.text) for cell in sample) > 45 * len(sample):
            return "prose"
        return "figured" if self.has_numbers else "text"

    def core(self, code: int) -> set[str]:
        """The words that name a cell, less what it has in brackets."""
        text = self.field.texts[self.things[code]]
        words = pieces(re.sub(r"\([^()]{8,}\)", "", text)) or pieces(text)
        return {word for word in words if word not in cues.GRAMMAR} or set(words)


def unfolded_role(col: Col) -> str:
    """What a column of an unfolded sheet was in its table."""
    name = col.field.name
    return "figure" if name == FIGURE else "heading" if name.startswith(HEADING) else "label"


class View:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.cols = [Col(field, at, field is sheet.key) for at, field in enumerate(sheet.fields)]
        self.everything: Mask = np.ones(sheet.size, bool)
        self.starts = Days.of([term and term.period.start for term in sheet.terms])
        self.ends = Days.of([term and term.period.end for term in sheet.terms])
        self.is_over: Mask = np.array([bool(term and term.is_over) for term in sheet.terms], bool)
        self.as_listed = Series("rows", tab.POSITION, tab.BELOW, np.arange(1.0, sheet.size + 1))
        places = np.full(sheet.size, np.nan)
        places[sheet.in_time] = np.arange(1, len(sheet.in_time) + 1)
        self.in_time = Series("time", tab.ORDER, tab.NEXT, places)
        table = sheet.table
        self.heading = frozenset(pieces(f"{table.title} {table.caption}"))
        #: The offices that the whole table is about.
        self.offices = cues.OFFICES & self.heading.union(pieces(table.name))
        self.described = frozenset(pieces(table.description))
        self.headers = frozenset(p for col in self.cols for p in pieces(col.field.name))
        if sheet.is_unfolded:
            self.headers |= {
                p for col in self.cols if not col.field.column.levels for p in col.postings
            }
        self.vocabulary = sorted(self.headers.union(*(col.postings for col in self.cols)))
        self.glossary = glossary(f"{table.caption}. {table.description}", self.vocabulary)


@no_collecting()
def view_of(sheet: Sheet) -> View:
    if not isinstance(sheet.view, View):
        sheet.view = View(sheet)
    return sheet.view
