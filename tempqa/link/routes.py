"""The ways from an entity to others that the KB really has: either direction, up to two hops."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from tempqa.kb.knowledge_base import INCOMING_SAMPLE, KnowledgeBase
from tempqa.kb.schema import Edge
from tempqa.link.entities.venues import some_inside

_EDITIONS_READ = 30
_ENOUGH = 12
_MEMBERS_PROBED = 2_000


class Step(NamedTuple):
    relation: str
    forward: bool


class Route(Struct, frozen=True, dict=True):
    """One step, or a step to the editions of a series and another from each of those."""

    steps: tuple[Step, ...]
    #: A sample of the facts of the last step.
    edges: tuple[Edge, ...]

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @cached_property
    def ends(self) -> list[str]:
        ends = (edge.entity if self.last.forward else edge.subject for edge in self.edges)
        return list(dict.fromkeys(filter(None, ends)))

    @cached_property
    def middles(self) -> list[str]:
        return list(dict.fromkeys(e.subject for e in self.edges)) if len(self.steps) > 1 else []


def find_routes(kb: KnowledgeBase, origins: Sequence[str], shortlist: Sequence[str]) -> list[Route]:
    marks = kb.schema.core_terms
    outgoing = kb.outgoing(origins)
    samples = kb.incoming((origin, None) for origin in origins)
    # A hub's incoming facts cannot be listed, so it is asked for each likely relation in turn.
    hubs = [origin for (origin, _), edges in samples.items() if kb.is_hub(origin, edges)]
    likely = [r for r in (*shortlist, marks.holds_office) if r and r not in kb.date_relations]
    samples |= kb.incoming((hub, relation) for hub in hubs for relation in likely)

    grouped: dict[tuple[Step, ...], list[Edge]] = defaultdict(list)
    for edges in outgoing.values():
        for edge in edges:
            grouped[(Step(edge.relation, True),)].append(edge)
            if edge.entity in origins:
                grouped[(Step(edge.relation, False),)].append(edge)
    for edges in samples.values():
        for edge in edges:
            grouped[(Step(edge.relation, False),)].append(edge)

    # A birth may be recorded in any part of a place.
    for relation in (r for r in shortlist if r in (marks.birthplace, marks.deathplace)):
        steps = (Step(relation, False),)
        has_parts = any(step.relation in marks.containment for (step,) in grouped)
        if len(origins) == 1 and has_parts and len(grouped.get(steps, ())) < _ENOUGH:
            deeper = kb.incoming((part, relation) for part in some_inside(kb, origins[0]))
            for edge in chain(*deeper.values()):
                grouped[steps].append(edge._replace(entity=origins[0]))

    firsts = [Step(r, False) for r in marks.editions if shortlist or r in marks.series]
    editions = {
        step: [e.subject for e in grouped.get((step,), ())][:_EDITIONS_READ] for step in firsts
    }
    dates = [relation for relation in (marks.moment, marks.end) if relation]
    seen = kb.glance(
        chain(*editions.values()), list(dict.fromkeys([*shortlist, *marks.containers, *dates]))
    )
    for first, found in editions.items():
        edges = [edge for edition in found for edge in seen[edition]]
        # The members of a class are its editions only if they are events, which end.
        if first.relation != marks.instance_of or any(edge.relation in dates for edge in edges):
            for edge in edges:
                grouped[first, Step(edge.relation, True)].append(edge)
    return [Route(steps, tuple(dict.fromkeys(edges))) for steps, edges in grouped.items()]


def of_any_member(kb: KnowledgeBase, source: Route, relations: Sequence[str]) -> list[Route]:
    """The routes by those relations from all that `source` leads to: only a few may have one."""
    if not (wanted := [relation for relation in relations if relation not in kb.date_relations]):
        return []
    members = source.ends
    if not source.last.forward and len(members) >= INCOMING_SAMPLE // 2:
        targets = sorted({(e.entity, e.relation) for e in source.edges if e.entity})
        listed = kb.schema.incoming(kb.run, targets, _MEMBERS_PROBED)
        members = sorted({edge.subject for edge in listed})
    grouped = defaultdict(list)
    for edge in chain(*kb.glance(members, wanted).values()):
        grouped[edge.relation].append(edge)
    return [Route((Step(one, True),), tuple(own[:INCOMING_SAMPLE])) for one, own in grouped.items()]
