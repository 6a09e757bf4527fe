"""Links that come from the user, and displace the linker's own."""

from typing import NamedTuple

from tempqa.result import Link
from tempqa.text import stems


class Settled(NamedTuple):
    #: Each takes the words that it has.
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()
    #: If there are any, no other relation is used.
    only_relations: frozenset[str] | None = None


def links_for(words: str, links: tuple[Link, ...]) -> list[Link]:
    said = set(stems(words))
    return [
        link
        for link in links
        if said and (own := set(stems(link.words))) and (own <= said or said <= own)
    ]
