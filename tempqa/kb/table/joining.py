"""Joins tables to RDF by name: their cells to its things, and their columns to its relations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tempqa.common.text import fold, stems
from tempqa.kb.schema import Run, Schema
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.book import Book
from tempqa.kb.table.relations import office_of
from tempqa.read.tables.model import Table

_HOLDERS_READ = 200

_Words = tuple[str, ...]


def join(tables: Sequence[Table], base: Schema, run: Run) -> Book:
    """A name that several things share equally is left unjoined: a guess would mix up lives."""
    book = Book(tuple(tables))
    own = {(naming.is_relation, fold(naming.text)) for naming in book.namings()}
    theirs: dict[tuple[bool, _Words], dict[str, int]] = defaultdict(dict)
    office_names: dict[str, set[str]] = defaultdict(set)
    titles = {word for sheet in book.sheets for name in office_of(sheet) for word in stems(name)}
    for iri, text, rank, is_relation in base.namings(run):
        if (key := (is_relation, fold(text))) in own:
            theirs[key][iri] = min(max(rank, 0), theirs[key].get(iri, rank))
        if titles and not titles.isdisjoint(stems(text)):
            office_names[iri].update(stems(text))

    joined: dict[str, str] = {}
    dates = base.date_relations(run)
    kinds = {relation.iri: relation.is_date for relation in book.relations}
    for iri, text, _, is_relation in book.namings():
        ranks = theirs.get((is_relation, fold(text)), {})
        best = [other for other, rank in ranks.items() if rank == min(ranks.values())]
        if len(best) == 1 and (not is_relation or kinds.get(iri) == (best[0] in dates)):
            joined.setdefault(iri, best[0])
    for relation in book.relations:
        if isinstance(core := getattr(base.core_terms, relation.meaning, None), str):
            joined[relation.iri] = core
    joined |= dict(_offices(book, joined, office_names, base, run))
    return Book(book.tables, joined)


def _offices(
    book: Book, joined: dict[str, str], names: dict[str, set[str]], base: Schema, run: Run
) -> Iterator[tuple[str, str]]:
    """A column "President" is of the presidency that most of its people hold in the RDF."""
    for sheet in book.sheets:
        if sheet.key and (own := office_of(sheet)):
            people = [joined[thing] for thing in sheet.key.texts if thing in joined]
            held = Counter(
                edge.entity
                for edge in (base.outgoing(run, people[:_HOLDERS_READ]) if people else ())
                if edge.relation == base.core_terms.holds_office and edge.entity
                if names.get(edge.entity, set()).issuperset(stems(own[0]))
            )
            for office, _ in held.most_common(1):
                yield tab.cell_iri(own[0], is_name=True), office
