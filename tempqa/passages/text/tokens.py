"""A text as words, and as the terms that they are matched by. Terms are in a store's format."""

import re
from functools import lru_cache
from typing import NamedTuple

from tempqa.common.text import fold, stem
from tempqa.passages.text import numerals
from tempqa.passages.text.languages import lowered

_WORD = (
    r"\d+(?:[.,]\d+)*(?:(?:st|nd|rd|th|s)\b)?"
    r"|(?:[^\W\d_]\.){2,}|[^\W\d_]+(?:['’](?:s|t|re|ve|ll|d)\b)?"
)
_WRITTEN = re.compile(_WORD)
# A transcript spells initials out: "n f l".
_SPOKEN = re.compile(rf"\b(?:[a-z]\.? ){{1,7}}[a-z]\b(?!['’])|{_WORD}")
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"),
        ("sz|sch", "sh"),
        ("c(?=[eiy])|z", "s"),
        ("ck|[cq]", "k"),
        ("x", "ks"),
        ("(?<=.)h", ""),
        ("[aeiouy]+", "a"),
        (r"(\D)\1+", r"\1"),
    )
]


class Tokens(NamedTuple):
    #: In lower case, and numbers in figures.
    words: list[str]
    terms: list[str]
    starts: list[int]
    ends: list[int]


def tokens_of(text: str, language: str) -> Tokens:
    found = list((_SPOKEN if is_spoken(text) else _WRITTEN).finditer(text))
    words = [lowered(one[0]) for one in found]
    starts, ends = [one.start() for one in found], [one.end() for one in found]
    if language == "english" and not numerals.WORDS.isdisjoint(words):
        words, starts, ends = _in_figures(text, words, starts, ends)
    return Tokens(words, [term_of(word, language) for word in words], starts, ends)


def is_spoken(text: str) -> bool:
    return text.islower() and not re.search(r"[\d(]", text)


@lru_cache(maxsize=200_000)
def term_of(word: str, language: str) -> str:
    if word[0].isdigit():
        return re.sub(r",(?=\d{3})|(?:st|nd|rd|th)$", "", word)
    word = re.sub(r"['’]s$|[. '’]", "", word)
    if language == "english":
        word = re.sub(r"(?<=\w{3})iz(?=e|ing|ation)", "is", word)
    return "".join(fold(stem(word, language))) or word


@lru_cache(maxsize=200_000)
def sound_of(word: str) -> str:
    """Roughly how it is said, so that a name still matches once it is garbled or cut in two."""
    word = "".join(fold(word))
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


def _in_figures(
    text: str, words: list[str], starts: list[int], ends: list[int]
) -> tuple[list[str], list[int], list[int]]:
    merged: list[tuple[str, int, int]] = []
    at = 0
    while at < len(words):
        word, size = words[at], 1
        if word in numerals.WORDS:
            run = 1  # a number does not go on past a comma or a full stop
            while at + run < len(words) and run < 12:
                if text[ends[at + run - 1] : starts[at + run]] not in (" ", "-"):
                    break
                run += 1
            word, size = numerals.number_at(words[at : at + run], 0)
        merged.append((word, starts[at], ends[at + size - 1]))
        at += size
    return [one[0] for one in merged], [one[1] for one in merged], [one[2] for one in merged]
