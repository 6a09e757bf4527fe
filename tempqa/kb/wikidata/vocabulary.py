"""Wikidata's namespaces, and the properties that mean something to the stages."""

import re
from functools import lru_cache

from tempqa.kb.schema import CoreTerms
from tempqa.sparql.terms import RDFS, XSD, Iri

WD = "http://www.wikidata.org/entity/"
P = "http://www.wikidata.org/prop/"
WDT = P + "direct/"
PS = P + "statement/"
PSV = PS + "value/"
PQ = P + "qualifier/"
PQV = PQ + "value/"
WIKIBASE = "http://wikiba.se/ontology#"
SKOS = "http://www.w3.org/2004/02/skos/core#"

#: From the node on which a raw dump keeps an item's count of sitelinks, to the item.
ABOUT = "http://schema.org/about"
#: In the IRI of a value that is known to exist, and is not known.
UNKNOWN = "/.well-known/genid/"

PREFIXES = {
    **{"wd": WD, "wdt": WDT, "p": P, "ps": PS, "psv": PSV, "pq": PQ, "pqv": PQV},
    **{"wikibase": WIKIBASE, "rdfs": RDFS, "skos": SKOS, "xsd": XSD},
}

START, END, MOMENT = WDT + "P580", WDT + "P582", WDT + "P585"
SERIES_ORDINAL = WDT + "P1545"


def _relations(ids: str) -> tuple[str, ...]:
    return tuple(WDT + id_ for id_ in ids.split())


#: Author, cites work, published in: most of their facts are in the scholarly graph.
OF_ARTICLES = frozenset(_relations("P50 P2860 P1433"))

CORE_TERMS = CoreTerms(
    instance_of=WDT + "P31",
    subclass_of=WDT + "P279",
    birth=WDT + "P569",
    death=WDT + "P570",
    start=START,
    end=END,
    moment=MOMENT,
    release=WDT + "P577",
    founding=WDT + "P571",
    dissolution=WDT + "P576",
    holds_office=WDT + "P39",
    has_holder=WDT + "P1308",
    occasion=WDT + "P805",
    # replaced by, followed by; replaces, follows
    successors=_relations("P1366 P156"),
    predecessors=_relations("P1365 P155"),
    # office held by head of government, of state, of the organization
    head_offices=_relations("P1313 P1906 P2388"),
    # season of, part of the series, instance of
    editions=_relations("P3450 P179 P31"),
    # instance of, occupation, gender, citizenship, ethnic group, party, genre, playing position
    traits=_relations("P31 P106 P21 P27 P172 P102 P136 P413"),
    posts={
        WDT + "P39": "value",
        # head of government, of state, officeholder, coach, CEO, chair, manager
        **dict.fromkeys(_relations("P6 P35 P1308 P286 P169 P488 P1037"), "subject"),
    },
    # applies to jurisdiction, organization directed, employer, of, country
    bodies=_relations("P1001 P2389 P108 P642 P17"),
    # award received, nominated for
    prizes=_relations("P166 P1411"),
    # spouse, unmarried partner
    partnerships=_relations("P26 P451"),
    # administrative territorial entity, location; country, continent; physical feature, part of
    containers=_relations("P131 P276"),
    regions=_relations("P17 P30"),
    parts=_relations("P706 P361"),
    # citizenship, headquarters, country of origin
    origins=_relations("P27 P159 P495"),
    birthplace=WDT + "P19",
    deathplace=WDT + "P20",
    demonym=WDT + "P1549",
)


@lru_cache(maxsize=20_000)
def form(namespace: str, relation: str) -> Iri:
    """The property of `relation` in another namespace: `p:P39` for `wdt:P39`."""
    return Iri(namespace + relation.rpartition("/")[2])


def resolve(name: str) -> str:
    """Q42, wd:Q42 and its IRI are one entity; P39, p:P39 and wdt:P39 are one relation."""
    found = re.fullmatch(r"(?:\w+:|https?://www\.wikidata\.org/\S*[/:])?([PQ])(\d+)", name)
    if found:
        return (WDT if found[1] == "P" else WD) + found[1] + found[2]
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local if prefix in PREFIXES else name


def wikibase(name: str) -> Iri:
    return Iri(WIKIBASE + name)
