"""The ways from an entity to others that the KB really has: either direction, up to two hops."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import Edge

_EDITIONS_READ = 30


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


def find_routes(
    kb: KnowledgeBase, origins: Sequence[str], shortlist: Sequence[str], others: Iterable[str]
) -> list[Route]:
    """The routes from `origins`. Facts that link them to `others` are sure to be in the sample."""
    marks = kb.schema.landmarks
    outgoing = kb.outgoing([*origins, *others])
    samples = kb.incoming((origin, None) for origin in origins)
    # A hub's incoming facts cannot be listed, so it is asked for each likely relation in turn.
    hubs = [origin for (origin, _), edges in samples.items() if kb.is_hub(origin, edges)]
    likely = [r for r in (*shortlist, marks.holds_office) if r and r not in kb.date_relations]
    samples |= kb.incoming((hub, relation) for hub in hubs for relation in likely)

    grouped: dict[tuple[Step, ...], list[Edge]] = defaultdict(list)
    for subject, edges in outgoing.items():
        for edge in edges:
            if subject in origins:
                grouped[(Step(edge.relation, True),)].append(edge)
            if edge.entity in origins:
                grouped[(Step(edge.relation, False),)].append(edge)
    for edges in samples.values():
        for edge in edges:
            grouped[(Step(edge.relation, False),)].append(edge)

    firsts = [Step(relation, False) for relation in marks.editions if shortlist]
    editions = {
        step: [e.subject for e in grouped.get((step,), ())][:_EDITIONS_READ] for step in firsts
    }
    dates = [relation for relation in (marks.moment, marks.end) if relation]
    seen = kb.glance(chain(*editions.values()), [*shortlist, *dates])
    for first, found in editions.items():
        edges = [edge for edition in found for edge in seen[edition]]
        # The members of a class are its editions only if they are events, which end.
        if first.relation != marks.instance_of or any(edge.relation in dates for edge in edges):
            for edge in edges:
                grouped[first, Step(edge.relation, True)].append(edge)
    return [Route(steps, tuple(dict.fromkeys(edges))) for steps, edges in grouped.items()]
