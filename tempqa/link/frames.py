"""The parts of a KB-neutral λ that have to be linked, each as its words and its open variable."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tempqa.copying import replace
from tempqa.logic import Call, Name, Node, Text, Var, atoms_of, is_query, variables
from tempqa.text import STOPWORDS, fold
from tempqa.understand.gist import GIST
from tempqa.understand.vocabulary import singular

WITHIN = "within"
_ROLE_FRAME = re.compile(r"have-\w+-role")
#: Operators whose second argument may be a name, and what that name must have a date of.
_TAKE_A_NAME = {
    **dict.fromkeys(("old", "teenager", "child", "aged"), "birth"),
    "interval": "event",
}
_NAME_THINGS = ("any", "among", "equal", "unequal", "under")


class Token(NamedTuple):
    word: str
    #: "holder", "role" or "owner" in a role; else the argument's position.
    part: str


@dataclass(frozen=True)
class Frame:
    """What one atom asks of the KB. Two frames that ask the same are equal."""

    verb: str | None
    #: Runs of words within which a name may lie.
    runs: tuple[tuple[Token, ...], ...]
    #: Arguments that are entities already, or a query for some, each with its part.
    given: tuple[tuple[Node, str], ...] = ()
    #: The variable that the frame says something about, and the one that stands for the frame.
    target: Var | None = None
    handle: Var | None = None
    kind: str = ""
    #: "", or what its time is for: "now" or "any"; for a bare name "birth", "event" or "boundary".
    time: str = ""
    asks_where: bool = False
    asks_who: bool = False
    may_be_false: bool = False
    #: Whether another frame finds the values of the target.
    only_narrows: bool = False
    #: Whether a place bears on it: it may find the target's values, or hold their venues.
    is_placed: bool = False
    #: The variable for where it took place.
    place: Var | None = None
    said: str = field(default="", compare=False)

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(token for run in self.runs for token in run)

    @cached_property
    def content(self) -> frozenset[int]:
        """The positions, in `tokens`, of the words that a link has to account for."""
        found = frozenset(i for i, token in enumerate(self.tokens) if token.word not in STOPWORDS)
        return found or frozenset(range(len(self.tokens)))

    @cached_property
    def role(self) -> frozenset[int]:
        return frozenset(i for i in self.content if self.tokens[i].part == "role")

    @property
    def is_name(self) -> bool:
        return self.handle is None

    @property
    def is_gist(self) -> bool:
        return self.verb == GIST

    def words(self, positions: Iterable[int]) -> list[str]:
        return [singular(self.tokens[i].word) for i in sorted(positions)]


def all_frames(expression: Node) -> Iterator[Frame]:
    """The frames of a query and of those nested in it."""
    yield from frames_of(expression).values()
    for atom in atoms_of(expression):
        for nested in filter(is_query, atom.args):
            yield from all_frames(nested)


def frames_of(query: Node) -> dict[Node, Frame]:
    """A frame for each atom that holds words. A `type` goes into the frame of its variable."""
    if isinstance(query, Call) and query.name in ("among", "rank"):
        return {name: _name(name) for name in _names_in(query)}
    atoms, may_be_false = atoms_of(query), isinstance(query, Call) and query.name == "exists"
    frames: dict[Node, Frame] = {}
    kinds = {
        atom.args[1]: atom
        for atom in atoms
        if atom.name == "type" and len(atom.args) == 3 and isinstance(atom.args[2], Text)
    }
    events = [atom for atom in atoms if atom.is_frame and atom.name != "type"]
    generated: set[Node] = set()
    for atom in sorted(events, key=lambda atom: len(variables(atom)) == len(atom.args)):
        target = next(iter(variables(atom)[1:]), None)
        has_words = len(variables(atom)) < len(atom.args)
        kind = kinds.pop(target, None) if has_words and target else None
        frames[atom] = _event(atom, atoms, target, kind, target in generated, may_be_false)
        if target and has_words:
            generated.add(target)
    for var, atom in kinds.items():
        if isinstance(var, Var) and isinstance(handle := atom.args[0], Var):
            words = str(getattr(atom.args[2], "value", ""))
            frames[atom] = Frame("type", (_run(words, "0"),), (), var, handle, said=words)
    places = [atom for atom in atoms if atom.name == WITHIN and len(atom.args) == 2]
    for node, frame in frames.items() if places else ():
        if isinstance(node, Call) and (frame.verb == "type" or frame.kind or not frame.tokens):
            own = (var for var in variables(node)[2:] if any(var == p.args[0] for p in places))
            frames[node] = replace(frame, is_placed=True, place=next(own, None))
    for atom in atoms:
        if atom in places and isinstance(name := atom.args[1], Text):
            frames[atom] = replace(_name(name), verb=WITHIN)
        if atom.name in _TAKE_A_NAME and atom.args[1:] and isinstance(name := atom.args[1], Text):
            time = _TAKE_A_NAME[atom.name]
            if time == "event" and any(_orders(other, atom.args[0]) for other in atoms):
                time = "boundary"
            frames[atom] = _name(name, time)
    parts = {atom.args[0] for atom in atoms if atom.name == "date_part"}
    for atom in (
        atom for atom in atoms if atom.name in _NAME_THINGS and parts.isdisjoint(atom.args)
    ):
        frames |= {name: _name(name) for name in _names_in(atom)}
    return frames


def _names_in(atom: Call) -> Iterator[Text]:
    for arg in atom.args:
        if isinstance(arg, Text):
            yield arg
        elif isinstance(arg, Call) and arg.name == "any":
            yield from _names_in(arg)


def _name(name: Text, time: str = "") -> Frame:
    return Frame(None, (_run(name.value, "0"),), time=time, said=name.value)


def _event(
    atom: Call,
    atoms: tuple[Call, ...],
    target: Var | None,
    kind: Call | None,
    only_narrows: bool,
    may_be_false: bool,
) -> Frame:
    handle, *args = atom.args or (Var("e"),)
    verb: str | None = re.sub(r"-\d+$", "", atom.name).replace("-", " ")
    parts = [str(i) for i in range(len(args))]
    if _ROLE_FRAME.match(atom.name) and len(args) in (2, 3):
        verb, parts = None, ["holder", "owner", "role"] if len(args) == 3 else ["holder", "role"]
    texts = {
        part: arg.value for part, arg in zip(parts, args, strict=True) if isinstance(arg, Text)
    }
    runs = [_run(text, part) for part, text in texts.items()]
    said = ", ".join(texts.values())
    if verb is None:  # a name may span its parts: "president" of "Valdoria"
        role = " ".join(map(singular, texts.get("role", "").split()))
        owner = _run(f"of {texts['owner']}", "owner") if "owner" in texts else ()
        runs = [_run(texts.get("holder", ""), "holder") + _run(role, "role") + owner]
        said = " ".join(texts[part] for part in ("holder", "role") if part in texts)
        said += f" of {texts['owner']}" if owner else ""
    asks = target.words.text.split()[-1:] if target and target.words else []
    return Frame(
        verb,
        tuple(runs),
        tuple(
            (a, p) for a, p in zip(args, parts, strict=True) if is_query(a) or isinstance(a, Name)
        ),
        target,
        handle if isinstance(handle, Var) else Var("e"),
        kind=str(getattr(kind.args[2], "value", "")) if kind else "",
        time=_time_of(handle, atoms),
        asks_where=asks == ["where"],
        asks_who=asks in (["who"], ["whom"]),
        may_be_false=may_be_false and atom is next(a for a in atoms if a.is_frame),
        only_narrows=only_narrows,
        said=said or f"{atom.words.text if atom.words else verb}",
    )


def _time_of(handle: Node, atoms: tuple[Call, ...]) -> str:
    intervals = {
        atom.args[1:]: atom.args[0] for atom in atoms if atom.name == "interval" and atom.args
    }
    if (handle,) not in intervals:
        return ""
    now = {a.args[0] for a in atoms if a.name == "interval" and a.args[1:] == (Call("now", ()),)}
    is_now = any(Call("overlap", (intervals[(handle,)], time)) in atoms for time in now)
    return "now" if is_now else "any"


def _orders(atom: Call, interval: Node) -> bool:
    return atom.name in ("before", "after") and atom.args[1:] == (interval,)


def _run(text: str, part: str) -> tuple[Token, ...]:
    return tuple(Token(word, part) for word in fold(text))
