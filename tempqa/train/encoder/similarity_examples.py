"""Draws pairs of words and names from relations: fair wordings, near misses and unrelated ones."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache

import msgspec
import numpy as np

from tempqa.common.text import STOPWORDS
from tempqa.encoder.phrases import Words, content_stems, phrase, words_of
from tempqa.train.encoder.similarity_relations import Relation, Sources, inflections

_AS_WRITTEN = 0.5  # the share of wordings that are not inflected
_WITH_WIKIDATA_NAMES = 0.5
_WITH_FIRST_LABEL = 0.4
_WITH_ONE_NAME = 0.55
_WITHOUT_OWN_ALIAS = 0.6  # a wording that is among the aliases teaches little
_SHARED_BY_KIN = 2
_NEIGHBOURS = 80
_MISS_REPEATS = 2
_UNRELATED_FOR_EACH = 6


class Kind(Enum):
    FAIR = "fair"
    MISS = "near miss"
    NEIGHBOUR = "neighbour"
    UNRELATED = "unrelated"


class Example(msgspec.Struct, frozen=True):
    asked: Words
    names: tuple[str, ...]
    kind: Kind
    forward: bool | None = None


@cache
def key_of(wording: str) -> Words:
    return content_stems(words_of(wording))


class Sampler:
    """A relation's negatives are the wordings of others, unless those mean much the same."""

    def __init__(self, relations: Sequence[Relation], sources: Sources, seed: int) -> None:
        self._relations = relations
        self._sources = sources
        self._random = random.Random(seed)
        self._wordings = sorted(
            {text for each in relations for text in each.wordings if key_of(text)}
        )
        self._vectors = np.array([phrase(words_of(text)).meaning for text in self._wordings])
        # With repeats: a verb that fits many relations would else seem to fit any.
        self._usual = [text for each in sources.written for text in (*each.forward, *each.backward)]
        self._owners: dict[Words, set[int]] = defaultdict(set)
        for place, relation in enumerate(relations):
            for wording in relation.wordings:
                self._owners[key_of(wording)].add(place)

    def examples(self, relation: Relation, rounds: int) -> Iterator[Example]:
        """In each round, every wording and near miss, and some negatives for each wording."""
        fair = [wording for wording in relation.wordings if key_of(wording)]
        doubtful = self._doubtful(relation)
        neighbours = [text for text in self._nearest(relation) if key_of(text) not in doubtful]
        for _ in range(rounds):
            for wording in fair:
                yield self._example(wording, relation, Kind.FAIR)
                if neighbours:
                    yield self._example(self._random.choice(neighbours), relation, Kind.NEIGHBOUR)
                for other in self._random.choices(self._usual, k=_UNRELATED_FOR_EACH):
                    if key_of(other) not in doubtful:
                        yield self._example(other, relation, Kind.UNRELATED)
            for miss in relation.misses * _MISS_REPEATS:
                yield self._example(miss, relation, Kind.MISS)

    def _doubtful(self, relation: Relation) -> set[Words]:
        """The wordings of the relation, and of those that share several with it."""
        own = {key_of(wording) for wording in relation.wordings}
        shared = Counter(place for key in own for place in self._owners.get(key, ()))
        kin = [self._relations[place] for place, count in shared.items() if count >= _SHARED_BY_KIN]
        borrowed = {key_of(wording) for other in kin for wording in other.wordings}
        return own | borrowed | {key_of(name) for name in relation.wikidata_names}

    def _nearest(self, relation: Relation) -> list[str]:
        cosines = self._vectors @ phrase(words_of(self._filled(relation.names[0]))).meaning
        return [self._wordings[place] for place in np.argsort(-cosines)[:_NEIGHBOURS]]

    def _example(self, wording: str, relation: Relation, kind: Kind) -> Example:
        asked = words_of(wording)
        is_written = bool(relation.misses) or kind is Kind.UNRELATED
        if is_written and self._random.random() > _AS_WRITTEN:
            asked = self._random.choice(inflections(wording, self._sources.irregular))
        names = self._names(relation, wording)
        forward = _direction(wording, relation) if kind is Kind.FAIR else None
        return Example(asked, names, kind, forward)

    def _names(self, relation: Relation, wording: str) -> tuple[str, ...]:
        """As a KB might give them: Wikidata's own, a lone header, or a label and some aliases."""
        chance = self._random
        names = relation.wikidata_names
        if not names or chance.random() > _WITH_WIKIDATA_NAMES:
            own = relation.names
            label = own[0] if chance.random() < _WITH_FIRST_LABEL else chance.choice(own)
            aliases = 0 if chance.random() < _WITH_ONE_NAME else chance.randrange(len(own))
            names = (label, *chance.sample(own, aliases))
        if chance.random() < _WITHOUT_OWN_ALIAS:
            names = (names[0], *(name for name in names[1:] if key_of(name) != key_of(wording)))
        return tuple(self._filled(name) for name in names)

    def _filled(self, name: str) -> str:
        for slot, fillers in self._sources.lists.items():
            if slot.startswith("{") and slot in name:
                name = name.replace(slot, self._random.choice(fillers))
        return name


def _direction(wording: str, relation: Relation) -> bool | None:
    if wording in relation.backward:
        return None if wording in relation.forward else False
    if wording in relation.forward:
        return True
    # A name that is a noun names the value. "Owned by" and "member of" are left undecided.
    words = words_of(wording)
    is_noun = words[-1] not in STOPWORDS and not words[0].endswith("ed")
    return True if is_noun else None
