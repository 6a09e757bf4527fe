"""From "Swiss" to Switzerland, by the KB's own demonyms."""

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Iri, Literal, Select, Var


def recorded_places(kb: KnowledgeBase, adjective: str) -> list[str]:
    """Those of which the KB says that this is their demonym."""
    if not (relation := kb.schema.core_terms.demonym):
        return []
    place, node = Var("place"), Var("statement")
    spellings = dict.fromkeys((adjective.title(), adjective))
    texts = (Literal(text, language=tag) for text in spellings for tag in ("en", None))
    where = t.Union(tuple(tuple(kb.schema.fact(relation, place, text, node)) for text in texts))
    rows = kb.run(Select((place,), (where,), distinct=True))
    return sorted(row["place"].value for row in rows if isinstance(row["place"], Iri))
