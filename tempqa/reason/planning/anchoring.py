"""Splits the anchors off a conjunction.

Its atoms fall into groups that share variables. A group that only gives a time to compare with, or
to measure to, does not depend on the answer, and so is a query of its own that can run first.
"""

from collections.abc import Callable, Collection, Sequence

import networkx as nx
from msgspec import Struct

from tempqa.logic import Call, Lambda, Node, Var, conjoin
from tempqa.reason.planning.rewriting import CONVERSES


class Split(Struct, frozen=True):
    own: list[Call]
    #: For each variable that an anchor gives to the own atoms, its query.
    anchors: dict[Var, Lambda]


def split(
    atoms: Sequence[Call],
    home: Collection[Var],
    uses: Callable[[Call], Sequence[Var]],
    dates_a_thing: Callable[[Call], bool],
) -> Split:
    """`home` are the variables that are asked for, or given."""
    graph: nx.Graph[Node] = nx.Graph()
    graph.add_nodes_from([*home, *(var for atom in atoms for var in uses(atom))])
    for atom in atoms:
        nx.add_star(graph, [atom, *(var for var in uses(atom) if var != _other_time(atom))])
    at_home = _groups(graph, home)
    atoms = [_from_home(atom, at_home, graph) for atom in atoms]
    _attach_loose_facts(atoms, graph, at_home, dates_a_thing)

    # An arrow leads from a group to those that it is compared with.
    group_of = {
        node: at for at, nodes in enumerate(nx.connected_components(graph)) for node in nodes
    }
    arrows: nx.DiGraph[int] = nx.DiGraph()
    arrows.add_nodes_from(group_of.values())
    others = {atom: time for atom in atoms if (time := _other_time(atom))}
    arrows.add_edges_from((group_of[atom], group_of[time]) for atom, time in others.items())
    own = {group for group, degree in arrows.in_degree if degree == 0}
    own |= {group_of[node] for node in at_home}
    own |= {group for cycle in nx.simple_cycles(arrows) for group in cycle}
    own |= {earlier for group in own for earlier in nx.ancestors(arrows, group)}

    def behind(time: Var) -> Lambda:
        groups = {group_of[time], *nx.descendants(arrows, group_of[time])}
        return Lambda(time, conjoin(atom for atom in atoms if group_of[atom] in groups))

    kept = [atom for atom in atoms if group_of[atom] in own]
    times = (others[atom] for atom in kept if atom in others)
    return Split(kept, {time: behind(time) for time in times if group_of[time] not in own})


def _other_time(atom: Call) -> Var | None:
    """The one that it compares with, or measures to."""
    place = 1 if atom.name in CONVERSES else 2 if atom.name in ("old", "duration") else None
    others = atom.args[place : place + 1] if place else ()
    return next((var for var in others if isinstance(var, Var) and var != atom.args[0]), None)


def _groups(graph: "nx.Graph[Node]", nodes: Collection[Node]) -> set[Node]:
    return {other for node in nodes for other in nx.node_connected_component(graph, node)}


def _from_home(atom: Call, home: set[Node], graph: "nx.Graph[Node]") -> Call:
    """`before(j, i)` as `after(i, j)`, if only `i` belongs with the answer."""
    if atom.name not in CONVERSES or atom.args[0] in home or atom.args[1] not in home:
        return atom
    converse = Call(CONVERSES[atom.name], atom.args[::-1])
    graph.remove_node(atom)
    graph.add_edge(converse, converse.args[0])
    return converse


def _attach_loose_facts(
    atoms: Sequence[Call],
    graph: "nx.Graph[Node]",
    home: set[Node],
    dates_a_thing: Callable[[Call], bool],
) -> None:
    """A fact between two entities belongs with the atom that dates one of them."""
    dating = list(filter(dates_a_thing, atoms))
    for atom in (atom for atom in atoms if atom.is_relation and atom not in home):
        if _groups(graph, [atom]).isdisjoint(dating):
            things = [arg for arg in atom.args if not isinstance(arg, Var)]
            graph.add_edges_from([(atom, one) for one in dating if one.args[1] in things][-1:])
