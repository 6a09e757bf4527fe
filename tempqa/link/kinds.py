"""Whether things are of the kind that some words say: "club", "the footballer", "woman"."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.matching import variants
from tempqa.link.frames import Frame
from tempqa.link.thesaurus import CLASS_NAMES
from tempqa.text import STOPWORDS, fold, stem, stems


class Trait(NamedTuple):
    """The values of a relation, such as the type, that some words describe."""

    relation: str
    values: tuple[str, ...]
    explained: frozenset[str]
    #: Whether some of the things are known to be otherwise, so that a filter is needed.
    excludes: bool


class Kinds:
    """What the KB says of the kind and the dates of a sample of things."""

    def __init__(self, kb: KnowledgeBase, things: Sequence[str]) -> None:
        self._kb, self._marks = kb, kb.schema.landmarks
        self._traits = [r for r in (*self._marks.traits, self._marks.holds_office) if r]
        dates = sorted(
            {relation for pair in self._marks.lifetimes for relation in pair if relation}
        )
        self._edges = kb.glance(things, [*self._traits, *dates])
        self._known_names: dict[str, dict[str, list[str]]] = {}

    @classmethod
    def prefetch(cls, kb: KnowledgeBase, things: Sequence[str]) -> None:
        """Fetch in one call what several samples will need."""
        cls(kb, things)

    def share_with(self, relation: str | None) -> float:
        """The share of the things that have a value for `relation`."""
        having = sum(any(e.relation == relation for e in edges) for edges in self._edges.values())
        return having / max(1, len(self._edges))

    def values(self, relation: str | None) -> dict[str, set[str]]:
        """The things that have each value of `relation`."""
        holders = defaultdict(set)
        for edge in (edge for edges in self._edges.values() for edge in edges):
            if edge.relation == relation and edge.entity:
                holders[edge.entity].add(edge.subject)
        return holders

    def is_a(self, noun: str) -> bool:
        """Whether any of the things has a type that `noun` describes."""
        return bool(self._marks.instance_of and self._trait([noun], self._marks.instance_of))

    def are_people(self) -> bool:
        return self.share_with(self._marks.birth) > 0 or self.is_a("person")

    def may_be_people(self) -> bool:
        return self.are_people() or not self.values(self._marks.instance_of)

    def traits(self, words: Sequence[str]) -> list[Trait]:
        """Read `words` from the right, each time as the longest phrase that describes a value."""
        found = []
        end = len(words)
        while end:
            phrases = [words[start:end] for start in range(max(0, end - 3), end)]
            traits = (
                self._trait(phrase, relation) for phrase in phrases for relation in self._traits
            )
            trait = next(filter(None, traits), None)
            found += [trait] if trait else []
            end -= len(trait.explained) if trait else 1
        return found

    def _trait(self, words: Sequence[str], relation: str) -> Trait | None:
        names, phrase = self._names(relation), tuple(words)
        is_type = relation == self._marks.instance_of
        # A woman is not whoever has the occupation that is also called "business woman".
        values = sorted(
            value
            for value, own in names.items()
            if any(
                _describes(phrase, name)
                for name in own
                if is_type or name == own[0] or len(fold(name)) == len(phrase)
            )
        )
        if not values:
            return None
        holders = self.values(relation)
        fitting = set().union(*(holders[value] for value in values))
        # Nothing is known of a thing with no type; one with no office is known to hold none.
        others = set().union(*holders.values()) if is_type else set(self._edges)
        return Trait(relation, tuple(values), frozenset(map(stem, words)), bool(others - fitting))

    def _names(self, relation: str) -> dict[str, list[str]]:
        """Each value's names. A class also has those of the classes just above it."""
        if relation not in self._known_names:
            family = {value: {value} for value in self.values(relation)}
            if relation == self._marks.instance_of and self._marks.subclass_of:
                for value, edges in self._kb.glance(family, [self._marks.subclass_of]).items():
                    family[value].update(edge.entity for edge in edges if edge.entity)
            entries = self._kb.lexicon.entries(set().union(*family.values()))
            self._known_names[relation] = {
                value: [name for one in kin if one in entries for name in entries[one].names]
                for value, kin in family.items()
            }
        return self._known_names[relation]


def type_mismatch(frame: Frame, ends: Kinds) -> float:
    """How ill the ends suit "who" or "where"."""
    if frame.asks_where:
        return 2.0 * ends.are_people()
    return 0.3 * (frame.asks_who and not ends.may_be_people())


@lru_cache(maxsize=100_000)
def _describes(words: tuple[str, ...], name: str) -> bool:
    """Whether the name's head noun is the last word, and the other words are in it too."""
    whole = fold(name)
    leading = tuple(map(stem, takewhile(lambda word: word not in STOPWORDS, whole)))
    *modifiers, head = words
    if not all(stem(word) in stems(name) for word in modifiers):
        return False
    heads = [(stem(head),), *map(stems, CLASS_NAMES.get(stem(head), ()))]
    is_demonym = len(whole) == 1 and whole[0] in variants(head)
    return is_demonym or any(leading[-len(option) :] == option for option in heads)
