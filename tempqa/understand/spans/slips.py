"""The commonest slips of spelling, undone for the tagger. A span keeps the words as written."""

from collections.abc import Iterator
from functools import lru_cache

from tempqa.encoder.pieces import pieces

#: A shorter word is too often one slip away from another.
_LEAST_LETTERS = 7


@lru_cache(maxsize=10_000)
def as_meant(word: str) -> str:
    """The commonest known word that an unknown one is a slip of; or else itself."""
    ids = pieces().ids
    if len(word) < _LEAST_LETTERS or not (word.isalpha() and word.islower()) or len(ids(word)) == 1:
        return word
    return min((one for one in _undone(word) if len(ids(one)) == 1), key=ids, default=word)


def _undone(word: str) -> Iterator[str]:
    """With a letter doubled, a double one made single, or two of them swapped."""
    for at in range(1, len(word) - 1):
        before, one, other, after = word[:at], word[at], word[at + 1], word[at + 2 :]
        yield before + one + one + other + after
        yield before + one + after if one == other else before + other + one + after
