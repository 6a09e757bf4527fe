"""The gist of a question: what is asked and when, and its other words with no grammar.

It serves where the grammar fails. Its one frame leaves the linker to find a fact that fits.
"""

from collections.abc import Iterator
from itertools import groupby

from tempqa.text import word_set
from tempqa.understand import vocabulary as v
from tempqa.understand.nouns import trimmed
from tempqa.understand.tree import (
    Argument,
    Ask,
    Constraint,
    Description,
    Event,
    Gap,
    Item,
    Items,
    Question,
    Rival,
    marks_in,
    shape,
    words_in,
)
from tempqa.understand.verbs import Aspect, lemma, verb_at
from tempqa.understand.words import Word, match_at, source

GIST = "concern"

_GRAMMAR = v.BE | v.AUXILIARIES | v.RELATIVES | v.PRONOUNS | word_set("what whose")
_QUESTION_WORDS = word_set("what which who whom where")
#: Verbs that too seldom mean a beginning or an end to be trusted without their grammar.
_VAGUE_VERBS = word_set("name make go come land lose drop")
#: These say nothing but which end of a period is meant.
_PHASES = word_set("start begin commence end finish stop cease")
#: And these only introduce a date.
_TIMING = "(?:point|period) (?:in|of) time|time (?:period|frame)|(?:time|date)(?= is| was|$)"


def gists(items: Items) -> Iterator[Question]:
    ask = next(item for item in items if isinstance(item, Ask))
    words, marks = words_in(items), marks_in(items)
    has_rival = any(isinstance(m, Constraint) and isinstance(m.anchor, Rival) for m in marks)
    if ask.asked not in ("entity", "date", "year") or (has_rival and ask.asked != "entity"):
        return
    shapes = {word.shape for word in words}
    if shapes & v.LOGICAL_WORDS or (ask.words is None and shapes & _QUESTION_WORDS):
        return
    items = tuple(item for item in items if shape(item) != "'s")
    timing = [
        words[at : found[1]] for at in range(len(words)) if (found := match_at(_TIMING, words, at))
    ]
    idle = {word for phrase in timing for word in phrase}
    groups = groupby(items, lambda item: _is_kept(item) and item not in idle)
    runs = (trimmed(tuple(run)) for is_kept, run in groups if is_kept)
    args: tuple[Argument, ...] = tuple(source(words_in(run)) for run in runs if run)
    aspects = set(_aspects(words))
    # With two constraints, nothing tells which of them a beginning or an end is for.
    is_plain = len(aspects) == 1 and sum(isinstance(mark, Constraint) for mark in marks) < 2
    aspect = ask.aspect or (aspects.pop() if is_plain else None)
    if args and ask.asked == "entity":
        event = Event(GIST, (*args, Gap())).marked(marks, aspect)
        opening = next((shape(item) for item in items[items.index(ask) + 1 :]), "")
        plural = opening in ("are", "were") or v.singular(opening) != opening
        yield Question(ask, Description((event,), plural=plural))
    elif args:
        yield Question(ask, Event(GIST, args).marked(marks, aspect))


def _is_kept(item: Item) -> bool:
    return isinstance(item, Word) and item.shape not in _GRAMMAR and not _is_phase(item)


def _is_phase(word: Word) -> bool:
    return lemma(word.shape) in _PHASES


def _aspects(words: list[Word]) -> Iterator[Aspect]:
    for at, word in enumerate(words):
        found = verb_at(words, at)
        is_vague = found and found[1] == at + 1 and lemma(word.shape) in _VAGUE_VERBS
        is_state = word.shape in ("married", "wed") and any(w.shape in v.BE for w in words[:at])
        if found and found[0].aspect and not is_vague and not is_state:
            yield found[0].aspect
