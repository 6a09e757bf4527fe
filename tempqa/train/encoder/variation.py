"""Varies a wording while its tree stays true, so that the tagger learns forms and not words."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from random import Random

from msgspec.structs import replace

from tempqa.logic import Words
from tempqa.train.encoder.fillers import Fillers, Names
from tempqa.train.encoder.nesting import Nesting
from tempqa.understand.spans.tree import Tree

# The chance of each change, for a span...
_NEW_NAME = 0.6
_NEW_VALUE = 0.6
_NEW_WORD = 0.12
_INVENTED_NOUN = 0.015
# ...and for a question.
_NESTED = 0.15
_PADDED_BEFORE = 0.05
_PADDED_AFTER = 0.03
_LOWER_CASE = 0.4
_UPPER_CASE = 0.01
_TITLE_CASE = 0.01
_NO_FINAL_MARK = 0.25
_NO_PUNCTUATION = 0.12
_TYPO = 0.04

_AUXILIARIES = ("active_auxiliaries", "passive_auxiliaries", "perfect_auxiliaries")
_PUNCTUATION = re.compile(r"[?!.,;:\"“”]")
_LONG_WORD = re.compile(r"[a-z]{5,}")


class Variation:
    def __init__(
        self, trees: Sequence[Tree], fillers: Fillers, labels: Iterable[str], random: Random
    ) -> None:
        self._fillers, self._random = fillers, random
        self._names = Names(labels, fillers, random)
        self._nesting = Nesting(trees, fillers, random)
        words: dict[Hashable, set[str]] = defaultdict(set)
        for noun in fillers.lists["nouns"]:
            words[self._ending(noun)].add(noun)
        for tree in trees:
            for at, span in enumerate(tree.spans):
                if span.tag in ("noun", "verb"):
                    words[self._class_of(tree, at)].add(span.words.text.lower())
        # Each word once, so that rare ones come as often as "president".
        self._words = {key: sorted(own) for key, own in words.items()}

    def of(self, tree: Tree) -> Tree:
        if self._happens(_NESTED):
            tree = self._nesting.of(tree)
        parts = _parts(tree)
        parts[1::2] = [self._other_text(tree, at) for at in range(len(tree.spans))]
        return _joined(tree, self._retyped(self._padded(parts)))

    def _other_text(self, tree: Tree, at: int) -> str:
        span = tree.spans[at]
        text = tree.question[span.words.start : span.words.end]
        if span.tag == "name" and self._happens(_NEW_NAME):
            name = self._names.like(text)
            return name.lower() if text.islower() else name
        if span.tag in ("date", "number", "nth") and self._happens(_NEW_VALUE):
            # Only a year can be a part of a name, as in "the 2015 Booker Prize".
            is_in_name = span.head is not None and tree.spans[span.head].tag == "name"
            return text if is_in_name else self._fillers.value_like(span.tag, text)
        if span.tag == "noun" and self._happens(_INVENTED_NOUN):
            return self._fillers.invented() + self._ending(text)
        if span.tag in ("noun", "verb") and self._happens(_NEW_WORD):
            return self._random.choice(self._words.get(self._class_of(tree, at), [text]))
        return text

    def _class_of(self, tree: Tree, at: int) -> Hashable:
        """What words must share to take each other's place."""
        span = tree.spans[at]
        if span.tag == "noun":
            return self._ending(span.words.text)
        verb, *particles = span.words.text.lower().split()
        before = " ".join(_parts(tree)[: 2 * at + 1]).split()
        sorts = [sort for word in before for sort in _AUXILIARIES if self._fillers.has(sort, word)]
        links = {one.is_object for one in tree.spans if one.head == at and one.tag == "name"}
        return (self._ending(verb), bool(particles), *sorts[-1:], span.is_object, *sorted(links))

    def _ending(self, text: str) -> str:
        return next(
            (one for one in self._fillers.lists["endings"] if text.lower().endswith(one)), ""
        )

    def _padded(self, parts: list[str]) -> list[str]:
        parts = parts.copy()
        if self._happens(_PADDED_BEFORE):
            padding = self._fillers.any_of("padding_before")
            first = 0 if parts[0] else 1
            if not padding.endswith((".", "!", ":")):
                parts[first] = parts[first][0].lower() + parts[first][1:]
            parts[0] = f"{padding} {parts[0]}"
        if self._happens(_PADDED_AFTER):
            parts[-1] += " " + self._fillers.any_of("padding_after")
        return parts

    def _retyped(self, parts: list[str]) -> list[str]:
        parts = parts.copy()
        if self._happens(_NO_PUNCTUATION):
            parts[::2] = [_PUNCTUATION.sub("", gap) for gap in parts[::2]]
            parts[2:-1:2] = [gap or " " for gap in parts[2:-1:2]]
        elif self._happens(_NO_FINAL_MARK):
            parts[-1] = parts[-1].rstrip("?. ")
        if self._happens(_TYPO):
            at = self._random.randrange(len(parts))
            parts[at] = _LONG_WORD.sub(self._mistyped, parts[at], count=1)
        cases = {str.lower: _LOWER_CASE, str.upper: _UPPER_CASE, str.title: _TITLE_CASE}
        for case, chance in cases.items():
            if self._happens(chance):
                return [case(part) for part in parts]
        return parts

    def _mistyped(self, match: re.Match[str]) -> str:
        word = match[0]
        at = self._random.randrange(1, len(word) - 1)
        one, other = word[at], word[at + 1]
        mistake = self._random.choice((other, other + one, one + one + other))
        return word[:at] + mistake + word[at + 2 :]

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance


def _parts(tree: Tree) -> list[str]:
    """The question, cut into filler and spans by turns. It begins and ends with filler."""
    edges = [edge for span in tree.spans for edge in (span.words.start, span.words.end)]
    stretches = zip([0, *edges], [*edges, len(tree.question)], strict=True)
    return [tree.question[start:end] for start, end in stretches]


def _joined(tree: Tree, parts: Sequence[str]) -> Tree:
    """The tree, over other parts."""
    question, spans = parts[0], []
    for span, text, gap in zip(tree.spans, parts[1::2], parts[2::2], strict=True):
        spans.append(replace(span, words=Words(text, len(question), len(question) + len(text))))
        question += text + gap
    return Tree(question, tuple(spans))
