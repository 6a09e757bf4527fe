"""A question as tokens, with its numbers, its dates and what it asks for.

A set of tokens is an integer with a bit for each.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from tempqa.kb.table.words import PIECE, piece_of
from tempqa.link.rows import cues
from tempqa.logic import Call
from tempqa.temporal import Date, Day
from tempqa.understand import numbers
from tempqa.understand.stated import stated_times

_SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "billion": 9}
_ASKING = re.compile(
    r"\b(?:how (?:many|much|long|old|often)|(?:what|which) (?:year|date|day|month)"
    r"|who|when|where|which|what|how|name|list)(?:m|s|se)?\b"
)


class Token(NamedTuple):
    text: str
    piece: str
    start: int
    end: int
    value: Decimal | None
    is_ordinal: bool


class Stated(NamedTuple):
    """A date, with the word before it that says how it is meant."""

    tokens: int
    terms: tuple[Call, ...]
    first: Date
    last: Date
    signal: str
    signal_tokens: int


def each(tokens: int) -> Iterator[int]:
    return (at for at in range(tokens.bit_length()) if tokens >> at & 1)


def first_of(tokens: int) -> int:
    return (tokens & -tokens).bit_length() - 1


def gap(tokens: int, others: int) -> int:
    """How far after the others the nearest of some tokens stands, up to four either way."""
    nearest = min((at - other for at in each(tokens) for other in each(others)), key=abs, default=0)
    return max(-4, min(4, nearest))


class Wording:
    def __init__(self, question: str, as_of: Day) -> None:
        self.question, self.as_of = question, as_of
        self.tokens = [_token(question, found) for found in PIECE.finditer(question)]
        self.pieces = [token.piece for token in self.tokens]
        self.content = ~self.find(cues.GRAMMAR) & ((1 << len(self.tokens)) - 1)
        #: Those that look like a date, and cannot be read as one.
        self.misdated = 0
        self.dates = list(self._dates())
        asking = _ASKING.search(question.lower())
        self.asks = re.sub("^which ", "what ", asking[0]) if asking else "nothing"
        self.asks = {"whom": "who", "whos": "who", "whats": "what"}.get(self.asks, self.asks)
        self.offers_a_choice = "or" in self.pieces
        if self.at(0) in cues.OPENS_A_CLAIM and not re.match("(?i)(?:can|do) you", question):
            self.asks, asking = "choice" if self.offers_a_choice else "truth", None
        self.asking = self.within(*asking.span()) if asking else 0
        #: The noun that says what is asked for: "club" in "what was his first club".
        self.head = self._head(max(first_of(self.asking), 0))
        #: "What is the highest score" asks for a figure, and "which model is best" for a name.
        following = range(self.asking.bit_length(), self.asking.bit_length() + 3)
        shapes = (_shape(self.at(at)) for at in following)
        self.opening = " ".join((self.said(self.asking), *shapes)).partition(" *")[0]

    def at(self, place: int) -> str:
        return self.pieces[place] if 0 <= place < len(self.pieces) else "|"

    def find(self, words: Collection[str]) -> int:
        return sum(1 << at for at, piece in enumerate(self.pieces) if piece in words)

    def within(self, start: int, end: int) -> int:
        return sum(1 << at for at, t in enumerate(self.tokens) if t.start < end and start < t.end)

    def said(self, tokens: int) -> str:
        return " ".join(self.tokens[at].text for at in each(tokens))

    def word_before(self, tokens: int, skipping: int = 0) -> str:
        at = first_of(tokens) - 1
        while at >= 0 and (self.at(at) in ("the", "a", "an") or skipping >> at & 1):
            at -= 1
        return self.at(at)

    def amounts(self, at: int) -> list[tuple[Decimal, int]]:
        """What the token may be as a number, by itself or with a scale such as "million"."""
        if (value := self.tokens[at].value) is None:
            return []
        scale = _SCALES.get(self.at(at + 1))
        return [(value, 1 << at), *([(value.scaleb(scale), 3 << at)] if scale else [])]

    def _head(self, start: int) -> int:
        skipped = cues.BEFORE_THE_NOUN | cues.EARLY | cues.LATE | cues.COMPARATIVE
        skipped |= cues.BEFORE | cues.AFTER
        found = 0
        for at in range(start, len(self.tokens)):
            is_counter = self.at(at) == "number" and self.at(at + 1) == "of"
            if self.at(at) in skipped or is_counter or self.tokens[at].is_ordinal:
                if found:
                    break
            elif found.bit_count() < 3:
                found |= 1 << at
        return found

    def _dates(self) -> Iterator[Stated]:
        stated = stated_times(self.question, self.as_of)
        for place in stated.impossible:
            self.misdated |= self.within(*place) & self.content
        for place, terms, first, last, signal, signal_place in stated.times:
            yield Stated(
                self.within(*place), terms, first, last, signal, self.within(*signal_place)
            )


def _shape(piece: str) -> str:
    if piece in cues.COMPARATIVE:
        return "most"
    return "is" if piece in cues.OPENS_A_CLAIM else piece if piece in cues.GRAMMAR else "*"


def _token(question: str, found: re.Match[str]) -> Token:
    text, piece = found[0].lower(), piece_of(found)
    value, is_ordinal = None, bool(found["ordinal"] or re.fullmatch(numbers.ORDINAL, text))
    if found["figure"] and len(piece) <= 18:
        sign = re.search(r"(?:^|[ (=])([-−]?)(\.?)$", question[: found.start()])
        with suppress(InvalidOperation):
            value = Decimal("-" * bool(sign and sign[1]) + (sign[2] if sign else "") + piece)
    elif is_ordinal or re.fullmatch(numbers.CARDINAL, text):
        value = Decimal(numbers.value(text))
    elif text in ("zero", "no", "none"):
        value = Decimal(0)
    return Token(text, piece, *found.span(), value, is_ordinal)
