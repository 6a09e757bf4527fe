"""Runs the reader on one paragraph."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from tempqa.encoder.session import open_session
from tempqa.weights.network import Matrix

#: As RoBERTa splits a text before it makes pieces, so that each piece lies within one of these.
_WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+")
_BEGIN, _END = 0, 2
_MOST_PIECES, _MOST_ASKED = 448, 96
_LONGEST_SPAN = 30  # words
_REMEMBERED = 50_000  # words


class Found(NamedTuple):
    """The likeliest span, in characters."""

    start: int
    end: int
    #: Its logit, less that of "not here".
    margin: float
    #: Its share among all the spans.
    share: float


class Reading(NamedTuple):
    """For each word: where it stands, and the logits that the answer starts and ends with it."""

    places: Sequence[tuple[int, int]]
    starts: Matrix
    ends: Matrix
    none: float

    def best(self, barred: Sequence[range] = ()) -> Found | None:
        """Of the spans that neither start nor end within the `barred` characters."""
        is_open = [not any(end - 1 in one for one in barred) for _, end in self.places]
        if not any(is_open):
            return None
        order = np.arange(len(self.places))
        lengths, scores = order - order[:, None], self.starts[:, None] + self.ends
        scores = np.where((lengths >= 0) & (lengths < _LONGEST_SPAN), scores, -np.inf)
        kept = np.where(np.outer(is_open, is_open), scores, -np.inf)
        first, last = divmod(int(kept.argmax()), len(order))
        share = np.exp(kept.max() - scores.max()) / np.exp(scores - scores.max()).sum()
        start, end = self.places[first][0], self.places[last][1]
        return Found(start, end, float(kept.max()) - self.none, float(share))

    def best_of(self, stretches: Sequence[range]) -> Found:
        """Of these characters, each taken whole."""

        def score(letters: range) -> float:
            own = [at for at, (start, _) in enumerate(self.places) if start in letters]
            return float(self.starts[own].max() + self.ends[own].max()) if own else -np.inf

        best = max(stretches, key=score)
        return Found(best.start, best.stop, score(best) - self.none, 1 / len(stretches))


class Reader:
    def __init__(self, graph: Path, vocabulary: Path) -> None:
        self._session = open_session(graph)
        self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        self._pieces = lru_cache(_REMEMBERED)(self._split)

    def read(self, question: str, text: str) -> Reading:
        """What does not fit, of a long text, is not read."""
        asked = [piece for word in _WORD.findall(question) for piece in self._pieces(word)]
        ids = [_BEGIN, *asked[:_MOST_ASKED], _END, _END]
        places, firsts, lasts = [], [], []
        for word in _WORD.finditer(text):
            if len(ids) + len(pieces := self._pieces(word[0])) >= _MOST_PIECES:
                break
            places.append((word.end() - len(word[0].lstrip()), word.end()))
            firsts.append(len(ids))
            ids += pieces
            lasts.append(len(ids) - 1)
        logits = self._logits([*ids, _END])
        return Reading(places, logits[firsts, 0], logits[lasts, 1], float(logits[0].sum()))

    def _logits(self, ids: Sequence[int]) -> Matrix:
        inputs = {"ids": np.array(ids, np.int64), "positions": np.arange(len(ids), dtype=np.int64)}
        return np.asarray(self._session.run(None, inputs)[0])

    def _split(self, word: str) -> list[int]:
        encodable = word.encode(errors="replace").decode()
        return list(self._tokenizer.encode(encodable, add_special_tokens=False).ids)
