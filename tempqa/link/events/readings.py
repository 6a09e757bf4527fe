"""What a reading means of a log, where that is not what it means of other KBs."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from tempqa.copying import replace
from tempqa.kb.log import Log
from tempqa.logic import And, Call, Lambda, Node, Text, Var, Words, call
from tempqa.logic.operators import ROLES
from tempqa.understand.parser import NotUnderstood, Parse, parses_of
from tempqa.understand.spans.tree import VERBS, Tree

_TREES_JOINED = 2


def as_of_a_log(parses: Sequence[Parse], log: Log) -> list[Parse]:
    found = list(parses)
    trees = {parse.tree: parse for parse in reversed(parses) if parse.tree}
    for tree, parse in sorted(trees.items(), key=lambda pair: pair[0].cost)[:_TREES_JOINED]:
        plain = tree if log.has_periods else _without_edges(tree)
        if (joined := _with_whole_phrases(plain)) != tree:
            costs = {name: x for name, x in parse.features.items() if "=" not in name}
            with suppress(NotUnderstood):
                found += [
                    replace(one, features={**one.features, **costs, "log=joined": 1.0})
                    for one in parses_of([joined])
                ]
    return [
        replace(x, expression=_rewritten(x.expression), features={**x.features, "log=any": 1.0})
        for x in found
    ]


def _without_edges(tree: Tree) -> Tree:
    """What takes a moment has no start and no end: to "leave a note" is just to do so."""
    spans = (replace(x, tag="verb") if x.tag in ("start", "end") else x for x in tree.spans)
    return replace(tree, spans=tuple(spans))


def _with_whole_phrases(tree: Tree) -> Tree:
    """A log's relation may be long: "expressed | the intention | to meet" is one."""
    for at, (one, other) in enumerate(pairwise(tree.spans)):
        is_owned = any(x.head == at + 1 and x.tag == "name" for x in tree.spans[at + 2 : at + 3])
        is_a_party = other.tag == "noun" and is_owned and other.is_object and _is_of(tree, at + 1)
        if one.tag in VERBS and other.tag in (*VERBS, "noun") and not is_a_party:
            return _with_whole_phrases(_joined(tree, at)) if other.head is not None else tree
    return tree


def _is_of(tree: Tree, noun: int) -> bool:
    """Whether the noun is the next name's: "the navy of Peru", and not "a visit to Peru"."""
    gap = tree.question[tree.spans[noun].words.end : tree.spans[noun + 1].words.start]
    return gap.strip() == "of"


def _joined(tree: Tree, at: int) -> Tree:
    """With that span and the next as one verb."""
    one, other = tree.spans[at : at + 2]
    start, end = one.words.start, other.words.end
    upper = other if _lies_below(tree, at, at + 1) else one
    verb = replace(upper, words=Words(tree.question[start:end], start, end), tag="verb")
    spans = (*tree.spans[:at], verb, *tree.spans[at + 2 :])
    moved = (replace(x, head=x.head - 1) if x.head and x.head > at else x for x in spans)
    return replace(tree, spans=tuple(moved))


def _lies_below(tree: Tree, span: int, other: int) -> bool:
    head = tree.spans[span].head
    return head is not None and (head == other or _lies_below(tree, head, other))


def _rewritten(node: Node) -> Node:
    match node:
        case Call(role, (Lambda(var, Call("fact", (_, Text() as noun, own, owner))),)) if (
            role in ROLES and own == call("subject", var)
        ):
            # A log does not say whose navy a party is, but by its name.
            match owner:
                case Call("owner", (Text(name),)):
                    return call(role, Text(f"{noun.value} of {name}", words=noun.words))
        # Over many years, a month's bare name would say too little.
        case Call("date_part", (Var("a") as answer, time, Text("month"))):
            return call("month", answer, time)
        case Lambda(var, body):
            return Lambda(var, _rewritten(body))
        case And(parts):
            return And(tuple(one for one in map(_rewritten, parts) if isinstance(one, Call)))
        case Call(name, args):
            return call(name, *map(_rewritten, args), words=node.words)
    return node
