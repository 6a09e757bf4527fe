"""Rewrites what no query could use, in tempqa's own copy of a user's RDF."""

from collections.abc import Callable, Collection, Iterable, Iterator

import pyoxigraph as ox

from tempqa.common.text import fold
from tempqa.kb import meanings
from tempqa.kb.layout import cidoc
from tempqa.kb.layout.respelling import can_be_respelled, respell_dates
from tempqa.kb.layout.statements import reify_annotations
from tempqa.kb.layout.time_nodes import is_a_time
from tempqa.kb.layout.vocabularies import Vocabulary
from tempqa.sparql.terms import RDFS, Blank, Literal, Value

_LABEL = RDFS + "label"
_GIVEN, _FAMILY = ("given name", "first name"), ("family name", "last name", "surname")


def mend(store: ox.Store, vocabulary: Vocabulary, source: str) -> None:
    reify_annotations(store)
    names = _predicates(store, vocabulary)
    if cidoc.is_used(names):
        cidoc.add_shortcuts(store, names)
        names = _predicates(store, vocabulary)
    name_links = [link for link, rank in vocabulary.name_links(names).items() if not rank]
    store.extend(list(_full_names(store, names, name_links)))
    _name_blank_things(store, [_LABEL, *name_links], vocabulary.type)
    respell_dates(store, names, source)


def _predicates(store: ox.Store, vocabulary: Vocabulary) -> dict[str, str]:
    solutions = store.query("SELECT DISTINCT ?link WHERE { ?subject ?link ?value }")
    assert isinstance(solutions, ox.QuerySolutions)
    return {row[0].value: vocabulary.spelled_out(row[0].value) for row in solutions}


def needs_mending(
    links: Collection[str], pairs: Callable[[str], Iterable[tuple[Value, Value]]]
) -> bool:
    """`pairs` gives the subjects and objects of a predicate."""
    names = {link: Vocabulary().spelled_out(link) for link in links}
    named = (thing for link in Vocabulary().name_links(links) for thing, _ in pairs(link))
    times = (
        value for link in links if meanings.is_of_time(names[link]) for _, value in pairs(link)
    )
    return (
        any(name in _FAMILY for name in names.values())
        or any(isinstance(thing, Blank) for thing in named)
        or cidoc.is_used(links)
        or any(isinstance(value, Literal) and can_be_respelled(value.value) for value in times)
    )


def _triples(store: ox.Store, link: str, subject: ox.NamedNode | None = None) -> Iterator[ox.Quad]:
    return store.quads_for_pattern(subject, ox.NamedNode(link), None)


def _full_names(store: ox.Store, names: dict[str, str], links: list[str]) -> Iterator[ox.Quad]:
    """For people who have only a given name and a family name."""
    for link in (link for link in names if names[link] in _FAMILY):
        for person, _, family, _ in _triples(store, link):
            own = {quad.predicate.value: quad.object for quad in _about(store, person)}
            given = [own[other] for other in own if names[other] in _GIVEN]
            parts = [part.value for part in (*given[:1], family) if isinstance(part, ox.Literal)]
            if parts and own.keys().isdisjoint(links):
                yield ox.Quad(person, ox.NamedNode(_LABEL), ox.Literal(" ".join(parts)))


def _about(store: ox.Store, thing: ox.NamedNode | ox.BlankNode) -> list[ox.Quad]:
    return list(store.quads_for_pattern(thing, None, None))


def _name_blank_things(store: ox.Store, name_links: list[str], type_link: str) -> None:
    """A query cannot mention a blank node. Those of one type and one name become one thing."""
    iris: dict[object, ox.NamedNode] = {}
    for quad in (quad for link in name_links for quad in _triples(store, link)):
        if isinstance(quad.subject, ox.BlankNode) and isinstance(quad.object, ox.Literal):
            own = _about(store, quad.subject)
            kind = min((str(q.object) for q in own if q.predicate.value == type_link), default="")
            if not (kind.endswith("Role>") or is_a_time(kind)):
                words = fold(f"{meanings.local_part(kind)} {quad.object.value}")
                iris.setdefault(quad.subject, ox.NamedNode("urn:tempqa:thing:" + "-".join(words)))
    for blank in iris:
        assert isinstance(blank, ox.BlankNode)
        for quad in [*_about(store, blank), *store.quads_for_pattern(None, None, blank)]:
            store.remove(quad)
            subject, value = (iris.get(end, end) for end in (quad.subject, quad.object))
            store.add(ox.Quad(subject, quad.predicate, value))  # type: ignore[arg-type]
