"""A log's relations and qualified names as vectors, made once, to be compared with any words."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tempqa.common.text import content, fold, initials
from tempqa.encoder.phrases import phrase, static_vector, words_of
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.log import Log

_QUALIFIED = re.compile(r"(?P<head>.+?) \((?P<qualifier>.+)\)")
_NEAREST = 12
_REMEMBERED = 4096


class Qualified(NamedTuple):
    """ "Navy (Peru)" has the head "Navy"."""

    party: str
    head: str


class Vocabulary:
    def __init__(self, kb: KnowledgeBase, log: Log) -> None:
        self._log = log
        self.entries = kb.lexicon.entries(log.relations)
        self.near_relations = lru_cache(_REMEMBERED)(self._near_relations)

    @cached_property
    def qualified(self) -> dict[tuple[str, ...], list[Qualified]]:
        """By the words of their qualifier."""
        found = defaultdict(list)
        for party, name in self._log.parties.items():
            if (parts := _QUALIFIED.fullmatch(name)) and words_of(parts["head"]):
                found[content(fold(parts["qualifier"]))].append(Qualified(party, parts["head"]))
        found.pop((), None)
        return dict(found)

    @cached_property
    def by_initials(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for party, name in self._log.parties.items():
            if len(words := content(fold(name))) > 1 and not _QUALIFIED.fullmatch(name):
                found[initials(words)].append(party)
        return dict(found)

    @cached_property
    def qualifier_vectors(self) -> np.ndarray:
        return np.array([static_vector(words) for words in self.qualified])

    @cached_property
    def _names(self) -> tuple[list[str], np.ndarray]:
        named = [
            (relation, words)
            for relation, entry in self.entries.items()
            for words in dict.fromkeys(filter(None, map(words_of, entry.names)))
        ]
        return [one for one, _ in named], np.array([phrase(words).vector for _, words in named])

    def _near_relations(self, words: str) -> list[str]:
        relations, vectors = self._names
        if not (relations and words_of(words)):
            return []
        nearest = np.argsort(-(vectors @ phrase(words_of(words)).vector), kind="stable")
        return list(dict.fromkeys(relations[at] for at in nearest[: 4 * _NEAREST]))[:_NEAREST]


def vocabulary_of(kb: KnowledgeBase) -> Vocabulary:
    assert kb.log
    if not isinstance(kb.log.view, Vocabulary):
        kb.log.view = Vocabulary(kb, kb.log)
    return kb.log.view
