"""The queries that tell the linker which facts an entity has, in any layout.

The first counts the entity's predicates, and the second reads a bounded number of each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tempqa.common.batching import batches
from tempqa.kb.layout.model import Arm, Layout, Way, term_of, thing_of
from tempqa.kb.layout.patterns import along
from tempqa.kb.schema import Edge, Run
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDF, Bind, Iri, Literal, Pattern, Select, Triple, Value, Var

_THING, _NODE, _LINK, _VALUE, _COUNT = map(Var, ("thing", "node", "link", "value", "count"))
_ARM, _OWNER, _OWNED_BY, _PART = map(Var, ("arm", "owner", "ownedBy", "part"))
_MOST_VALUES = 300  # of one relation, for one subject
_INWARD_READ = 2_000  # triples that point at an entity, to learn their predicates
_PER_QUERY = 60  # subqueries

_Reach = tuple[str, Arm]  # a thing, and the arm on which it hangs
_Node = Mapping[Arm, Iterable[Value]]


class _Use(NamedTuple):
    """What a thing on some arm is to a relation."""

    relation: str
    way: Way
    is_subject: bool

    @property
    def arm(self) -> Arm:
        if self.way.subject is None:  # for a plain triple, the far end stands in for the node
            return self.way.value._replace(inward=self.way.value.inward != self.is_subject)
        return self.way.subject if self.is_subject else self.way.value

    @property
    def far_arm(self) -> Arm | None:
        return self.way.subject and (self.way.value if self.is_subject else self.way.subject)


class LayoutExplorer:
    def __init__(self, layout: Layout) -> None:
        self._text_arms = frozenset(layout.text_arms)
        self._arm_names = layout.arm_names
        self._dates = {relation.iri for relation in layout.relations if relation.is_date}
        #: A fact of these may be there twice: as a triple, and as the statement that dates it.
        self._reified = {
            relation.iri
            for relation in layout.relations
            if any(Arm(RDF + "subject") in (way.subject, way.value) for way in relation.ways)
        }
        self._on_arm: dict[Arm, list[_Use]] = defaultdict(list)
        self._of_relation: dict[str, list[_Use]] = defaultdict(list)
        for relation in layout.relations:
            for use in (_Use(relation.iri, w, end) for w in relation.ways for end in (True, False)):
                self._on_arm[use.arm].append(use)
                self._of_relation[relation.iri].append(use)

    def date_relations(self, run: Run) -> set[str]:
        return set(self._dates)

    def outgoing(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        return self._edges(run, self._arms_at(run, entities), _MOST_VALUES, is_subject=True)

    def incoming(
        self, run: Run, targets: Sequence[tuple[str, str | None]], limit: int
    ) -> list[Edge]:
        sizes = self._arms_at(run, [entity for entity, relation in targets if relation is None])
        probes = {
            (entity, use.arm): limit + 1
            for entity, relation in targets
            for use in self._of_relation.get(relation or "", ())
            if not use.is_subject
        }
        return self._edges(run, probes | sizes, limit, is_subject=False)

    def glance(self, run: Run, entities: Sequence[str], relations: Sequence[str]) -> list[Edge]:
        uses = (use for name in relations for use in self._of_relation.get(name, ()))
        arms = list(dict.fromkeys(use.arm for use in uses if use.is_subject))
        sizes = {(entity, arm): 0 for entity in entities for arm in arms}
        edges = self._edges(run, sizes, _MOST_VALUES, is_subject=True)
        return [Edge(*edge[:3]) for edge in edges if edge.relation in relations]

    def _arms_at(self, run: Run, things: Sequence[str]) -> dict[_Reach, int]:
        """How many nodes each thing hangs on, by arm."""
        branches: list[Pattern] = []
        count = Bind(t.function("COUNT", _NODE), _COUNT)
        for number, term in enumerate(map(term_of, things)):
            sample = Select((_NODE, _LINK), (Triple(_NODE, _LINK, term),), limit=_INWARD_READ)
            sides: list[Pattern] = [sample, Triple(term, _LINK, _NODE)]
            for inward, where in enumerate(sides):
                if isinstance(term, Iri) or not inward:
                    part = Bind(t.integer(2 * number + inward), _PART)
                    branches.append(Select((part, _LINK, count), (where,), group_by=(_LINK,)))
        sizes = {}
        for batch in batches(branches, _PER_QUERY):
            where = t.union(batch)
            for row in run(Select((_PART, _LINK, _COUNT), (where,))):
                if "link" in row:
                    number, inward = divmod(int(row["part"].value), 2)
                    arm = Arm(row["link"].value, bool(inward))
                    sizes[things[number], arm] = int(row["count"].value)
        return sizes

    def _edges(
        self, run: Run, sizes: Mapping[_Reach, int], limit: int, *, is_subject: bool
    ) -> list[Edge]:
        uses = {
            arm: [use for use in self._on_arm.get(arm, ()) if use.is_subject == is_subject]
            for _, arm in sizes
        }
        groups: dict[tuple[bool, bool], dict[_Reach, int]] = defaultdict(dict)
        for (thing, arm), size in sorted(sizes.items()):
            if uses[arm] and not (arm.inward and isinstance(term_of(thing), Literal)):
                looks_out = any(use.far_arm or use.way.unless for use in uses[arm])
                looks_in = any(use.far_arm and use.far_arm.inward for use in uses[arm])
                groups[looks_out, looks_in][thing, arm] = size
        edges = (
            edge
            for sides, group in groups.items()
            for (thing, arm, node), arms in _read(run, group, limit, *sides).items()
            for use in uses[arm]
            for edge in self._of_node(thing, use, node, arms)
        )
        found = list(dict.fromkeys(edges))
        dated = {edge[:3] for edge in found if edge.dated and edge.relation in self._reified}
        return [edge for edge in found if edge.dated or edge[:3] not in dated]

    def _of_node(self, thing: str, use: _Use, node: Value, arms: _Node) -> Iterator[Edge]:
        def has(link: str, value: str) -> bool:
            return any(value in ("", thing_of(own)) for own in arms.get(Arm(link), ()))

        way = use.way
        if not all(has(*pair) for pair in way.fixed) or any(has(*pair) for pair in way.unless):
            return
        firsts = (path[0] for paths in way.times for path in paths)
        dated = any(way.subject is None or Arm(first) in arms for first in firsts)
        qualifiers = tuple(
            (arm.predicate, entity)
            for arm, values in sorted(arms.items())
            if way.subject and arm not in (way.subject, way.value) and not arm.inward
            if arm.predicate in self._arm_names
            for entity in sorted(filter(None, (self._entity(arm, value) for value in values)))
        )
        if use.relation in self._dates:  # its value may be a node that holds the date
            yield from (
                [Edge(thing, use.relation, None)]
                if use.is_subject and (use.far_arm is None or use.far_arm in arms)
                else []
            )
            return
        for end in arms.get(use.far_arm, ()) if use.far_arm else (node,):
            entity = self._entity(use.far_arm or way.value, end)
            if use.is_subject and entity != thing and not isinstance(end, t.Blank):
                yield Edge(thing, use.relation, entity, dated, qualifiers)
            elif entity and entity != thing:
                yield Edge(entity, use.relation, thing, dated, qualifiers)

    def _entity(self, arm: Arm, value: Value) -> str | None:
        is_text = isinstance(value, Literal) and arm.predicate in self._text_arms
        return thing_of(value) if is_text or isinstance(value, Iri) else None


def _read(
    run: Run, sizes: Mapping[_Reach, int], limit: int, looks_out: bool, looks_in: bool
) -> dict[tuple[str, Arm, Value], _Node]:
    """The nodes on each arm, each with its own arms. A blank node is known within one query."""
    few: dict[Arm, list[str]] = defaultdict(list)
    arms = list(dict.fromkeys(arm for _, arm in sizes))
    branches: list[Pattern] = []
    for (thing, arm), size in sizes.items():
        if size <= limit and isinstance(term_of(thing), Iri):
            few[arm].append(thing)
        else:
            columns = (Bind(Iri(thing), _THING), Bind(t.integer(arms.index(arm)), _ARM), _NODE)
            branches.append(Select(columns, (along(arm, _NODE, Iri(thing)),), limit=limit))
    for arm, things in few.items():
        where = (t.one_of(_THING, things), along(arm, _NODE, _THING))
        own = (_THING, Bind(t.integer(arms.index(arm)), _ARM), _NODE)
        branches.append(Select(own, where, limit=limit * len(things)))
    around = [t.optional(Triple(_NODE, _LINK, _VALUE))] if looks_out else []
    around += [t.optional(Triple(_OWNER, _OWNED_BY, _NODE))] if looks_in else []
    wanted = (
        _THING,
        _ARM,
        _NODE,
        *((_LINK, _VALUE) if looks_out else ()),
        *((_OWNER, _OWNED_BY) if looks_in else ()),
    )
    nodes: dict[tuple[str, Arm, Value], dict[Arm, set[Value]]] = {}
    for batch in batches(branches, _PER_QUERY):
        for row in run(Select(wanted, (t.union(batch), *around))):
            key = (row["thing"].value, arms[int(row["arm"].value)], row["node"])
            found = nodes.setdefault(key, {})
            if "link" in row:
                found.setdefault(Arm(row["link"].value), set()).add(row["value"])
            if "owner" in row:
                found.setdefault(Arm(row["ownedBy"].value, True), set()).add(row["owner"])
    return dict(nodes)
