"""The far end of a route: the answer, a name that is met there, or one that is not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tempqa.common.copying import replace
from tempqa.link.binding.bindings import Binding, Mention, Sample, merged
from tempqa.link.binding.context import GLANCED, READ
from tempqa.link.binding.facts import Slot
from tempqa.link.binding.hosts import hosts_of, leads_to_a_place
from tempqa.link.binding.site import Site
from tempqa.link.entities.venues import is_a_place, places_around
from tempqa.link.routes import Route
from tempqa.logic import Node, Text, Var, call

_NAMESAKES = 3
_PROBED = 6


class FarEnd(NamedTuple):
    node: Node
    things: tuple[str, ...]
    binding: Binding


class FarEnds:
    def __init__(self, site: Site, origins: Sample, routes: Sequence[Route]) -> None:
        self._site, self._context, self._origins = site, site.context, origins
        self._nearby = {end for route in routes for end in route.ends}
        self._near: dict[Text, set[str]] = {}

    def joins(self, route: Route, far: Slot) -> bool:
        if not self._is_a_new_name(far.node):
            return any(self._share(route, one.entities) for one, _ in self._site.meanings(far.node))
        name = far.node
        assert isinstance(name, Text)
        if name not in self._near:
            names = self._context.names
            found = [*names.among(name.value, self._nearby), *names.of(name.value)[:_NAMESAKES]]
            self._near[name] = {entity for mention in found for entity in mention.entities}
        return not self._near[name].isdisjoint(route.ends)

    def of(self, route: Route, far: Slot | None, *, is_spoken: bool) -> Iterator[FarEnd]:
        """Unless the words speak of the route, the KB has to have the very fact."""
        site, ends = self._site, tuple(route.ends)
        if far is None:
            yield FarEnd(
                Var(f"{site.fact.handle}_value"), ends, Binding(features={"unnamed_end": 1})
            )
        elif isinstance(far.node, Var) and self._stops_short(route):
            return
        elif far in site.open:
            yield from self._sought(route, far.node)
        elif ends and self._is_a_new_name(far.node):
            assert isinstance(far.node, Text)
            yield from self._named(route, far, far.node, is_spoken)
        elif ends:
            for other, settled in site.meanings(far.node)[:_NAMESAKES]:
                share = self._share(route, other.entities)
                if not site.is_named(far.node):
                    features = {"unmet_in_sample": float(not share)}
                else:
                    features = {"uncovered": 1 - share} if share else {self._lack: 1.0}
                if share or is_spoken:
                    yield FarEnd(
                        far.node, other.entities, merged(settled, Binding(features=features))
                    )

    @property
    def _lack(self) -> str:
        return "no_such_fact" if self._site.fact.may_fail else "unmet"

    def _stops_short(self, route: Route) -> bool:
        """Whether it leads just one step into a named place that has more below."""
        context, site, marks = self._context, self._site, self._context.marks
        relation, forward = route.last
        leads_in = relation in marks.containment and forward == (relation in marks.contents)
        is_named = any(site.is_named(slot.node) for slot in site.fact.slots)
        if not (leads_in and is_named and not route.middles):
            return False
        return is_a_place(context.kb, self._origins.entities[0]) and any(
            is_a_place(context.kb, end) for end in route.ends[:_PROBED]
        )

    def _sought(self, route: Route, thing: Node) -> Iterator[FarEnd]:
        context, site, ends = self._context, self._site, tuple(route.ends)
        sort, marks = site.parts.sorts.get(thing), context.marks
        are_editions = not route.last.forward and route.last.relation in marks.series
        if sort and (bool(ends) == (sort == "amount") or (sort == "where" and are_editions)):
            return
        nouns = (
            fact.words
            for fact in site.parts.facts
            if fact.is_a_noun and fact != site.fact and Slot("subject", thing) in fact.slots
        )
        if marks.instance_of and (hosts := hosts_of(context, route, next(nouns, ""))):
            venue, kind = Var(f"{site.fact.handle}_place"), Var(f"{site.fact.handle}_host")
            atoms = (
                call("within", venue, thing),
                context.atom(marks.instance_of, kind, thing, context.term(hosts.classes)),
            )
            yield FarEnd(venue, ends, Binding(atoms, samples={thing: Sample(hosts.places)}))
        else:
            sample = Sample(ends, route.last.relation, is_literal=not ends)
            yield FarEnd(thing, ends, Binding(samples={thing: sample}))

    def _is_a_new_name(self, node: Node) -> bool:
        return isinstance(node, Text) and node not in self._site.bound.names

    def _named(self, route: Route, far: Slot, name: Text, is_spoken: bool) -> Iterator[FarEnd]:
        names = self._context.names
        met = names.among(name.value, route.ends) if self.joins(route, far) else []
        others = names.of(name.value)[:_NAMESAKES] if is_spoken else []
        met += [one for one in others if one not in met and self._share(route, one.entities)]
        for mention in met[:_NAMESAKES]:
            own = Binding(names={name: mention})
            if len(mention.entities) > 1 and self._site.fact.time:  # each has a time of its own
                each = Var(f"{self._site.fact.handle}_each")
                yield FarEnd(
                    each, mention.entities, replace(own, atoms=(call("among", each, name),))
                )
            elif self._lies_in(route, mention):
                yield self._inside(route, name, mention, is_met=True)
            else:
                yield FarEnd(name, mention.entities, own)
        is_surely_met = any(not mention.features.get("name_outdone") for mention in met)
        for mention in [] if is_surely_met else others[:2]:
            yield self._unmet(route, name, mention)

    def _lies_in(self, route: Route, place: Mention) -> bool:
        if not leads_to_a_place(self._context, route):
            return False
        return place.entities[0] in places_around(self._context.kb, route.ends[:GLANCED])

    def _inside(self, route: Route, name: Text, mention: Mention, *, is_met: bool) -> FarEnd:
        place, features = Var(f"{self._site.fact.handle}_place"), {self._lack: float(not is_met)}
        own = Binding((call("within", place, name),), features, names={name: mention})
        return FarEnd(place, tuple(route.ends), own)

    def _unmet(self, route: Route, name: Text, mention: Mention) -> FarEnd:
        things = mention.entities
        if leads_to_a_place(self._context, route) and (
            is_a_place(self._context.kb, things[0]) or self._is_alike(route, things)
        ):
            return self._inside(route, name, mention, is_met=self._lies_in(route, mention))
        features = {self._lack: 1.0, "unlike_ends": not self._is_alike(route, mention.entities)}
        return FarEnd(name, mention.entities, Binding(features=features, names={name: mention}))

    def _share(self, route: Route, things: Sequence[str]) -> float:
        """Of the things, that the route reaches."""
        reached = set(things).intersection(route.ends)
        is_partial = not route.last.forward and not route.middles and len(route.edges) >= READ
        if is_partial and len(reached) < len(things):
            edges = self._context.facts_by(things, route.last.relation)
            reached |= {edge.subject for edge in edges if edge.entity in self._origins.entities}
        return len(reached) / max(1, len(things))

    def _is_alike(self, route: Route, things: Sequence[str]) -> bool:
        """Whether they stand at that end of any fact of the relation."""
        relation = route.last.relation
        if route.last.forward:
            return any(self._context.kb.incoming((one, relation) for one in things).values())
        return bool(self._context.facts_by(things, relation))
