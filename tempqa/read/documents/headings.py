"""Finds the headings of a text that does not mark them."""

import re
from itertools import groupby

from tempqa.common.text import word_set
from tempqa.read.documents.blocks import Block, ends_sentence

_MAX_WORDS = 12
_MAX_LETTERS = 150
#: More short blocks in a row are a list, or a table of contents.
_MAX_RUN = 4

_CAPITALS, _NUMBERED, _OTHER = 4, 6, 10
_DIVISIONS = {
    word: level
    for level, words in {
        1: "annex appendix schedule book part title anexo anhang annexe anexa teil título titre",
        2: "chapter capítulo kapitel chapitre capitolul capo",
        3: "section sección abschnitt secțiunea sezione",
        5: "article rule artículo artikel articolul articolo artigo §",
    }.items()
    for word in words.split()
}
_DIVISION = re.compile(r"(\S+) (?:\d+[a-z]?|[IVXLC]+|[A-Z])\b(?:\.\d+)*(?:\.?$|[.:]? (?![a-z(]))")
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d+)*) ?[.)]? (?=[A-Z])")
_ITEM = re.compile(r"[-–—*+•·▪◦]|\(?(?:\d{1,3}|[A-Za-z]|[ivx]+) ?[.)] ")
_FIELD = re.compile(r"[^\W\d][^:]{0,30}[^\s\d]: ")
#: A link, a row of a table, or the signature of an act.
_NO_HEADING = re.compile(r"://| [*|] |^(?:done at |for the (?:council|commission)$)", re.I)
_SENTENCE_START = re.compile(r"(?:He|She|It|They) |(?:In|On) [\w ]{0,15}\d ,")
_SENTENCE_WORDS = word_set(
    "is are was were has have had shall must will would can may does did he she we it they "
    "became won lost left took made wrote led held went began met said"
)


def mark_headings(blocks: list[Block]) -> None:
    texts = ["", *(block.text for block in blocks), ""]
    levels = [
        0 if block.is_item or block.level else _level(*texts[at : at + 3])
        for at, block in enumerate(blocks)
    ]
    for is_short, group in groupby(range(len(blocks)), key=lambda at: levels[at] > 0):
        run = list(group)
        # Short lines with nothing under them are a signature.
        if not is_short or run[-1] == len(blocks) - 1:
            continue
        if sum(levels[at] in (_CAPITALS, _OTHER) for at in run) > _MAX_RUN:
            run = [at for at in run if levels[at] not in (_CAPITALS, _OTHER) or at == run[-1]]
        previous = 0
        for at in run:
            # A heading straight after another is under it, unless its number says otherwise.
            is_bare = levels[at] in (_CAPITALS, _OTHER)
            previous = max(levels[at], previous + 1) if is_bare else levels[at]
            blocks[at].level = previous


def is_division(text: str) -> bool:
    """Such as "Article 1" or "2.1 Scope"."""
    return bool(_division(text) or _NUMBER.match(text))


def looks_like_heading(text: str) -> bool:
    if len(text) > _MAX_LETTERS:
        return False
    # Tokenised text ends its headings with " ." as it does its sentences.
    is_tokenised = text.endswith(" .")
    text = text.removesuffix(" .")
    words = [word for word in text.split() if any(map(str.isalnum, word))]
    if not words or len(words) > _MAX_WORDS or text[0].islower() or not text[0].isalnum():
        return False
    if (
        text.endswith((",", ";", ":", " and", " or"))
        or ends_sentence(text)
        or _NO_HEADING.search(text)
    ):
        return False
    if is_tokenised and (
        _SENTENCE_START.match(text)
        or any(word.islower() and word.endswith("ed") for word in words[1:-1])
    ):
        return False
    if text.isupper() and len(words) > 2:  # as whole acts were once typed
        words = [word.lower() for word in words if word not in ("IT", "MAY")]
    has_words = is_tokenised or any(map(str.isupper, text))
    return has_words and _SENTENCE_WORDS.isdisjoint(words)


def _level(before: str, text: str, after: str) -> int:
    if len(text) > _MAX_LETTERS:
        return 0
    if (level := _division(text)) and looks_like_heading(text.rstrip(".").replace("§", "S")):
        return level
    # What follows a lead-in completes it, and "Date: 3 May" states a fact.
    if not looks_like_heading(text) or before.endswith((":", ";")) or _FIELD.match(text):
        return 0
    if _NO_HEADING.match(before):  # the name under a signature
        return 0
    if number := _NUMBER.match(text):
        depth = number[1].count(".")
        is_listed = not depth and (_ITEM.match(before) or _ITEM.match(after))
        return 0 if is_listed else min(_NUMBERED + depth, _OTHER - 1)
    if _ITEM.match(text):
        return 0
    return _CAPITALS if text.isupper() and not text.endswith(" .") else _OTHER


def _division(text: str) -> int:
    found = _DIVISION.match(text)
    return _DIVISIONS.get(found[1].lower(), 0) if found else 0
