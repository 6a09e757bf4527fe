"""The words of a question that may be an anchor, for a source of dates that reads words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from tempqa.errors import InputError
from tempqa.understand.asking import askings
from tempqa.understand.constraints import anchor_ends
from tempqa.understand.dates import Dates
from tempqa.understand.marks import mark
from tempqa.understand.reader import MAX_WORDS
from tempqa.understand.tree import Ask, Item, Items, Signal, shape
from tempqa.understand.verbs import lemma, verb_at
from tempqa.understand.vocabulary import BE, DETERMINERS
from tempqa.understand.words import Word, split_words

Part = Literal["whole", "start", "end"]

_ASKINGS = 2
_OF_A_PART = re.compile(
    r"(?i)(?:the )?(?:very )?(?:(?P<start>start|beginning|outbreak|onset|outset)"
    r"|end|close|conclusion) of "
)
_OF_A_CLAUSE = ("when", "while", "whilst")
_OF_A_STATE = ("while", "whilst", "during", "throughout")


class AnchorPhrase(NamedTuple):
    #: What happened, as it is written, less "the end of" or "began".
    event: str
    part: Part
    signal: Signal
    #: Where it stands in the question, in characters. The signal comes before it.
    start: int
    end: int
    #: The event is a name, though a verb such as "began" may have followed it.
    is_named: bool = False

    @property
    def said(self) -> str:
        return self.event if self.part == "whole" else f"the {self.part} of {self.event}"

    @property
    def opening(self) -> int:
        return self.signal.words[0].start

    @property
    def is_clause(self) -> bool:
        """Whether it is put with a verb, and not by a name."""
        words = pairwise(word.text for word in split_words(self.event))
        has_verb = any(is_past(word) and before not in DETERMINERS for before, word in words)
        return not self.is_named and (has_verb or self.signal.words[-1].text in _OF_A_CLAUSE)

    @property
    def is_surely_of_time(self) -> bool:
        """After "in", "at" or "under" there more often stands a place."""
        is_weak = self.signal.weak or self.signal.words[0].text == "under"
        return not is_weak or self.part != "whole"

    @property
    def lasts(self) -> bool:
        """Whether the signal speaks of a stretch of time."""
        return self.signal.words[0].text in _OF_A_STATE


def anchor_phrases(question: str) -> list[list[AnchorPhrase]]:
    """For each signal that no date follows, the phrases that it may govern, longest first."""
    words = split_words(question)
    found: dict[int, dict[int, AnchorPhrase]] = {}
    for before, ask, after in islice(
        askings(words), _ASKINGS if 0 < len(words) <= MAX_WORDS else 0
    ):
        with suppress(InputError):  # an impossible date
            for one in _phrases(question, (*mark(before), ask, *mark(after)), words[-1].end):
                found.setdefault(one.opening, {})[one.end] = one
    return [[own[end] for end in sorted(own, reverse=True)] for _, own in sorted(found.items())]


def is_past(word: str) -> bool:
    """Whether it looks like a verb in the past, or is a form of "be"."""
    if word.endswith("ed"):
        return len(word) > 4 or bool(lemma(word))
    return word in BE or (lemma(word) not in (None, word) and not word.endswith(("s", "ing")))


def _phrases(question: str, items: Items, last: int) -> Iterator[AnchorPhrase]:
    for at, signal in enumerate(items[:-1]):
        if not isinstance(signal, Signal):
            continue
        if signal.relation == "between":  # after the one, and before the other
            rest = items[at + 1 :]
            for word in [one for one in rest if isinstance(one, Word) and one.text == "and"][:1]:
                cut = rest.index(word)
                yield from _phrases(
                    question, (Signal("after", signal.words), *rest[:cut]), word.start
                )
                yield from _phrases(question, (Signal("before", (word,)), *rest[cut + 1 :]), last)
            continue
        if signal.weak and (signal.words[0].text == "as" or shape(items[at + 1]) != "the"):
            continue
        start = signal.words[-1].end
        for stop, _ in anchor_ends(items, at, signal):
            end = _start_of(items[stop]) if stop < len(items) else last
            is_a_date = all(isinstance(item, Dates) for item in items[at + 1 : stop])
            if end and not is_a_date and (text := question[start:end].rstrip(" ,")).strip():
                yield _phrase(" ".join(text.split()), signal, start, start + len(text))


def _start_of(item: Item) -> int | None:
    if isinstance(item, Ask | Dates):
        return item.words.start if item.words else None
    first = item.words[0] if isinstance(item, Signal) else item
    return first.start if isinstance(first, Word) else None


def _phrase(text: str, signal: Signal, start: int, end: int) -> AnchorPhrase:
    if (of := _OF_A_PART.match(text)) and text[of.end() :]:
        part: Part = "start" if of["start"] else "end"
        return AnchorPhrase(text[of.end() :], part, signal, start, end, is_named=True)
    words = split_words(text)
    for at in range(1, len(words)):
        verb = verb_at(words, at)
        if verb and verb[0].frame == "happen" and verb[1] == len(words):
            event = re.sub(r"(?i) (?:had|was|were)$", "", text[: words[at].start].rstrip())
            return AnchorPhrase(event, verb[0].aspect or "whole", signal, start, end, is_named=True)
    return AnchorPhrase(text, "whole", signal, start, end)
