"""A user's `rdflib.Graph` as an engine."""

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pyoxigraph as ox
import rdflib

from tempqa.common.errors import InputError, KBError
from tempqa.kb.layout.mending import needs_mending
from tempqa.kb.loading.named_graphs import NamedGraphs
from tempqa.sparql.terms import XSD, Blank, Iri, Literal, Row, Value

_parsing = threading.Lock()  # rdflib's parser is not thread-safe


class RdflibEngine:
    name = "rdflib"

    def __init__(self, graph: rdflib.Graph) -> None:
        self._graph = graph

    def __reduce__(self) -> tuple[object, ...]:
        """Only its triples, since the graph's own store may be one that cannot be pickled."""
        return _copied, (list(self._graph),)

    def select(self, query: str) -> Iterator[Row]:
        try:
            with _parsing:
                found = self._graph.query(query)
                if found.type == "ASK":
                    return iter([{"answer": _value(rdflib.Literal(bool(found.askAnswer)))}])
                rows = [
                    {str(var): _value(row[var]) for var in found.vars or () if var in row}
                    for row in map(_bound, found.bindings)
                ]
        except Exception as error:  # rdflib raises bare Exceptions
            raise KBError(f"rdflib could not run a query: {error}") from error
        return iter(rows)


def _copied(triples: list[Any]) -> RdflibEngine:
    graph = rdflib.Graph()
    graph += triples
    return RdflibEngine(graph)


def copy_if_unusable(graph: rdflib.Graph) -> ox.Store | None:
    """A copy, if the graph has several parts, or what only a copy can mend: see `mending`."""
    has_parts = isinstance(graph, rdflib.ConjunctiveGraph)
    links = {str(link) for link in graph.predicates(unique=True)} if not has_parts else set()
    if not (has_parts or needs_mending(links, lambda link: _pairs(graph, link))):
        return None
    try:
        text = graph.serialize(format="nquads" if has_parts else "nt", encoding="utf-8")
        quads = list(ox.parse(text, ox.RdfFormat.N_QUADS, lenient=True))
    except Exception as error:
        raise InputError(f"The graph is not valid RDF: {error}") from None
    store = ox.Store()
    with closing(NamedGraphs()) as graphs:
        store.extend(graphs.merged(quads))
        graphs.date_facts(store)
    return store


def _pairs(graph: rdflib.Graph, link: str) -> Iterator[tuple[Value, Value]]:
    return ((_value(s), _value(o)) for s, o in graph.subject_objects(rdflib.URIRef(link)))


def _bound(row: Any) -> dict[Any, Any]:
    return {var: term for var, term in row.items() if isinstance(term, rdflib.term.Node)}


def _value(term: Any) -> Value:
    if isinstance(term, rdflib.Literal):
        return Literal(str(term), str(term.datatype or XSD + "string"), term.language)
    return Iri(str(term)) if isinstance(term, rdflib.URIRef) else Blank(str(term))
