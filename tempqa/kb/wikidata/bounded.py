"""Wikidata's layout behind an endpoint, where millions of statements may point at one item."""

from tempqa.kb.wikidata import WikidataSchema
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.exploring import starts_with
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Filter, Iri, Literal, Pattern, Select, Triple, Var

_NODE, _LINK, _VALUE = map(Var, ("statement", "link", "value"))
TRIPLES_READ = 1_000  # of those that point at an item by any predicate


class BoundedWikidata(WikidataSchema):
    # No references, and no texts, of which nearly all are external identifiers.
    part_filters = (
        Filter(
            t.function(
                "REGEX", t.function("STR", _LINK), Literal("/(statement|qualifier)/P|#rank$")
            )
        ),
        Filter(t.negate(t.function("sameTerm", _VALUE, t.function("STR", _VALUE)))),
    )

    def pointing_at(self, entity: str, relation: str | None, limit: int) -> list[Pattern]:
        if relation:
            return [
                Select((_NODE,), tuple(super().pointing_at(entity, relation, limit)), limit=limit)
            ]
        # The bound comes before the filter, which might otherwise pass over millions of triples.
        triples = Select((_NODE, _LINK), (Triple(_NODE, _LINK, Iri(entity)),), limit=TRIPLES_READ)
        return [triples, Filter(starts_with(_LINK, v.PS))]
