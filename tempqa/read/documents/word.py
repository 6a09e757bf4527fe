"""Reads a DOCX file. Its pages are those that its last editor recorded, or its own breaks."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from tempqa.read.documents.blocks import TITLE, Block, Draft, Unreadable, one_line

MAX_UNZIPPED_BYTES = 100_000_000
_LOCKED = b"\xd0\xcf\x11\xe0"  # so begins a file with a password, and an old .doc
#: With what has been inserted, and without what has been deleted or moved away.
_TEXT = ".//*[self::w:t or self::w:tab or self::w:br][not(ancestor::w:del or ancestor::w:moveFrom)]"
_RECORDED = "w:lastRenderedPageBreak"
_FORCED = '*[self::w:br[@w:type="page"] or self::w:pageBreakBefore[not(@w:val="0")]]'


def read(data: bytes) -> Draft:
    if data.startswith(_LOCKED):
        raise Unreadable("is locked with a password, or is an old .doc")
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        size = sum(part.file_size for part in parts)
        if size > MAX_UNZIPPED_BYTES:
            raise Unreadable(f"unpacks to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB")
        blocks = list(_blocks(docx.Document(io.BytesIO(data))))
    except (Unreadable, MemoryError):
        raise
    except Exception:  # on a damaged file, zipfile, lxml and python-docx each have their own
        raise Unreadable("is damaged, or is not a DOCX file") from None
    if blocks and blocks[0].level:
        blocks[0].level = TITLE
    return Draft(blocks, blocks[0].text if blocks and blocks[0].level else "")


def _blocks(document: Any) -> Iterator[Block]:
    body, page = document.element.body, 1
    breaks = _RECORDED if body.xpath(f".//{_RECORDED}") else _FORCED
    for element in body.xpath("(.//w:p | .//w:tbl)[not(ancestor::w:tbl or ancestor::w:p)]"):
        if element.tag.endswith("}p"):
            parts = [(element, _text(element), _level(Paragraph(element, document)))]
        else:
            parts = [(row, text, 0) for row, text in _rows(Table(element, document))]
        for part, text, level in parts:
            if text:
                yield Block(text, level, page=page + _leading(part, breaks))
            page += len(part.xpath(f".//{breaks}"))


def _leading(part: Any, breaks: str) -> int:
    """The breaks that come before its first word."""
    marks = part.xpath(f".//w:t | .//{breaks}")
    return next((at for at, one in enumerate(marks) if one.tag.endswith("}t")), 0)


def _text(paragraph: Any) -> str:
    parts = ((one.text or "") if one.tag.endswith("}t") else " " for one in paragraph.xpath(_TEXT))
    return one_line("".join(parts))


def _level(paragraph: Paragraph) -> int:
    name = (paragraph.style.name if paragraph.style else None) or ""
    found = re.fullmatch(r"(?i)heading (\d)|title", name)
    return int(found[1] or 1) if found else 0


def _rows(table: Table) -> Iterator[tuple[Any, str]]:
    """Each cell after its column's heading, if there are over two columns to need one."""
    rows = table._tbl.tr_lst
    cells = [[" ".join(map(_text, cell.xpath(".//w:p"))) for cell in row.tc_lst] for row in rows]
    for at, (row, own) in enumerate(zip(rows, cells, strict=True)):
        is_headed = at > 0 and len(own) == len(cells[0]) > 2
        pairs = zip(cells[0] if is_headed else [""] * len(own), own, strict=True)
        said = (f"{head}: {text}" if head else text for head, text in pairs if text)
        yield row, one_line("; ".join(said))
