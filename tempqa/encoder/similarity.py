"""How well a question's words fit a KB's relation, class or post."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import msgspec
import numpy as np

from tempqa.common.text import STOPWORDS, fold
from tempqa.encoder.overlap import is_same_wording, overlap
from tempqa.encoder.phrases import Phrase, Words, phrase, words_of
from tempqa.encoder.pieces import Vectors
from tempqa.encoder.session import FOLDER
from tempqa.encoder.shortlist import Shortlist, distinct_names

WEIGHTS = FOLDER / "similarity.npz"

_LEAST_FOR_LABEL = 0.97
_LEAST_FOR_ALIAS = 0.6
_REMEMBERED = 32_768


class Fit(msgspec.Struct, frozen=True):
    """Two probabilities.

    `same`: that the words are a fair way to ask for the relation, in either direction, or to
    describe a member of the class.
    `forward`: if so, that a noun names the relation's value, or that a verb's doer is its subject.
    """

    same: float
    forward: float


UNRELATED = Fit(same=0.002, forward=0.5)


@lru_cache(_REMEMBERED)
def fit(words: str, names: tuple[str, ...]) -> Fit:
    """`words` hold no entity and no operator. `names` are a label, then its aliases."""
    return _shipped().fit(words, names)


def fits(words: str, list_of_names: Iterable[tuple[str, ...]]) -> list[Fit]:
    """Each is what `fit` gives for it alone."""
    return [fit(words, names) for names in list_of_names]


def pair_features(asked: Phrase, chosen: tuple[Words, ...]) -> Vectors:
    """A row for each name, which says too whether it is the label."""
    rows = [[*overlap(asked, phrase(name)), float(name == chosen[0])] for name in chosen]
    return np.array(rows, dtype=np.float32)


class Similarity:
    """The learned head, as `tempqa.train.encoder.similarity_networks` defines it."""

    def __init__(self, weights: Mapping[str, Vectors]) -> None:
        self._weights = weights
        self._shortlist = Shortlist(weights)
        self._names = lru_cache(_REMEMBERED)(distinct_names)
        self._projected = lru_cache(_REMEMBERED)(self._project)

    def fit(self, words: str, names: tuple[str, ...]) -> Fit:
        asked, candidates = words_of(words), self._names(names)
        if not asked or not candidates:
            return UNRELATED
        chosen, may_fit = self._shortlist.choose(asked, candidates)
        if not may_fit:
            return UNRELATED
        same, forward = self._judge(asked, chosen)
        if is_same_wording(asked, chosen[0]):
            same = max(same, _LEAST_FOR_LABEL)
            # A label names its own value, unless it leans on a preposition: "member of".
            if fold(words) == fold(names[0]) and STOPWORDS.isdisjoint(fold(words)[-1:]):
                forward = max(forward, _LEAST_FOR_LABEL)
        elif any(is_same_wording(asked, alias) for alias in chosen[1:]):
            same = max(same, _LEAST_FOR_ALIAS)
        return Fit(same, forward)

    def _judge(self, asked: Words, chosen: tuple[Words, ...]) -> tuple[float, float]:
        """Each name gives an opinion and a weight for it."""
        names = np.array([self._projected(name) for name in chosen])
        words = np.broadcast_to(self._projected(asked), names.shape)
        features = pair_features(phrase(asked), chosen)
        pairs = np.hstack([words * names, np.abs(words - names), words, names])
        learned = self._layer("learned", pairs)
        hidden = np.maximum(learned + self._layer("overlap", features), 0)
        outputs = self._layer("out", hidden)
        attention = np.exp(outputs[:, 2] - outputs[:, 2].max())
        logits = attention @ outputs[:, :2] / attention.sum()
        same, forward = (1 + np.tanh(logits / 2)) / 2
        return float(same), float(forward)

    def _project(self, words: Words) -> Vectors:
        return np.tanh(self._layer("project", phrase(words).vector))

    def _layer(self, name: str, inputs: Vectors) -> Vectors:
        return inputs @ self._weights[f"head.{name}.weight"].T + self._weights[f"head.{name}.bias"]


@cache
def _shipped() -> Similarity:
    return Similarity(shipped_weights())


def shipped_weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
