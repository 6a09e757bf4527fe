"""A sheet as arrays and postings, made once, so that no question has to scan its cells."""

import re
from collections import Counter
from decimal import Decimal
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

import numpy as np

from tempqa.common.memory import no_collecting
from tempqa.common.text import STOPWORDS, fold
from tempqa.encoder.phrases import phrase, words_of
from tempqa.encoder.pieces import Vectors
from tempqa.kb.table.sheet import Field, Sheet
from tempqa.kb.table.unfolding import FIGURE, HEADING
from tempqa.kb.table.words import PIECE, pieces
from tempqa.link.cells.spelling import Spelling, keywords
from tempqa.read.tables.headings import meaning_of
from tempqa.temporal import MONTHS, Precision
from tempqa.understand.spans import values

_MONTHS = {name.lower()[:size] for name in MONTHS for size in (3, None)}
_SAMPLE = 200
_MOST_READ = 20_000  # characters
_PROSE = 45  # characters to a cell
_MOST_OUTCOMES = _MANY_WORDS = _FEW = 4


class Column:
    def __init__(self, field: Field, place: int, sheet: Sheet) -> None:
        self.field, self.place, self.is_key = field, place, field is sheet.key
        self.things, self.code_of, self.codes = field.coded
        self.numbers, self.postings = field.floats, field.postings
        self.filled = int((self.codes >= 0).sum())
        self.has_numbers = 2 * int((~np.isnan(self.numbers)).sum()) > self.filled
        self.has_zeros = self.has_numbers and bool((self.numbers == 0).any())
        self.is_heading = sheet.is_unfolded and field.name.startswith(HEADING)
        self.is_figure = sheet.is_unfolded and field.name == FIGURE
        is_headed = bool(field.column.levels)
        self.title = field.name if is_headed else ""
        self.header, self.meant = keywords(self.title), meaning_of(self.title)
        is_edge = field.kind == "date" and self.meant in ("birth", "death", "start", "end")
        #: With what a header in another language is known to mean.
        self.names = (self.title, self.meant) if is_edge else (self.title,)
        #: What the header says that its cells are: the "date" of "Date of award (UTC)".
        main = takewhile(lambda word: word not in STOPWORDS, pieces(self.title.partition("(")[0]))
        self.head = "".join([*main][-1:])

    def words_of(self, code: int) -> tuple[str, ...]:
        thing = self.things[code]
        return self.field.words.get(thing) or pieces(self.field.texts[thing])

    @cached_property
    def kind(self) -> str:
        """Finer than the field's own."""
        sample = [cell for cell in self.field.cells[:_SAMPLE] if cell.text]
        if self.is_heading or self.is_figure:
            return "heading" if self.is_heading else "figure"
        if self.field.kind == "date":
            is_year = all(c.date.precision <= Precision.YEAR for c in sample if c.date)
            return "year" if is_year else "date"
        openings = (fold(cell.text)[:3] for cell in sample)
        if 2 * sum(not _MONTHS.isdisjoint(words) for words in openings) > len(sample):
            return "day"  # of no year
        if self.field.kind == "number":
            return "number"
        if sum(len(cell.text) for cell in sample) > _PROSE * len(sample):
            return "prose"
        return "figured" if self.has_numbers else "text"

    @cached_property
    def shape(self) -> str:
        """The commonest of its cells': their words, and their marks."""
        sample = (cell.text for cell in self.field.cells[:_SAMPLE] if cell.text)
        shapes = Counter(map(_shape, sample))
        return max(shapes, key=shapes.__getitem__, default="")

    @cached_property
    def scale(self) -> Decimal:
        """What its header says that each of its numbers stands for."""
        said = (values.quantity(f"1 {word.removesuffix('s')}") for word in fold(self.title))
        scale = max((one.value for one in said if one), default=Decimal(1))
        return scale if np.nanmax(self.numbers, initial=0) < scale else Decimal(1)

    @cached_property
    def has_ordinals(self) -> bool:
        sample = [PIECE.match(cell.text) for cell in self.field.cells[:_SAMPLE] if cell.text]
        return 2 * sum(bool(found and found["ordinal"]) for found in sample) > len(sample)

    @cached_property
    def is_sorted(self) -> bool:
        if self.field.kind == "text":
            texts = [cell.text.casefold() for cell in self.field.cells[:_SAMPLE] if cell.text]
            return len(self.things) > _FEW and texts == sorted(texts)
        steps = np.diff(self.numbers[~np.isnan(self.numbers)])
        return len(steps) >= _FEW and bool((steps >= 0).all() or (steps <= 0).all())

    @cached_property
    def meaning(self) -> Vectors:
        cells = (" ".join(text.split()[:3]) for text in islice(self.field.texts.values(), 3))
        return phrase(words_of(" ".join((self.title, *cells))) or (str(self.place),)).meaning

    @cached_property
    def variety(self) -> int:
        """From 0, if its cells mostly repeat, to 3, if none does."""
        return 3 * len(self.things) // max(1, self.filled)

    @cached_property
    def outcomes(self) -> list[str]:
        """The words that open its cells, if those are few: "W 24-10", "L 3-7"."""
        if self.field.kind != "text" or self.is_heading:
            return []
        sample = (pieces(cell.text) for cell in self.field.cells[:_SAMPLE])
        openings = Counter(words[0] for words in sample if words and words[0].isalpha())
        is_few = 1 < len(openings) <= min(_MOST_OUTCOMES, openings.total() - 1)
        return [word for word in openings if word in self.postings] if is_few else []


def _shape(text: str) -> str:
    marks = "".join(mark for mark in '",:%' if mark in text) + (
        "0" if any(map(str.isdigit, text)) else ""
    )
    return f"{min(len(text.split()), _MANY_WORDS)}{'A' if text.istitle() else 'a'}{marks}"


class Index:
    def __init__(self, sheet: Sheet) -> None:
        table = sheet.table
        self.iri, self.size, self.is_unfolded = sheet.iri, sheet.size, sheet.is_unfolded
        self.is_dated, self.has_ranges = sheet.is_dated, sheet.has_ranges
        self.direction = sheet.direction
        #: The rows stand in the order of time; or in its reverse; and whether any begin together.
        self.runs_down = sheet.in_time == list(range(sheet.size))
        self.runs_up = sheet.in_time[::-1] == list(range(sheet.size))
        self.has_ties = bool(sheet.tied)
        self.columns = [Column(field, at, sheet) for at, field in enumerate(sheet.fields)]
        self.key = next((column for column in self.columns if column.is_key), None)
        #: What the whole table is called.
        file_name = " ".join(Path(table.name).stem.replace("-", "_").split("_"))
        self.titles = tuple(filter(None, (table.title, table.caption, file_name)))
        self.in_titles = frozenset(pieces(" ".join((*self.titles, table.description))))
        self.in_headers = frozenset(word for column in self.columns for word in column.header)
        self.in_cells = frozenset(word for column in self.columns for word in column.postings)
        headings = (word for one in self.columns if one.is_heading for word in one.postings)
        about = f"{table.caption}. {table.description}"
        self.sentences = [pieces(one) for one in re.split(r"[.;] ", about[:_MOST_READ])]
        self.spelling = Spelling(self.in_headers.union(headings), self.in_cells, about[:_MOST_READ])

    def is_only_in_titles(self, word: str) -> bool:
        return word in self.in_titles and not (word in self.in_headers or word in self.in_cells)

    @property
    def timing(self) -> str:
        return "terms" if self.has_ranges else "moments" if self.is_dated else "undated"


@no_collecting()
def index_of(sheet: Sheet) -> Index:
    if not isinstance(sheet.view, Index):
        sheet.view = Index(sheet)
    return sheet.view
