"""Which of a layout's relations say where things are."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from tempqa.common.copying import replace
from tempqa.common.text import fold
from tempqa.kb.layout.model import Relation
from tempqa.kb.schema import CoreTerms

# A field of `CoreTerms`, and the names that vocabularies have for it.
_NAMES = {
    "containers": """located in, location, located at, situated in, lies in, in, within, inside,
        contained in, contained in place, contained by, containedby, geo within, sf within,
        parent feature, parent adm1, parent adm2, parent adm3, parent adm4, parent place,
        parent region, parent area, region, state, province, canton, county, district,
        municipality, city, town, address locality, address region, held in, took place at,
        located in the administrative territorial entity""",
    "contents": "contains, contains place, geo contains, sf contains, subdivision",
    "regions": "country, parent country, address country, continent",
    "parts": "part of, belongs to, subdivision of",
    "origins": """country of citizenship, headquarters, headquarters location, headquartered in,
        based in, country of origin""",
    "birthplace": "place of birth",
    "deathplace": "place of death",
    "demonym": "demonym",
}
_MEANINGS = {fold(name): field for field, names in _NAMES.items() for name in names.split(",")}


def by_name(relation: Relation) -> str:
    """A field of `CoreTerms`, or "". `inCountry` and `locatedInCountry` are `country`."""
    for name in (relation.usual_name, *relation.names):
        words = tuple(word for word in fold(name) if word not in ("has", "is", "was"))
        bare = tuple(word for word in words if word not in ("located", "in", "on"))
        if meaning := _MEANINGS.get(words) or _MEANINGS.get(bare):
            return meaning
    return ""


def with_places(
    marks: CoreTerms, relations: Iterable[Relation], meaning_of: Callable[[Relation], str]
) -> CoreTerms:
    """A relation may have one of these meanings beside its own: a nationality is a trait too."""
    meant = defaultdict(list)
    for relation in relations:
        if not relation.is_date and (meaning := meaning_of(relation)):
            meant[meaning].append(relation.iri)
    fields: dict[str, Any] = {
        name: (*own, *iris) if isinstance(own := getattr(marks, name), tuple) else own or iris[0]
        for name, iris in meant.items()
    }
    return replace(marks, **fields)
