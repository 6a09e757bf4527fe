"""Whether two λs are the same, up to the names of variables and the order of conjuncts."""

from collections import Counter
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from tempqa.common.errors import InputError
from tempqa.common.text import fold
from tempqa.kb.wikidata.vocabulary import resolve
from tempqa.logic import And, Call, Lambda, Name, Node, Text, Var, read_date, walk

if TYPE_CHECKING:
    import networkx as nx

_TIME_WORDS = ("argmin", "argmax", "min", "max", "overlap", "before", "after", "teenager", "now")
#: How TempQA-WD writes the operators that it lacks.
_IN_THE_GOLD = {"current": ("overlap", "now"), "no_later": ("before",), "no_earlier": ("after",)}


def are_equivalent(one: Node, other: Node) -> bool:
    """Strings are compared without case, accents or punctuation, and dates by their value."""
    import networkx as nx  # slow to import, and most gold files have no λ

    graphs = _graph(one), _graph(other)
    # The hashes rule out nearly all pairs, on some of which a search would take very long.
    hashes = {nx.weisfeiler_lehman_graph_hash(g.to_undirected(), node_attr="label") for g in graphs}
    return len(hashes) == 1 and nx.vf2pp_is_isomorphic(*graphs, node_label="label")


def time_skeleton(query: Node) -> set[str]:
    """Its order, its comparisons and its dates: what it says of time, whatever its wording."""
    calls = [node for node in walk(query) if isinstance(node, Call)]
    dates = {_label(call) for call in calls if call.name == "date"}
    names = (name for call in calls for name in _IN_THE_GOLD.get(call.name, (call.name,)))
    return dates | {name.removeprefix("arg") for name in names if name in _TIME_WORDS}


def _graph(query: Node) -> "nx.DiGraph[object]":
    import networkx as nx

    graph: nx.DiGraph[object] = nx.DiGraph()
    numbers = count()
    facts = [node for node in walk(query) if isinstance(node, Call) and node.is_relation]
    handles = Counter(fact.args[0] for fact in facts if len(fact.args) == 3)
    uses = Counter(node for node in walk(query) if isinstance(node, Var))

    def add(node: Node) -> object:
        # A fact's own variable joins nothing unless it is used elsewhere too.
        is_shared = isinstance(node, Var) and uses[node] > handles[node]
        key = node if is_shared else next(numbers)
        graph.add_node(key, label=_label(node))
        for place, child in _children(node):
            slot = next(numbers)
            graph.add_node(slot, label=f"#{place}")
            graph.add_edges_from([(key, slot), (slot, add(child))])
        return key

    add(query)
    return graph


def _children(node: Node) -> list[tuple[int, Node]]:
    match node:
        case Lambda(var, body):
            return [(0, var), (1, body)]
        case And(parts):
            return [(0, part) for part in dict.fromkeys(parts)]
        case Call("overlap" | "any", args):
            return [(0, arg) for arg in args]
        case Call(name, args) if name != "date":
            return list(enumerate(args))
    return []


def _label(node: Node) -> str:
    match node:
        case Call("date", (Text(text),)):
            with suppress(InputError):
                return f"date {read_date(text)}"
            return str(node)
        case Call(name) | Name(name):
            return resolve(name.strip("<>"))
        case Text(text):
            return f'"{" ".join(fold(text))}"'
        case Var() | And() | Lambda():
            return type(node).__name__
    return str(node)
