"""Wikidata's layout behind an endpoint, where millions of statements may point at one item."""

from tempqa.kb.schema import Run
from tempqa.kb.wikidata import WikidataSchema
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.exploring import starts_with
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Filter, Iri, Literal, Pattern, Select, Triple, Var

_SUBJECT, _CLAIM, _NODE, _LINK, _VALUE = map(
    Var, ("subject", "claim", "statement", "link", "value")
)
TRIPLES_READ = 1_000  # of those that point at an item by any predicate


class BoundedWikidata(WikidataSchema):
    # No references, and no texts, of which nearly all are external identifiers.
    part_filters = (
        Filter(
            t.function(
                "REGEX", t.function("STR", _LINK), Literal("/(statement|qualifier)/P|#rank$")
            )
        ),
        Filter(t.negate(t.is_text(_VALUE))),
    )

    def __init__(self, fame_about: str | None = None) -> None:
        self.fame_about = fame_about

    def sample(self, entity: str, relation: str | None, limit: int) -> Select:
        if relation:
            triple = Triple(_NODE, v.form(v.PS, relation), Iri(entity))
            pointing: tuple[Pattern, ...] = (Select((_NODE,), (triple,), limit=limit),)
        else:  # the bound comes before the filter, which might otherwise pass over millions
            triple = Triple(_NODE, _LINK, Iri(entity))
            read = Select((_NODE, _LINK), (triple,), limit=TRIPLES_READ)
            pointing = (read, Filter(starts_with(_LINK, v.PS)))
        # Blazegraph would run a bare triple before the subquery, and so read the whole graph.
        owner = t.optional(Triple(_SUBJECT, _CLAIM, _NODE)), Filter(t.function("BOUND", _SUBJECT))
        columns = (_SUBJECT, _CLAIM, _NODE, t.Bind(Iri(entity), _VALUE))
        return Select(columns, (*pointing, *owner), limit=limit)


def fame_about(run: Run) -> str | None:
    """The query service keeps an item's count of sitelinks on the item, and a raw dump does not."""
    counted = Triple(_SUBJECT, v.wikibase("sitelinks"), _VALUE)
    holders = [row["subject"].value for row in run(Select((_SUBJECT,), (counted,), limit=1))]
    return v.ABOUT if any("Special:EntityData" in holder for holder in holders) else None
