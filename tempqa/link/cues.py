"""How well a relation's own names fit the words that are left once the names are taken out."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.thesaurus import DOERS, RELATION_NAMES
from tempqa.text import STOPWORDS, fold, stems


class Fit(NamedTuple):
    quality: float
    #: The stems that the relation accounts for.
    explained: frozenset[str]
    #: Whether the matching name is the value's role ("father") or the subject's ("father of").
    names_value: bool | None = None


NO_FIT = Fit(0.0, frozenset())


class Cues(Struct, frozen=True, dict=True):
    """Words of a question that may speak of a relation, as stems."""

    stems: frozenset[str]

    @classmethod
    def of(cls, words: Iterable[str]) -> "Cues":
        return cls(frozenset(s for word in words if word not in STOPWORDS for s in stems(word)))

    @cached_property
    def synonyms(self) -> list[tuple[str, str, float]]:
        """(stem, a name that a KB may use for it, how likely that is)."""
        return [
            (cue, name, 0.97 - 0.03 * min(rank, 6))
            for cue in sorted(self.stems)
            for rank, name in enumerate(RELATION_NAMES.get(cue, ()))
        ]

    def shortlist(self, kb: KnowledgeBase, limit: int = 10) -> list[str]:
        """The relations most worth looking for at an entity that has too many to list."""
        names = [name for _, name, _ in self.synonyms]
        landmarks = [_landmark(kb, name) for name in names if name.startswith("@")]
        own = sorted(self.stems)
        phrases = [*(name for name in names if not name.startswith("@")), *own, " ".join(own)]
        found = [*landmarks, *(kb.lexicon.relations(phrases) if own else ())]
        return list(dict.fromkeys(filter(None, found)))[:limit]

    def fit(self, kb: KnowledgeBase, relation: str, names: Mapping[str, tuple[str, ...]]) -> Fit:
        own = names.get(relation, ())
        fits = []
        for rank, name in enumerate(own):
            if (name_stems := frozenset(stems(name))) and name_stems <= self.stems:
                names_value = fold(name)[-1] not in STOPWORDS
                fits.append(Fit(0.85 if rank else 1.0, name_stems, names_value))
        keys = [frozenset(stems(name)) for name in own]
        for cue, name, likelihood in self.synonyms:
            if name.startswith("@"):
                if _landmark(kb, name) == relation:
                    fits.append(Fit(likelihood, frozenset({cue})))
            elif (key := frozenset(stems(name))) in keys:
                quality = likelihood - 0.2 * (key != keys[0])
                fits.append(Fit(quality, frozenset({cue}), None if cue in DOERS else True))
        if not fits:
            return NO_FIT
        quality = max(fit.quality for fit in fits)
        sides = {fit.names_value for fit in fits} - {None}
        explained = frozenset().union(*(fit.explained for fit in fits))
        return Fit(quality, explained, sides.pop() if len(sides) == 1 else None)


def _landmark(kb: KnowledgeBase, name: str) -> str | None:
    relation: str | None = getattr(kb.schema.landmarks, name[1:])
    return relation
