"""What a KB says of its things in words, beyond the names that its lexicon has."""

from collections.abc import Collection, Iterator

from tempqa.common.batching import batches
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import ALIAS
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDFS, Literal, Select, Triple, Var

_DESCRIPTIONS = (
    *("http://schema.org/description", "https://schema.org/description", RDFS + "comment"),
    *("http://purl.org/dc/terms/description", "http://www.w3.org/2004/02/skos/core#definition"),
)
_THING, _TEXT = Var("thing"), Var("text")
_PER_QUERY = 500


def labels_in(language: str, iris: Collection[str], kb: KnowledgeBase) -> dict[str, str]:
    """Of those that have one in that language."""
    links = [link for link, rank in kb.schema.name_links.items() if rank < ALIAS]
    return dict(sorted(_texts(iris, links, (language,), kb), reverse=True))


def descriptions(iris: Collection[str], kb: KnowledgeBase) -> dict[str, str]:
    links = _DESCRIPTIONS if kb.has_rdf and not kb.log else ()
    return dict(sorted(_texts(iris, links, ("en", ""), kb), reverse=True))


def _texts(
    iris: Collection[str], links: Collection[str], languages: tuple[str, ...], kb: KnowledgeBase
) -> Iterator[tuple[str, str]]:
    tag = t.function("SUBSTR", t.function("LANG", _TEXT), t.integer(1), t.integer(2))
    is_wanted = t.Filter(t.any_of(*(t.op(tag, "=", Literal(code)) for code in languages)))
    named = sorted(iri for iri in iris if links and t.is_an_iri(iri))
    for batch in batches(named, _PER_QUERY):
        each = (
            (t.one_of(_THING, batch), Triple(_THING, t.Iri(x), _TEXT), is_wanted) for x in links
        )
        query = t.united((_THING, _TEXT), (Select((_THING, _TEXT), where) for where in each))
        yield from ((row["thing"].value, row["text"].value) for row in kb.run(query))
