"""What the ways of binding a fact ask of the KB and of the encoder."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, product

from tempqa.encoder.similarity import Fit, fit
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import Edge
from tempqa.link.binding.bindings import Binding, Bound, Mention, Sample
from tempqa.link.binding.facts import Parts, answer_of
from tempqa.link.binding.names import Names
from tempqa.link.binding.settled import Settled, links_for
from tempqa.link.routes import Route, find_routes
from tempqa.logic import Call, Name, Node, Text
from tempqa.text import content, fold

#: A lower fit is not worth a candidate.
PLAUSIBLE = 0.1
#: How many of a sample have all their facts read, and how many only their kinds and dates.
READ, GLANCED = 20, 60
NO_FIT = Fit(0.0, 0.5)


class Context:
    """Serves one question. On a remote KB it serves one round, since what it keeps may be lacking."""

    def __init__(self, kb: KnowledgeBase, settled: Settled) -> None:
        self.kb, self.marks, self.settled = kb, kb.schema.landmarks, settled
        self.names = Names(kb, settled.entities)
        self._allowed = settled.only_relations
        self._routes: dict[tuple[tuple[str, ...], tuple[str, ...]], list[Route]] = {}
        lifetimes = (date for pair in self.marks.lifetimes for date in pair)
        self.traits = [r for r in (*self.marks.traits, self.marks.holds_office) if r]
        self._glanced = [*self.traits, *sorted(set(filter(None, lifetimes)))]

    def allows(self, relation: str) -> bool:
        return self._allowed is None or relation in self._allowed

    def fit(self, words: str, iri: str) -> Fit:
        entry = self.kb.lexicon.entries([iri]).get(iri) if words else None
        if chosen := links_for(words, self.settled.relations):
            return Fit(1.0, 0.5) if any(link.iri == iri for link in chosen) else NO_FIT
        if entry and self._allowed and iri in self._allowed:
            return Fit(max(0.9, (own := fit(words, entry.names)).same), own.forward)
        return fit(words, entry.names) if entry else NO_FIT

    def named_relations(self, *phrases: str) -> list[str]:
        """Those that have the words, or one of them, for a name."""
        words = [word for phrase in phrases for word in content(fold(phrase))]
        found = self.kb.lexicon.relations([*filter(None, phrases), *words]) if words else []
        chosen = [link.iri for link in self.settled.relations]
        return list(dict.fromkeys([*sorted(self._allowed or ()), *chosen, *found[:8]]))

    def routes(self, origins: Sequence[str], shortlist: Sequence[str]) -> list[Route]:
        key = tuple(origins[:READ]), tuple(shortlist)
        if key not in self._routes:
            found = find_routes(self.kb, *key, ())
            self._routes[key] = [route for route in found if self.allows(route.last.relation)]
            self.kb.lexicon.entries({route.last.relation for route in found})
        return self._routes[key]

    def facts_of(self, things: Sequence[str]) -> list[Edge]:
        return list(chain(*self.kb.outgoing(things[:READ]).values()))

    def glance(self, things: Sequence[str]) -> list[Edge]:
        return list(chain(*self.kb.glance(things[:GLANCED], self._glanced).values()))

    def share_with(self, things: Sequence[str], relations: Collection[str | None]) -> float:
        having = {edge.subject for edge in self.glance(things) if edge.relation in relations}
        return len(having) / max(1, len(things[:GLANCED]))

    def are_people(self, things: Sequence[str]) -> bool:
        signs = (self.marks.birth, self.marks.death, self.marks.holds_office)
        return self.share_with(things, signs) > 0

    def holders(self, edges: Iterable[Edge]) -> dict[tuple[str, str], set[str]]:
        """The things that have each (relation, value)."""
        found = defaultdict(set)
        for edge in edges:
            if edge.entity:
                found[edge.relation, edge.entity].add(edge.subject)
        self.kb.lexicon.entries({value for _, value in found})
        return found

    def term(self, entities: Sequence[str]) -> Node:
        names = tuple(Name(self.kb.shorten(entity)) for entity in entities)
        return names[0] if len(names) == 1 else Call("any", names)

    def atom(self, relation: str, *args: Node) -> Call:
        return Call(self.kb.shorten(relation), args)

    def meanings(self, node: Node, bound: Bound, parts: Parts) -> Iterator[tuple[Sample, Binding]]:
        """What an argument may stand for, with the names that this settles. Nothing, if unknown."""
        node = answer_of(node)
        if node in bound.samples:
            yield bound.samples[node], Binding()
        elif isinstance(node, Name):
            yield Sample((self.kb.expand(node.value),)), Binding()
        elif isinstance(node, Text):
            for mention in self.mentions(node, bound):
                yield Sample(mention.entities), Binding(names={node: mention})
        elif isinstance(node, Call) and node.name == "any":
            names = [name for name in node.args if isinstance(name, Text)]
            given = [self.kb.expand(name.value) for name in node.args if isinstance(name, Name)]
            options = [self.mentions(name, bound)[: 4 if len(names) < 3 else 2] for name in names]
            for chosen in product(*options):
                entities = (*given, *(e for mention in chosen for e in mention.entities))
                if len(set(entities)) == len(entities):
                    yield Sample(entities), Binding(names=dict(zip(names, chosen, strict=True)))
        elif node in parts.domains:
            yield from self.meanings(parts.domains[node], bound, parts)  # type: ignore[index]

    def mentions(self, name: Text, bound: Bound) -> list[Mention]:
        return [bound.names[name]] if name in bound.names else self.names.of(name.value)


def is_known(node: Node, bound: Bound, parts: Parts) -> bool:
    node = answer_of(node)
    return node in bound.samples or node in parts.domains or isinstance(node, Text | Name | Call)


def is_named(node: Node, parts: Parts) -> bool:
    """Whether all that it stands for is named, so that each has to have the fact."""
    node = answer_of(node)
    return isinstance(node, Text | Name | Call) or node in parts.domains
