"""Exact match and token F1: how answers from tables are scored."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from tempqa.evaluation.scores.matching import Guess, overlap

_PUNCTUATION = re.compile(rf"(?!(?<=\d)\.\d)[{re.escape(string.punctuation)}]")
_ARTICLES = frozenset({"a", "an", "the"})


def is_right(gold: Sequence[str], guesses: Sequence[Guess]) -> bool:
    """Denotation accuracy: as many distinct items as the gold has, and each of them matched."""
    return overlap(gold, guesses, "cells").is_exact


def token_f1(gold: Sequence[str], guesses: Sequence[Guess]) -> float:
    """As SQuAD's, except that 5.22 is not 52.2."""
    wanted = Counter(token for answer in gold for token in tokens_of(answer))
    given = Counter(token for guess in guesses for token in tokens_of(guess.label or guess.value))
    if not (wanted and given):  # "A" and "-" are cells, and have no tokens
        return float(is_right(gold, guesses))
    return 2 * (wanted & given).total() / (wanted.total() + given.total())


@lru_cache(1 << 17)
def tokens_of(text: str) -> tuple[str, ...]:
    return tuple(w for w in _PUNCTUATION.sub("", text.lower()).split() if w not in _ARTICLES)
