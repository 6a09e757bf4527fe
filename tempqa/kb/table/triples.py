"""Writes tables as triples."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

import pyoxigraph as ox

from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.book import Book
from tempqa.kb.table.sheet import Sheet
from tempqa.sparql import terms as t
from tempqa.temporal import Date, Day

_Object = str | t.Literal | ox.BlankNode
_Fact = tuple[str, str, _Object]
#: How the KB writes a day, so that a table's dates compare with its own.
DayWriter = Callable[[Day], t.Literal]


def table_triples(book: Book, day: DayWriter) -> Iterator[str]:
    """As lines of N-Triples, which Oxigraph takes several times faster than objects."""

    @lru_cache(maxsize=100_000)
    def term(value: _Object) -> str:
        if isinstance(value, t.Literal):
            return str(ox.Literal(value.value, datatype=ox.NamedNode(value.datatype)))
        return str(ox.NamedNode(value) if isinstance(value, str) else value)

    for sheet in book.sheets:
        rows = list(map(sheet.record_iri, range(sheet.size)))
        parts = _places(sheet, rows), _terms(sheet, rows, day), _cells(sheet, rows, day)
        for subject, link, value in (fact for part in parts for fact in part):
            yield f"<{subject}> <{link}> {term(value)} .\n"
        if office := book.office(sheet):
            yield from (f"<{row}> <{tab.OFFICE}> {term(office)} .\n" for row in rows)


def _places(sheet: Sheet, rows: list[str]) -> Iterator[_Fact]:
    yield from ((row, tab.IN, sheet.iri) for row in rows)
    in_time = [rows[record] for record in sheet.in_time]
    for place, step, series in ((tab.POSITION, tab.BELOW, rows), (tab.ORDER, tab.NEXT, in_time)):
        yield from ((row, place, t.integer(number)) for number, row in enumerate(series, 1))
        yield from ((row, step, later) for row, later in pairwise(series))


def _terms(sheet: Sheet, rows: list[str], day: DayWriter) -> Iterator[_Fact]:
    for row, term in zip(rows, sheet.terms, strict=True):
        if term and sheet.has_ranges:
            yield from _date(row, tab.START, term.period.start, day)
            yield from _date(row, tab.END, term.period.end, day)
            yield from [(row, tab.ENDED, ox.BlankNode())] if term.is_over else ()
        elif term:
            yield from _date(row, tab.MOMENT, term.period.start, day)


def _cells(sheet: Sheet, rows: list[str], day: DayWriter) -> Iterator[_Fact]:
    for field in sheet.fields:
        for row, thing, number, cell in zip(
            rows, field.things, field.amounts, field.cells, strict=True
        ):
            if thing:
                yield row, field.relation, thing
            if number is not None:
                yield row, field.numbers, t.decimal(number)
            if cell.date:
                yield from _date(row, field.dates, cell.date, day)
        for thing, words in field.words.items():
            yield from ((thing, tab.HAS_WORD, tab.word_iri(word)) for word in dict.fromkeys(words))


def _date(row: str, link: str, date: Date | None, day: DayWriter) -> Iterator[_Fact]:
    if date:
        yield row, link, day(date.first)
        yield row, tab.precision_of(link), t.integer(date.precision)
