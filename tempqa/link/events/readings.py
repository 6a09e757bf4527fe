"""What a reading means of a log, where that is not what it means of other KBs."""

from collections.abc import Sequence

from tempqa.common.copying import replace
from tempqa.kb.log import Log
from tempqa.link.events.parties import Parties
from tempqa.link.events.regrouping import regrouped, with_starts_as_firsts
from tempqa.logic import And, Call, Lambda, Node, Text, Var, call
from tempqa.logic.operators import ROLES
from tempqa.understand.parser import NotUnderstood, Parse, parses_of
from tempqa.understand.spans.tree import Tree
from tempqa.weights.decision import Features

_TREES_REGROUPED = 2


def as_of_a_log(parses: Sequence[Parse], log: Log, parties: Parties) -> list[Parse]:
    parses = parses if log.has_periods else _without_starts(parses)
    found = list(parses)
    trees = {parse.tree: parse for parse in reversed(parses) if parse.tree}
    for tree, parse in sorted(trees.items(), key=lambda pair: pair[0].cost)[:_TREES_REGROUPED]:
        if (joined := regrouped(tree, parties, has_periods=log.has_periods)) != tree:
            found += _read_as(joined, parse, {"log=joined": 1.0})
    return [
        replace(x, expression=_rewritten(x.expression), features={**x.features, "log=any": 1.0})
        for x in found
    ]


def _without_starts(parses: Sequence[Parse]) -> list[Parse]:
    found = []
    for parse in parses:
        tree = parse.tree and with_starts_as_firsts(parse.tree)
        found += _read_as(tree, parse, {}) if tree and tree != parse.tree else [parse]
    return found or list(parses)


def _read_as(tree: Tree, parse: Parse, more: Features) -> list[Parse]:
    """The readings of another tree, at what that of `parse` cost."""
    costs = {name: value for name, value in parse.features.items() if "=" not in name}
    try:
        return [replace(x, features={**x.features, **costs, **more}) for x in parses_of([tree])]
    except NotUnderstood:
        return []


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
