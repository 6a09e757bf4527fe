"""A noun or a verb as a fact, with the variables for its time."""

from collections.abc import Callable

from tempqa.logic import Call, Node, Text, Var, Words, call
from tempqa.understand.composer.draft import Draft
from tempqa.understand.spans.tree import Branch


class Clause:
    """Adds to `atoms`, the conjunction that it is part of, what is asked of it."""

    def __init__(
        self,
        draft: Draft,
        atoms: list[Call],
        branch: Branch,
        handle: Node,
        subject: Node | None = None,
        aspect: str | None = None,
    ) -> None:
        self.draft, self.atoms, self.branch = draft, atoms, branch
        #: The fact's variable, or the thing whose own time is meant.
        self.handle = handle
        #: Whom it is about, for an age or for an anchor that names nobody.
        self.subject = subject
        #: "start" or "end", if only that much of its time is meant.
        self.aspect = aspect
        #: The same fact with another in the place of what is asked for.
        self.rival: Callable[[Node], Clause] | None = None
        #: The noun that it describes, if it is a verb.
        self.described: Clause | None = None
        #: The words of its aspect, if they are not its own: the "became" of "became mayor".
        self.mark: Words | None = None
        #: The names among its arguments.
        self.named: list[Node] = []
        self._times: dict[str, Var] = {}

    @property
    def whole(self) -> Var:
        if "whole" not in self._times:
            self._times["whole"] = time = self.draft.var("i")
            self.atoms.append(call("interval", time, self.handle))
        return self._times["whole"]

    @property
    def time(self) -> Var:
        return self.edge(self.aspect) if self.aspect else self.whole

    def edge(self, side: str) -> Var:
        if side not in self._times:
            whole, self._times[side] = self.whole, self.draft.var("t")
            words = self.mark if side == self.aspect else None
            self.atoms.append(call(side, self._times[side], whole, words=words))
        return self._times[side]

    @property
    def has_an_unread_end(self) -> bool:
        return self.aspect == "end" and not self._times

    def person(self, at: Branch) -> Node | None:
        """Whom "he" or "as a child" speaks of."""
        named = self.named or (self.described.named if self.described else [])
        people = list(dict.fromkeys(filter(None, [self.subject, *named])))[:2]
        if len(people) < 2 or isinstance(self.subject, Text):
            return self.subject
        return people[1 if self.draft.choose("person", at, ("subject", "named")) == "named" else 0]

    def define(self, operator: str, *args: Node, letter: str = "j") -> Var:
        self.atoms.append(call(operator, var := self.draft.var(letter), *args))
        return var


def text(words: Words) -> Text:
    return Text(words.text, words=words)


def fact(handle: Var, words: Words | None, *roles: tuple[str, Node]) -> Call:
    """With no words, it is whatever joins its arguments."""
    said = text(words) if words else Text("")
    return call("fact", handle, said, *(call(role, arg) for role, arg in roles), words=words)
