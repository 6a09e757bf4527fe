"""Anchors that are no date and no row: "when Ada Okafor was born", "during the Harbour Strike".

The grammar reads and links such an anchor, from any file of the KB. Its date stands in for it while
the rows are linked, and its atoms then take that date's place in the λ.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from tempqa.logic import (
    And,
    Call,
    Lambda,
    Node,
    Var,
    atoms_of,
    conjoin,
    conjuncts,
    date_term,
    variables,
)
from tempqa.temporal import Date, Span

#: A question that the grammar surely reads, to put an anchor behind.
CARRIER = "who was president "
_COMPARISONS = ("overlap", "before", "after")
_SIGNAL = r"when|while|during|under|before|after|at the time|in the year"
_LEADING = re.compile(rf"(?i)^((?:{_SIGNAL})\b[^,?]+),")
_TRAILING = re.compile(rf"(?i)(?<=\w )((?:{_SIGNAL})\b[^,?]+)")


class LoneAnchor(NamedTuple):
    relation: str
    #: A query for its time.
    query: Lambda


def anchor_phrase(question: str) -> re.Match[str] | None:
    return _LEADING.search(question) or _TRAILING.search(question)


def lone_anchor(expression: Node) -> LoneAnchor | None:
    """The one anchor of a reading, if it has words to link."""
    atoms = atoms_of(expression)
    comparisons = [atom for atom in atoms if atom.name in _COMPARISONS]
    if len(comparisons) != 1 or not isinstance(time := comparisons[0].args[1], Var):
        return None
    graph: nx.Graph[Node] = nx.Graph()
    graph.add_node(time)
    for atom in (atom for atom in atoms if atom not in comparisons):
        nx.add_star(graph, [atom, *variables(atom)])
    own = [atom for atom in atoms if atom in nx.node_connected_component(graph, time)]
    is_stated = any(isinstance(arg, Call) and not arg.args[1:] for a in own for arg in a.args)
    return (
        LoneAnchor(comparisons[0].name, Lambda(time, conjoin(own)))
        if own and not is_stated
        else None
    )


def dated_words(relation: str, span: Span) -> str:
    first, last = span.start.first, span.end.last
    said = {"before": f"before {first}", "after": f"after {last}"}.get(relation)
    return said or (f"on {first}" if first == last else f"between {first} and {last}")


def dated_question(question: str, phrase: re.Match[str], relation: str, span: Span) -> str:
    return question[: phrase.start(1)] + dated_words(relation, span) + question[phrase.end(1) :]


def with_anchor(expression: Node, query: Node, span: Span) -> Node:
    """`query`, the anchor's once it is linked, in place of the dates that stood in for it."""
    assert isinstance(query, Lambda)
    stand_ins = {date_term(Date.around(day)) for day in (span.start.first, span.end.last)}

    def atoms(atom: Call) -> Iterator[Call]:
        if atom.name == "interval" and stand_ins.issuperset(atom.args[1:]):
            yield from conjuncts(_renamed(query.body, query.var, atom.args[0]))
        else:
            yield Call(atom.name, tuple(map(rewritten, atom.args)))

    def rewritten(node: Node) -> Node:
        if isinstance(node, Lambda):
            return Lambda(node.var, rewritten(node.body))
        if isinstance(node, And | Call):
            return conjoin(own for atom in conjuncts(node) for own in atoms(atom))
        return node

    return rewritten(expression)


def _renamed(node: Node, time: Var, as_time: Node) -> Node:
    match node:
        case Var(name):
            return as_time if node == time else Var(f"{as_time}_{name}")
        case Lambda(var, body):
            return Lambda(Var(str(_renamed(var, time, as_time))), _renamed(body, time, as_time))
        case And() | Call():
            return conjoin(
                Call(atom.name, tuple(_renamed(arg, time, as_time) for arg in atom.args))
                for atom in conjuncts(node)
            )
    return node
