"""Reads a PDF's text, with its pages."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTComponent, LTFigure, LTTextBox, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError

from tempqa.read.documents.blocks import (
    TITLE,
    Block,
    Draft,
    Unreadable,
    cut,
    ends_sentence,
    one_line,
)

MAX_PAGES = 2_000
_LARGER = 1.12  # than the body's letters, in a heading
_LONGEST_HEADING, _LONGEST_PARAGRAPH = 14, 250  # words
_MARGIN = 0.1  # of a page's height, in which its header and its footer stand
_FULL = 0.8  # of its box's width, which a line within a paragraph fills
_ITEM = re.compile(r"(?:[•▪◦‣–*-]|\(cid:\d+\)|\(?\d{1,2}[.)])\s")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it remarks on every oddity


class _Piece(NamedTuple):
    text: str
    page: int
    size: float
    is_bold: bool
    is_in_margin: bool


def read(data: bytes) -> Draft:
    try:
        pieces = list(_pieces(data))
    except PDFEncryptionError:
        raise Unreadable("is locked with a password") from None
    except (Unreadable, MemoryError):
        raise
    except Exception:  # on a damaged file, the parser may raise anything
        raise Unreadable("is damaged, or is not a PDF") from None
    if not (pieces := _without_running_lines(pieces)):
        raise Unreadable("has no text. If it is a scan, run it through OCR first")
    sizes = Counter[float]()
    for piece in pieces:
        sizes[piece.size] += len(piece.text)
    body, blocks = sizes.most_common(1)[0][0], list[Block]()
    larger = sorted((size for size in sizes if size > body * _LARGER), reverse=True)
    for text, page, size, is_bold, _ in pieces:
        is_short = len(text.split()) <= _LONGEST_HEADING and not ends_sentence(text)
        if is_short and (size in larger or is_bold):
            level = 1 + (larger.index(size) if size in larger else len(larger))
            blocks.append(Block(text, level if blocks else TITLE, page=page))
        elif blocks and _goes_on(blocks[-1], text):
            blocks[-1].text = _joined([blocks[-1].text, text])
        else:
            parts = cut(text) if len(text.split()) > _LONGEST_PARAGRAPH else [text]
            blocks += [Block(part, page=page) for part in parts]
    return Draft(blocks, blocks[0].text if blocks[0].level == TITLE else "")


def _pieces(data: bytes) -> Iterator[_Piece]:
    pages = extract_pages(io.BytesIO(data), laparams=LAParams(all_texts=True))
    for number, page in enumerate(islice(pages, MAX_PAGES + 1), 1):
        if number > MAX_PAGES:
            raise Unreadable(f"has more than the limit of {MAX_PAGES:,} pages")
        for box in (box for part in page for box in _boxes(part)):
            is_in_margin = not _MARGIN < (box.y0 + box.y1) / 2 / page.height < 1 - _MARGIN
            for lines in _paragraphs(box):
                if text := _joined([one_line(line.get_text()) for line in lines]):
                    yield _Piece(text, number, *_style(lines[0]), is_in_margin)


def _boxes(part: LTComponent) -> Iterator[LTTextBox]:
    if isinstance(part, LTTextBox):
        yield part
    elif isinstance(part, LTFigure):
        yield from (box for inner in part for box in _boxes(inner))


def _paragraphs(box: LTTextBox) -> Iterator[list[LTTextLine]]:
    """Where no space is left between them, one ends with a short line, or another style begins."""
    lines: list[LTTextLine] = []
    for line in box:
        if lines:
            last = lines[-1]
            has_ended = last.width < _FULL * box.width and ends_sentence(last.get_text().strip())
            if has_ended or _style(line) != _style(last) or _ITEM.match(line.get_text()):
                yield lines
                lines = []
        lines.append(line)
    yield lines


def _style(line: LTTextLine) -> tuple[float, bool]:
    letters = [one for one in line if isinstance(one, LTChar)]
    sizes = Counter(round(one.size) for one in letters).most_common(1)
    return sizes[0][0] if sizes else 0, all("bold" in str(x.fontname).lower() for x in letters)


def _joined(lines: list[str]) -> str:
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", "\n".join(lines))
    return one_line(re.sub(r"\(cid:\d+\)", "", text).translate(_LIGATURES))


def _goes_on(last: Block, text: str) -> bool:
    """Over the end of a page or a column."""
    return not (last.level or ends_sentence(last.text)) and text[0].islower()


def _without_running_lines(pieces: list[_Piece]) -> list[_Piece]:
    """Page numbers go. A header that every page has stays once, since it may give the date."""
    kept, seen = [], set()
    for piece in pieces:
        shape = re.sub(r"\d+", "#", piece.text.lower())
        is_a_number = re.fullmatch(r"(?:page )?\W*#(?: of #|/#)?\W*", shape)
        is_running = piece.is_in_margin and (
            is_a_number or (len(shape) < 120 and piece.text in seen)
        )
        seen.add(piece.text)
        kept += [] if is_running else [piece]
    return kept
