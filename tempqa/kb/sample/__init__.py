"""The bundled sample: a few hundred well-known facts, kept in the three tables beside this file.

An entity with no `id` has an IRI of the sample's own. A fact whose start and end are equal took
place at a moment. No accuracy is claimed on the sample.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

import pyoxigraph as ox

from tempqa.kb.wikidata import vocabulary as v
from tempqa.sparql.terms import XSD
from tempqa.temporal import Date
from tempqa.text import fold

CAVEAT = (
    "This is the bundled sample, which has only a few hundred facts. For a real KB, run "
    "`tempqa load FILE... --into DIR`, then ask with `--kb DIR`."
)
_OWN = "urn:tempqa:sample:"


def table(name: str) -> list[dict[str, str]]:
    lines = (Path(__file__).parent / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line for line in lines if not line.startswith("#"))
    return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def wikidata_triples() -> Iterator[ox.Quad]:
    """The sample in Wikidata's layout."""
    relations = {row["name"]: row for row in table("relations")}
    for row in relations.values():
        entity, kind = (
            v.WD + row["property"],
            "Time" if row["datatype"] == "date" else "WikibaseItem",
        )
        yield from _names(entity, row)
        yield _triple(entity, v.WIKIBASE + "directClaim", v.WDT + row["property"])
        yield _triple(entity, v.WIKIBASE + "propertyType", v.WIKIBASE + kind)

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
        if v.WDT + relations[fact["relation"]]["property"] in v.LANDMARKS.partnerships
    ]

    for number, fact in enumerate(facts, 1):
        relation = relations[fact["relation"]]
        subject, node, id_ = iris[fact["subject"]], f"{_OWN}fact:{number}", relation["property"]
        yield _triple(subject, v.P + id_, node)
        value: str | ox.Literal
        if relation["datatype"] == "date":
            value = _date_time(fact["object"])
            yield from _time_value(node, v.PSV + id_, fact["object"])
        else:
            value = iris[fact["object"]]
        yield _triple(node, v.PS + id_, value)
        yield _triple(subject, v.WDT + id_, value)
        yield from _qualifiers(node, fact)


def _qualifiers(node: str, fact: dict[str, str]) -> Iterator[ox.Quad]:
    start, end = fact.get("start"), fact.get("end")
    for relation, date in (
        {v.MOMENT: start} if start == end else {v.START: start, v.END: end}
    ).items():
        if date:
            yield _triple(node, v.form(v.PQ, relation).value, _date_time(date))
            yield from _time_value(node, v.form(v.PQV, relation).value, date)
    if ordinal := fact.get("ordinal"):
        yield _triple(node, v.form(v.PQ, v.SERIES_ORDINAL).value, ox.Literal(ordinal))


def _names(iri: str, row: dict[str, str]) -> Iterator[ox.Quad]:
    yield _triple(iri, v.RDFS + "label", ox.Literal(row["name"], language="en"))
    for alias in filter(None, row["aliases"].split("|")):
        yield _triple(iri, v.SKOS + "altLabel", ox.Literal(alias, language="en"))


def _time_value(node: str, predicate: str, date: str) -> Iterator[ox.Quad]:
    holder = f"{_OWN}time:{date}"
    yield _triple(node, predicate, holder)
    yield _triple(holder, v.WIKIBASE + "timeValue", _date_time(date))
    yield _triple(holder, v.WIKIBASE + "timePrecision", ox.Literal(int(Date.parse(date).precision)))


def _date_time(date: str) -> ox.Literal:
    return ox.Literal(
        f"{Date.parse(date).first}T00:00:00Z", datatype=ox.NamedNode(XSD + "dateTime")
    )


def _triple(subject: str, predicate: str, value: str | ox.Literal) -> ox.Quad:
    term = ox.NamedNode(value) if isinstance(value, str) else value
    return ox.Quad(ox.NamedNode(subject), ox.NamedNode(predicate), term)
