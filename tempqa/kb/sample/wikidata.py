"""The sample in Wikidata's layout. An entity with no `id` has an IRI of the sample's own."""

from collections.abc import Iterator

import pyoxigraph as ox

from tempqa.common.text import fold
from tempqa.kb.engines.oxigraph import triple
from tempqa.kb.sample.tables import table
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.times import time_triples
from tempqa.sparql.terms import RDFS
from tempqa.temporal import Date

_OWN = "urn:tempqa:sample:"


def wikidata_triples() -> Iterator[ox.Quad]:
    relations = {row["name"]: row for row in table("relations")}
    for row in relations.values():
        entity, kind = (
            v.WD + row["property"],
            "Time" if row["datatype"] == "date" else "WikibaseItem",
        )
        yield from _names(entity, row)
        yield triple(entity, v.WIKIBASE + "directClaim", v.WDT + row["property"])
        yield triple(entity, v.WIKIBASE + "propertyType", v.WIKIBASE + kind)

    iris, facts = {}, table("facts")
    for row in table("entities"):
        name = row["name"]
        iris[name] = v.WD + row["id"] if row["id"] else _OWN + "-".join(fold(name))
        yield from _names(iris[name], row)
        if row["type"]:
            facts.append({"subject": name, "relation": "instance of", "object": row["type"]})
    facts += [
        fact | {"subject": fact["object"], "object": fact["subject"]}
        for fact in facts
        if v.WDT + relations[fact["relation"]]["property"] in v.CORE_TERMS.partnerships
    ]

    for number, fact in enumerate(facts, 1):
        relation = relations[fact["relation"]]
        subject, node, id_ = iris[fact["subject"]], f"{_OWN}fact:{number}", relation["property"]
        yield triple(subject, v.P + id_, node)
        if relation["datatype"] == "date":
            own = list(_time(node, v.PS, id_, fact["object"]))
        else:
            own = [triple(node, v.PS + id_, iris[fact["object"]])]
        yield from (*own, ox.Quad(ox.NamedNode(subject), ox.NamedNode(v.WDT + id_), own[0].object))
        yield from _qualifiers(node, fact)


def _qualifiers(node: str, fact: dict[str, str]) -> Iterator[ox.Quad]:
    start, end = fact.get("start"), fact.get("end")
    for relation, date in (
        {v.MOMENT: start} if start == end else {v.START: start, v.END: end}
    ).items():
        if date:
            yield from _time(node, v.PQ, relation.removeprefix(v.WDT), date)
    if ordinal := fact.get("ordinal"):
        yield triple(node, v.form(v.PQ, v.SERIES_ORDINAL).value, ox.Literal(ordinal))


def _names(iri: str, row: dict[str, str]) -> Iterator[ox.Quad]:
    yield triple(iri, RDFS + "label", ox.Literal(row["name"], language="en"))
    for alias in filter(None, row["aliases"].split("|")):
        yield triple(iri, v.SKOS + "altLabel", ox.Literal(alias, language="en"))


def _time(node: str, space: str, id_: str, text: str) -> Iterator[ox.Quad]:
    date = Date.parse(text)
    return time_triples(node, space, id_, date.first, int(date.precision))
