"""Reads TempQA-WD's frames into the one form of fact."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tempqa.common.errors import InputError
from tempqa.logic import And, Call, Lambda, Node, Text, Var, call, conjoin, walk
from tempqa.logic.operators import ROLES
from tempqa.understand.frames import is_a_role, lemma_of, senses


class Frames:
    """Those of one λ, which is well typed."""

    def __init__(self, expression: Node) -> None:
        self._expression, self._senses = expression, senses()
        self._uses = Counter[Node](node for node in walk(expression) if isinstance(node, Var))
        self._calls = [node for node in walk(expression) if isinstance(node, Call)]
        #: Whether the words of each are a noun, by its variable.
        self.are_nouns: dict[Node, bool] = {}
        self._aspects: dict[Node, str] = {}
        #: The facts that only stand for a thing's own time, each with that thing.
        self._own_times: dict[Node, Node] = {}
        #: The places that are only said to lie in a named one, each with that name.
        self._places: dict[Node, Node] = {}
        for frame in (one for one in self._calls if _is_a_frame(one)):
            self._survey(frame)

    def as_facts(self) -> Node:
        return self._rewritten(self._expression)

    def _survey(self, frame: Call) -> None:
        if not _is_a_kind(frame) and (len(frame.args) < 2 or not isinstance(frame.args[0], Var)):
            raise InputError(f"{frame.name} needs a variable for the fact, and then its arguments.")
        lemma, (handle, *args) = lemma_of(frame.name), frame.args
        if args and (aspect := self._senses.aspect(lemma)):
            self._aspects[handle] = aspect
        timed = sum(one.name == "interval" and handle in one.args[1:] for one in self._calls)
        is_only_timed = timed > 0 and self._uses[handle] == timed + 1
        if lemma in self._senses.own_time and len(args) == 1 and is_only_timed:
            self._own_times[handle] = args[0]
        if lemma in self._senses.placed and len(args) == 2 and isinstance(args[0], Var):
            for one in self._calls:
                if one.name == "within" and one.args[0] == args[1] and self._uses[args[1]] == 2:
                    self._places[args[1]] = one.args[1]

    def _rewritten(self, node: Node) -> Node:
        match node:
            case Lambda(var, body):
                return Lambda(var, self._rewritten(body))
            case And(parts):
                return conjoin(atom for part in parts for atom in self._atoms(part))
            case Call():
                return conjoin(self._atoms(node))
        return self._places.get(node, node)

    def _atoms(self, atom: Call) -> Iterator[Call]:
        args = tuple(map(self._rewritten, atom.args))
        match atom:
            case Call("interval", (Var() as time, event)) if event in self._aspects:
                yield call("interval", whole := self._fresh(f"{time}_whole"), event)
                yield call(self._aspects[event], time, whole)
            case Call("interval", (time, event)) if event in self._own_times:
                yield call("interval", time, self._rewritten(self._own_times[event]))
            case Call("within", (place, _)) if place in self._places:
                return
            case _ if not _is_a_frame(atom):
                yield Call(atom.name, args, at=atom.at)
            case _ if _is_a_kind(atom):
                handle, kind = self._fresh(f"{args[0]}_type"), Text(lemma_of(atom.name))
                yield _fact(handle, "type", [args[0], kind], "object")
            case _ if args[0] not in self._own_times:
                yield self._stated(atom.name, args[0], args[1:])

    def _stated(self, frame: str, handle: Node, args: Sequence[Node]) -> Call:
        lemma, title = lemma_of(frame), args[-1]
        has_a_title = is_a_role(frame) or lemma in self._senses.copulas
        if has_a_title and len(args) > 1 and isinstance(title, Text):
            self.are_nouns[handle] = True
            return _fact(handle, title.value, args[:-1], "owner")
        self.are_nouns[handle] = False
        if is_a_role(frame) and len(args) > 2 and self._uses[title] == 1:  # in whatever role
            return _fact(handle, "", args[:-1], "object")
        return _fact(handle, self._senses.worded(lemma), args, "object")

    def _fresh(self, name: str) -> Var:
        while self._uses[Var(name)]:
            name += "_"
        self._uses[Var(name)] += 1
        return Var(name)


def _is_a_frame(node: Call) -> bool:
    return node.is_frame and not (node.name in ROLES and len(node.args) == 1)


def _is_a_kind(frame: Call) -> bool:
    """Such as `film(a)`, which has no sense number and no variable for the fact."""
    return len(frame.args) == 1 and not frame.name[-1].isdigit()


def _fact(handle: Node, words: str, args: Sequence[Node], role: str) -> Call:
    """`role` is that of all the arguments but the first."""
    others = (call(role, arg) for arg in args[1:])
    return call("fact", handle, Text(words), call("subject", args[0]), *others)
