"""Tells the nodes that stand for facts from the things, and sorts them into kinds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from tempqa.kb import meanings
from tempqa.kb.layout import dates
from tempqa.kb.layout.model import Arm, Path, Times
from tempqa.kb.layout.sampling import Node
from tempqa.kb.layout.shapes import Shape
from tempqa.sparql.terms import RDF, Blank, Value

_MOST_OWNERS = 3  # more point at a thing than at a fact
_OF_A_LIFE = ("birth", "death", "release", "founding", "dissolution")


def as_link(path: Path) -> str:
    """A path to a date goes as one predicate. No IRI has a space."""
    return " ".join(path)


def as_path(link: str) -> Path:
    return tuple(link.split(" "))


class Predicates(NamedTuple):
    type: str
    #: "thing", "date", "number" or "text", for those that give no names.
    kinds: Mapping[str, str]
    #: Of the predicates, and of the types.
    labels: Mapping[str, str]
    sizes: Mapping[str, int]
    name_links: Collection[str]

    def meaning(self, link: str) -> str:
        own = link.removesuffix(dates.UNTIL)
        meant = meanings.date_meaning(self.labels.get(own, own), of_a_fact=True)
        if own + dates.UNTIL in self.kinds and meant not in _OF_A_LIFE:
            return "start" if own == link else "end"
        return meant

    def dates_a_fact(self, link: str) -> bool:
        if self.kinds.get(link) != "date" or meanings.is_of_the_record(self.labels[link]):
            return False
        return self.meaning(link) not in _OF_A_LIFE


class NodeKinds:
    """`declared` are the types that the KB itself says are of such nodes."""

    def __init__(
        self, predicates: Predicates, sample: Sequence[Node], declared: Collection[str]
    ) -> None:
        self._predicates, self._declared, self._sample = predicates, declared, sample
        self._people = {node.term for node in sample if self._is_person(node)}
        self._has_names = bool(predicates.name_links)
        self._kinds: dict[tuple[str, tuple[Arm, ...]], list[Node]] = defaultdict(list)
        for node in sorted(filter(self._is_fact, sample), key=lambda node: sorted(node.arms)):
            arms = self._arms(node)
            inward = tuple(arm for arm in arms if arm.inward)
            self._kinds[self._type(node), inward or (() if self._type(node) else arms[:1])].append(
                node
            )

    def shapes(self) -> Iterator[Shape]:
        labels = self._predicates.labels
        for (kind, _), group in sorted(self._kinds.items()):
            arms = sorted({arm for node in group for arm in self._arms(node)})
            outward = {arm for node in group for arm in node.arms if not arm.inward}
            leaves = [a for a in sorted(outward) if self._kind(a) in ("number", "text")]
            twins = {
                other: labels[arm.predicate]
                for node in group
                for arm, other in self._twins(node)
                if arm.inward
            }
            rivals = (nodes for (other, _), nodes in self._kinds.items() if other != kind)
            is_shared = any(len(set(arms) & set(self._arms(n))) > 1 for ns in rivals for n in ns)
            name = labels.get(kind, "")
            yield Shape(
                "" if name.lower().endswith(("role", "statement")) else name,
                {arm: meanings.holder_of(name, labels[arm.predicate]) for arm in arms},
                self._times(group),
                {arm: labels[arm.predicate] for arm in leaves},
                twins,
                ((self._predicates.type, kind),)
                if kind and is_shared and not self._wraps(*group)
                else (),
                frozenset(
                    a for a in arms if any(n.arms.get(a, set()) & self._people for n in group)
                ),
            )

    def marks(self, link: str) -> tuple[tuple[str, str], ...] | None:
        """What tells the nodes that use a predicate from things. None if no node uses it."""
        found = None
        for (kind, _), group in self._kinds.items():
            users = [
                n for n in group if self._is_hidden(n) and link in {a.predicate for a in n.arms}
            ]
            if users and link != self._predicates.type:
                named = [node for node in users if not isinstance(node.term, Blank)]
                own = [(path[0], "") for paths in self._times(named) for path in paths]
                found = (found or set()) | set([(self._predicates.type, kind)] if kind else own)
        return None if found is None else tuple(sorted(found))

    def own_times(self, link: str) -> Times:
        """The dates that the subjects of a predicate have beside it, as the rows of a table do."""
        times = self._times([node for node in self._sample if Arm(link) in node.arms])
        return times._replace(moment=()) if times.start else Times()

    def is_of_events(self, link: str) -> bool:
        """Whether all that have the predicate are facts and things at once, as a voyage is."""
        facts = {n.term for group in self._kinds.values() for n in group if not self._is_hidden(n)}
        return all(node.term in facts for node in self._sample if Arm(link) in node.arms)

    def own_period(self, link: str) -> Times:
        """Those of things that end, and have one value all along: a project and its manager."""
        subjects = [node for node in self._sample if Arm(link) in node.arms]
        times = self.own_times(link)
        has_one = all(len(node.arms[Arm(link)]) == 1 for node in subjects)
        return times if times.end and has_one else Times()

    def _kind(self, arm: Arm) -> str | None:
        is_type = arm.predicate == self._predicates.type
        return None if is_type else self._predicates.kinds.get(arm.predicate)

    def _type(self, node: Node) -> str:
        types = sorted(kind.value for kind in node.arms.get(Arm(self._predicates.type), ()))
        return min(types, key=lambda kind: kind not in self._declared, default="")

    def _is_person(self, node: Node) -> bool:
        links = (arm.predicate for arm in node.arms if self._kind(arm) == "date")
        is_born = any(self._predicates.meaning(link) == "birth" for link in links)
        return is_born or self._predicates.labels.get(self._type(node), "").lower() == "person"

    def _is_named(self, node: Node) -> bool:
        return any(arm.predicate in self._predicates.name_links for arm in node.arms)

    def _twins(self, node: Node) -> list[tuple[Arm, Arm]]:
        """Each pair of arms that join the node to one thing: the rarer, and then the other."""
        sizes = self._predicates.sizes
        return [
            (back, out) if sizes[back.predicate] <= sizes[out.predicate] else (out, back)
            for back, owners in node.arms.items()
            for out, values in node.arms.items()
            if back.inward and not out.inward and owners <= values
            if self._kind(back) and self._kind(out)
        ]

    def _arms(self, node: Node) -> tuple[Arm, ...]:
        repeated = {arm for arm, _ in self._twins(node)}
        return tuple(a for a in sorted(node.arms) if self._kind(a) == "thing" and a not in repeated)

    def _wraps(self, *nodes: Node) -> bool:
        """A role of schema.org has the predicate that leads to it."""
        return any(a.inward and Arm(a.predicate) in node.arms for node in nodes for a in node.arms)

    def _is_fact(self, node: Node) -> bool:
        if self._declared or node.term in self._people:
            return self._type(node) in self._declared
        arms = self._arms(node)
        owners = sum(len(node.arms[arm]) for arm in arms if arm.inward)
        ends = sum(len(node.arms[arm]) for arm in arms)
        ends += bool(owners) and any(self._kind(arm) in ("number", "text") for arm in node.arms)
        times = self._times([node])
        if owners > _MOST_OWNERS or ends < 2:
            return False
        is_a_statement = Arm(RDF + "subject") in node.arms
        if isinstance(node.term, Blank) or is_a_statement or self._type(node).endswith("Role"):
            return True
        if self._is_hidden(node):
            return any(times)
        # A ship has a builder and a designer, and its dates are its own.
        return bool(times.start or times.end) and len(arms) > 1 and self._is_personal(node)

    def _is_hidden(self, node: Node) -> bool:
        """Whether it is only a fact. A war has arms and dates too, and is a thing as well."""
        if isinstance(node.term, Blank) or self._declared or self._wraps(node):
            return True
        if self._is_named(node):
            return False
        has_people = any(node.arms[arm] & self._people for arm in self._arms(node))
        is_numbered = has_people and bool(re.search(r"[/#][A-Za-z_-]*\d{1,3}$", node.term.value))
        return self._has_names or is_numbered or self._is_personal(node)

    def _is_personal(self, node: Node) -> bool:
        arms = (*self._arms(node), *(arm for arm in node.arms if self._kind(arm) == "text"))
        labels = [self._predicates.labels[arm.predicate] for arm in arms]
        return any(
            meanings.names_a_holder(label)
            or meanings.usual(label)[1] in ("holds_office", "post", "partnerships")
            for label in labels
        )

    def _times(self, group: Sequence[Node]) -> Times:
        used = {arm.predicate for node in group for arm in node.arms if not arm.inward}
        links = sorted(link for link in used if self._predicates.dates_a_fact(link))
        if RDF + "subject" in used:
            labels = self._predicates.labels
            links = [
                x for x in links if not meanings.is_of_the_record(labels[x], of_a_statement=True)
            ]
        meant = {link: self._predicates.meaning(link) for link in links}
        if len(links) == 2 and not {"start", "end"} <= set(meant.values()):
            for first, last in (links, links[::-1]):  # in another language, the values tell
                if (
                    meant[first] != "end"
                    and meant[last] != "start"
                    and _precedes(group, first, last)
                ):
                    meant = {first: "start", last: "end"}
        if len(links) == 1 and not meant[links[0]]:
            meant[links[0]] = "moment"
        sides = ([as_path(k) for k in links if meant[k] == side] for side in Times._fields)
        return Times(*map(tuple, sides))


def _precedes(group: Sequence[Node], first: str, last: str) -> bool:
    def days(values: Collection[Value]) -> list[tuple[int, int, int]]:
        return [date.first for value in values if (date := dates.read_date(value, None))]

    pairs = [
        (start, end)
        for node in group
        for start in days(node.arms.get(Arm(first), ()))
        for end in days(node.arms.get(Arm(last), ()))
    ]
    return any(start < end for start, end in pairs) and all(start <= end for start, end in pairs)
