"""The parts of a KB-neutral λ that have to be bound, and how the rest of it uses them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from tempqa.logic import And, Call, Lambda, Node, Text, Var, Words, walk
from tempqa.logic.operators import OPERATORS, ROLES
from tempqa.logic.types import Constant

_CLAIMS = ("exists", "not", "or")
_USES = {"under": "head", **dict.fromkeys(("teenager", "child", "aged"), "age")}


class Slot(Struct, frozen=True):
    role: str
    #: A name, a variable or a set.
    node: Node


class Fact(Struct, frozen=True):
    call: Call
    handle: Var
    words: str
    slots: tuple[Slot, ...]
    #: Where its words stand. Facts that share them are the same but for an argument.
    source: Words | None = None
    #: "", if its time is not read; "now", if it only has to hold now; "start", "end" or "whole".
    time: str = ""
    #: Whether it is claimed or denied, so that the KB need not have it.
    may_fail: bool = False
    #: Whether anything reads the fact itself: its time, or how many there are.
    is_read: bool = False
    #: Whether it only says what kind of thing its subject is.
    is_a_kind: bool = False
    #: Whether its subject is what the words say, and its owners have that.
    is_a_noun: bool = False
    #: The words for its start or its end, if they are not its own: "became", "resigned".
    mark: str = ""
    #: Whether nothing else speaks of its subject, so that only the fact itself is meant.
    has_an_idle_subject: bool = False

    def filling(self, role: str) -> list[Slot]:
        return [slot for slot in self.slots if slot.role == role]


class Parts(Struct, frozen=True):
    expression: Node
    facts: tuple[Fact, ...]
    #: The names that stand outside any fact, each with the use of its time, "age", "head" or "".
    names: Mapping[Text, str]
    #: The variables that range over things which the question names, or over another query.
    domains: Mapping[Node, Node]
    #: What the question says of some variables: "who", "where", "amount", or of a fact "noun".
    sorts: Mapping[Node, str]
    #: The named things whose ages or own times are compared.
    aged: tuple[Node, ...]
    #: The variables that only facts speak of, and whose values nothing reads.
    unread: frozenset[Node] = frozenset()
    #: Whether anything has to be before or after another.
    has_sides: bool = False


def parts_of(expression: Node, sorts: Mapping[Node, str]) -> Parts:
    calls = [node for node in walk(expression) if isinstance(node, Call)]
    uses = Counter(node for node in walk(expression) if isinstance(node, Var))
    lone = {var for var, count in uses.items() if count == 1}
    facts = (
        _fact(one, calls, may_fail, sorts, lone)
        for one, may_fail in _facts(expression, may_fail=False)
    )
    names: dict[Text, str] = {}
    date_parts = {one.args[0] for one in calls if one.name == "date_part"}
    for one in (one for one in calls if date_parts.isdisjoint(one.args)):
        for name in _names_in(one):
            use = {"interval": time_of(name, calls), **_USES}.get(one.name, "")
            names[name] = names.get(name) or use
    domains = dict(_domains(calls))
    aged = [one.args[1] for one in calls if one.name == "old"]
    aged = [x for x in aged if isinstance(x, Text) or x in domains]
    aged += [var for var in domains if time_of(var, calls)]
    roles = (one.args[0] for one in calls if one.name in ROLES)
    unread = frozenset(
        var for var, count in Counter(roles).items() if isinstance(var, Var) and uses[var] == count
    )
    listed = tuple(dict.fromkeys(facts))
    has_sides = any(one.name in ("before", "after") for one in calls)
    return Parts(expression, listed, names, domains, sorts, tuple(aged), unread, has_sides)


def time_of(thing: Node, calls: list[Call]) -> str:
    times = [one.args[0] for one in calls if one.name == "interval" and one.args[1:] == (thing,)]
    uses = {one.name for one in calls if one.name != "interval" for t in times if t in one.args}
    if uses == {"current"}:
        return "now"
    edges = uses & {"start", "end"}
    return min(edges) if len(edges) == 1 else "whole" if times else ""


def answer_of(query: Node) -> Node:
    """The variable whose values a nested query gives; or the things that it chooses from."""
    match query:
        case Lambda(var):
            return var
        case Call("argmin" | "argmax" | "min" | "max", (members, *_)):
            return answer_of(members)
    return query


def _facts(node: Node, *, may_fail: bool) -> Iterator[tuple[Call, bool]]:
    """Inner ones first."""
    match node:
        case Lambda(body=body):
            yield from _facts(body, may_fail=False)
        case And(parts):
            for part in parts:
                yield from _facts(part, may_fail=may_fail)
        case Call(name, args):
            for arg in args:
                yield from _facts(arg, may_fail=may_fail or name in _CLAIMS)
            if name == "fact":
                yield node, may_fail


def _fact(
    call: Call, calls: list[Call], may_fail: bool, sorts: Mapping[Node, str], lone: set[Var]
) -> Fact:
    handle, words, *roles = call.args
    assert isinstance(handle, Var) and isinstance(words, Text)
    slots = [Slot(role.name, role.args[0]) for role in roles if isinstance(role, Call)]
    is_a_kind = words.value == "type" and not words.words and len(slots) == 2
    if is_a_kind and isinstance(kind := slots[1].node, Text):
        words, slots = kind, slots[:1]
    is_a_noun = is_a_kind or sorts.get(handle) == "noun" or any(s.role == "owner" for s in slots)
    if len(slots) > 2:  # in "the spouse of A, B", the subject that nothing else speaks of is B
        idle = [slot for slot in slots if slot.node in lone]
        slots = [slot for slot in slots if slot not in idle]
        if idle and idle[0].role == "subject":
            slots[-1] = Slot("subject", slots[-1].node)
    is_read = any(handle in one.args for one in calls if one.name != "fact") or any(
        isinstance(arg, Lambda) and arg.var == handle for one in calls for arg in one.args
    )
    time = time_of(handle, calls)
    times = [one.args[0] for one in calls if one.name == "interval" and one.args[1:] == (handle,)]
    edges = (one for one in calls if one.name in ("start", "end") and one.args[1] in times)
    mark = next((one.words.text for one in edges if one.words), "")
    uses = time, may_fail, is_read, is_a_kind, is_a_noun, mark, is_read and slots[0].node in lone
    return Fact(call, handle, words.value, tuple(slots), words.words, *uses)


def _names_in(call: Call) -> Iterator[Text]:
    if call.name in OPERATORS and call.name != "fact":
        constants = {
            at
            for form in OPERATORS[call.name].forms_for(len(call.args))
            for at, slot in enumerate(form)
            if isinstance(slot, Constant)
        }
        texts = (arg for at, arg in enumerate(call.args) if at not in constants)
        yield from (arg for arg in texts if isinstance(arg, Text))


def _domains(calls: list[Call]) -> Iterator[tuple[Node, Node]]:
    for one in calls:
        match one:
            case Call("argmin" | "argmax", (Call() as members, Lambda(var), *_)):
                yield var, members
            case Call("among" | "equal", (Var() as var, Text() | Call("any") as members)):
                yield var, members
