"""A cheap first look at a relation's names, which picks the few that are worth encoding."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from tempqa.encoder.overlap import abbreviates, is_same_wording
from tempqa.encoder.phrases import Words, content_stems, phrase, static_vector, words_of
from tempqa.encoder.pieces import Vectors

MOST_CHOSEN = 3

_MOST_SCORED = 32
_LEAST_SCORE = -1.2  # lets through 9 in 10 unseen fair wordings, and 1 in 3 unrelated
_MOST_BEHIND = 2.0  # an alias so far behind the best name is not worth encoding
_REMEMBERED = 8192


def distinct_names(names: tuple[str, ...]) -> tuple[Words, ...]:
    return tuple(dict.fromkeys(words for name in names if (words := words_of(name))))


class Shortlist:
    """Scores names by their static vectors. Each relation is judged alone, never against others."""

    def __init__(self, weights: Mapping[str, Vectors]) -> None:
        self._weights = weights
        self._query = lru_cache(_REMEMBERED)(self._make_query)
        self._keys = lru_cache(_REMEMBERED)(self._make_keys)

    def choose(self, asked: Words, names: tuple[Words, ...]) -> tuple[tuple[Words, ...], bool]:
        """The label, then the best of the aliases; and whether any name may fit at all."""
        keys, by_stems = self._keys(names)
        scores = (keys @ self._query(asked) + self._weights["shortlist.bias"]).tolist()
        ranked = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        label = names[0]
        alike = by_stems.get(content_stems(asked), [])
        exact = [name for name in alike if is_same_wording(asked, name)]
        least = max(_LEAST_SCORE, max(scores) - _MOST_BEHIND)
        likely = [names[place] for place in ranked if scores[place] > least]
        chosen = tuple(dict.fromkeys([label, *exact[:1], *likely]))[:MOST_CHOSEN]
        shortened = abbreviates(label, asked) or abbreviates(asked, label)
        return chosen, bool(exact or likely or shortened)

    def _make_query(self, words: Words) -> Vectors:
        asked = phrase(words)
        learned = self._tower("asked", asked.vector)
        return np.concatenate([asked.static * self._weights["shortlist.scale"], learned])

    def _make_keys(self, names: tuple[Words, ...]) -> tuple[Vectors, dict[Words, list[Words]]]:
        by_stems: dict[Words, list[Words]] = {}
        for name in names:
            by_stems.setdefault(content_stems(name), []).append(name)
        static = np.array([static_vector(name) for name in names[:_MOST_SCORED]])
        return np.hstack([static, self._tower("name", static)]), by_stems

    def _tower(self, side: str, inputs: Vectors) -> Vectors:
        weights = self._weights
        return inputs @ weights[f"shortlist.{side}.weight"].T + weights[f"shortlist.{side}.bias"]
