"""The triples of Wikidata that lie around one question's candidates."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeVar

import pyoxigraph as ox

from tempqa.common.batching import batches
from tempqa.common.budget import Budget
from tempqa.kb.engine import runner
from tempqa.kb.engines.oxigraph import triple
from tempqa.kb.remote import names
from tempqa.kb.remote.endpoint import EndpointEngine
from tempqa.kb.remote.knowledge_base import Remote, RemoteKB
from tempqa.kb.schema import ALIAS, Naming
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.exploring import starts_with
from tempqa.kb.wikidata.times import time_triples
from tempqa.kb.wikidata.vocabulary import form, wikibase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDFS, Bind, Filter, Iri, Literal, Pattern, Row, Select, Triple, Var

#: Of the facts that point at an entity by a candidate's relation.
MOST_FACTS = 2_000
_BATCH, _BRANCHES = 300, 40
_SUBJECT, _CLAIM, _NODE, _LINK, _VALUE, _TIME, _PRECISION = map(
    Var, ("subject", "claim", "statement", "link", "value", "time", "precision")
)

_PARTS = Triple(_NODE, _LINK, _VALUE)

Item = TypeVar("Item")


def property_triples(remote: Remote) -> Iterator[ox.Quad]:
    for naming in remote.schema.relation_namings(_Slice(remote).run):
        property_ = form(v.WD, naming.iri).value
        yield _name(property_, naming)
        yield triple(property_, v.WIKIBASE + "directClaim", naming.iri)
    for relation in sorted(remote.date_relations):
        yield triple(form(v.WD, relation).value, v.WIKIBASE + "propertyType", v.WIKIBASE + "Time")


def triples_around(
    kb: RemoteKB, relations: Collection[str], targets: Collection[tuple[str, str]]
) -> Iterator[ox.Quad]:
    """All that the linker has looked at in `kb`, and two hops along the candidates' relations.

    `targets` are the (entity, relation) from which the candidates' queries go backwards.
    """
    own, marks = _Slice(kb.remote), kb.schema.core_terms
    own.fetch(kb.subjects.items, ())
    own.fetch_pairs((e.subject, e.relation) for edges in kb.targets.items.values() for e in edges)
    own.fetch_pairs(key for key, edges in kb.glances.items.items() if edges)
    edges = kb.schema.incoming(own.run, sorted(targets), MOST_FACTS) if targets else []
    first = {edge.subject for edge in edges} | own.values(kb.subjects.items, relations)
    wanted = sorted({*relations, *marks.of_a_thing})
    own.fetch(first, wanted)
    own.fetch(own.values(first, set(relations) - marks.of_a_thing) - first, wanted)
    own.fetch(own.values(own.subjects, [marks.instance_of or ""]), [marks.subclass_of or ""])
    yield from own.statements()

    named = kb.names.named.items
    for batch in _sorted_batches(own.things - named.keys()):
        named = named | names.named(own.run, kb.schema, batch)
    for iri in sorted((own.things | kb.names.found) & named.keys()):
        yield from (_name(iri, naming) for naming in named[iri].namings)
        if named[iri].fame:
            yield triple(iri, v.WIKIBASE + "sitelinks", ox.Literal(named[iri].fame))


class _Slice:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        #: By subject and relation, the rows of each statement.
        self._rows: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(dict)
        self._whole: set[str] = set()
        self.things: set[str] = set()

    @property
    def subjects(self) -> set[str]:
        return {subject for subject, _ in self._rows}

    def run(self, query: Select) -> Iterator[Row]:
        engine = EndpointEngine(self._remote.endpoint, Budget())
        return runner(engine, v.PREFIXES)(query)

    def fetch(self, subjects: Iterable[str], relations: Sequence[str]) -> None:
        """With no relations, every statement."""
        claims = [t.op(_CLAIM, "=", form(v.P, relation)) for relation in relations]
        wanted = Filter(t.any_of(*claims) if claims else starts_with(_CLAIM, v.P))
        for batch in _sorted_batches(set(subjects) - self._whole, _BATCH if relations else 20):
            self._add(t.one_of(_SUBJECT, batch), Triple(_SUBJECT, _CLAIM, _NODE), wanted, _PARTS)
            self._whole.update(() if relations else batch)

    def fetch_pairs(self, pairs: Iterable[tuple[str, str]]) -> None:
        new = {pair for pair in pairs if pair[0] not in self._whole and pair not in self._rows}
        # With VALUES for the predicate too, Virtuoso may scan the whole graph. So would Blazegraph,
        # if the parts were matched outside the branches.
        branches = [
            Select(
                (_SUBJECT, Bind(claim, _CLAIM), _NODE, _LINK, _VALUE),
                (t.one_of(_SUBJECT, batch), Triple(_SUBJECT, claim, _NODE), _PARTS),
            )
            for relation in sorted({relation for _, relation in new})
            for claim in [form(v.P, relation)]
            for batch in _sorted_batches(subject for subject, own in new if own == relation)
        ]
        for some in batches(branches, _BRANCHES):
            self._add(t.union(some))

    def values(self, subjects: Collection[str], relations: Collection[str]) -> set[str]:
        return {
            row["value"].value
            for (subject, relation), statements in self._rows.items()
            if subject in subjects and relation in relations
            for rows in statements.values()
            for row in rows
            if row["link"] == form(v.PS, relation) and _is_item(row["value"])
        }

    def statements(self) -> Iterator[ox.Quad]:
        for (subject, relation), statements in sorted(self._rows.items()):
            ranks = {
                node: next((r["value"].value for r in rows if r["link"] == wikibase("rank")), "")
                for node, rows in statements.items()
            }
            has_preferred = v.WIKIBASE + "PreferredRank" in ranks.values()
            for node, rows in sorted(statements.items()):
                own = [quad for row in rows for quad in self._parts(node, row)]
                main = [q.object for q in own if q.predicate.value == form(v.PS, relation).value]
                is_best = "Preferred" in ranks[node] or not (has_preferred or "Depr" in ranks[node])
                if main:
                    yield from (triple(subject, form(v.P, relation).value, node), *own)
                if main and is_best:
                    yield ox.Quad(ox.NamedNode(subject), ox.NamedNode(relation), main[0])

    def _parts(self, node: str, row: Row) -> Iterator[ox.Quad]:
        link, value = row["link"].value, row["value"]
        if "/value/" in link:
            date = "time" in row and self._remote.schema.read_date(row["time"], None)
            if date and "precision" in row:
                space, _, id_ = link.partition("value/")
                yield from time_triples(node, space, id_, date.first, int(row["precision"].value))
        elif isinstance(value, Iri):
            yield triple(node, link, value.value)
        elif isinstance(value, Literal) and value.datatype != t.XSD + "dateTime":
            datatype = None if value.language else ox.NamedNode(value.datatype)
            yield triple(
                node, link, ox.Literal(value.value, datatype=datatype, language=value.language)
            )

    def _add(self, *selector: Pattern) -> None:
        is_part = Literal("/(statement|qualifier)/(value/)?P|#rank$")
        is_text = t.is_text(_VALUE)
        is_kept = t.any_of(t.negate(is_text), t.op(_LINK, "=", form(v.PQ, v.SERIES_ORDINAL)))
        where = (
            *selector,
            Filter(t.function("REGEX", t.function("STR", _LINK), is_part)),
            t.keep(is_kept),
            t.optional(Triple(_VALUE, wikibase("timeValue"), _TIME)),
            t.optional(Triple(_VALUE, wikibase("timePrecision"), _PRECISION)),
        )
        fetched: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(dict)
        columns = (_SUBJECT, _CLAIM, _NODE, _LINK, _VALUE, _TIME, _PRECISION)
        for row in self.run(Select(columns, where)):
            key = (row["subject"].value, form(v.WDT, row["claim"].value).value)
            if isinstance(row["statement"], Iri):
                fetched[key].setdefault(row["statement"].value, []).append(row)
                self.things.update(x.value for x in (row["subject"], row["value"]) if _is_item(x))
        self._rows |= fetched


def _is_item(value: t.Value) -> bool:
    return (
        isinstance(value, Iri)
        and not value.value.startswith(v.WIKIBASE)
        and (value.value.startswith(v.WD + "Q") or not value.value.startswith("http"))
    )


def _name(iri: str, naming: Naming) -> ox.Quad:
    link = v.SKOS + "altLabel" if naming.rank >= ALIAS else RDFS + "label"
    return triple(iri, link, ox.Literal(naming.text, language="mul" if naming.rank == 1 else "en"))


def _sorted_batches(items: Iterable[Item], size: int = _BATCH) -> Iterator[list[Item]]:
    return batches(sorted(items, key=repr), size)
