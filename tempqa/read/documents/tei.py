"""Reads TEI, as in JRC-Acquis. No DTD is loaded, and no entity that a file declares is expanded."""

import re
from collections.abc import Iterator
from html.entities import html5, name2codepoint

from lxml import etree

from tempqa.common.text import word_set
from tempqa.read.documents.blocks import TITLE, Block, Draft, Unreadable, one_line
from tempqa.read.documents.headings import mark_headings

_ROOTS = word_set("TEI TEI.2 teiCorpus teiCorpus.2")
_BLOCKS = word_set("ab byline closer dateline head item l lg note opener p row signed sp trailer u")
_SPACED = _BLOCKS | word_set("cell label lb list s speaker")
_MAX_TITLE = 300
_ENTITY = re.compile(r"&(\w{2,32});")
#: JRC-Acquis writes "é" as "%eacute%".
_JRC_ENTITY = re.compile(r"%(\w{2,8})%")


def read(text: str) -> Draft:
    root = _parsed(text)
    if _name(root) not in _ROOTS:
        raise Unreadable(f"is XML but not TEI: its root is <{_name(root)}>")
    found = [
        (element, depth, content)
        for part in root.xpath("//*[local-name()='text'][not(ancestor::*[local-name()='text'])]")
        for element, depth in _units(part, 1)
        if (content := _text(element))
    ]
    blocks = [
        Block(
            content,
            depth if _name(element) == "head" else 0,
            _name(element) in ("item", "row", "l"),
        )
        for element, depth, content in found
    ]
    given = [element.get("n", "") for element, _, _ in found]
    numbers = [int(n) for n in given if n.isdecimal() and len(n) < 10]
    if len(set(numbers) - {0}) == len(blocks):
        for block, number in zip(blocks, numbers, strict=True):
            block.number = number
    # JRC's first title is only the file's code.
    titles = [*map(_text, root.iterfind("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title"))]
    title = next((title for title in titles if not title.startswith("JRC-ACQUIS")), "")
    if blocks and blocks[0].level and (blocks[0].text == title or blocks[0].number == 1):
        blocks[0].level = TITLE
    if blocks and not title and (titles or blocks[0].level == TITLE):
        title = blocks[0].text[:_MAX_TITLE]
    if not any(block.level > 0 for block in blocks):
        mark_headings(blocks)
    return Draft(blocks, title)


def _parsed(text: str) -> etree._Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(_ENTITY.sub(_numeric, text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise Unreadable("is nested too deeply") from None
        raise Unreadable(f"is damaged XML: {one_line(error.msg)}") from None


def _numeric(entity: re.Match[str]) -> str:
    """The DTD that is not loaded would have declared these."""
    return "".join(f"&#{ord(letter)};" for letter in html5.get(f"{entity[1]};", "")) or entity[0]


def _letter(entity: re.Match[str]) -> str:
    return chr(name2codepoint[entity[1]]) if entity[1] in name2codepoint else entity[0]


def _units(parent: etree._Element, depth: int) -> Iterator[tuple[etree._Element, int]]:
    """The outermost elements that hold text, each with how many divisions deep it lies."""
    for element in parent.iterchildren("{*}*"):
        loose = [element.text, *(child.tail for child in element)]
        has_text = any(text and text.strip() for text in loose)
        holds_blocks = any(_name(child) in ("p", "head") for child in element)
        if _name(element) in _BLOCKS or (has_text and not holds_blocks):
            yield element, depth
        else:
            yield from _units(element, depth + 1)


def _text(element: etree._Element) -> str:
    return one_line(_JRC_ENTITY.sub(_letter, "".join(_pieces(element))))


def _pieces(element: etree._Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        space = " " if _name(child) in _SPACED and child.get("break") != "no" else ""
        yield from (space, "".join(_pieces(child)), space, child.tail or "")


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
