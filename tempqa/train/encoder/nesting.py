"""Puts one wording's time clause or noun phrase in place of another's date or name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from tempqa.common.text import fold
from tempqa.logic import Words
from tempqa.train.encoder.fillers import Fillers
from tempqa.understand.spans.tree import SIGNALS, VERBS, Span, Tree

_IN_NOUN_PHRASE = ("noun", "name", "first", "last", "nth")
_MOST_SPANS_OF_PHRASE = 5
_MOST_FILLER_WORDS_IN_A_ROW = 2
_LAST_WORD = re.compile(r"(\w+) $")


class _Place(Struct, frozen=True):
    """A span that any of some phrases can replace, with the text from `start` up to it."""

    at: int
    start: int
    phrases: list[Tree]


class Nesting:
    """A phrase is a tree over a part of a question. Its root keeps its `is_object`."""

    def __init__(self, trees: Iterable[Tree], fillers: Fillers, random: Random) -> None:
        self._fillers, self._random = fillers, random
        self._clauses: list[Tree] = []  # "when the Wall fell"
        self._noun_phrases: list[Tree] = []  # "the mayor of Leeds"
        self._anchors: dict[tuple[str, ...], list[Tree]] = defaultdict(list)  # by their signal
        for tree in trees:
            for at in range(len(tree.spans)):
                self._collect(tree, at)

    def of(self, tree: Tree) -> Tree:
        heads = {span.head for span in tree.spans}
        leaves = (at for at in range(len(tree.spans)) if at not in heads)
        places = [place for at in leaves if (place := self._place(tree, at)) and place.phrases]
        if not places:
            return tree
        place = self._random.choice(places)
        return _grafted(tree, place, self._random.choice(place.phrases))

    def _collect(self, tree: Tree, at: int) -> None:
        span, members = tree.spans[at], _members(tree, at)
        if not _stands_alone(tree, members):
            return
        first = members[0]
        tags = {tree.spans[member].tag for member in members}
        if span.tag == "during" and at == first and len(members) > 1:
            self._clauses.append(_phrase(tree, members, span.words.start))
        elif span.head == first - 1 and _is_anchor(tree, span):
            signal = tree.spans[first - 1].words
            if tree.question[signal.end] == " ":
                self._anchors[fold(signal.text)].append(_phrase(tree, members, signal.end + 1))
        elif span.tag == "noun" and tags <= set(_IN_NOUN_PHRASE):
            below = [one for one in tree.spans if one.head == at and one.tag in ("name", "noun")]
            start = self._start_of_word_before(tree, first, "articles")
            if below and all(one.is_object for one in below) and start is not None:
                self._noun_phrases.append(_phrase(tree, members, start))

    def _place(self, tree: Tree, at: int) -> _Place | None:
        span = tree.spans[at]
        if span.head is None:
            return None
        head = tree.spans[span.head]
        if span.tag == "date" and head.tag in SIGNALS and span.head == at - 1:
            return _Place(at, span.words.start, self._anchors[fold(head.words.text)])
        if span.tag == "date" and head.tag in (*VERBS, "noun"):
            start = self._start_of_word_before(tree, at, "date_prepositions")
            return None if start is None else _Place(at, start, self._clauses)
        is_owner = head.tag == "noun" and span.is_object and span.head < at
        if span.tag == "name" and (is_owner or head.tag in (*VERBS, "age")):
            if any(one.tag in ("date", *SIGNALS) for one in tree.spans[at + 1 : at + 2]):
                return None  # a reader would take that for the time of the new noun
            if self._fillers.has("places", span.words.text):
                return None
            start = self._start_of_word_before(tree, at, "articles")
            return _Place(at, span.words.start if start is None else start, self._noun_phrases)
        return None

    def _start_of_word_before(self, tree: Tree, at: int, among: str) -> int | None:
        """Of the filler word just before a span, if it is in that list."""
        start = tree.spans[at - 1].words.end if at else 0
        word = _LAST_WORD.search(tree.question, start, tree.spans[at].words.start)
        return word.start() if word and self._fillers.has(among, word[1]) else None


def _is_anchor(tree: Tree, span: Span) -> bool:
    return span.tag in VERBS and span.head is not None and tree.spans[span.head].tag in SIGNALS


def _members(tree: Tree, at: int) -> list[int]:
    """A span and all that depends on it, in order."""
    below = (_members(tree, i) for i, span in enumerate(tree.spans) if span.head == at)
    return sorted([at, *(member for members in below for member in members)])


def _stands_alone(tree: Tree, members: list[int]) -> bool:
    if len(members) > _MOST_SPANS_OF_PHRASE or members[-1] - members[0] >= len(members):
        return False
    spans = tree.spans
    gaps = (tree.question[spans[at - 1].words.end : spans[at].words.start] for at in members[1:])
    return all(len(gap.split()) <= _MOST_FILLER_WORDS_IN_A_ROW and "," not in gap for gap in gaps)


def _phrase(tree: Tree, members: list[int], start: int) -> Tree:
    spans = []
    for span in (tree.spans[member] for member in members):
        head = members.index(span.head) if span.head in members else None
        spans.append(_moved(span, -start, head))
    text = tree.question[start : tree.spans[members[-1]].words.end]
    return Tree(text if start else text[0].lower() + text[1:], tuple(spans))


def _grafted(tree: Tree, place: _Place, phrase: Tree) -> Tree:
    old = tree.spans[place.at]
    longer_by = len(phrase.question) - (old.words.end - place.start)

    def renumbered(head: int | None) -> int | None:
        return head + len(phrase.spans) - 1 if head is not None and head > place.at else head

    spans = [_moved(span, 0, renumbered(span.head)) for span in tree.spans[: place.at]]
    for span in phrase.spans:
        if span.head is not None:
            spans.append(_moved(span, place.start, place.at + span.head))
        else:
            is_object = old.is_object if old.tag == "name" else span.is_object
            spans.append(
                replace(_moved(span, place.start, renumbered(old.head)), is_object=is_object)
            )
    spans += [_moved(span, longer_by, renumbered(span.head)) for span in tree.spans[place.at + 1 :]]
    question = tree.question[: place.start] + phrase.question + tree.question[old.words.end :]
    return Tree(question, tuple(spans))


def _moved(span: Span, by: int, head: int | None) -> Span:
    words = Words(span.words.text, span.words.start + by, span.words.end + by)
    return replace(span, words=words, head=head)
