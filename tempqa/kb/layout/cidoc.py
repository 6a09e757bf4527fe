"""CIDOC-CRM keeps a thing's own dates and its maker on events. This gives them to the thing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from tempqa.kb import meanings
from tempqa.kb.engines.oxigraph import date_literal
from tempqa.kb.layout import dates
from tempqa.kb.layout.remarks import remark
from tempqa.sparql.terms import RDFS, Literal
from tempqa.temporal import Date, Precision, edtf

_PROPERTY = re.compile(r"(P\d{1,3}[ab]?)(i?)_\w")
#: By the property from an event to its thing: what the event's date is to that, and its agent.
_EVENTS = {
    "P98": ("birthDate", ""),
    "P100": ("deathDate", ""),
    "P95": ("formationDate", ""),
    "P99": ("dissolutionDate", ""),
    "P108": ("dateCreated", "creator"),
    "P94": ("dateCreated", "creator"),
    "P24": ("dateAcquired", ""),
    "P13": ("dateDestroyed", ""),
}
_TIME_SPAN, _AGENT, _CONTENT = "P4", "P14", "P190"
_BOUNDS = (("P82a", "P82b"), ("P81a", "P81b"), ("P82", "P82"), ("P81", "P81"))
_APPELLATIONS = ("P102", "P131", "P1")
_SHORTCUTS = "urn:tempqa:cidoc#"
_LABEL = ox.NamedNode(RDFS + "label")

_Term = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple


def is_used(links: Iterable[str]) -> bool:
    return any(meanings.local_part(link).startswith("P4_has_time") for link in links)


def add_shortcuts(store: ox.Store, links: Iterable[str]) -> None:
    graph = _Graph(store, links)
    graph.coarsen_spans()
    graph.name_things()
    graph.date_things()
    remark(store, "CIDOC-CRM's events give their dates and their makers to the things themselves")


class _Graph:
    def __init__(self, store: ox.Store, links: Iterable[str]) -> None:
        self._store = store
        #: By each property's code, in its own direction, whichever way it was written.
        self._values: dict[str, dict[_Term, list[_Term]]] = defaultdict(dict)
        self._links: dict[str, ox.NamedNode] = {}
        wanted = {*_EVENTS, *_APPELLATIONS, _TIME_SPAN, _AGENT, _CONTENT}.union(*_BOUNDS)
        for link in links:
            if (found := _PROPERTY.match(meanings.local_part(link))) and found[1] in wanted:
                self._links[found[1]] = ox.NamedNode(link)
                for quad in store.quads_for_pattern(None, ox.NamedNode(link), None):
                    ends: list[_Term] = [quad.subject, quad.object]
                    start, end = reversed(ends) if found[2] else ends
                    self._values[found[1]].setdefault(start, []).append(end)

    def coarsen_spans(self) -> None:
        """Outer bounds are written as days, so 1 January to 31 December is only a year."""
        codes = _BOUNDS[0]
        for span in self._values[codes[0]]:
            if bounds := self._bounds(span, codes):
                for code, date in zip(codes, bounds, strict=True):
                    self._remove(span, self._links[code])
                    self._add(span, self._links[code], date_literal(date))

    def name_things(self) -> None:
        for code in _APPELLATIONS:
            for thing, appellations in self._values[code].items():
                names = [name for one in appellations for name in self._texts(one)]
                for name in [] if self._labels(thing) else names:
                    self._add(thing, _LABEL, name)

    def date_things(self) -> None:
        for code, (dated, agent) in _EVENTS.items():
            for event, things in self._values[code].items():
                # "Production of the Heron Vase" would compete with the vase for its name.
                self._remove(event, _LABEL)
                facts = [(dated, when) for when in self._when(event)]
                facts += [(agent, who) for who in self._of(event, _AGENT) if agent]
                for thing in things:
                    for name, value in facts:
                        self._add(thing, ox.NamedNode(_SHORTCUTS + name), value)

    def _when(self, event: _Term) -> Iterator[_Term]:
        """In EDTF; or as it is written, to be respelled or reported."""
        for span in self._of(event, _TIME_SPAN):
            if bounds := next(filter(None, (self._bounds(span, own) for own in _BOUNDS)), None):
                yield ox.Literal("/".join(map(str, dict.fromkeys(bounds))))
            else:
                yield from self._of(span, "P82") or self._labels(span)

    def _bounds(self, span: _Term, codes: tuple[str, str]) -> tuple[Date, Date] | None:
        texts = (x.value for c in codes for x in self._of(span, c)[:1] if isinstance(x, ox.Literal))
        found = [date for text in texts if (date := dates.read_date(Literal(text), None))]
        return _coarsest(*found) if len(found) == 2 else None

    def _of(self, node: _Term, code: str) -> list[_Term]:
        return self._values[code].get(node, [])

    def _texts(self, appellation: _Term) -> list[_Term]:
        if isinstance(appellation, ox.Literal):
            return [appellation]
        return self._of(appellation, _CONTENT) or self._labels(appellation)

    def _labels(self, node: _Term) -> list[_Term]:
        return [quad.object for quad in self._quads(node, _LABEL)]

    def _quads(self, node: _Term, link: ox.NamedNode) -> list[ox.Quad]:
        if not isinstance(node, ox.NamedNode | ox.BlankNode):
            return []
        return list(self._store.quads_for_pattern(node, link, None))

    def _remove(self, node: _Term, link: ox.NamedNode) -> None:
        for quad in self._quads(node, link):
            self._store.remove(quad)

    def _add(self, node: _Term, link: ox.NamedNode, value: _Term) -> None:
        if isinstance(node, ox.NamedNode | ox.BlankNode):
            self._store.add(ox.Quad(node, link, value))


def _coarsest(start: Date, end: Date) -> tuple[Date, Date]:
    """The same time in whole decades, years or months, if it is so many."""
    whole = edtf.covering(start, end)
    if whole and (whole.first, whole.last) == (start.first, end.last):
        return whole, whole
    for precision in (Precision.YEAR, Precision.MONTH):
        first, last = start.coarsened(precision), end.coarsened(precision)
        if (first.first, last.last) == (start.first, end.last):
            return first, last
    return start, end
