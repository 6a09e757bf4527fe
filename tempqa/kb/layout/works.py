"""What the date of a work is called, where the KB calls it only "date" or "created"."""

from collections.abc import Callable, Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.kb import meanings
from tempqa.kb.layout.model import Relation

_DUBLIN_CORE = "http://purl.org/dc/"
_MADE, _PUBLISHED = ("date created", "date written", "date produced"), ("publication date",)


def with_dates_of_works(
    relations: Sequence[Relation], has_makers: Callable[[str], bool]
) -> Iterator[Relation]:
    """A bare date stands for those of the two that the KB does not tell apart."""
    dated = [one for one in relations if one.is_date]
    made = [one for one in dated if meanings.is_of_making(one.names[0])]
    is_published = any(one.meaning == "release" for one in dated)
    lacking = (*(() if made else _MADE), *(() if is_published else _PUBLISHED))
    for one in relations:
        more: tuple[str, ...] = _MADE if made == [one] else ()
        if one.meaning == "moment":
            is_dublin_core, is_of_works = one.iri.startswith(_DUBLIN_CORE), has_makers(one.iri)
            more = lacking if is_dublin_core or is_of_works else more
            if is_dublin_core and is_of_works and not is_published:
                one = replace(one, meaning="release")
        yield replace(one, names=tuple(dict.fromkeys((*one.names, *more))))
