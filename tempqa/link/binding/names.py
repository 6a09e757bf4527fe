"""The entities that a name may stand for."""

from collections.abc import Collection, Iterator, Sequence

from rapidfuzz.distance import JaroWinkler

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE, acronym
from tempqa.link.binding.bindings import Mention
from tempqa.link.binding.settled import links_for
from tempqa.link.demonyms import recorded_places
from tempqa.result import Link
from tempqa.text import content, fold

_KEPT = 5
_LEAST_QUALITY = 0.55
BY_ALIAS = WHOLE - 0.02
_MISFIT = 6.0  # turns a match's quality into the scale of the other features
_LONGEST_SHORTENED = 9
_RESPELLED = 0.85


class Names:
    def __init__(self, kb: KnowledgeBase, settled: tuple[Link, ...] = ()) -> None:
        """`settled` are the user's own links, which displace the KB's for their words."""
        self._kb, self._settled = kb, settled
        self._found: dict[str, list[Mention]] = {}

    def look_up(self, phrases: Collection[str], titles: Sequence[str] = ()) -> None:
        """In one batch."""
        phrases = [phrase for phrase in phrases if phrase not in self._found and fold(phrase)]
        keys = {phrase: " ".join(fold(phrase)) for phrase in phrases}
        self._kb.lexicon.look_closer(list(keys.values()), titles)
        hits = self._kb.lexicon.find(keys.values())
        unnamed = [p for p in phrases if all(hit.quality < BY_ALIAS for hit in hits[keys[p]])]
        shorter = {phrase: dict(_shortened(phrase)) for phrase in unnamed}
        hits |= self._kb.lexicon.find({form for own in shorter.values() for form in own})
        slips = self._respelled(unnamed)
        for phrase in phrases:
            found = mentions(phrase, slips.get(phrase, []) + hits[keys[phrase]])
            for form, loss in shorter.get(phrase, {}).items():
                whole = [hit for hit in hits[form] if hit.quality >= BY_ALIAS]
                found += mentions(phrase, whole[:2], name_shortened=loss)
            self._found[phrase] = self._own(phrase) or _distinct(found)

    def of(self, phrase: str) -> list[Mention]:
        if phrase not in self._found:
            self.look_up([phrase])
        return self._found.get(phrase, [])

    def of_a_place(self, phrase: str) -> list[Mention]:
        """With the places whose demonym it is."""
        found = self.of(phrase)
        if self._own(phrase) or len(fold(phrase)) > 2 or not self._kb.schema.landmarks.demonym:
            return found
        key = f"{phrase}\0"
        if key not in self._found:
            entries = self._kb.lexicon.entries(recorded_places(self._kb, phrase.lower()))
            hits = [Hit(iri, 1.0, entry.popularity) for iri, entry in entries.items()]
            self._found[key] = _distinct([*mentions(phrase, hits)[:2], *found])
        return self._found[key]

    def among(self, phrase: str, entities: Collection[str]) -> list[Mention]:
        """Those of `entities` that it names. They fit the question, so their fame counts less."""
        if own := self._own(phrase):
            return [one for one in own if one.entities[0] in entities]
        key = " ".join(fold(phrase))
        known = [one for one in self.of(phrase) if one.entities[0] in entities]
        if not (key and entities) or any(not one.features.get("name_partial") for one in known):
            return known
        hits = self._kb.lexicon.find([key], among=entities)[key]
        hits = [hit for hit in hits if hit.quality >= _LEAST_QUALITY]
        is_outdone = any(not one.features.get("name_partial") for one in self.of(phrase))
        found = _distinct([*mentions(phrase, hits, name_outdone=is_outdone), *known])
        if not (hits or known) and (forms := dict(_shortened(phrase))):
            for form, near in self._kb.lexicon.find(forms, among=entities).items():
                whole = [hit for hit in near if hit.quality >= BY_ALIAS]
                found += mentions(phrase, whole, name_shortened=forms[form])
        is_initials = any(key == acronym(fold(name)) for name in self._names_of(hits))
        if len(hits) > 1 and not is_initials and all(hit.quality < BY_ALIAS for hit in hits):
            family = Mention(phrase, tuple(hit.entity for hit in hits), {"name_family": 1.0})
            return [family, *_as_one_of_many(found)]
        return found

    def _names_of(self, hits: Sequence[Hit]) -> list[str]:
        entries = self._kb.lexicon.entries({hit.entity for hit in hits})
        return [name for entry in entries.values() for name in entry.names]

    def _respelled(self, phrases: Sequence[str]) -> dict[str, list[Hit]]:
        """Names with a slip that is itself a word, which the lexicon therefore takes as it is."""
        lexicon = self._kb.lexicon
        words = {phrase: fold(phrase) for phrase in phrases if 2 <= len(fold(phrase)) <= 3}
        hits = lexicon.find({word for own in words.values() for word in own})
        entries = lexicon.entries({hit.entity for own in hits.values() for hit in own})
        return {
            phrase: [
                hit._replace(quality=_RESPELLED, cut_short=False)
                for hit in dict.fromkeys(hit for word in own for hit in hits[word])
                if hit.entity in entries
                and any(_is_a_slip(own, fold(name)) for name in entries[hit.entity].names)
            ]
            for phrase, own in words.items()
        }

    def _own(self, phrase: str) -> list[Mention]:
        return [Mention(phrase, (link.iri,), {}) for link in links_for(phrase, self._settled)]


def lag(hit: Hit, best_merit: float) -> float:
    return _MISFIT * (best_merit - hit.merit)


def misfit(hit: Hit) -> float:
    return _MISFIT * (1 - hit.quality)


def mentions(phrase: str, hits: Sequence[Hit], **more: float) -> list[Mention]:
    good = [hit for hit in hits if hit.quality >= _LEAST_QUALITY]
    best = max((hit.merit for hit in good), default=0.0)
    famous = sorted(good, key=lambda hit: -hit.popularity)[:2]  # a bare surname is mostly theirs
    has_article = fold(phrase)[:1] == ("the",)
    return [
        Mention(
            phrase,
            (hit.entity,),
            {
                "name_misfit": misfit(hit),
                "name_partial": hit.quality < BY_ALIAS,
                "name=a last word": hit.quality < BY_ALIAS and not hit.cut_short,
                "name_cut_short": hit.cut_short,
                "name_article": hit.has_article != has_article,
                "obscurity": 1 - hit.popularity,
                "namesake": lag(hit, best),
                **more,
            },
        )
        for hit in dict.fromkeys([*good[:_KEPT], *famous])
    ]


def _is_a_slip(words: Sequence[str], name: Sequence[str]) -> bool:
    changed = [(a, b) for a, b in zip(words, name, strict=False) if a != b]
    *initials, surname = words
    if all(len(one) == 1 for one in initials) and name[-1:] == (surname,) and len(name) > 1:
        return all(word[0] == one for one, word in zip(initials, name[:-1], strict=False))
    return (
        len(words) == len(name)
        and len(changed) == 1
        and all(
            a.isalpha() and a[:3] == b[:3] and JaroWinkler.similarity(a, b) > 0.89
            for a, b in changed
        )
    )


def _as_one_of_many(found: list[Mention]) -> list[Mention]:
    return [Mention(m.words, m.entities, {**m.features, "name_one_of_many": 1.0}) for m in found]


def _distinct(found: Sequence[Mention]) -> list[Mention]:
    first: dict[tuple[str, ...], Mention] = {}
    for mention in found:
        first.setdefault(mention.entities, mention)
    return list(first.values())[: _KEPT + 3]


def _shortened(phrase: str) -> Iterator[tuple[str, float]]:
    """A long name less its middle names, its style or its title, with how much that loses."""
    words = fold(phrase)
    bare = fold(phrase.partition(",")[0].partition("(")[0])
    if bare and bare != words:
        yield " ".join(bare), 0.5
    if not 3 <= len(bare := content(bare)) <= _LONGEST_SHORTENED:
        return
    *given, surname = bare
    yield f"{given[0]} {surname}", 1.0
    yield f"{given[0]} {given[-1]} {surname}", 0.5 + (len(given) > 3)
    yield " ".join(bare[1:]), 1.5
    yield " ".join(bare[:-1]), 2.0
    for name in given[1:]:
        yield f"{name} {surname}", 2.0
