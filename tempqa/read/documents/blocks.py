"""What every format is read into, before it is numbered and put under its headings."""

import re
from dataclasses import dataclass

from tempqa.read.documents.model import Paragraph

#: How long a paragraph is made where the file does not say.
WORDS = 100
MAX_DEPTH = 3
#: The level of the heading that is the document's title.
TITLE = -1

#: Colour codes, control characters that are not white space, soft hyphens, and marks of direction.
_UNSEEN = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_FEWEST_WORDS, _MOST_WORDS = 0.9 * WORDS, 1.5 * WORDS


class Unreadable(Exception):
    """Its message goes on from the file's name: "is damaged: …"."""


@dataclass
class Block:
    text: str
    #: Of a heading, from 1, the outermost. 0 is no heading.
    level: int = 0
    #: A list item or a table row, which is no heading however short it is.
    is_item: bool = False
    #: Where the file gives one.
    number: int | None = None
    spoken_at: str = ""
    page: int = 0


@dataclass
class Draft:
    blocks: list[Block]
    title: str = ""


def one_line(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)]").endswith((".", "?", "!", "…", "。"))


def is_full(words: list[str], is_punctuated: bool) -> bool:
    """Whether a paragraph that is being gathered should end: with a sentence, if one ends soon."""
    if not is_punctuated:
        return len(words) >= WORDS
    return len(words) >= _MOST_WORDS or (len(words) >= _FEWEST_WORDS and ends_sentence(words[-1]))


def cut(text: str) -> list[str]:
    """`text` in pieces of about `WORDS` words."""
    pieces: list[list[str]] = [[]]
    is_punctuated = ". " in text
    for word in text.split():
        if is_full(pieces[-1], is_punctuated):
            pieces.append([])
        pieces[-1].append(word)
    if len(pieces) > 1 and len(pieces[-1]) < WORDS / 4:
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return [" ".join(piece) for piece in pieces]


def paragraphs(blocks: list[Block]) -> tuple[Paragraph, ...]:
    found = []
    above: list[Block] = []
    for position, block in enumerate(blocks, 1):
        while block.level and above and above[-1].level >= block.level:
            above.pop()
        headings = tuple(heading.text for heading in above[-MAX_DEPTH:])
        number = block.number or position
        place = block.spoken_at, block.page
        found.append(Paragraph(number, block.text, headings, block.level != 0, *place))
        if block.level > 0:
            above.append(block)
    return tuple(found)
