"""The paragraphs of a collection and their postings, in SQLite."""

import json
import sqlite3
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempqa.common.copying import replace
from tempqa.common.errors import KBError
from tempqa.passages.text.dating import OPENING, date_of
from tempqa.passages.text.languages import detect
from tempqa.passages.text.periods import periods_in
from tempqa.passages.text.tokens import tokens_of
from tempqa.read.documents.model import Document, Paragraph
from tempqa.temporal import Date, Precision

#: A posting's term is plain, or begins with one of these.
IN_TITLE, IN_HEADING, OF_YEAR = "t:", "h:", "y:"

_TABLES = """
CREATE TABLE encodings (name TEXT, encoding TEXT);
CREATE TABLE pages (paragraph INTEGER PRIMARY KEY, page INTEGER);
CREATE TABLE documents (id INTEGER PRIMARY KEY, name, title, language);
CREATE TABLE paragraphs (
    id INTEGER PRIMARY KEY, document, number, length, text, headings, is_heading, spoken_at
);
-- Pairs of an id and a count, as 32-bit integers. A title's ids are those of documents.
CREATE TABLE postings (term, pairs);
"""
_BATCH = 1_500_000  # postings in memory at a time
_MOST_YEARS = 120  # of one period, that it is found by
_PAIR = np.dtype("<i4")

Ints = NDArray[np.int32]


class Stored(NamedTuple):
    name: str
    title: str
    language: str
    paragraph: Paragraph
    #: That of its document.
    date: Date | None = None

    @property
    def source(self) -> str:
        return f"{self.name}#{self.paragraph.number}"


def write_index(database: sqlite3.Connection, documents: Iterable[Document]) -> None:
    database.executescript(_TABLES)
    postings: dict[str, array[int]] = defaultdict(lambda: array("i"))
    at = waiting = 0

    def flush() -> None:
        rows = ((term, np.asarray(own, _PAIR).tobytes()) for term, own in postings.items())
        database.executemany("INSERT INTO postings VALUES (?, ?)", rows)
        postings.clear()

    for id_, document in enumerate(documents):
        language = detect(" ".join(one.text for one in document.paragraphs[:200]))
        row = (id_, document.name, document.title, language)
        database.execute("INSERT INTO documents VALUES (?, ?, ?, ?)", row)
        database.execute("INSERT INTO encodings VALUES (?, ?)", (document.name, document.encoding))
        for term in set(tokens_of(document.title, language).terms):
            postings[IN_TITLE + term].extend((id_, 1))
        for one in document.paragraphs:
            length, counts = _counted(one, language)
            for term, count in counts.items():
                postings[term].extend((at, count))
            fields = (length, one.text, json.dumps(one.headings), one.is_heading, one.spoken_at)
            database.execute(
                "INSERT INTO paragraphs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (at, id_, one.number, *fields),
            )
            if one.page:
                database.execute("INSERT INTO pages VALUES (?, ?)", (at, one.page))
            at += 1
            if (waiting := waiting + len(counts)) > _BATCH:
                flush()
                waiting = 0
    flush()
    database.execute("CREATE INDEX by_term ON postings (term)")
    database.commit()


def _counted(paragraph: Paragraph, language: str) -> tuple[int, Counter[str]]:
    tokens, heading = tokens_of(paragraph.text, language), " ".join(paragraph.headings)
    above = tokens_of(heading, language)
    periods = (*periods_in(paragraph.text, tokens), *periods_in(heading, above))
    years = {y for one in periods for y in range(one.years[0], one.years[1] + 1)[:_MOST_YEARS]}
    extras = chain((IN_HEADING + t for t in set(above.terms)), (f"{OF_YEAR}{y}" for y in years))
    return len(tokens.terms), Counter(chain(tokens.terms, extras))


class Index:
    """A paragraph goes by its place in the whole collection, from 0."""

    def __init__(self, name: str, database: sqlite3.Connection) -> None:
        self._name, self._database, self._lock = name, database, threading.Lock()
        self.documents: list[tuple[str, str, str]] = self._rows(
            "SELECT name, title, language FROM documents ORDER BY id"
        )
        #: The commonest first.
        self.languages = dict(Counter(row[2] for row in self.documents).most_common())

    @cached_property
    def _places(self) -> Ints:
        rows = self._rows("SELECT document, length FROM paragraphs ORDER BY id")
        return np.array(rows, np.int32).reshape(-1, 2).T.copy()

    @property
    def document_of(self) -> Ints:
        return np.asarray(self._places[0])

    @property
    def lengths(self) -> Ints:
        return np.asarray(self._places[1])

    @cached_property
    def _tables(self) -> set[str]:
        return {name for (name,) in self._rows("SELECT name FROM sqlite_master")}

    @cached_property
    def dates(self) -> list[Date | None]:
        """When each document was written. One year in one title is more likely its subject."""
        openings = defaultdict(list)
        query = "SELECT document, number, text FROM paragraphs WHERE number <= ?"
        for document, *fields in self._rows(query, OPENING):
            openings[document].append(Paragraph(*fields))
        found = [
            date_of(name, title, openings[at], language)
            for at, (name, title, language) in enumerate(self.documents)
        ]
        is_a_record = 2 * sum(map(bool, found)) > max(2, len(found))
        return [x if x and (is_a_record or x.precision > Precision.YEAR) else None for x in found]

    def encodings(self) -> dict[str, str]:
        """By the documents' names. The table is optional in format 1."""
        has_them = "encodings" in self._tables
        return dict(self._rows("SELECT name, encoding FROM encodings")) if has_them else {}

    def postings(self, term: str) -> tuple[Ints, Ints]:
        """The ids, in order, and how often each has the term."""
        rows = self._rows("SELECT pairs FROM postings WHERE term = ? ORDER BY rowid", term)
        pairs = np.frombuffer(b"".join(row[0] for row in rows), _PAIR)
        return pairs[::2], pairs[1::2]

    def paragraph(self, at: int) -> Stored:
        columns = "document, number, text, headings, is_heading, spoken_at"
        (row,) = self._rows(f"SELECT {columns} FROM paragraphs WHERE id = ?", at)
        own = Paragraph(row[1], row[2], tuple(json.loads(row[3])), bool(row[4]), row[5])
        if "pages" in self._tables:  # it is optional in format 1
            for (page,) in self._rows("SELECT page FROM pages WHERE paragraph = ?", at):
                own = replace(own, page=page)
        name, title, language = self.documents[row[0]]
        return Stored(name, title, language, own, self.dates[row[0]])

    def __iter__(self) -> Iterator[Stored]:
        return map(self.paragraph, range(len(self.lengths)))

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise KBError(f"The store {self._name} is damaged ({error}). Load it again.") from None
