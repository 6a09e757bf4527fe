"""Writes dated annotations and dated graphs as RDF's reification, which every engine can query."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyoxigraph as ox

from tempqa.kb import meanings
from tempqa.kb.layout.remarks import remark
from tempqa.kb.loading.json_annotations import ANNOTATED
from tempqa.sparql.terms import RDF

Subject = ox.NamedNode | ox.BlankNode
_REIFIES = ox.NamedNode(RDF + "reifies")
_PARTS = tuple(ox.NamedNode(RDF + part) for part in ("subject", "predicate", "object"))
_YEAR = re.compile(r"\d{3}[\dX]|\d\dXX")


def statement(node: Subject, triple: ox.Triple, details: Sequence[ox.Quad]) -> Iterator[ox.Quad]:
    parts = (triple.subject, triple.predicate, triple.object)
    yield from (ox.Quad(node, link, part) for link, part in zip(_PARTS, parts, strict=True))
    yield from (ox.Quad(node, detail.predicate, detail.object) for detail in details)


def validity(store: ox.Store, graph: Subject) -> list[ox.Quad]:
    """What says when a graph's facts held. When it was made or published does not."""
    said = _about(store, graph)
    if any(store.quads_for_pattern(None, ox.NamedNode(ANNOTATED), graph)):  # all is of its triple
        return said if _is_dated(said) else []
    return [detail for detail in said if _says_when(detail)]


def reify_annotations(store: ox.Store) -> None:
    """One with no date stays as it is: to quote a triple is not to state it."""
    reifiers: dict[ox.Triple, list[Subject]] = defaultdict(list)
    for node, _, triple, _ in store.quads_for_pattern(None, _REIFIES, None):
        if isinstance(triple, ox.Triple):
            reifiers[triple].append(node)
    new: list[ox.Quad] = []
    old: list[ox.Quad] = []
    for triple, nodes in reifiers.items():
        for said in _occurrences([_about(store, node) for node in nodes]):
            if _is_dated(said):
                details = [detail for detail in said if detail.predicate != _REIFIES]
                is_its_own = len(said) == len(details) + 1
                node = said[0].subject if is_its_own else ox.BlankNode()
                new += statement(node, triple, details)  # type: ignore[arg-type]
                old += said
    for quad in old:
        store.remove(quad)
    store.extend(new)
    if count := sum(quad.predicate == _PARTS[0] for quad in new):
        remark(store, f"Annotations with dates, read as statements with rdf:subject: {count:,}")


def _occurrences(annotations: list[list[ox.Quad]]) -> list[list[ox.Quad]]:
    """Each `<< s p o >>` is a new node, so a start and an end may lie on two. Two starts differ."""
    links = [link for own in annotations for link in {q.predicate for q in own} - {_REIFIES}]
    are_blank = all(isinstance(own[0].subject, ox.BlankNode) for own in annotations)
    if are_blank and len(links) == len(set(links)):
        return [[quad for own in annotations for quad in own]]
    return annotations


def _about(store: ox.Store, node: Subject) -> list[ox.Quad]:
    return list(store.quads_for_pattern(node, None, None))


def _is_dated(annotation: Sequence[ox.Quad]) -> bool:
    return any(_says_when(detail) or _is_a_date(detail) for detail in annotation)


def _says_when(detail: ox.Quad) -> bool:
    name = meanings.spelled_out(detail.predicate.value)
    if meanings.is_of_the_record(name):
        return False
    if not isinstance(detail.object, ox.Literal):
        is_an_instant = isinstance(detail.object, ox.BlankNode)
        return meanings.is_a_period(name) or (is_an_instant and _is_an_edge(name, False))
    has_a_year = bool(_YEAR.search(detail.object.value))
    return _is_an_edge(name, has_a_year) or (has_a_year and meanings.is_a_period(name))


def _is_an_edge(name: str, may_say_more: bool) -> bool:
    return meanings.date_meaning(name, of_a_fact=may_say_more) in ("start", "end")


def _is_a_date(detail: ox.Quad) -> bool:
    name, value = meanings.spelled_out(detail.predicate.value), detail.object
    if not isinstance(value, ox.Literal) or meanings.is_of_the_record(name, of_a_statement=True):
        return False
    is_named_so = meanings.is_of_time(name) and _YEAR.search(value.value)
    return bool(is_named_so or re.match(r"\d{4}-\d\d-\d\d", value.value))
