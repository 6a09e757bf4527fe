"""What a reading means of a log, where that is not what it means of other KBs."""

from collections.abc import Sequence
from contextlib import suppress

from tempqa.copying import replace
from tempqa.kb.log import Log
from tempqa.link.events.parties import Parties
from tempqa.link.events.regrouping import regrouped
from tempqa.logic import And, Call, Lambda, Node, Text, Var, call
from tempqa.logic.operators import ROLES
from tempqa.understand.parser import NotUnderstood, Parse, parses_of

_TREES_REGROUPED = 2


def as_of_a_log(parses: Sequence[Parse], log: Log, parties: Parties) -> list[Parse]:
    found = list(parses)
    trees = {parse.tree: parse for parse in reversed(parses) if parse.tree}
    for tree, parse in sorted(trees.items(), key=lambda pair: pair[0].cost)[:_TREES_REGROUPED]:
        if (joined := regrouped(tree, parties, has_periods=log.has_periods)) != tree:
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
