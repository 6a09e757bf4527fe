"""What a question's words and one name have in common, as numbers that need no training."""

import numpy as np

from tempqa.common.text import content, initials, stem
from tempqa.encoder.phrases import Phrase, Words, content_stems
from tempqa.encoder.pieces import Vectors

_SHORTEST_ABBREVIATION = 2


def overlap(asked: Phrase, name: Phrase) -> list[float]:
    """Each side is measured apart: "vice president" covers "president", but not the reverse."""
    cosines = (asked.aligned @ name.aligned.T).tolist()
    best_for_asked = [max(row) for row in cosines]
    best_for_name = [max(column) for column in zip(*cosines, strict=True)]
    shared = len(set(asked.stems) & set(name.stems))
    return [
        float(asked.meaning @ name.meaning),
        float(asked.static @ name.static),
        max(best_for_asked),
        *_coverage(best_for_asked, shared),
        *_coverage(best_for_name, shared),
        float(is_same_wording(asked.words, name.words)),
        float(asked.words == name.words),
        float(abbreviates(asked.words, name.words)),
        float(abbreviates(name.words, asked.words)),
    ]


def word_matches(one: Phrase, other: Phrase) -> Vectors:
    """The cosine of each content word of one with each of the other; 1 if they share a stem."""
    same = [[own == theirs for theirs in other.stems] for own in one.stems]
    return np.asarray(np.maximum(one.aligned @ other.aligned.T, same))


def is_same_wording(one: Words, other: Words) -> bool:
    """Whether only inflection or a missing preposition differs: "played for" is not "played by"."""
    if content_stems(one) != content_stems(other):
        return False
    if content(one) == one or content(other) == other:
        return True
    return [stem(word) for word in one] == [stem(word) for word in other]


def abbreviates(short: Words, full: Words) -> bool:
    """Whether `short` is the initials of `full`, or the start of its first word."""
    letters = short[0]
    if len(short) > 1 or len(letters) < _SHORTEST_ABBREVIATION or letters[0] != full[0][0]:
        return False
    if letters == initials(content(full)):
        return True
    return full[0].startswith(letters) and stem(letters) != stem(full[0])


def _coverage(best: list[float], shared: int) -> list[float]:
    return [min(best), sum(best) / len(best), best[0], best[-1], shared / len(best), 1 / len(best)]
