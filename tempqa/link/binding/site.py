"""A fact that is to be bound, with what the rest of its reading has settled."""

from collections.abc import Hashable, Iterator
from itertools import product

from tempqa.link.binding.bindings import Binding, Bound, Mention, Sample
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact, Parts, Slot, answer_of
from tempqa.logic import Call, Name, Node, Text

#: A namesake this far behind the likeliest one is not started from.
_NAMESAKE_MARGIN = 3.0
_STARTS = 4


class Site:
    def __init__(self, context: Context, fact: Fact, bound: Bound, parts: Parts) -> None:
        self.context, self.fact, self.bound, self.parts = context, fact, bound, parts
        #: The arguments that this fact has to find.
        self.open = [slot for slot in fact.slots if not self.is_known(slot.node)]
        sought = [slot.node for slot in self.open]
        #: What the question calls them: the "club" of "which club".
        self.nouns = tuple(
            other.words
            for other in parts.facts
            if other != fact and other.words and other.is_a_noun
            if len(other.slots) == 1 and other.slots[0].node in sought
        )

    @property
    def key(self) -> Hashable:
        """What its own arguments are known to be. Sites that share it have the same relations."""
        nodes = [answer_of(slot.node) for slot in self.fact.slots]
        known = (self.bound.samples.get(node) or self.parts.domains.get(node) for node in nodes)
        names = (one.entities for name, one in self.bound.names.items() if name in nodes)
        sorts = (self.parts.sorts.get(node) for node in nodes)
        is_chosen = any(node in self.parts.domains or isinstance(node, Call) for node in nodes)
        chosen = [one.entities for one in self.bound.names.values() if is_chosen]
        named = [name for name in nodes if name in self.bound.names]
        return self.fact, self.nouns, *known, *named, *names, *sorts, *chosen

    def is_known(self, node: Node) -> bool:
        return answer_of(node) in self.bound.samples or self.is_named(node)

    def is_named(self, node: Node) -> bool:
        """Whether all that it stands for is named, so that each has to have the fact."""
        node = answer_of(node)
        return isinstance(node, Text | Name | Call) or node in self.parts.domains

    def meanings(self, node: Node) -> list[tuple[Sample, Binding]]:
        return meanings(self.context, node, self.bound, self.parts)

    def origins(self) -> Iterator[tuple[Slot, Sample, Binding]]:
        """The arguments to start from, each with what it may stand for."""
        known = [slot for slot in self.fact.slots if slot not in self.open]
        named = [slot for slot in known if self.is_named(slot.node)]
        for origin in (named or known)[:2]:
            options = [pair for pair in self.meanings(origin.node) if pair[0].entities]
            merits = [self.context.merit(settled) for _, settled in options]
            for (sample, settled), merit in list(zip(options, merits, strict=True))[:_STARTS]:
                if merit > max(merits) - _NAMESAKE_MARGIN:
                    yield origin, sample, settled


def meanings(
    context: Context, node: Node, bound: Bound, parts: Parts
) -> list[tuple[Sample, Binding]]:
    """What an argument may stand for, best first, with the names that this settles."""

    def mentions(name: Text) -> list[Mention]:
        return [bound.names[name]] if name in bound.names else context.names.of(name.value)

    match node := answer_of(node):
        case _ if node in bound.samples:
            return [(bound.samples[node], Binding())]
        case Name(name):
            return [(Sample((context.kb.expand(name),)), Binding())]
        case Text():
            found = [(Sample(one.entities), Binding(names={node: one})) for one in mentions(node)]
        case Call("any", args):
            names = [name for name in args if isinstance(name, Text)]
            given = [context.kb.expand(name.value) for name in args if isinstance(name, Name)]
            found = []
            for chosen in product(
                *(
                    _likeliest(context, mentions(name))[: 4 if len(names) < 3 else 3]
                    for name in names
                )
            ):
                entities = (*given, *(entity for one in chosen for entity in one.entities))
                if len(set(entities)) == len(entities):
                    settled = Binding(names=dict(zip(names, chosen, strict=True)))
                    found.append((Sample(entities), settled))
        case _:
            return (
                meanings(context, parts.domains[node], bound, parts)
                if node in parts.domains
                else []
            )
    return sorted(found, key=lambda pair: -context.merit(pair[1]))


def _likeliest(context: Context, mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: -context.score(mention.features))
