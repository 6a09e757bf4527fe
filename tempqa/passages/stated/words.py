"""A question as a list of words, and patterns over such lists."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property

from msgspec import Struct

from tempqa.logic import Words
from tempqa.text import fold

_TOKEN = re.compile(
    r"""  "[^"]+" | (?<!\w)'[^\W\d][^']*'(?!\w)       # a quoted name
        | \d{1,4}(?:[-/.]\d{1,4}){1,2}(?!\w)          # a date or a range in figures
        | (?:[^\W\d]\.){2,}                           # u.s.
        | \w+(?:(?:[-&]|'(?!s\b))\w+)*
        | 's\b | (?<=s)'(?!\w) | [,;:?!()] | (?<=\s)-(?=\s) | & | (?<![\w-])-\d{4}(?:-\d\d){0,2}
    """,
    re.VERBOSE,
)
_PLAIN_MARKS = str.maketrans("’‘`´“”„–—−", "''''\"\"\"---")
_TWO_WORDS = {
    **{f"{wh}s": (wh, "is") for wh in ("who", "what", "when", "where")},
    **{"his": ("he", "'s"), "their": ("they", "'s"), "its": ("it", "'s")},
}
_SPLIT_AT_HYPHEN = re.compile(
    r"(?:ex|then|pre|post|mid|vice|early|late|nineteen|twenty|thirty|forty|fifty|second|third|next)-.+"
)


class Word(Struct, frozen=True, dict=True):
    text: str
    start: int
    end: int
    #: A whole name, of one word or several, in which no date is to be looked for.
    is_name: bool = False

    @cached_property
    def shape(self) -> str:
        """What patterns see."""
        return "§" if self.is_name else self.text


def split_words(question: str) -> list[Word]:
    # A combining accent stands in as a letter, so that it does not split its word.
    plain = "".join(
        "e" if unicodedata.combining(letter) else letter
        for letter in question.translate(_PLAIN_MARKS)
    )
    words: list[Word] = []
    for match in _TOKEN.finditer(plain.lower() if len(plain.lower()) == len(plain) else plain):
        start, end = match.span()
        text = unicodedata.normalize("NFC", question[start:end]).translate(_PLAIN_MARKS).lower()
        if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'":
            if fold(text):
                words.append(Word(" ".join(text[1:-1].split()), start + 1, end - 1, is_name=True))
        elif text in ("'", "'s"):
            after_wh = words and f"{words[-1].text}s" in _TWO_WORDS
            is_has = plain[end:].lower().startswith(" been ")
            words.append(Word("is" if after_wh else "has" if is_has else "'s", start, end))
        elif text in ",;:?!()":
            words.append(Word(",", start, end))
        else:
            parts = text.split("-") if _SPLIT_AT_HYPHEN.fullmatch(text) else [text]
            words += [Word(part, start, end) for part in _TWO_WORDS.get(text, parts)]
    while words and words[-1].shape == ",":
        words.pop()
    if len(words) == 1 and words[0].is_name and " " in words[0].text:  # all of it was in quotes
        return split_words(
            question[: words[0].start - 1] + " " + question[words[0].start : words[0].end]
        )
    return words


def source(words: Sequence[Word]) -> Words:
    """The words as one phrase."""
    text = " ".join(word.text for word in words).replace(" 's", "'s").replace(" ,", ",")
    return Words(text, min(word.start for word in words), max(word.end for word in words))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})(?= |$)")


def match_at(pattern: str, words: Sequence[Word], at: int = 0) -> tuple[re.Match[str], int] | None:
    """Match a regular expression against whole words from `at`; also give the index after it."""
    match = _compiled(pattern).match(" ".join([word.shape for word in words[at:]]))
    return (match, at + match[0].count(" ") + 1) if match and match[0] else None
