"""What is assumed of a KB before it is surveyed. Freebase overrides some of it."""

import re
from collections import Counter
from collections.abc import Iterable

from tempqa.kb import meanings
from tempqa.kb.layout.model import Arm, Relation
from tempqa.kb.layout.remarks import REMARK
from tempqa.kb.layout.shapes import SHARED, Shape
from tempqa.kb.loading.json_annotations import ANNOTATED
from tempqa.kb.schema import ALIAS, Run
from tempqa.sparql.terms import RDF, RDFS, XSD

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "xsd": XSD,
    "any": SHARED,
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "org": "http://www.w3.org/ns/org#",
    "time": "http://www.w3.org/2006/time#",
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
}
_NAME_RANKS = {
    **dict.fromkeys(("label", "pref label", "name", "full name", "has name"), 0),
    **dict.fromkeys(("alt label", "alternate name", "alias", "nick", "nickname"), ALIAS),
}
_NO_DATA = (
    ANNOTATED,
    REMARK,
    RDF + "reifies",
    "http://www.openlinksw.com/",  # Virtuoso's own
    "http://www.w3.org/ns/sparql-service-description#",
    "http://www.w3.org/2002/07/owl#",
    *(RDFS + name for name in ("domain", "range", "subPropertyOf", "comment", "isDefinedBy")),
)
_MOST_NAMESPACES = 12
#: CIDOC-CRM's "P14 carried out by".
_CODE = re.compile(r"^[ep]\d{1,3}[abi]? (?=[a-z])")


class Vocabulary:
    type = RDF + "type"

    def is_data(self, link: str) -> bool:
        return not link.startswith(_NO_DATA)

    def spelled_out(self, iri: str) -> str:
        return _CODE.sub("", meanings.spelled_out(iri).lower())

    def name_links(self, links: Iterable[str]) -> dict[str, int]:
        """In Dublin Core a title names a work. Elsewhere it may be somebody's office."""
        names = {link: self.spelled_out(link) for link in links}
        found = {link: _NAME_RANKS[name] for link, name in names.items() if name in _NAME_RANKS}
        titles = (link for link, name in names.items() if name == "title")
        return found | {link: 0 for link in titles if link.startswith("http://purl.org/dc/")}

    def node_types(self, run: Run) -> set[str]:
        """The types that the KB declares to be of nodes that stand for facts."""
        return set()

    def main_pairs(self, shape: Shape) -> list[tuple[Arm, Arm]]:
        return list(filter(None, [shape.main_pair()]))

    def role_arms(self, shape: Shape) -> list[tuple[Arm, Arm, Arm]]:
        return shape.role_arms()

    def corrected(self, relation: Relation) -> Relation:
        return relation

    def prefixes(self, iris: Iterable[str]) -> dict[str, str]:
        """The well-known ones, and one for each of the KB's own common namespaces."""
        found = dict(PREFIXES)
        spaces = Counter(re.sub("[^/#]*$", "", iri) for iri in iris)
        for space, _ in spaces.most_common(_MOST_NAMESPACES):
            if space and space not in found.values() and not space.startswith(_NO_DATA):
                stem = (
                    "schema" if "//schema.org/" in space else "ex" if "example" in space else "kb"
                )
                taken = sum(name.rstrip("0123456789") == stem for name in found)
                found[stem + (str(taken + 1) if taken else "")] = space
        return found
