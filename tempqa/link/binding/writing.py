"""Writes a reading whose facts and names are all bound as KB-specific λ."""

from collections.abc import Iterator, Mapping
from typing import TypeVar, cast

from tempqa.link.binding.bindings import Bound
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Parts
from tempqa.link.candidates import Candidate
from tempqa.logic import And, Call, Lambda, Node, Text, conjoin
from tempqa.result.records import Link

N = TypeVar("N", bound=Node)


class Empty(Exception):
    """Nothing is left of a conjunction, since all its facts only restated others."""


def substituted(node: N, changes: Mapping[Node, Node]) -> N:
    if node in changes:
        return cast(N, changes[node])
    if isinstance(node, Call) and (
        node.is_relation or node.name in ("within", "under", "subclass", "among")
    ):
        return cast(N, Call(node.name, tuple(substituted(arg, changes) for arg in node.args)))
    return node


def candidate(context: Context, parts: Parts, bound: Bound) -> Candidate:
    bindings = {fact.call: binding for fact, binding in bound.facts.items()}
    times = {fact.handle: own.time for fact, own in bound.facts.items() if own.time}
    restating = {fact.handle for fact, own in bound.facts.items() if own.time and not own.atoms}

    def atoms(call: Call) -> Iterator[Call]:
        for atom in bindings[call].atoms if call in bindings else (call,):
            args = atom.args
            is_counted = atom.name == "tally" and args[-1] in restating
            if is_counted or (atom.name == "interval" and args[-1] in times):
                args = (args[0], times[args[-1]])  # type: ignore[index]
            yield Call(atom.name, tuple(map(written, args)))

    def written(node: Node) -> Node:
        match node:
            case Text() if node in bound.names:
                return context.term(bound.names[node].entities)
            case Lambda(var, body):
                return Lambda(var, written(body))
            case And() | Call():
                calls = node.parts if isinstance(node, And) else (node,)
                if not (own := [atom for call in calls for atom in atoms(call)]):
                    raise Empty
                return conjoin(own)
        return node

    mentions = [*bound.values, *bound.names.values()]
    relations = [link for binding in bound.facts.values() for link in binding.relations]
    labels = context.kb.labels({*(m.entities[0] for m in mentions), *(r.iri for r in relations)})
    entities = {
        m.entities[0]: Link(m.words, m.entities[0], labels[m.entities[0]], _quality(m.features))
        for m in mentions
    }
    linked = {r.iri: Link(r.words, r.iri, labels[r.iri], round(r.score, 2)) for r in relations}
    ignored = dict.fromkeys(words for own in bound.facts.values() for words in own.ignored)
    return Candidate(
        parts.expression,
        written(parts.expression),
        bound.features,
        tuple(entities.values()),
        tuple(linked.values()),
        tuple(ignored),
    )


def _quality(features: Mapping[str, float]) -> float:
    return round(1 - features.get("name_misfit", 0.0) / 6, 2)
