"""The cells that some words may name."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property

import numpy as np

from tempqa.common.text import STOPWORDS
from tempqa.kb.names.matching import acronym
from tempqa.kb.row_arrays import Mask
from tempqa.kb.table.words import pieces
from tempqa.link.cells.index import Column, Index

#: The table's words that each word of a phrase may be.
Forms = Mapping[str, tuple[str, ...]]

_PER_COLUMN = 2
_NEAR = 6  # words
#: Of the cells that have a common word, only so many are compared with the phrase.
_MOST_COMPARED = 2_000


class Cells:
    """Some of the values of one column."""

    def __init__(
        self,
        column: Column,
        codes: Sequence[int],
        said: Sequence[str] = (),
        words: Sequence[str] = (),
        *,
        share: float = 1.0,
        is_exact: bool = True,
        is_completed: bool = False,
    ) -> None:
        self.column, self.codes = column, tuple(codes)
        #: The phrase's words that they have; and, if they are all that have some words, those.
        self.said, self.words = tuple(said), tuple(words)
        #: How much of a cell is said.
        self.share = share
        self.is_exact, self.is_completed = is_exact, is_completed

    @cached_property
    def mask(self) -> Mask:
        return self.column.field.coded.having(self.codes)

    @property
    def things(self) -> list[str]:
        return [self.column.things[code] for code in self.codes]


def matches(index: Index, forms: Forms, text: str, around: Set[str]) -> list[Cells]:
    """Those that have the most of the words first.

    `text` is where the words are from, and `around` are all the words of the question.
    """
    found = [
        cells
        for column in index.columns
        for cells in (*_by_words(column, forms, text, around), *_by_number(column, forms))
    ]
    found = found or [cells for column in index.columns for cells in _by_initials(column, forms)]
    return sorted(found, key=lambda one: (-len(one.said), not one.is_exact, -one.share))


def described(index: Index, word: str) -> Iterator[Cells]:
    """The cell that the caption names nearest to the word: "our baseline is Lexa"."""
    sentences = [sentence for sentence in index.sentences if word in sentence]
    for column in index.columns if sentences and word not in index.in_cells else ():
        gaps = [
            (abs(at - sentence.index(word)), -len(own), code)
            for sentence in sentences
            for at, opening in enumerate(sentence)
            for code in column.postings.get(opening, ())[:_MOST_COMPARED]
            if sentence[at : at + len(own := column.words_of(code))] == own
        ]
        if gaps and column.kind in ("text", "heading") and min(gaps)[0] <= _NEAR:
            yield Cells(column, min(gaps)[-1:], (word,), is_exact=False, is_completed=True)


def having(column: Column, word: str, said: Sequence[str]) -> Cells:
    return Cells(column, column.postings[word], said, (word,), is_exact=False)


def _by_number(column: Column, forms: Forms) -> Iterator[Cells]:
    for word, spellings in forms.items() if column.field.kind == "number" else ():
        for figure in (one for one in spellings if one.replace(".", "", 1).isdecimal()):
            codes = np.unique(column.codes[np.abs(column.numbers) == float(figure)])
            if len(codes):
                yield Cells(column, codes.tolist(), (word,))


def _by_initials(column: Column, forms: Forms) -> Iterator[Cells]:
    if len(forms) == 1 and column.kind == "text" and len(column.things) <= _MOST_COMPARED:
        codes = range(len(column.things))
        if named := [code for code in codes if acronym(column.words_of(code)) in forms]:
            yield Cells(column, named, tuple(forms), is_exact=False)


def _by_words(column: Column, forms: Forms, text: str, around: Set[str]) -> Iterator[Cells]:
    own = {
        word: found
        for word, spellings in forms.items()
        if (found := next((one for one in spellings if one in column.postings), None))
    }
    postings = {word: column.postings[spelling] for word, spelling in own.items()}
    for said, codes in _widest(postings)[:_PER_COLUMN] if own else ():
        spelt = tuple(dict.fromkeys(own[word] for word in said))
        is_exact = all(own[word] == word or own[word].isdecimal() for word in said)
        shares = {code: _share(column, code, spelt) for code in codes[:_MOST_COMPARED]}
        whole = [code for code, share in shares.items() if share == 1]
        if whole:
            yield Cells(column, _closest(column, whole, text), said, is_exact=is_exact)
        completed = [c for c in shares if c not in whole and _share(column, c, around) == 1]
        if completed:  # by other words of the question
            most = max(len(column.words_of(code)) for code in completed)
            fullest = [code for code in completed if len(column.words_of(code)) == most]
            for some in dict.fromkeys((tuple(fullest), tuple(completed))):
                yield Cells(column, some, said, is_exact=is_exact, is_completed=True)
        if len(whole) + len(completed) < len(codes):
            share = max(share for share in shares.values() if share < 1)
            yield Cells(column, codes, said, spelt, share=share, is_exact=is_exact)


def _widest(postings: Mapping[str, list[int]]) -> list[tuple[tuple[str, ...], list[int]]]:
    """The sets of words that some cells have and none has more of, with those cells."""
    words = list(postings)
    commonest = max(words, key=lambda word: len(postings[word]))
    crowd = postings[commonest]  # it may be every cell, so it is searched and never walked
    said_by: dict[int, set[str]] = defaultdict(set)
    for word in (word for word in words if word != commonest):
        for code in postings[word]:
            said_by[code].add(word)
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for code, own in sorted(said_by.items()):
        if crowd[min(bisect_left(crowd, code), len(crowd) - 1)] == code:
            own.add(commonest)
        groups[tuple(word for word in words if word in own)].append(code)
    groups[commonest,] = crowd
    widest = [one for one in groups if not any({*one} < {*other} for other in groups)]
    widest.sort(key=lambda said: (-len(said), words.index(said[0]), groups[said][0]))
    return [(said, groups[said]) for said in widest]


def _share(column: Column, code: int, words: Iterable[str]) -> float:
    own = set(column.words_of(code))
    own = own - STOPWORDS or own
    return len(own.intersection(words)) / len(own)


def _closest(column: Column, codes: list[int], text: str) -> list[int]:
    """ "En-De" is not "De-En", nor "+LM" "-LM"."""
    said = " ".join(pieces(text))
    in_order = [code for code in codes if " ".join(column.words_of(code)) in said] or codes
    as_written = (column.field.texts[column.things[code]].casefold() for code in in_order)
    exact = [code for code, own in zip(in_order, as_written, strict=True) if own == text.casefold()]
    return exact or in_order
