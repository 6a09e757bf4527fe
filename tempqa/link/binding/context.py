"""What the ways of binding a fact ask of the KB and of the encoder."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache, partial
from itertools import chain

from tempqa.common.text import content, fold
from tempqa.encoder.similarity import Fit, fit
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import Edge
from tempqa.link.binding.bindings import Binding
from tempqa.link.binding.settled import Settled, links_for
from tempqa.link.entities.placed_names import PlacedNames
from tempqa.link.events.parties import Parties
from tempqa.link.routes import Route, find_routes, of_any_member
from tempqa.logic import Call, Name, Node
from tempqa.weights.decision import Decision

#: A lower fit is not worth a candidate; and with a higher one, no other way is looked for.
PLAUSIBLE, GOOD_FIT = 0.1, 0.5
#: How many of a sample have all their facts read, and how many only their kinds and dates.
READ, GLANCED = 12, 40
NO_FIT = Fit(0.0, 0.5)
_SHORTLISTED = 6
_SUPPLIED_FIT = _SURE_FIT = 0.9
_CHOSEN = Fit(1.0, NO_FIT.forward)


class Context:
    """Serves one question; on a remote KB, one round, since what it keeps may be lacking."""

    def __init__(
        self, kb: KnowledgeBase, model: Decision, settled: Settled, question: str = ""
    ) -> None:
        self.kb, self.marks, self.settled = kb, kb.schema.core_terms, settled
        self.model, self.score = model, model.score
        self.names = (Parties if kb.log else PlacedNames)(kb, settled.entities, question)
        self.traits = [r for r in (*self.marks.traits, self.marks.holds_office) if r]
        #: What a way of binding found, for the readings that ask it the same again.
        self.found: dict[Hashable, list[Binding]] = {}
        #: The route that led to each sample of which only some are read.
        self._sources: dict[tuple[str, ...], Route] = {}
        lifetimes = (date for pair in self.marks.lifetimes for date in pair)
        self._glanced = [*self.traits, *sorted(set(filter(None, lifetimes)))]
        self.fit, self.named_relations = cache(self._fit), cache(self._named_relations)
        self._routes, self._glance = cache(self._find_routes), cache(self._take_glance)
        self._of_any_member = cache(partial(of_any_member, kb))

    def allows(self, relation: str) -> bool:
        return self.settled.only_relations is None or relation in self.settled.only_relations

    def merit(self, binding: Binding) -> float:
        return sum(
            map(self.score, (binding.features, *(m.features for m in binding.names.values())))
        )

    def routes(self, origins: Sequence[str], shortlist: tuple[str, ...]) -> list[Route]:
        """Those to things and to numbers. Dates have a way of their own."""
        found = self._routes(tuple(origins[:READ]), shortlist)
        source = self._sources.get(tuple(origins))
        if source and {route.last.relation for route in found}.isdisjoint(shortlist):
            return found + self._usable(self._of_any_member(source, shortlist))
        return found

    def facts_of(self, things: Sequence[str]) -> list[Edge]:
        return list(chain(*self.kb.outgoing(things[:READ]).values()))

    def facts_by(self, things: Sequence[str], relation: str | None) -> list[Edge]:
        return self.kb.facts(things[:READ], relation) if relation else []

    def glance(self, things: Sequence[str]) -> list[Edge]:
        """Their kinds, their posts and their dates."""
        return self._glance(tuple(things[:GLANCED]))

    def glance_at_once(self, things: Iterable[str]) -> None:
        self.kb.glance(things, self._glanced)

    def share_with(self, things: Sequence[str], relations: Collection[str | None]) -> float:
        having = {edge.subject for edge in self.glance(things) if edge.relation in relations}
        return len(having) / max(1, len(things[:GLANCED]))

    def are_people(self, things: Sequence[str]) -> bool:
        signs = (self.marks.birth, self.marks.death, self.marks.holds_office)
        return self.share_with(things[:READ], signs) > 0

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

    def _fit(self, words: str, iri: str) -> Fit:
        """Of a relation, a class or a post."""
        if chosen := links_for(words, self.settled.relations):
            return _CHOSEN if any(link.iri == iri for link in chosen) else NO_FIT
        if any(link.iri == iri for link in links_for(words, self.settled.entities)):
            return _CHOSEN
        if not words or not (entry := self.kb.lexicon.entries([iri]).get(iri)):
            return NO_FIT
        own = fit(words, entry.names)
        if (learned := self.model.lifted(words, entry.label, own.same)) > own.same:
            own = Fit(learned, NO_FIT.forward)  # answers do not teach the direction
        is_supplied = iri in (self.settled.only_relations or ())
        return Fit(max(own.same, _SUPPLIED_FIT), own.forward) if is_supplied else own

    def _named_relations(self, *phrases: str) -> tuple[str, ...]:
        """Those that have the words, or one of them, for a name; and those that the user gives."""
        words = [word for phrase in phrases for word in content(fold(phrase))]
        learned = [label for phrase in phrases for label in self.model.labels_for(phrase)]
        names = [*filter(None, phrases), *learned, *words]
        found = self.kb.lexicon.relations(names) if words else []
        marks, said = self.marks, phrases[0] if phrases else ""
        usual = filter(None, (marks.birthplace, marks.deathplace, *marks.partnerships))
        meant = [relation for relation in usual if self.fit(said, relation).same >= _SURE_FIT]
        chosen = (link.iri for link in self.settled.relations)
        supplied = sorted(self.settled.only_relations or ())
        return tuple(dict.fromkeys([*supplied, *chosen, *found[:_SHORTLISTED], *meant]))

    def _find_routes(self, origins: tuple[str, ...], shortlist: tuple[str, ...]) -> list[Route]:
        found = self._usable(find_routes(self.kb, origins, shortlist))
        self._sources |= {tuple(route.ends): route for route in found if len(route.ends) > READ}
        return found

    def _usable(self, routes: Iterable[Route]) -> list[Route]:
        kb = self.kb
        found = [
            route
            for route in routes
            if self.allows(relation := route.last.relation) and relation not in kb.date_relations
            if not (kb.is_scaffolding(relation) or kb.is_of_a_row(relation))
        ]
        kb.lexicon.entries({route.last.relation for route in found})
        return found

    def _take_glance(self, things: tuple[str, ...]) -> list[Edge]:
        return list(chain(*self.kb.glance(things, self._glanced).values()))
