"""One fact in the KB's terms, and a reading that is bound so far."""

import math
from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from tempqa.link.binding.facts import Fact
from tempqa.logic import Call, Node
from tempqa.result.records import Link

_LEAST_PROBABILITY = 0.01

#: Most count something against a candidate, on the scale of minus a logarithm of probability.
Features = Mapping[str, float]


class Sample(Struct, frozen=True):
    """Some of the things that a name, a variable or a set stands for."""

    entities: tuple[str, ...]
    #: The relation or the post that found them, whose names also say what they are.
    via: str = ""
    #: Whether they are numbers, dates or texts, of which there is no sample.
    is_literal: bool = False


class Mention(Struct, frozen=True):
    words: str
    #: Several, if the words name a family: "Nobel Prize".
    entities: tuple[str, ...]
    features: Features


class Binding(Struct, frozen=True):
    #: Names and nested queries stand in them as they do in the fact.
    atoms: tuple[Call, ...] = ()
    features: Features = {}
    #: What stands for the fact in `interval`, if not its own variable.
    time: Node | None = None
    names: Mapping[Node, Mention] = {}
    samples: Mapping[Node, Sample] = {}
    #: Posts and classes that its words stand for.
    values: tuple[Mention, ...] = ()
    #: With their words, and no labels yet.
    relations: tuple[Link, ...] = ()
    ignored: tuple[str, ...] = ()


class Bound(Struct, frozen=True):
    facts: Mapping[Fact, Binding] = {}
    names: Mapping[Node, Mention] = {}
    samples: Mapping[Node, Sample] = {}
    features: Features = {}

    def extended(self, fact: Fact | None, binding: Binding) -> "Bound":
        new = [one for name, one in binding.names.items() if name not in self.names]
        return Bound(
            {**self.facts, fact: binding} if fact else self.facts,
            {**self.names, **binding.names},
            {**binding.samples, **self.samples},
            combined(self.features, binding.features, *(one.features for one in new)),
        )

    @property
    def values(self) -> list[Mention]:
        return [value for binding in self.facts.values() for value in binding.values]


def combined(*parts: Features) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for part in parts:
        for name, value in part.items():
            total[name] += value
    return {name: value for name, value in total.items() if value}


def surprise(probability: float) -> float:
    return -math.log(max(probability, _LEAST_PROBABILITY))


def merged(*parts: Binding) -> Binding:
    return Binding(
        tuple(atom for part in parts for atom in part.atoms),
        combined(*(part.features for part in parts)),
        next((part.time for part in reversed(parts) if part.time), None),
        {name: mention for part in parts for name, mention in part.names.items()},
        {node: sample for part in reversed(parts) for node, sample in part.samples.items()},
        tuple(value for part in parts for value in part.values),
        tuple(link for part in parts for link in part.relations),
        tuple(words for part in parts for words in part.ignored),
    )
