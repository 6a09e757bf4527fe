"""A whole candidate: one link for each frame of a reading, put together as KB-specific λ."""

from collections.abc import Mapping
from itertools import combinations, permutations

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.frames import frames_of
from tempqa.link.links import FrameLink
from tempqa.link.weights import combined, score
from tempqa.logic import (
    And,
    Call,
    Lambda,
    Name,
    Node,
    Text,
    Var,
    conjoin,
    conjuncts,
    walk,
)
from tempqa.result import Link
from tempqa.understand.spans.tree import Tree
from tempqa.weights import Features


class Candidate(Struct, frozen=True):
    neutral: Node
    expression: Node
    features: Features
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()
    ignored: tuple[str, ...] = ()
    #: The spans that it was read from.
    tree: Tree | None = None

    @property
    def score(self) -> float:
        return score(self.features)


def assemble(
    kb: KnowledgeBase,
    query: Node,
    chosen: Mapping[Node, FrameLink],
    inner: Mapping[Node, Candidate],
) -> Candidate:
    """`inner` has the candidate of each nested query, by its KB-specific λ."""
    mentions = [mention for link in chosen.values() for mention in link.mentions]
    named = [mention for mention in mentions if mention.query is None]
    relations = [found for link in chosen.values() for found in link.relations]
    labels = kb.labels({*(m.entities[0] for m in named), *(r for _, r, _ in relations)})
    entities = [
        Link(m.words, m.entities[0], labels[m.entities[0]], round(m.score, 2)) for m in named
    ]
    linked = [Link(words, iri, labels[iri], round(fit, 2)) for words, iri, fit in relations]
    for nested in (inner[m.query] for m in mentions if m.query and m.query in inner):
        entities += nested.entities
        linked += nested.relations
    # A name that two frames share is counted once.
    repeats = [
        b.features
        for a, b in combinations(named, 2)
        if (a.words, a.entities) == (b.words, b.entities)
    ]
    refunds = [{name: -value for name, value in features.items()} for features in repeats[:2]]
    times = {
        frame.handle: chosen[node].time for node, frame in frames_of(query).items() if frame.handle
    }
    return Candidate(
        query,
        _rewritten(query, chosen, times),
        combined(*(link.features for link in chosen.values()), *refunds),
        tuple({link.iri: link for link in reversed(entities)}.values())[::-1],
        tuple({link.iri: link for link in reversed(linked)}.values())[::-1],
        tuple(dict.fromkeys(word for link in chosen.values() for word in link.ignored)),
    )


def _is_rival(one: Node, other: Node) -> bool:
    """Whether `one` is the frame `other` with a name in place of its open variable."""
    if not (isinstance(one, Call) and isinstance(other, Call) and one.is_frame):
        return False
    if one.name != other.name or len(one.args) != len(other.args):
        return False
    changed = [(a, b) for a, b in zip(one.args[1:], other.args[1:], strict=True) if a != b]
    return (
        len(changed) == 1 and isinstance(changed[0][1], Var) and not isinstance(changed[0][0], Var)
    )


def agrees(chosen: Mapping[Node, FrameLink]) -> bool:
    """The same words are the same entity, and a rival is in the same series."""
    meanings: dict[str, tuple[str, ...]] = {}
    names = (m for link in chosen.values() for m in link.mentions if m.span and m.part != "role")
    if any(meanings.setdefault(name.words, name.entities) != name.entities for name in names):
        return False
    for (one, rival), (other, series) in permutations(chosen.items(), 2):
        if _is_rival(one, other):
            named = {node for atom in rival.atoms for node in walk(atom) if isinstance(node, Name)}
            first = series.atoms[0]
            if first.name not in {atom.name for atom in rival.atoms}:
                return False
            if not all(arg in named for arg in first.args if isinstance(arg, Name)):
                return False
    return True


def _rewritten(
    node: Node, chosen: Mapping[Node, FrameLink], times: Mapping[Var, Node | None]
) -> Node:
    """`node` with each linked part in the KB's terms."""
    match node:
        case Lambda(var, body) if node not in chosen:
            return Lambda(var, _rewritten(body, chosen, times))
        case And(parts):
            atoms = (conjuncts(_rewritten(part, chosen, times)) for part in parts)
            return conjoin(atom for found in atoms for atom in found)
        case Call() if node.is_frame:
            return conjoin(chosen[node].atoms if node in chosen else ())
        case Call(name, (first, Text(), *rest)) if node in chosen:
            linked = (_rewritten(arg, chosen, times) for arg in rest)
            return Call(name, (first, chosen[node].time or first, *linked))
        case Call("interval", (first, Var() as handle)) if handle in times:
            return Call("interval", (first, times[handle] or handle))
        case Call(name, args) if node not in chosen:
            return Call(name, tuple(_rewritten(arg, chosen, times) for arg in args))
    return (chosen[node].time or node) if node in chosen else node
