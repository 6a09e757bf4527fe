"""The readings of a question whose λ or AMR comes from outside."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.logic import Amount, Call, Node, Number, Text, Var, check, parse, walk
from tempqa.result.records import Steps
from tempqa.understand.parser import Parse, parses_of
from tempqa.understand.supplied import Supplied
from tempqa.understand.written_frames import Frames

#: The nth λ of a list is taken to be n to this power times less likely than the first.
_DECAY = 2.0
_MOST_SORTINGS = 7
_OF_AMOUNTS = ("equal", "unequal", "greater", "less", "at_least", "at_most")


class Readings(Struct, frozen=True):
    parses: Sequence[Parse]
    #: How each λ is shown, if not as it is linked.
    as_written: Mapping[Node, Node] = {}
    #: Whether they are the value of the stage `kb-lambda`, which no other stage precedes.
    are_kb_specific: bool = False
    #: That of the question, and so of its answers' labels.
    language: str = "en"

    def shown(self, expression: Node) -> Node:
        return self.as_written.get(expression, expression)


def supplied_readings(supplied: Supplied) -> Readings | None:
    """From the latest stage that is given. Raises NotUnderstood for an AMR that λ cannot say."""
    if "kb-lambda" in supplied.given:
        shown = None
        with suppress(InputError):  # the other λ is only for show, so a fault costs nothing
            if "lambda" in supplied.given and (texts := supplied.texts("lambda", Steps())):
                shown = parse(texts[0])
        return kb_specific(supplied, Steps(), shown)
    if "lambda" not in supplied.given and (graphs := supplied.texts("amr", Steps())):
        return read_amr(graphs[0])
    texts = supplied.texts("lambda", Steps())
    return read_lambdas(texts) if texts else None


def kb_specific(supplied: Supplied, steps: Steps, shown: Node | None = None) -> Readings | None:
    texts = supplied.texts("kb-lambda", steps)
    return replace(read_lambdas(texts, shown), are_kb_specific=True) if texts else None


def read_amr(penman: str) -> Readings:
    from tempqa.understand.amr.spans import tree_of  # penman is slow to import

    # Its spans are in no question, so there is nothing to show them in.
    return Readings([replace(one, tree=None) for one in parses_of([tree_of(encodable(penman))])])


def read_lambdas(texts: Sequence[str], shown: Node | None = None, language: str = "en") -> Readings:
    """`shown` stands for them all in a result. Raises InputError if every one is malformed."""
    parses: list[Parse] = []
    as_written: dict[Node, Node] = {}
    faults = []
    for place, text in enumerate(texts, 1):
        try:
            check(written := parse(text))
            _check_texts(written)
            frames = Frames(written)
            check(expression := frames.as_facts())
        except InputError as fault:
            faults.append(fault)
            continue
        features = {"tree_gap": _DECAY * math.log(place)} if place > 1 else {}
        sortings = islice(_sortings(expression, frames.are_nouns), _MOST_SORTINGS)
        parses += [Parse(expression, features, sorts) for sorts in sortings]
        as_written.setdefault(expression, shown or written)
    if not parses:
        raise faults[0]
    return Readings(parses, as_written, language=language)


def _check_texts(expression: Node) -> None:
    for node in walk(expression):
        if isinstance(node, Text) and encodable(node.value) != node.value:
            raise InputError(f"Malformed λ: {node.value[:80]!a} has a lone surrogate.")


def encodable(text: str) -> str:
    """With "?" for each lone surrogate, which a command line can hold and a query cannot."""
    return text.encode(errors="replace").decode()


def _sortings(expression: Node, are_nouns: Mapping[Node, bool]) -> Iterator[dict[Node, str]]:
    """Words with an owner are a noun, and with an object a verb. Of the rest, the KB decides."""
    calls = [node for node in walk(expression) if isinstance(node, Call)]
    facts = [one for one in calls if one.name == "fact"]
    nouns = {one.args[1] for one in facts if are_nouns.get(one.args[0]) or "owner" in _roles(one)}
    verbs = {one.args[1] for one in facts if "object" in _roles(one)}
    unframed = dict.fromkeys(one.args[1] for one in facts if one.args[0] not in are_nouns)
    either = [words for words in unframed if words not in {*nouns, *verbs, Text("")}]
    amounts: dict[Node, str] = dict.fromkeys(_amounts(calls), "amount")
    for size in range(len(either) + 1):
        for chosen in combinations(either, size):
            own = (one for one in facts if one.args[1] in {*nouns, *chosen})
            yield amounts | {one.args[0]: "noun" for one in own if "object" not in _roles(one)}


def _roles(fact: Call) -> set[str]:
    return {role.name for role in fact.args[2:] if isinstance(role, Call)}


def _amounts(calls: Sequence[Call]) -> Iterator[Node]:
    for one in calls:
        has_a_number = any(isinstance(arg, Number | Amount) for arg in one.args)
        if one.name == "total" or (one.name in _OF_AMOUNTS and has_a_number):
            yield from (arg for arg in one.args if isinstance(arg, Var))
