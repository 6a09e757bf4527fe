"""What a table's abbreviations stand for, going by its caption and description."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tempqa.kb.table.words import PIECE, piece_of, pieces
from tempqa.link.rows.cues import GRAMMAR

_LONGEST_ABBREVIATION = 5
_NEAR = 6  # words, between an abbreviation and what it stands for
_MOST_READ = 20_000  # characters
_DEFINITION = re.compile(
    r"(?<![\w-])(?P<short>[A-Z#][\w#]{0,4})[”’\"']?"
    r"(?: ?=| (?:denotes|means|stands for|refers to|represents|indicates)) "
    r"(?P<long>(?:(?!and\b|with\b|in\b)[\w-]+ ?){1,4})"
)


def glossary(text: str, vocabulary: Iterable[str]) -> dict[str, set[str]]:
    """For a word of the text, the table's pieces that it explains.

    "S and E denote single and ensemble models", "exact match (EM)"; and "BLEU" for a column "B".
    """
    short = {p for p in vocabulary if len(p) <= _LONGEST_ABBREVIATION and p.isalpha()}
    found = list(PIECE.finditer(text[:_MOST_READ]))
    words = list(map(piece_of, found))
    explains: dict[str, set[str]] = defaultdict(set)
    for definition in _DEFINITION.finditer(text[:_MOST_READ]):
        for own in short.intersection(pieces(definition["short"])):
            for word in set(pieces(definition["long"])) - GRAMMAR:
                explains[word].add(own)
    for at, word in enumerate(words):
        if len(word) > 2 and found[at][0].isupper() and word[0] in short and word not in short:
            explains[word].add(word[0])
        if word not in short or not found[at][0].isupper() or word == "a":
            continue
        around = words[max(0, at - _NEAR) : at] + words[at + 1 : at + 1 + _NEAR]
        near = [other for other in around if other not in GRAMMAR and len(other) > 2]
        for start in range(len(near)):
            run = near[start : start + len(word)]
            if "".join(other[0] for other in run) == word:
                for other in run:
                    explains[other].add(word)
    return dict(explains)
