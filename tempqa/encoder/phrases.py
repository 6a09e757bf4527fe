"""A few words as vectors: cheap ones from the table of pieces, and their meaning from the stack."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec
import numpy as np

from tempqa.common.text import content, fold, stem, unhumped
from tempqa.encoder.pieces import Vectors, pieces
from tempqa.encoder.session import session
from tempqa.encoder.vector_cache import remembered

Words = tuple[str, ...]

MEANING = "meaning.onnx"

_MOST_WORDS = 10
_MOST_PIECES = 24
_LONGEST_TEXT = 300
_REMEMBERED = 32_768  # enough for all the texts of a training run


class Phrase(msgspec.Struct, frozen=True, eq=False):
    """What the head compares. `aligned` has a row for each content word."""

    words: Words
    stems: Words
    aligned: Vectors
    static: Vectors
    meaning: Vectors

    @property
    def vector(self) -> Vectors:
        """What the learned layers take."""
        return np.concatenate([self.meaning, self.static])


@lru_cache(_REMEMBERED)
def words_of(text: str) -> Words:
    """Plain words, from running text or from a name such as "launchDate" or "launch_date"."""
    return fold(unhumped(text[:_LONGEST_TEXT]))[:_MOST_WORDS]


@lru_cache(_REMEMBERED)
def content_stems(words: Words) -> Words:
    return tuple(stem(word) for word in content(words))


@lru_cache(_REMEMBERED)
def phrase(words: Words) -> Phrase:
    return Phrase(
        words=words,
        stems=content_stems(words),
        aligned=np.array([_word_vector(word) for word in content(words)]),
        static=static_vector(words),
        meaning=remembered(" ".join(words), lambda: _meaning(words)),
    )


def static_vector(words: Words) -> Vectors:
    """A bag of the content words, which costs a hundredth of a pass through the stack."""
    first, *others = (_word_vector(word) for word in content(words))
    return _unit(sum(others, first)) if others else first


@lru_cache(_REMEMBERED)
def _word_vector(word: str) -> Vectors:
    table = pieces()
    return _unit(table.vectors(table.ids(word)).sum(axis=0))


def states_of(ids: Sequence[int]) -> Vectors:
    """One text at a time: in a batch, the 8-bit scale of each would depend on the others."""
    table = pieces()
    vectors = table.vectors([table.cls, *ids, table.sep])
    return np.asarray(session(MEANING).run(None, {"vectors": vectors[np.newaxis]})[0][0])


def _meaning(words: Words) -> Vectors:
    ids = [piece for word in words for piece in pieces().ids(word)]
    return _unit(states_of(ids[:_MOST_PIECES]).mean(axis=0))


def _unit(vector: Vectors) -> Vectors:
    unit: Vectors = vector / np.sqrt(vector @ vector)
    return unit
