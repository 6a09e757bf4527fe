"""Finds the paragraphs that are worth reading, by BM25 with their titles, headings and years."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempqa.passages.index import IN_HEADING, IN_TITLE, OF_YEAR, Index, Ints
from tempqa.passages.question import Question

Floats = NDArray[np.float32]

_K1, _B = 1.2, 0.75
_BY_TEXT, _BY_CONTEXT, _BY_DOCUMENT = 24, 16, 24
_MOST_TERMS = 60
_UNSEEN = 20  # paragraphs. Among a handful, no word would seem rare enough to count.
_MOST_YEARS = 60
_WRITTEN_THEN = 0.3
#: What a term counts for in a paragraph whose title has it too, and in its heading.
_IF_IN_THE_TITLE, _IN_A_HEADING = 0.2, 0.3
#: What a year counts for: the first that is asked about, another of them, and one near them.
_FIRST_YEAR, _OTHER_YEAR, _NEAR_YEAR = 0.7, 0.5, 0.25
_YEARS_BEFORE = 4


class Retrieved(NamedTuple):
    ids: Ints
    terms: tuple[str, ...]
    #: For each term.
    weights: Floats
    is_known: NDArray[np.bool_]
    #: Paragraphs by terms: how often each stands in it, and whether it does in what is around it.
    counts: Floats
    in_title: Floats
    in_heading: Floats
    in_neighbours: Floats
    in_document: Floats
    #: For each paragraph.
    lengths: Floats
    scores: Floats
    document_scores: Floats


def retrieve(index: Index, question: Question, without: Set[str]) -> Retrieved | None:
    """None if no paragraph has a word of the question."""
    terms, documents = question.terms[:_MOST_TERMS], index.document_of
    texts, titles, headings = (
        [index.postings(field + term) for term in terms] for field in ("", IN_TITLE, IN_HEADING)
    )
    sizes = np.array([len(ids) for ids, _ in texts], np.float32)
    weights = np.log1p((len(documents) + _UNSEEN - sizes + 0.5) / (sizes + 0.5))
    lengths = index.lengths / max(1.0, index.lengths.mean())
    by_text, by_context = np.zeros((2, len(documents)), np.float32)
    by_title = np.zeros(len(index.documents), np.float32)
    in_documents = np.zeros((len(index.documents), len(terms)), np.float32)
    for at, (term, weight) in enumerate(zip(terms, weights, strict=True)):
        ids, counts = texts[at]
        own = weight * saturated(counts, lengths[ids])
        by_text[ids] += own
        by_title[titles[at][0]] += weight
        in_documents[:, at] = np.bincount(documents[ids], counts, len(index.documents))
        if term not in question.time_terms:  # what a title says, its paragraphs need not repeat
            is_titled = np.isin(documents[ids], titles[at][0])
            by_context[ids] += own * np.where(is_titled, _IF_IN_THE_TITLE, 1)
            by_context[headings[at][0]] += _IN_A_HEADING * weight
    if not (by_text.any() or by_title.any()):
        return None
    whole = np.bincount(documents, index.lengths, len(index.documents))
    is_topic = np.array([term not in question.time_terms for term in terms])
    by_document = saturated(in_documents, (whole / whole.mean())[:, None]) @ (weights * is_topic)
    by_document += by_title
    by_context += by_title[documents] + _by_years(index, question) * weights.max()
    if without:
        is_kept = np.array([name not in without for name, _, _ in index.documents])
        by_text, by_context = by_text * is_kept[documents], by_context * is_kept[documents]
        by_document *= is_kept
    within = np.where(documents == by_document.argmax(), by_context + 1e-3, 0)
    best = (_top(by_text, _BY_TEXT), _top(by_context, _BY_CONTEXT), _top(within, _BY_DOCUMENT))
    ids = np.unique(np.concatenate(best[: 3 if question.when else 2])).astype(np.int32)

    def found(postings: list[tuple[Ints, Ints]], wanted: Ints) -> Floats:
        return np.array([_counts(own, wanted) for own in postings], np.float32).T

    def in_neighbour(step: int) -> Floats:
        beside = np.clip(ids + step, 0, len(documents) - 1)
        is_one = (documents[beside] == documents[ids]) & (beside != ids)
        return np.asarray((found(texts, beside) > 0) & is_one[:, None], np.float32)

    return Retrieved(
        ids,
        terms,
        weights,
        (sizes > 0) | np.array([len(own[0]) > 0 for own in titles]),
        found(texts, ids),
        found(titles, documents[ids]),
        found(headings, ids),
        np.stack([in_neighbour(-1), in_neighbour(1)]),
        in_documents[documents[ids]],
        lengths[ids].astype(np.float32),
        by_text[ids],
        by_document[documents[ids]] / max(by_document.max(), 1e-6),
    )


def saturated(
    counts: NDArray[np.number], lengths: NDArray[np.floating], k1: float = _K1, b: float = _B
) -> Floats:
    """BM25's factor for a term's count, over 0 and under 1. `lengths` are relative to the mean."""
    return np.asarray(counts / (counts + k1 * (1 - b + b * lengths)), np.float32)


def _by_years(index: Index, question: Question) -> Floats:
    """From 0 to 1: how nearly each paragraph's years are those asked about."""
    found = np.zeros(len(index.lengths), np.float32)
    if question.when:
        first, last = question.when.span.start.first.year, question.when.span.end.last.year
        near = dict.fromkeys((*range(first - _YEARS_BEFORE, first), last + 1), _NEAR_YEAR)
        asked = dict.fromkeys(range(first, last + 1)[:_MOST_YEARS], _OTHER_YEAR)
        for year, share in (near | asked | {first: _FIRST_YEAR}).items():
            ids, _ = index.postings(f"{OF_YEAR}{year}")
            found[ids] = np.maximum(found[ids], share)
        start, end = question.when.span.start.first, question.when.span.end.last
        is_of_then = [bool(x and x.first <= end and x.last >= start) for x in index.dates]
        found[np.array(is_of_then)[index.document_of]] += _WRITTEN_THEN
    return found


def _top(scores: Floats, most: int) -> NDArray[np.intp]:
    cut = np.partition(scores, -most)[-most] if len(scores) > most else 0
    own = np.flatnonzero((scores >= cut) & (scores > 0))
    return own[np.argsort(-scores[own], kind="stable")[:most]]


def _counts(postings: tuple[Ints, Ints], wanted: Ints) -> Ints:
    ids, counts = postings
    if not len(ids):
        return np.zeros_like(wanted)
    places = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[places] == wanted, counts[places], 0)
