"""Dates that are some steps away, behind nodes that are only a time, as in OWL-Time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tempqa.kb import meanings
from tempqa.kb.layout.model import Arm, Path, Times
from tempqa.kb.layout.nodes import Predicates, as_link
from tempqa.kb.layout.sampling import Node
from tempqa.sparql.terms import Blank

_MOST_STEPS = 3


def is_a_time(kind: str) -> bool:
    return bool(re.search("Interval|Instant|Time|Period", meanings.local_part(kind)))


def marks_of_times(predicates: Predicates) -> list[str]:
    """The predicates that only a time has, whatever name it is given."""
    own = r"has(Beginning|End)$|inXSD|P8[12][ab]?_"
    return [link for link in predicates.kinds if re.match(own, meanings.local_part(link))]


def date_paths(predicates: Predicates, sample: Sequence[Node]) -> dict[str, set[Path]]:
    """For each predicate that leads to such nodes alone, its paths to their dates."""
    beyond: dict[str, set[str]] = defaultdict(set)
    marks = marks_of_times(predicates)
    for node in sample:
        own = {arm.predicate for arm in node.arms if not arm.inward} - {predicates.type}
        kinds = (kind.value for kind in node.arms.get(Arm(predicates.type), ()))
        is_timed = any(map(is_a_time, kinds)) or not own.isdisjoint(marks)
        is_named = not own.isdisjoint(predicates.name_links)
        if is_timed:  # its notes and its length say nothing more
            own = {link for link in own if _may_lead_to_a_date(predicates, link)}
        if not (predicates.name_links or is_timed or isinstance(node.term, Blank)):
            own = {predicates.type}  # where nothing has a label, it may be an event
        for arm in node.arms:
            if arm.inward and predicates.kinds.get(arm.predicate) == "thing":
                name = predicates.labels[arm.predicate]
                # An era has a name, and what is "part of" it does not last as long.
                is_its_time = meanings.is_of_time(name) and not name.startswith("interval ")
                beyond[arm.predicate] |= own if is_its_time or not is_named else {predicates.type}
    paths: dict[str, set[Path]] = {
        link: {(link,)}
        for link, kind in predicates.kinds.items()
        if kind == "date"
        if predicates.meaning(link) in Times._fields
        or link in marks
        or "xsd" in predicates.labels[link].lower()
    }
    for _ in range(_MOST_STEPS - 1):
        paths |= {
            link: {(link, *rest) for step in steps for rest in paths[step]}
            for link, steps in beyond.items()
            if steps and steps <= paths.keys() and link not in paths
        }
    return {link: own for link, own in paths.items() if own != {(link,)}}


def flattened(
    predicates: Predicates, sample: Iterable[Node], paths: dict[str, set[Path]]
) -> tuple[Predicates, list[Node]]:
    """As if each path that starts at a thing or at a fact were one predicate."""
    inner = {step for own in paths.values() for path in own for step in path[1:]}
    nodes = [node for node in sample if not _is_only_a_time(predicates, node, paths)]
    used = {arm.predicate for node in nodes for arm in node.arms}
    whole = {
        as_link(path): path
        for link, own in paths.items()
        for path in sorted(own)
        if link in used or link not in inner
    }
    hidden = paths.keys() | (inner - used)
    kinds = {link: kind for link, kind in predicates.kinds.items() if link not in hidden}
    labels = {link: _name(predicates, path) for link, path in whole.items()}
    flat = predicates._replace(
        kinds=kinds | dict.fromkeys(whole, "date"), labels={**predicates.labels, **labels}
    )

    def with_paths(node: Node) -> Node:
        own = (Arm(link) for link, path in whole.items() if Arm(path[0]) in node.arms)
        return Node(node.term, {**node.arms, **{arm: set() for arm in own}})

    return flat, list(map(with_paths, nodes))


def _may_lead_to_a_date(predicates: Predicates, link: str) -> bool:
    kind = predicates.kinds.get(link)
    return kind == "date" or (kind == "thing" and predicates.meaning(link) in Times._fields)


def _is_only_a_time(predicates: Predicates, node: Node, paths: dict[str, set[Path]]) -> bool:
    """One with a name of words, such as an era, is a thing as well."""
    names = (x.value for link in predicates.name_links for x in node.arms.get(Arm(link), ()))
    is_a_thing = any(not re.search(r"\d", name) for name in names)
    return not is_a_thing and any(arm.inward and arm.predicate in paths for arm in node.arms)


def _name(predicates: Predicates, path: Path) -> str:
    """That of the first step that says what the date is."""
    names = [re.sub("^has ", "", predicates.labels[step]) for step in path]
    telling = (n for n in names if meanings.date_meaning(n, of_a_fact=True) not in ("", "moment"))
    return next(telling, "date" if meanings.is_a_period(names[0]) else names[0])
