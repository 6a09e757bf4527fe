"""λ as a GBNF grammar, from the table of operators, for the servers that can keep to one."""

import json
import re
from collections.abc import Iterable, Iterator

from tempqa.logic.operators import OPERATORS, QUERIES, ROLES, STATED
from tempqa.logic.types import Constant, Operator, Slot, Type

#: What a model writes for a question that λ cannot say.
NONE = "none"
#: An occasion comes with dates that no question has.
ALLOWED = {name: operator for name, operator in OPERATORS.items() if name != "occasion"}

_FIXED = r"""
root ::= query | "none"
lambda ::= "lambda " var ". " ("lambda " var ". "){0,2} atoms
atoms ::= atom (" ^ " atom){0,11}
var ::= [a-z] [a-z0-9_]{0,7}
integer ::= "-"? [0-9]{1,9}
number ::= integer ("." [0-9]{1,9})?
words ::= "\"" [^"\\\n]{0,50} "\""
text ::= "\"" "-"? [0-9]{3} [0-9X] ("-" [0-9]{2}){0,2} "\""
thing ::= var | name | query | choice
"""
_MOST_WORDS = 8  # of a name
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+")  # Chinese has no spaces


def grammar_for(question: str) -> str:
    """A name can only be a stretch of the question."""
    words = list(_WORD.finditer(question))
    stretches = (
        question[first.start() : last.end()]
        for at, first in enumerate(words)
        for last in words[at : at + _MOST_WORDS]
    )
    atoms = [name for name, one in ALLOWED.items() if one.gives == Type.TRUTH]
    rules = {
        "name": _quoted(stretches) or "words",
        "role": "(" + " | ".join(f'"{role}("' for role in ROLES) + ') (thing | number) ")"',
        "query": " | ".join(["lambda", *_calls(sorted(QUERIES))]),
        "choice": " | ".join(_calls(["any"])),
        "stated": " | ".join(_calls(sorted(STATED & ALLOWED.keys()))),
        "atom": " | ".join(_calls(atoms)),
    }
    return _FIXED + "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


def _calls(names: Iterable[str]) -> Iterator[str]:
    for operator in map(ALLOWED.__getitem__, names):
        yield from (_call(operator, list(map(_argument, form))) for form in operator.forms)


def _call(operator: Operator, arguments: list[str]) -> str:
    more = f'(", " {arguments[-1]}){{0,4}}' if operator.repeats else ""
    listed = ' ", " '.join(arguments)
    return f'"{operator.name}(" {listed} {more} ")"'


def _argument(slot: Slot | Constant) -> str:
    if isinstance(slot, Constant):
        if slot.choices:
            return f"({_quoted(slot.choices)})"
        return slot.name if slot.form == "string" else slot.form
    if slot.is_stated:
        return "stated"
    if slot.binds == "defines" or slot.accepts == Type.FACT:
        return "var"
    if slot.accepts == Type.TRUTH:
        return "atoms"
    if slot.accepts == Type.SET:
        return "(query | choice)"
    ways = {Type.ENTITY: "name | choice", Type.TIME: "stated", Type.AMOUNT: "number"}
    return (
        "(" + " | ".join(["var | query", *(w for t, w in ways.items() if t & slot.accepts)]) + ")"
    )


def _quoted(texts: Iterable[str]) -> str:
    """Each as a string of λ, within one of the grammar."""
    strings = (json.dumps(text, ensure_ascii=False) for text in dict.fromkeys(texts))
    return " | ".join(json.dumps(string, ensure_ascii=False) for string in strings)
