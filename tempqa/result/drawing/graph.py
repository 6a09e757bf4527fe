"""The query graph, and its picture: a tree that grows down from what is asked."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tempqa.result.drawing.markup import escaped

Kind = Literal["answer", "variable", "entity", "relation", "time"]

_GAP, _ROW, _LINE = 16, 84, 15
_LEAST_ROOM = 120  # for the label of an edge
_LETTERS, _LETTER_WIDTH, _MOST_LINES = 18, 7.3, 3


@dataclass(frozen=True)
class QueryGraph:
    #: (label, kind). The first is what is asked.
    nodes: tuple[tuple[str, Kind], ...]
    #: (from, to, label), by place in `nodes`. A fact runs from its subject, through its relation.
    edges: tuple[tuple[int, int, str], ...]

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "QueryGraph":
        return cls(*(tuple(map(tuple, fields[name])) for name in ("nodes", "edges")))


def graph_svg(graph: QueryGraph) -> str:
    lines = [
        textwrap.wrap(label, _LETTERS, max_lines=_MOST_LINES, placeholder="…") or [""]
        for label, _ in graph.nodes
    ]
    sizes = [(max(map(len, own)) * _LETTER_WIDTH + 16, len(own) * _LINE + 12) for own in lines]
    places = _places(graph, [width for width, _ in sizes])
    shapes = [_arrow(places[a], sizes[a], places[b], sizes[b], text) for a, b, text in graph.edges]
    for node, (_, kind) in enumerate(graph.nodes):
        (x, y), (width, height) = places[node], sizes[node]
        texts = "".join(
            f'<text x="{x:.0f}" y="{y - height / 2 + 18 + n * _LINE:.0f}">{escaped(line)} </text>'
            for n, line in enumerate(lines[node])
        )
        shapes.append(
            f'<g class="{kind}"><rect x="{x - width / 2:.0f}" y="{y - height / 2:.0f}" '
            f'width="{width:.0f}" height="{height}" rx="{14 if kind == "relation" else 5}"/>'
            f"{texts}</g>"
        )
    right = max(x + sizes[node][0] / 2 for node, (x, _) in places.items()) + _GAP / 2
    bottom = max(y for _, y in places.values()) + 32
    said = "; ".join(
        f"{graph.nodes[a][0]} {text or 'to'} {graph.nodes[b][0]}" for a, b, text in graph.edges
    )
    return (
        f'<svg class="graph" viewBox="0 0 {right:.0f} {bottom:.0f}" width="{right:.0f}" '
        f'role="img" aria-label="{escaped(said)}">{"".join(shapes)}</svg>'
    )


_Pair = tuple[float, float]


def _places(graph: QueryGraph, widths: Sequence[float]) -> dict[int, _Pair]:
    """Each node stands over the middle of the room that it and its descendants need."""
    import networkx as nx  # slow to import, and every result imports this module

    whole: nx.Graph[int] = nx.empty_graph(len(graph.nodes))
    whole.add_edges_from(edge[:2] for edge in graph.edges)
    places: dict[int, _Pair] = {}
    children: dict[int, list[int]] = {}

    def room(node: int) -> float:
        return max(widths[node] + _GAP, _LEAST_ROOM, sum(map(room, children.get(node, ()))))

    def place(nodes: Sequence[int], left: float, depth: int) -> None:
        for node in nodes:
            own, middle = children.get(node, []), left + room(node) / 2
            places[node] = middle, 24 + depth * _ROW
            place(own, middle - sum(map(room, own)) / 2, depth + 1)
            left += room(node)

    roots = sorted(map(min, nx.connected_components(whole)))
    for root in roots:
        children |= dict(nx.bfs_successors(whole, root))
    place(roots, 0, 0)
    return places


def _arrow(start: _Pair, start_size: _Pair, end: _Pair, end_size: _Pair, text: str) -> str:
    (x1, y1), (x2, y2) = _rims(start, start_size, end, end_size)
    length = max(1.0, ((x2 - x1) ** 2 + (y2 - y1) ** 2) ** 0.5)
    dx, dy = 8 * (x2 - x1) / length, 8 * (y2 - y1) / length
    head = f"l{-dx + dy / 2:.1f} {-dy - dx / 2:.1f}l{-dy:.1f} {dx:.1f}z"
    label = f'<text x="{(x1 + x2) / 2:.0f}" y="{(y1 + y2) / 2 + 4:.0f}">{escaped(text)}</text>'
    return (
        f'<g class="edge"><path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}m0 0{head}"/>'
        f"{label if text else ''}</g>"
    )


def _rims(one: _Pair, one_size: _Pair, other: _Pair, other_size: _Pair) -> Iterator[_Pair]:
    """Where the line between two boxes leaves each."""
    for (x, y), size, (to_x, to_y) in ((one, one_size, other), (other, other_size, one)):
        share = 0.5 / max(abs(to_x - x) / size[0], abs(to_y - y) / size[1], 0.5)
        yield x + (to_x - x) * share, y + (to_y - y) * share
