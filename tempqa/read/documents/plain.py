"""Reads plain text."""

import re
from itertools import groupby, pairwise
from statistics import median

from tempqa.common.text import fold, word_set
from tempqa.read.documents.blocks import TITLE, WORDS, Block, Draft, cut, ends_sentence, one_line
from tempqa.read.documents.headings import is_division, looks_like_heading, mark_headings

_WRAP_WIDTH = 130
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
#: A first heading with one of these names its section, not the document.
_OPENINGS = word_set(
    "abstract application background contents definitions foreword general interpretation "
    "introduction overview preamble preface purpose scope summary"
)


def read(text: str, stem: str) -> Draft:
    lines = [one_line(line) for line in text.split("\n")]
    groups = [list(group) for has_text, group in groupby(lines, key=bool) if has_text]
    if not groups:
        return Draft([])
    texts = _unparted(groups[0]) if len(groups) == 1 else [_joined(group) for group in groups]
    blocks = [Block(text) for text in texts]
    has_title = len(blocks) > 1 and _is_title(texts[0], stem)
    if has_title:
        blocks[0].level = TITLE
    mark_headings(blocks)
    return Draft(blocks, texts[0].removesuffix(" .") if has_title else "")


def _joined(lines: list[str]) -> str:
    is_underlined = len(lines) == 2 and _UNDERLINE.fullmatch(lines[1])
    return lines[0] if is_underlined else " ".join(lines)


def _unparted(lines: list[str]) -> list[str]:
    """The paragraphs of a file that has no blank lines."""
    run_on = sum(
        after[0].islower() and not ends_sentence(line) and not line.endswith((":", ";"))
        for line, after in pairwise(lines)
    )
    if run_on > (len(lines) - 1) / 3 and median(map(len, lines)) <= _WRAP_WIDTH:
        return cut(" ".join(lines))
    longest = WORDS * (2 if len(lines) == 1 else 10)
    return [
        piece for line in lines for piece in (cut(line) if line.count(" ") > longest else [line])
    ]


def _is_title(text: str, stem: str) -> bool:
    if len(text) > 200:
        return False
    words = fold(text)
    if words and "".join(words) == "".join(fold(stem)):
        return True
    is_opening = len(words) <= 4 and not _OPENINGS.isdisjoint(words)
    is_section = is_opening or is_division(text) or text.endswith(" .")
    return looks_like_heading(text) and not is_section
