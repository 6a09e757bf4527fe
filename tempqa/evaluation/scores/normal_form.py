"""One form for a KB-neutral λ, whether it was written in TempQA-WD's frames or by the parser."""

from collections.abc import Mapping
from contextlib import suppress

from tempqa.common.errors import InputError
from tempqa.common.text import stems
from tempqa.logic import And, Call, Lambda, Node, Text, Var, call, check, conjoin, walk
from tempqa.logic.stated import is_stated
from tempqa.understand.written_frames import Frames


def normal_form(expression: Node) -> Node:
    """With facts for frames, a noun for a type, stems for words, and each date where it is used."""
    with suppress(InputError):
        check(expression)
        expression = Frames(expression).as_facts()
    intervals = (one for one in walk(expression) if _names_a_date(one))
    dates = {one.args[0]: one.args[1] for one in intervals if isinstance(one, Call)}
    return _rewritten(expression, dates)


def _names_a_date(node: Node) -> bool:
    match node:
        case Call("interval", (Var(), time)):
            return is_stated(time)
    return False


def _rewritten(node: Node, dates: Mapping[Node, Node]) -> Node:
    match node:
        case Lambda(var, body):
            return Lambda(var, _rewritten(body, dates))
        case And(parts):
            kept = [part for part in parts if not _names_a_date(part)] or parts
            atoms = (_rewritten(part, dates) for part in kept)
            return conjoin(atom for atom in atoms if isinstance(atom, Call))
        case Call("fact", (handle, Text("type"), thing, Call("object", (Text() as kind,)))):
            return _rewritten(call("fact", handle, kind, thing), dates)
        case Call("fact", (handle, Text(words), *roles)):
            own = (_rewritten(role, dates) for role in roles)
            return call("fact", handle, Text(" ".join(stems(words))), *own)
        case Call(name, args):
            return Call(name, tuple(_rewritten(arg, dates) for arg in args))
    return dates.get(node, node)
