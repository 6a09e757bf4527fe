"""The schema of tables, laid over that of the RDF which they were loaded with.

A relation that both have gives the facts of both, so dates that conflict are both found.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from msgspec import structs

from tempqa.common.copying import replace
from tempqa.kb.layout import PlainSchema
from tempqa.kb.layout.exploring import LayoutExplorer
from tempqa.kb.layout.model import Layout
from tempqa.kb.schema import CoreTerms, Edge, Naming, Run, Schema, Stamp
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.book import Book
from tempqa.kb.table.patterns import TablePatterns
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Comment, Literal, Pattern, Term, Value, Var
from tempqa.temporal import Date, Day, Precision


class TableSchema:
    def __init__(self, book: Book, rdf: Schema | None = None) -> None:
        self.book, self.rdf = book, rdf
        self._base: Schema = rdf or PlainSchema(Layout({}, (), {}))
        self._own = TablePatterns(book)
        self._explorer = LayoutExplorer(self._own.layout)
        self._shared = set(book.joined.values())
        self.name = rdf.name if rdf else "table"
        self.prefixes: Mapping[str, str] = {**self._base.prefixes, **tab.PREFIXES}
        self.core_terms = _completed(self._base.core_terms, self._own.pairs.core_terms)
        own = (f"{table.name}: {warning}" for table in book.tables for warning in table.warnings)
        self.warnings: tuple[str, ...] = (*self._base.warnings, *own)
        unread = {thing: text for one in book.sheets for thing, text in one.unread_dates().items()}
        self.unread_dates: Mapping[str, str] = {**self._base.unread_dates, **unread}
        self.fame_link, self.fame_about = self._base.fame_link, self._base.fame_about

    def is_of_a_row(self, relation: str) -> bool:
        return relation in self._own.of_rows

    def _sides(self, relation: str) -> tuple[bool, bool]:
        """Whether the RDF has the relation, and whether a table has."""
        is_own = self._own.has(relation)
        return not is_own or relation in self._shared, is_own

    def _sources(self, relation: str) -> list[Schema | TablePatterns]:
        return list(compress([self._base, self._own], self._sides(relation)))

    def resolve(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        return tab.PREFIXES[prefix] + local if prefix in tab.PREFIXES else self._base.resolve(name)

    def fact(self, relation: str, subject: Term, value: Term, node: Var) -> list[Pattern]:
        found = [one.fact(relation, subject, value, node) for one in self._sources(relation)]
        return found[0] if len(found) == 1 else [t.Union(tuple(map(tuple, found)))]

    def qualifier(self, relation: str, node: Var, value: Term) -> list[Pattern]:
        if self._own.has(relation) and self.is_of_a_row(relation):  # the fact's other cells
            return [t.Triple(node, t.Iri(relation), value)]
        return self._base.qualifier(relation, node, value)

    def trait(self, relation: str, subject: Term, values: Sequence[Term]) -> t.Expression:
        return t.any_of(*(one.trait(relation, subject, values) for one in self._sources(relation)))

    def fact_dates(
        self, relation: str, node: Var, start: Stamp, end: Stamp, moment: Stamp
    ) -> list[Pattern]:
        in_rdf, in_table = self._sides(relation)
        theirs = self._base.fact_dates(relation, node, start, end, moment) if in_rdf else []
        return theirs + self._own.row_dates(node, start, end, moment) * in_table

    def date(
        self,
        relation: str,
        subject: Term,
        stamp: Stamp,
        node: Var,
        *,
        only_first: bool,
        by: Day | None = None,
    ) -> list[Pattern]:
        def of_rdf(stamp: Stamp, node: Var) -> list[Pattern]:
            return self._base.date(relation, subject, stamp, node, only_first=only_first, by=by)

        def of_table(stamp: Stamp, node: Var) -> list[Pattern]:
            in_time = [t.keep(t.op(stamp.value, "<=", self.day(by)))] if by else []
            return [t.optional(*self._own.date(relation, subject, stamp, node), *in_time)]

        in_rdf, in_table = self._sides(relation)
        if not (in_rdf and in_table):
            return of_table(stamp, node) if in_table else of_rdf(stamp, node)
        name = stamp.value.name
        theirs, own = ((*Stamp.named(name + s), Var(f"{name}{s}Record")) for s in ("Rdf", "Row"))
        is_own = t.op(turn := Var(name + "Turn"), "=", t.integer(2))
        return [
            *of_rdf(Stamp(*theirs[:2]), theirs[2]),
            *of_table(Stamp(*own[:2]), own[2]),
            Comment("The RDF and the table may differ, so each has its turn"),
            t.Values((turn,), ((t.integer(1),), (t.integer(2),))),
            t.keep(
                t.function(
                    "IF",
                    is_own,
                    t.function("BOUND", own[0]),
                    t.any_of(t.function("BOUND", theirs[0]), t.negate(t.function("BOUND", own[0]))),
                )
            ),
            *(
                Bind(t.function("IF", is_own, mine, other), var)
                for var, mine, other in zip((*stamp, node), own, theirs, strict=True)
            ),
        ]

    def dating(self, relation: str, thing: Var) -> list[t.Triple]:
        return [triple for one in self._sources(relation) for triple in one.dating(relation, thing)]

    def unknown_end(self, relation: str, node: Term, mark: Var) -> list[Pattern]:
        theirs = self._base.unknown_end(relation, node, mark) if self._sides(relation)[0] else []
        return theirs + self._own.unknown_end(node, mark)

    def ordinal(self, node: Var, ordinal: Var) -> list[Pattern]:
        return self._base.ordinal(node, ordinal)

    def day(self, day: Day, precision: Precision = Precision.DAY) -> Literal:
        return self._base.day(day, precision)

    def read_date(self, value: Value, precision: Value | None) -> Date | None:
        return self._base.read_date(value, precision)

    def is_known(self, value: Value) -> bool:
        return self._base.is_known(value)

    def outgoing(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        theirs = self.rdf.outgoing(run, entities) if self.rdf else []
        return theirs + self._explorer.outgoing(run, entities)

    def incoming(
        self, run: Run, targets: Sequence[tuple[str, str | None]], limit: int
    ) -> list[Edge]:
        shared = [pair for pair in targets if pair[1] is None or self._sides(pair[1])[0]]
        theirs = self.rdf.incoming(run, shared, limit) if self.rdf and shared else []
        return theirs + self._explorer.incoming(run, targets, limit)

    def glance(self, run: Run, entities: Sequence[str], relations: Sequence[str]) -> list[Edge]:
        shared = [relation for relation in relations if self._sides(relation)[0]]
        theirs = self.rdf.glance(run, entities, shared) if self.rdf and shared else []
        return theirs + self._explorer.glance(run, entities, relations)

    def date_relations(self, run: Run) -> set[str]:
        columns = {link for link in self._own.of_rows if link.startswith(tab.DATE)}
        return self._base.date_relations(run) | self._explorer.date_relations(run) | columns

    @property
    def name_links(self) -> Mapping[str, int]:
        return self._base.name_links

    def naming(self, iri: str, link: str, name: Literal) -> Naming | None:
        return self._base.naming(iri, link, name)

    def default_name(self, iri: str) -> str | None:
        return self._base.default_name(iri)

    def relation_namings(self, run: Run) -> Iterator[Naming]:
        return self._base.relation_namings(run)

    def dated_facts(self, run: Run) -> dict[str, int]:
        return self._base.dated_facts(run)

    def namings(self, run: Run) -> Iterator[Naming]:
        """To be listed before the tables' triples are added, which the RDF's schema would name."""
        yield from self.rdf.namings(run) if self.rdf else ()
        yield from self.book.namings()

    def prominence(self, run: Run) -> Iterator[tuple[str, int]]:
        yield from self.rdf.prominence(run) if self.rdf else ()
        fields = (field for sheet in self.book.sheets for field in sheet.fields)
        yield from Counter(x for f in fields if f.kind == "text" for x in f.things if x).items()


def _completed(theirs: CoreTerms, own: CoreTerms) -> CoreTerms:
    def both(first: object, second: object) -> object:
        if isinstance(first, tuple) and isinstance(second, tuple):
            return tuple(dict.fromkeys(first + second))
        return first or second

    fields = {
        name: both(value, getattr(own, name)) for name, value in structs.asdict(theirs).items()
    }
    return replace(theirs, **{**fields, "posts": {**own.posts, **theirs.posts}})  # type: ignore[arg-type]
