"""From "Swiss" to Switzerland: by the KB's own demonyms, or by how English forms them."""

from collections.abc import Iterator

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Iri, Literal, Select, Var

# The name index tries the commonest endings and irregular forms by itself. These are the rest.
_ENDINGS = [
    *(("ic", ""), ("er", ""), ("r", ""), ("ite", ""), ("ite", "e"), ("ean", ""), ("an", "e")),
    *(("ish", ""), ("ish", "ia"), ("ish", "land"), ("i", "ia"), ("i", "a"), ("ese", "e")),
    *(("ese", "o"), ("ese", "ia"), ("ian", "o"), ("ian", "os"), ("an", "as"), ("an", "a")),
    *(("n", ""), ("ian", ""), ("i", ""), ("", "ia"), ("", "istan"), ("", "stan")),
]
_SHORTEST_STEM = 3
_IRREGULAR = dict(
    pair.strip().split(": ")
    for pair in [
        "basque: basque country",
        " breton: brittany",
        " british: united kingdom",
        "\n    burkinabe: burkina faso",
        " catalan: catalonia",
        " congolese: congo",
        " cornish: cornwall",
        "\n    cypriot: cyprus",
        " czech: czech republic",
        " emirati: united arab emirates",
        " flemish: flanders",
        "\n    german: germany",
        " ivorian: ivory coast",
        " lao: laos",
        " lebanese: lebanon",
        " malagasy: madagascar",
        "\n    manx: isle of man",
        " monegasque: monaco",
        " norman: normandy",
        " panamanian: panama",
        "\n    philippine: philippines",
        " saudi: saudi arabia",
        " saxon: saxony",
        " soviet: soviet union",
        "\n    slovene: slovenia",
        " togolese: togo",
        " tuscan: tuscany",
        " venetian: venice",
        "\n    walloon: wallonia",
    ]
)


def place_names(adjective: str) -> Iterator[str]:
    """What the place may be called."""
    if adjective in _IRREGULAR:
        yield _IRREGULAR[adjective]
        return
    for ending, base in _ENDINGS:
        if adjective.endswith(ending) and len(adjective) >= len(ending) + _SHORTEST_STEM:
            yield adjective.removesuffix(ending) + base


def recorded_places(kb: KnowledgeBase, adjective: str) -> list[str]:
    """Those of which the KB says that this is their demonym."""
    if not (relation := kb.schema.landmarks.demonym):
        return []
    place, node = Var("place"), Var("statement")
    spellings = dict.fromkeys((adjective.title(), adjective))
    texts = (Literal(text, language=tag) for text in spellings for tag in ("en", None))
    where = t.Union(tuple(tuple(kb.schema.fact(relation, place, text, node)) for text in texts))
    rows = kb.at_once(lambda: list(kb.run(Select((place,), (where,), distinct=True))))
    return sorted(row["place"].value for row in rows if isinstance(row["place"], Iri))
