"""Whether things are of the kind that some words say: "club", "the footballer", "woman"."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.matching import variants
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
        marks = kb.schema.landmarks
        self._kb = kb
        self._traits = [r for r in (*marks.traits, marks.holds_office) if r]
        dates = sorted({relation for pair in marks.lifetimes for relation in pair if relation})
        self._edges = kb.glance(things, [*self._traits, *dates])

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

    def traits(self, words: Sequence[str]) -> list[Trait]:
        """Read `words` from the right, each time as the longest phrase that describes a value."""
        found = []
        end = len(words)
        while end:
            phrases = (words[start:end] for start in range(max(0, end - 3), end))
            trait = next(filter(None, map(self._trait, phrases)), None)
            found += [trait] if trait else []
            end -= len(trait.explained) if trait else 1
        return found

    def _trait(self, words: Sequence[str]) -> Trait | None:
        for relation in self._traits:
            holders = self.values(relation)
            names = self._names(holders, is_class=relation == self._kb.schema.landmarks.instance_of)
            values = sorted(v for v in holders if any(_describes(words, name) for name in names[v]))
            if values:
                fitting = set().union(*(holders[value] for value in values))
                is_type = relation == self._kb.schema.landmarks.instance_of
                others = set().union(*holders.values()) if is_type else set(self._edges)
                explained = frozenset(map(stem, words))
                return Trait(relation, tuple(values), explained, bool(others - fitting))
        return None

    def _names(self, values: Iterable[str], *, is_class: bool) -> dict[str, list[str]]:
        """Each value's names; a class also has those of the classes up to two levels above it."""
        family = {value: {value} for value in values}
        subclass_of = self._kb.schema.landmarks.subclass_of
        for _ in range(2 if is_class and subclass_of else 0):
            parents = self._kb.glance(sorted(set().union(*family.values())), [subclass_of or ""])
            for kin in family.values():
                kin |= {edge.entity for one in kin for edge in parents[one] if edge.entity}
        entries = self._kb.lexicon.entries(set().union(*family.values()))
        return {
            value: [name for one in kin if one in entries for name in entries[one].names]
            for value, kin in family.items()
        }


def _describes(words: Sequence[str], name: str) -> bool:
    """Whether the name's head noun is the last word, and the other words are in it too."""
    whole = fold(name)
    leading = tuple(map(stem, takewhile(lambda word: word not in STOPWORDS, whole)))
    *modifiers, head = words
    if not all(stem(word) in stems(name) for word in modifiers):
        return False
    heads = [(stem(head),), *map(stems, CLASS_NAMES.get(stem(head), ()))]
    is_demonym = len(whole) == 1 and whole[0] in variants(head)
    return is_demonym or any(leading[-len(option) :] == option for option in heads)
