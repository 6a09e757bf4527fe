"""Puts a λ that was written elsewhere into the frames that the grammar itself would write."""

import re
from collections.abc import Iterator, Mapping

from tempqa.errors import InputError
from tempqa.logic import And, Call, Lambda, Node, Text, Var, call, conjoin, walk
from tempqa.understand.verbs import LIGHT, SENSES, Sense


def in_own_frames(expression: Node) -> Node:
    """graduate-01 becomes the end of study-01, and film(x) a type."""
    if any(isinstance(node, Call) and node.name == "fact" for node in walk(expression)):
        raise InputError(
            "fact(...) is well formed, but only frames are linked to a KB. Write a frame, such as "
            'direct-01(e, "Nolan", a), or one of the KB\'s own relations.'
        )
    frames = [node for node in walk(expression) if isinstance(node, Call) and node.is_frame]
    aspects = {
        frame.args[0]: sense.aspect
        for frame in frames
        if frame.args and (sense := _other_sense(frame)) and sense.aspect
    }
    return _rewritten(expression, aspects)


def _other_sense(frame: Call) -> Sense | None:
    if not (verb := re.fullmatch(r"(.+)-\d\d", frame.name)):
        return None
    sense = SENSES.get(tuple(verb[1].split("-")))
    return sense if sense and sense.frame not in (verb[1], *LIGHT) else None


def _rewritten(node: Node, aspects: Mapping[Node, str]) -> Node:
    match node:
        case Lambda(var, body):
            return Lambda(var, _rewritten(body, aspects))
        case And(parts):
            return conjoin(atom for part in parts for atom in _atoms(part, aspects))
        case Call():
            return conjoin(_atoms(node, aspects))
    return node


def _atoms(atom: Call, aspects: Mapping[Node, str]) -> Iterator[Call]:
    match atom:
        case Call("interval", (Var() as time, Var() as event)) if event in aspects:
            whole = Var(f"{time}_whole")
            yield from (call("interval", whole, event), call(aspects[event], time, whole))
        case Call(noun, (Var() as thing,)) if atom.is_frame and noun.isalpha():
            yield call("type", Var(f"{thing}_type"), thing, Text(noun))
        case _:
            sense = _other_sense(atom) if atom.is_frame else None
            args = tuple(_rewritten(arg, aspects) for arg in atom.args)
            yield Call(f"{sense.frame}-01" if sense else atom.name, args)
