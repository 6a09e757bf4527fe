"""How near a few paragraphs are to a question in meaning, whatever their words.

Each piece of the question finds its nearest in the paragraph, as in ColBERT. Paragraphs are not
embedded as they are indexed: at 7,000 pieces a second on a core, that would take 30 times as long.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tempqa.encoder.phrases import states_of
from tempqa.encoder.pieces import Vectors, pieces
from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender

_WINDOW = 64  # words. The encoder's time goes by these.
_HEADING, _MOST_READ = 80, 2_000  # characters
_MOST_PIECES = 126
_KEPT = 1_000  # texts, at up to 200 kB each
#: How much meaning counts depends on these. With more of the words' features, it overfits.
_BESIDE = (
    *("time", "is spoken", "question's length", "unknown words", "bm25", "covered, with context"),
    *("words", "is a heading", "is short", "unmet names", "unmet words"),
)


class _Embedded(NamedTuple):
    whole: Vectors
    #: A row for each piece of a word. Like `whole`, each is of length 1.
    pieces: Vectors
    #: How much each piece says, going by its length before that.
    weights: Vectors


@lru_cache(_KEPT)
def _embedded(text: str) -> _Embedded:
    ids = [piece for word in text[:_MOST_READ].split() for piece in pieces().ids(word)]
    states = states_of(ids[:_MOST_PIECES])
    whole, sizes = states.mean(0), np.linalg.norm(states, axis=1)
    return _Embedded(whole / np.linalg.norm(whole), states / sizes[:, None], sizes / sizes.sum())


def meaning_features(question: Question, candidates: Sequence[Contender]) -> list[dict[str, float]]:
    asked = _embedded(question.text)
    rows = []
    for candidate in candidates:
        own = _embedded(_excerpt(candidate))
        # Each piece of the question finds its nearest in the paragraph, as in ColBERT.
        nearest = (asked.pieces @ own.pieces.T).max(1)
        rows.append(
            {
                "meaning": float(asked.whole @ own.whole),
                "meaning of the words": float(nearest @ asked.weights),
                "meaning of the least met word": float(nearest[1:-1].min(initial=1)),
            }
        )
    best = {name: max(row[name] for row in rows) for name in rows[0]}
    return [
        {name: candidate.features.get(name, 0) for name in _BESIDE}
        | row
        | {f"{n}, short of the best": 3 * (row[n] - best[n]) for n in best}
        for candidate, row in zip(candidates, rows, strict=True)
    ]


def _excerpt(candidate: Contender) -> str:
    """The words around the best sentence, under the nearest heading."""
    passage, sentence = candidate.passage, candidate.sentence
    size = len(passage.tokens.words)
    start = sentence.start - max(0, _WINDOW - len(sentence)) // 2
    start = max(0, min(start, size - _WINDOW))
    text = passage.text if size <= _WINDOW else passage.said(range(start, start + _WINDOW))
    headings = passage.stored.paragraph.headings[-1:]
    return "".join(f"{heading[:_HEADING]}. " for heading in headings) + text
