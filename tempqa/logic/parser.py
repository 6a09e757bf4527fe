"""Text to λ."""

import json
import re
from decimal import Decimal
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from tempqa.common.errors import InputError
from tempqa.logic.nodes import Amount, Call, Lambda, Name, Node, Number, Text, Var, conjoin

if TYPE_CHECKING:
    from lark import Lark

MAX_LENGTH = 10_000
MAX_DEPTH = 32

_STRING = r'"(?:[^"\\]|\\.)*"'
_GRAMMAR = rf"""
?start: term
?term: "lambda" SYMBOL "." term     -> abstraction
     | call ("^" call)*             -> conjunction
     | SYMBOL                       -> variable
     | NAME                         -> name
     | STRING                       -> text
     | INTEGER                      -> number
     | DECIMAL                      -> amount
call: (SYMBOL | NAME) "(" (term ("," term)*)? ")"

NAME.2: /[A-Za-z][\w-]*:[\w.-]*\w/ | /<[^<>"{{}}|^`\\\x00-\x20]*:[^<>"{{}}|^`\\\x00-\x20]*>/
SYMBOL: /[^\W\d][\w-]*/
STRING: /{_STRING}/
INTEGER: /-?[0-9]{{1,9}}/
DECIMAL.2: /-?[0-9]{{1,18}}\.[0-9]{{1,18}}/
%ignore /\s+/
"""


class _Nodes:
    """Builds a node for each rule of the grammar."""

    def abstraction(self, parts: list[Any]) -> Node:
        return Lambda(var := self.variable(parts), parts[1], at=var.at)

    def conjunction(self, parts: list[Any]) -> Node:
        return conjoin(parts)

    def call(self, parts: list[Any]) -> Node:
        return Call(str(parts[0]), tuple(parts[1:]), at=parts[0].start_pos)

    def variable(self, parts: list[Any]) -> Var:
        return Var(str(parts[0]), at=parts[0].start_pos)

    def name(self, parts: list[Any]) -> Node:
        return Name(str(parts[0]), at=parts[0].start_pos)

    def number(self, parts: list[Any]) -> Node:
        return Number(int(parts[0]), at=parts[0].start_pos)

    def amount(self, parts: list[Any]) -> Node:
        return Amount(Decimal(str(parts[0])), at=parts[0].start_pos)

    def text(self, parts: list[Any]) -> Node:
        try:
            return Text(json.loads(parts[0], strict=False), at=parts[0].start_pos)
        except ValueError:
            raise InputError(f"Malformed λ: a bad escape in {parts[0]}") from None


@cache
def _parser() -> "Lark":
    from lark import Lark  # asking a question parses no λ, so it is spared this import

    return Lark(_GRAMMAR, parser="lalr", transformer=_Nodes())


def parse(text: str) -> Node:
    """Read a λ-expression. Raises InputError with the place of the fault."""
    from lark import UnexpectedInput

    if not text.strip():
        raise InputError("The λ-expression is empty.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The λ-expression is longer than the limit of {MAX_LENGTH:,} characters.")
    if _depth(text) > MAX_DEPTH:
        raise InputError(f"The λ-expression is nested deeper than the limit of {MAX_DEPTH}.")
    try:
        node = _parser().parse(text)
    except UnexpectedInput as error:
        at = error.pos_in_stream
        if at is None or getattr(getattr(error, "token", None), "type", "") == "$END":
            raise InputError("Malformed λ: it ends too early. Is a bracket missing?") from None
        found = text[at : at + 20]
        raise InputError(f"Malformed λ at character {at + 1}: unexpected {found!r}.") from None
    assert isinstance(node, Node)
    return node


def _depth(text: str) -> int:
    """The deepest nesting of brackets plus the longest run of `lambda`s."""
    bare = re.sub(_STRING, "", text)
    brackets = accumulate((1 if mark == "(" else -1 for mark in bare if mark in "()"), initial=0)
    runs = (len(re.findall(r"\blambda\b", part)) for part in re.split(r"[(),]", bare))
    return max(brackets) + max(runs)
