"""How a name finds an entity, and an entity its names."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from tempqa.common.text import content, fold

_WORTH_OF_FAME = 0.3


class Entry(NamedTuple):
    label: str
    names: tuple[str, ...]  # the usual name first, which is the label unless the KB has its own
    popularity: float  # from 0 to 1


class Hit(NamedTuple):
    entity: str
    quality: float  # of the match, from 0 to 1; see `matching`
    popularity: float
    #: Whether the name goes on after the phrase: "Dunmere" for "Dunmere United".
    cut_short: bool = False
    #: Whether the name begins with "The".
    has_article: bool = False

    @property
    def merit(self) -> float:
        """What orders the hits for one phrase."""
        return self.quality + _WORTH_OF_FAME * self.popularity


class Lexicon(Protocol):
    """Every method takes a batch, since a remote lexicon allows few round trips."""

    def find(
        self, phrases: Collection[str], among: Collection[str] | None = None
    ) -> dict[str, list[Hit]]:
        """The best entities that each phrase may name, best first; `among` narrows the search."""
        ...

    def whole_names(self, phrases: Collection[str]) -> set[str]:
        """Those of the phrases that are a whole name, give or take an article or a typo."""
        ...

    def look_closer(self, phrases: Sequence[str]) -> None:
        """A lexicon that can afford few searches makes them for the first of these."""
        ...

    def entries(self, iris: Collection[str]) -> dict[str, Entry]:
        """The names of those entities and relations that have any."""
        ...

    def relations(self, phrases: Collection[str]) -> list[str]:
        """Relations that have one of the phrases for a name, in any inflection."""
        ...


def exact_names(phrase: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Those of the thing that the KB calls just that, its label first."""
    hits = lexicon.find([phrase])[phrase][:1]
    for entry in lexicon.entries([hit.entity for hit in hits]).values():
        if content(fold(phrase)) in (content(fold(name)) for name in entry.names):
            return entry.label, *entry.names
    return ()
