"""The patterns for a table's own facts and dates."""

from collections.abc import Sequence

from tempqa.common.errors import InputError
from tempqa.kb.layout.model import Layout
from tempqa.kb.layout.patterns import LayoutPatterns
from tempqa.kb.schema import Stamp
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.book import Book
from tempqa.kb.table.relations import times_of
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Iri, Pattern, Term, Triple, Var


class TablePatterns:
    def __init__(self, book: Book) -> None:
        self.layout = Layout(tab.PREFIXES, book.relations, {})
        self.pairs = LayoutPatterns(self.layout)
        self._ways = {relation.iri: relation.ways for relation in book.relations}
        #: Those whose subject is a row, or a cell.
        self.of_rows = {*tab.LABELS, *(r for sheet in book.sheets for r in sheet.by_relation)}
        times = (times_of(sheet) for sheet in book.sheets)
        self._time_links = {path[0] for own in times for paths in own for path in paths}
        self._has_unknown_ends = any(x and x.is_over for sheet in book.sheets for x in sheet.terms)

    def has(self, relation: str) -> bool:
        if relation in self.of_rows or relation in self._ways:
            return True
        if relation.startswith((tab.COLUMN, tab.NUMBER, tab.DATE)):
            raise InputError(f"The table has no column <{relation}>. `tempqa info` lists them.")
        return False

    def fact(self, relation: str, subject: Term, value: Term, node: Var) -> list[Pattern]:
        if relation not in self.of_rows:
            return self.pairs.fact(relation, subject, value, node)
        return [
            Triple(subject, Iri(relation), value),
            *([Bind(subject, node)] if subject != node else []),
        ]

    def trait(self, relation: str, subject: Term, values: Sequence[Term]) -> t.Expression:
        if relation not in self.of_rows:
            return self.pairs.trait(relation, subject, values)
        return t.any_of(*(t.exists(Triple(subject, Iri(relation), value)) for value in values))

    def row_dates(self, row: Var, start: Stamp, end: Stamp, moment: Stamp) -> list[Pattern]:
        sides = ((tab.START, start), (tab.END, end), (tab.MOMENT, moment))
        return [
            t.optional(*_stamp(row, link, own)) for link, own in sides if link in self._time_links
        ]

    def date(self, relation: str, subject: Term, stamp: Stamp, node: Var) -> list[Pattern]:
        """To match within an OPTIONAL. A thing has a date through each row that is about it."""
        if relation in self.of_rows:
            return _stamp(subject, relation, stamp)
        branches = [
            (
                Triple(node, Iri(way.subject.predicate), subject),
                *_stamp(node, way.value.predicate, stamp),
            )
            for way in self._ways[relation]
            if way.subject
        ]
        return [t.Union(tuple(branches))] if len(branches) > 1 else list(branches[0])

    def dating(self, relation: str, thing: Var) -> list[Triple]:
        if relation in self.of_rows:
            return [Triple(thing, Iri(relation), Var("date"))]
        arms = (way.subject for way in self._ways[relation] if way.subject)
        return [Triple(Var("row"), Iri(arm.predicate), thing) for arm in arms]

    def unknown_end(self, row: Term, mark: Var) -> list[Pattern]:
        return [t.optional(Triple(row, Iri(tab.ENDED), mark))] if self._has_unknown_ends else []


def _stamp(row: Term, link: str, stamp: Stamp) -> list[Pattern]:
    precision = Triple(row, Iri(tab.precision_of(link)), stamp.precision)
    return [Triple(row, Iri(link), stamp.value), t.optional(precision)]
