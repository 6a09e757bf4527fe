"""The sample in Freebase's layout. Its MIDs are made up, and so is all that is under `base.`.

In relations.tsv, `freebase` is a property, or a mediator followed by its arms and its dates.
"""

from collections.abc import Iterator

import pyoxigraph as ox

from tempqa.common.text import fold
from tempqa.kb.engines.oxigraph import date_literal, triple
from tempqa.kb.freebase.vocabulary import ALIASES, MEDIATOR, NAME, NS, TYPE
from tempqa.kb.sample.tables import table
from tempqa.temporal import Date

_TYPES = {
    **{"human": "people.person", "country": "location.country", "city": "location.citytown"},
    **{"film": "film.film", "album": "music.album", "book": "book.book", "event": "time.event"},
    **{"public office": "government.government_office_or_title", "currency": "finance.currency"},
}
_RELEASES = {
    "album": "music.album.release_date",
    "book": "book.written_work.date_of_first_publication",
}
_CEO = "Chief Executive Officer"


def freebase_triples() -> Iterator[ox.Quad]:
    entities, facts = table("entities"), table("facts")
    above = {f["subject"]: f["object"] for f in facts if f["relation"] == "subclass of"}
    kinds = {row["name"]: list(_with_supertypes(row["type"], above)) for row in entities}
    types = {kind for own in kinds.values() for kind in own}
    for row in entities:
        iri = _type(row["name"]) if row["name"] in types else _topic(row["name"])
        yield triple(iri, NAME, _english(row["name"]))
        for alias in filter(None, row["aliases"].split("|")):
            yield triple(iri, ALIASES, _english(alias))
        yield from (triple(iri, TYPE, _type(kind)) for kind in kinds[row["name"]])
    yield triple(_topic(_CEO), NAME, _english(_CEO))

    relations = {row["name"]: row for row in table("relations")}
    for number, fact in enumerate(facts, 1):
        relation = relations[fact["relation"]]
        link, subject = relation["freebase"], _topic(fact["subject"])
        if fact["relation"] == "publication date":
            link = next((_RELEASES[k] for k in kinds[fact["subject"]] if k in _RELEASES), link)
        if " " in link:
            yield from _mediated(f"{NS}m.sample_fact_{number}", fact, *link.split())
        elif relation["datatype"] == "date":
            for one in link.split("+"):
                yield from _stated(subject, one, _date(fact["object"]))
        elif link:
            yield from _stated(subject, link, _topic(fact["object"]))


def _mediated(
    node: str, fact: dict[str, str], kind: str, subject: str, value: str, *dates: str
) -> Iterator[ox.Quad]:
    yield triple(NS + kind, MEDIATOR, ox.Literal("true"))
    yield triple(node, TYPE, NS + kind)
    yield from _stated(node, f"{kind}.{subject}", _topic(fact["subject"]))
    yield from _stated(node, f"{kind}.{value}", _topic(fact["object"]))
    if fact["relation"] == _CEO.lower():
        yield from _stated(node, f"{kind}.role", _topic(_CEO))
    for arm, date in zip(dates, (fact["start"], fact["end"]), strict=False):
        yield from _stated(node, f"{kind}.{arm}", _date(date)) if date else ()


def _stated(subject: str, link: str, value: str | ox.Literal) -> Iterator[ox.Quad]:
    """A triple, with the schema of its property."""
    yield triple(subject, NS + link, value)
    expected = "common.topic" if isinstance(value, str) else "type.datetime"
    yield triple(NS + link, NS + "type.property.expected_type", NS + expected)


def _with_supertypes(kind: str, above: dict[str, str]) -> Iterator[str]:
    while kind:
        yield kind
        kind = above.get(kind, "")


def _topic(name: str) -> str:
    return f"{NS}m.sample_{'_'.join(fold(name))}"


def _type(name: str) -> str:
    return NS + _TYPES.get(name, f"base.sample.{'_'.join(fold(name))}")


def _english(text: str) -> ox.Literal:
    return ox.Literal(text, language="en")


def _date(text: str) -> ox.Literal:
    return date_literal(Date.parse(text))
