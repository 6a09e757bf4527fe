"""The pieces by which a question and a cell are matched. They are part of a store's format."""

import re
from functools import lru_cache

from tempqa.common.text import fold, stem

#: A figure, apart from any letters but an ordinal's; a word; a sign that is or ends one.
PIECE = re.compile(
    r"(?P<figure>\d+(?:[.,]\d+)*)(?P<ordinal>(?:st|nd|rd|th)\b)?"
    r"|\b(?:(?P<initials>(?:[a-z]\.){2,}))"
    r"|(?P<word>[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)*)(?:['’]s\b)?"
    r"|[%#]|(?<=[^\W\d_])[+−](?![\w+])",
    re.IGNORECASE,
)


def piece_of(found: re.Match[str]) -> str:
    if found["figure"]:
        return re.sub(r",(?=\d{3})", "", found["figure"])
    word = "".join(fold(found["word"] or found["initials"] or ""))
    return stem(word) if word else found[0]


@lru_cache(maxsize=50_000)
def pieces(text: str) -> tuple[str, ...]:
    return tuple(map(piece_of, PIECE.finditer(text)))
