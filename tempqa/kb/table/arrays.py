"""A sheet's `RowArrays`. Each array is made when it is first needed."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from urllib.parse import unquote

import numpy as np

from tempqa.kb.row_arrays import Coded, Days, Floats, Places, Timed, day_number
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.book import Book
from tempqa.kb.table.sheet import Sheet
from tempqa.read.tables.model import Term
from tempqa.temporal import Date, Period, Precision


class SheetArrays:
    def __init__(self, sheet: Sheet, book: Book) -> None:
        self._sheet, self.size = sheet, sheet.size
        self.iri, self.record_of = sheet.record_iri, sheet.record_of
        self._constants = {tab.IN: sheet.iri, tab.OFFICE: book.office(sheet)}
        own = {*sheet.by_relation, *self._constants, tab.ORDER, tab.POSITION}
        self._arms: dict[str, tuple[str | None, str]] = {link: (None, link) for link in own}
        for relation in book.relations if len(book.sheets) == 1 else ():
            (way, *others), is_shared = relation.ways, relation.iri in book.joined.values()
            if way.subject and not (others or is_shared):
                self._arms[relation.iri] = way.subject.predicate, way.value.predicate
        self.things, self.numbers = cache(self._things), cache(self._numbers)
        self.times = cache(self._times)

    def arms(self, relation: str) -> tuple[str | None, str] | None:
        return self._arms.get(relation)

    def amounts(self, column: str, records: Places) -> Sequence[Decimal]:
        if field := self._sheet.by_relation.get(column):
            return field.exact_amounts[records].tolist()  # type: ignore[no-any-return]
        places = self.numbers(column)
        assert places is not None
        return list(map(Decimal, places[records]))

    def with_word(self, column: str, relation: str, word: str) -> Sequence[int] | None:
        field = self._sheet.by_relation.get(column)
        if not (field and relation == tab.HAS_WORD):
            return None
        # A thing has its words from every column that it stands in.
        spelt, own = unquote(word.removeprefix(tab.WORD)), field.coded.code_of
        others = (one for one in self._sheet.fields if one is not field)
        things = (one.coded.things[code] for one in others for code in one.postings.get(spelt, ()))
        return [*field.postings.get(spelt, ()), *(own[thing] for thing in things if thing in own)]

    def _things(self, column: str) -> Coded | None:
        if thing := self._constants.get(column):
            return Coded([thing], {thing: 0}, np.zeros(self.size, np.intp))
        field = self._sheet.by_relation.get(column)
        return field.coded if field and column == field.relation else None

    def _numbers(self, column: str) -> Floats | None:
        if column in (tab.ORDER, tab.POSITION):
            series = self._sheet.in_time if column == tab.ORDER else range(self.size)
            places = np.full(self.size, np.nan)
            places[np.array(series, np.intp)] = np.arange(1, len(series) + 1)
            return places
        field = self._sheet.by_relation.get(column)
        return field.floats if field and column == field.numbers else None

    def _times(self, column: str | None) -> Timed | None:
        if column is None:
            return _timed(self._sheet.terms)
        field = self._sheet.by_relation.get(column)
        if not (field and column == field.dates):
            return None
        moment = cache(lambda date: date and Term(Period(date, date)))
        return _timed(moment(cell.date) for cell in field.cells)


def _timed(of_records: Iterable[Term | None]) -> Timed:
    places: dict[Term, int] = {}
    codes = [places.setdefault(term, len(places)) if term else -1 for term in of_records]
    starts, ends = ([getattr(t.period, side) for t in places] for side in ("start", "end"))
    is_vague = [
        term.is_over or any(date and date.precision < Precision.YEAR for date in dates)
        for term, *dates in zip(places, starts, ends, strict=True)
    ]
    sides = _days([*starts, None]), _days([*ends, None])
    return Timed(list(places), np.array(codes, np.intp), *sides, np.array([*is_vague, False]))


def _days(dates: Sequence[Date | None]) -> Days:
    first = [day_number(date.first) if date else np.nan for date in dates]
    last = [day_number(date.last) if date else np.nan for date in dates]
    return Days(np.array(first), np.array(last))
