"""From the tagger's scores for each token to a question's best few trees."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tempqa.common.text import STOPWORDS, fold
from tempqa.logic import Words
from tempqa.understand.spans.decoding_links import Allows, Link, Linker
from tempqa.understand.spans.decoding_spans import Lattice, Segmentation, Stretch
from tempqa.understand.spans.tree import Span, Tree

#: Those of the phrases, which are as the question has them, that are a whole name in the KB.
WholeNames = Callable[[Collection[str]], set[str]]

MOST_TREES = 12
#: How much more than the best, in nats, a tree may cost. One with a whole name may cost more.
MARGIN = 7.0
#: The same for a stretch as one name, if the KB is to be asked about it.
NAME_MARGIN = 14.0

# Wider than MARGIN, since the rules may allow no tree over the best segmentations.
_SEGMENTATION_MARGIN = 12.0
_MOST_SEGMENTATIONS = 24
_MOST_TREES_OF_SEGMENTATION = 4
# When there are too many trees, each further one over the same spans counts as this much dearer.
_SAME_SPANS_PENALTY = 1.0
_MOST_PHRASES = 60
_MOST_WHOLE_NAMES = 4


class Scores(Struct, frozen=True):
    """What the network says of a question. Each array has a row for each token."""

    #: The log probability of each of TAGS, and then of filler.
    tags: NDArray[np.float32]
    #: The log odds that it is its span's first token.
    begins: NDArray[np.float32]
    #: The log probability that its span is the root, and then that each token is its head.
    heads: NDArray[np.float32]
    #: For each token as its head, the log odds that it is that head's object.
    objects: NDArray[np.float32]


class _Candidate(Struct, frozen=True):
    segmentation: Segmentation
    links: list[Link]
    cost: float
    #: How many better trees have the same spans.
    rank: int

    @property
    def penalised_cost(self) -> float:
        return self.cost + self.rank * _SAME_SPANS_PENALTY


def decode(
    question: str, tokens: Sequence[Words], scores: Scores, whole_names: WholeNames, allows: Allows
) -> list[Tree]:
    """Likeliest first. There is none if `allows` leaves none."""
    lattice = Lattice(scores.tags, scores.begins)
    names = _whole_stretches(question, tokens, lattice, whole_names)
    if names:
        lattice = Lattice(scores.tags, scores.begins, names)
    linker = Linker(scores.heads, scores.objects, allows)

    named = [
        candidate
        for name in names[:_MOST_WHOLE_NAMES]
        for candidate in _linked(lattice.with_name(name), linker, math.inf, most=1)
    ]
    likely = _likely(lattice, linker)
    chosen = {(one.segmentation.segments, one.rank): one for one in (*named, *likely)}
    kept = sorted(islice(chosen.values(), MOST_TREES), key=lambda one: one.cost)
    return [_tree(question, tokens, one) for one in kept]


def _whole_stretches(
    question: str, tokens: Sequence[Words], lattice: Lattice, whole_names: WholeNames
) -> list[Stretch]:
    """The stretches of several words that could be a name and are one, likeliest first."""
    is_word = [bool(fold(token.text)) for token in tokens]
    possible = (
        (start, end)
        for start, end in lattice.possible_names(NAME_MARGIN)
        if is_word[start] and is_word[end - 1]
    )
    phrases = {
        stretch: _words(question, tokens, *stretch).text
        for stretch in islice(possible, _MOST_PHRASES)
    }
    known = whole_names(list(dict.fromkeys(phrases.values())))
    whole = [stretch for stretch, phrase in phrases.items() if phrase in known]

    def only_adds_article(start: int, end: int) -> bool:
        return tokens[start].text in STOPWORDS and (start + 1, end) in whole

    return [
        (start, end)
        for start, end in whole
        if end - start > 1 and not only_adds_article(start, end)
    ]


def _likely(lattice: Lattice, linker: Linker) -> list[_Candidate]:
    found: list[_Candidate] = []
    ceiling = math.inf
    for segmentation in islice(lattice.best_first(_SEGMENTATION_MARGIN), _MOST_SEGMENTATIONS):
        if segmentation.cost > ceiling:
            break
        if own := _linked(segmentation, linker, ceiling, _MOST_TREES_OF_SEGMENTATION):
            found = sorted(found + own, key=lambda one: one.penalised_cost)[:MOST_TREES]
            ceiling = min(ceiling, own[0].cost + MARGIN)
            if len(found) == MOST_TREES:
                ceiling = min(ceiling, found[-1].penalised_cost)
    return [one for one in found if one.cost <= ceiling]


def _linked(
    segmentation: Segmentation, linker: Linker, ceiling: float, most: int
) -> list[_Candidate]:
    found = linker.best_first(segmentation.segments, ceiling - segmentation.cost)
    return [
        _Candidate(segmentation, links, segmentation.cost + cost, rank)
        for rank, (cost, links) in enumerate(islice(found, most))
    ]


def _tree(question: str, tokens: Sequence[Words], candidate: _Candidate) -> Tree:
    spans = (
        Span(_words(question, tokens, one.start, one.end), one.tag, link.head, link.is_object)
        for one, link in zip(candidate.segmentation.segments, candidate.links, strict=True)
    )
    return Tree(question, tuple(spans), candidate.cost)


def _words(question: str, tokens: Sequence[Words], start: int, end: int) -> Words:
    first, last = tokens[start].start, tokens[end - 1].end
    return Words(question[first:last], first, last)
