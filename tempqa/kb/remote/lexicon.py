"""The lexicon of one question, on a KB that has no local index.

The things that the question's words may name are fetched, and then matched as local names are.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from tempqa.common.text import STOPWORDS, content, fold
from tempqa.kb.lexicon import Entry, Hit
from tempqa.kb.names.index import NameIndex
from tempqa.kb.names.matching import WHOLE
from tempqa.kb.names.tables import LINKS_PER_SITELINK, popularity
from tempqa.kb.remote import names
from tempqa.kb.remote.names import Named
from tempqa.kb.remote.rounds import Rounds
from tempqa.kb.schema import Naming, Run, Schema

_MOST_SEARCHES = 3  # phrases, for one question
_FAMOUS = 0.7

#: Ever wider searches for a phrase, each giving (IRI, name).
Search = Callable[[str], Iterator[list[tuple[str, str]]]]


class RemoteLexicon:
    def __init__(
        self, schema: Schema, relations: NameIndex, rounds: Rounds, search: Search, question: str
    ) -> None:
        self._schema, self._relations, self._search = schema, relations, search
        self._stretches = list(names.stretches(question))
        self._exact = rounds.lookup(self._fetch_exact, None)
        self._searched = rounds.lookup(self._fetch_searched, None)
        self.named = rounds.lookup(lambda run, iris: names.named(run, schema, iris), Named())
        #: The things that a name has led to. Others are known only as their neighbours.
        self.found: set[str] = set()
        self._search_hits: dict[str, list[tuple[str, str]]] = {}
        self._indexes: dict[frozenset[str], NameIndex] = {}

    def know(self, things: Iterable[str]) -> None:
        """Things that are their own names."""
        texts = ((iri, self._schema.default_name(iri) or "") for iri in things)
        self._add({iri: Named((Naming(iri, text, 0, False),)) for iri, text in texts})

    def find(
        self, phrases: Collection[str], among: Collection[str] | None = None
    ) -> dict[str, list[Hit]]:
        if among is not None:
            return self._index(self.entries(among)).find(phrases, among)
        self._look_up(phrases)
        return self._index(self.found).find(phrases)

    def whole_names(self, phrases: Collection[str]) -> set[str]:
        self._look_up(phrases)
        return self._index(self.found).whole_names(phrases)

    def look_closer(self, phrases: Sequence[str]) -> None:
        hits = self.find(phrases)
        whole = self.whole_names([text for text in self._stretches if len(_words(text)) > 1])
        known = [*map(_words, whole)]
        wanted: list[str] = []
        for phrase in dict.fromkeys(phrases):
            words = _words(phrase)
            is_famous = any(h.quality >= WHOLE and h.popularity > _FAMOUS for h in hits[phrase])
            # Other readings of the question cut the same name longer, or shorter.
            is_recut = any(words <= own or own <= words for own in map(_words, wanted))
            if not (is_famous or is_recut or any(words <= own for own in (*known, STOPWORDS))):
                wanted.append(phrase)
        new = [p for p in wanted if p not in self._searched.items]
        spent = len(self._searched.items) + len(self._searched.lacking)
        self._searched.get(new[: max(0, _MOST_SEARCHES - spent)])

    def entries(self, iris: Collection[str]) -> dict[str, Entry]:
        found = self._relations.entries(iris)
        own = self.named.get(iri for iri in iris if iri not in found)
        moved = self.named.get(one.redirect for one in own.values() if one.redirect)
        for iri, one in own.items():
            one = moved[one.redirect] if one.redirect else one
            if texts := [naming.text for naming in sorted(one.namings, key=lambda n: n.rank)]:
                found[iri] = Entry(
                    texts[0], tuple(texts), popularity(LINKS_PER_SITELINK * one.fame)
                )
        return {iri: found[iri] for iri in iris if iri in found}

    def relations(self, phrases: Collection[str]) -> list[str]:
        return self._relations.relations(phrases)

    @property
    def has_searched(self) -> bool:
        return bool(self._search_hits)

    def absent(self) -> list[str]:
        """The phrases that, by the search, name something of which the endpoint knows nothing."""
        return [
            phrase
            for phrase, hits in self._search_hits.items()
            if any(_words(name) == _words(phrase) and iri not in self.found for iri, name in hits)
        ]

    def _look_up(self, phrases: Collection[str]) -> None:
        self._exact.get([*self._stretches, *phrases] if phrases or self._exact.items else ())

    def _index(self, iris: Iterable[str]) -> NameIndex:
        own = {iri: self.named.items[iri] for iri in sorted(iris) if iri in self.named.items}
        if (key := frozenset(own)) not in self._indexes:
            namings = (naming for one in own.values() for naming in one.namings)
            links = ((iri, LINKS_PER_SITELINK * one.fame) for iri, one in own.items())
            self._indexes[key] = NameIndex.of(namings, links)
        return self._indexes[key]

    def _fetch_exact(self, run: Run, phrases: list[str]) -> dict[str, None]:
        self._add(names.named_exactly(run, self._schema, phrases))
        return {}

    def _fetch_searched(self, run: Run, phrases: list[str]) -> dict[str, None]:
        for phrase in (phrase for phrase in phrases if phrase not in self._search_hits):
            found: list[tuple[str, str]] = []
            for hits in self._search(phrase):
                found += hits
                if any(_words(name) == _words(phrase) for _, name in hits):
                    break
            self._search_hits[phrase] = found
        if iris := sorted({iri for phrase in phrases for iri, _ in self._search_hits[phrase]}):
            self._add(names.named(run, self._schema, iris))
        return {}

    def _add(self, things: dict[str, Named]) -> None:
        self.named.items |= things
        self.found.update(things)


def _words(phrase: str) -> set[str]:
    return set(content(fold(phrase)))
