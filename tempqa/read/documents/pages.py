"""Reads HTML. Nothing that a page refers to is fetched."""

import re

from lxml import etree

from tempqa.common.text import word_set
from tempqa.read.documents.blocks import TITLE, Block, Draft, Unreadable, one_line
from tempqa.read.documents.headings import mark_headings
from tempqa.read.documents.rows import Cell, row_texts

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LISTS = word_set("ul ol dl")
_BLOCKS = word_set(
    "address article aside blockquote body caption center dd details div dt fieldset figcaption "
    "figure form header hr legend li main p pre section summary table td th tr"
).union(_LEVELS, _LISTS)
_UNREAD = word_set(
    "audio button canvas footer iframe nav noscript object script select style svg template "
    "textarea title video"
)
_UNREAD_ROLES = word_set("navigation contentinfo search")
#: Wikipedia's "[edit]" and "[1]", and the "¶" of generated manuals.
_UNREAD_CLASSES = word_set("mw-editsection mw-ref reference navbox headerlink")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
#: A browser reads on after these; the parser does not.
_END = re.compile(r"</(?:body|html)\s*>", re.I)
#: XHTML's <script/>, which in HTML would never end.
_SELF_CLOSED = re.compile(r"<(?:script|style|title|iframe|textarea)\b[^<>]*/>", re.I)
_MAX_LEAD_IN = 5000
_BREAK = "\u2028"
_BREAKS = re.compile(rf"{_BREAK}[^\S{_BREAK}]*{_BREAK}")


def read(text: str, title: str = "") -> Draft:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(_SELF_CLOSED.sub("", _END.sub("", text)).encode(), parser)
    except etree.LxmlError as error:
        raise Unreadable(f"is damaged: {error}") from None
    # The parser keeps what it has read so far, and raises nothing.
    for fault in parser.error_log.filter_from_fatals():
        is_deep = "depth" in fault.message
        raise Unreadable("is nested too deeply" if is_deep else f"is damaged: {fault.message}")
    if root is None:
        return Draft([])
    title = title or one_line(root.findtext("head/title") or "")
    _empty_unread(root)
    blocks = _blocks(root)
    tops = [block for block in blocks if block.level == 1]
    if len(tops) == 1 and (tops[0].text in title if title else _is_first(tops[0], blocks)):
        tops[0].level = TITLE
        title = title or tops[0].text
    if not any(block.level for block in blocks):
        mark_headings(blocks)
    return Draft(blocks, title)


def _is_first(heading: Block, blocks: list[Block]) -> bool:
    return heading is next(block for block in blocks if block.level)


def _is_lead_in(block: Block) -> bool:
    return not block.level and block.text.endswith(":") and len(block.text) < _MAX_LEAD_IN


def _blocks(root: etree._Element) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []
    #: For each open list, whether it continues a lead-in.
    lists: list[bool] = []
    #: The items that will join the last block.
    items: list[str] = []
    level = 0

    def flush() -> None:
        whole = "".join(pieces)
        pieces.clear()
        for text in filter(None, map(one_line, [whole] if level else _BREAKS.split(whole))):
            if lists and lists[-1] and not level:
                items.append(text)
            else:
                join_items()
                blocks.append(Block(text, level, is_item=bool(lists)))

    def join_items() -> None:
        if items:
            parted = [item + (";" if item[-1] not in ".,;:?!" else "") for item in items[:-1]]
            blocks[-1].text = " ".join([blocks[-1].text, *parted, items[-1]])
            blocks[-1].is_item = True
            items.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag in _LEVELS or (tag in _BLOCKS and not level):
            flush()
        elif tag in _BLOCKS:
            pieces.append(" ")
        if event == "end":
            level = 0 if tag in _LEVELS else level
            if tag in _LISTS and lists.pop() and not (lists and lists[-1]):
                join_items()
            pieces.append(element.tail or "")
            continue
        level = _LEVELS.get(str(tag), level)
        if tag in _LISTS:
            has_lead_in = bool(blocks) and _is_lead_in(blocks[-1])
            lists.append(has_lead_in or bool(lists and lists[-1]))
        if tag == "table" and _holds_data(element):
            join_items()
            blocks += [Block(text, is_item=True) for text in _table(element) if text]
            lists[:] = [False] * len(lists)
            walk.skip_subtree()
        else:
            pieces.append(_BREAK if tag == "br" else element.text or "")
    flush()
    return blocks


def _empty_unread(root: etree._Element) -> None:
    unread = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if _is_unread(element):
            unread.append(element)
            walk.skip_subtree()
    for element in unread:
        element.clear(keep_tail=True)
        element.tag = "span"


def _is_unread(element: etree._Element) -> bool:
    if element.tag in ("html", "body"):  # often hidden until a script has run
        return False
    return (
        element.tag in _UNREAD
        or element.get("hidden") not in (None, "until-found")
        or element.get("aria-hidden") == "true"
        or element.get("role") in _UNREAD_ROLES
        or bool(_HIDING_STYLE.search(element.get("style", "")))
        or (element.tag != "a" and not _UNREAD_CLASSES.isdisjoint(element.get("class", "").split()))
        or element.get("class") == "headerlink"
    )


def _holds_data(table: etree._Element) -> bool:
    """Rather than laying a page out."""
    if next(table.iterdescendants("table", *_LEVELS), None) is not None:
        return False
    if next(table.iter("th"), None) is not None:
        return True
    cells = list(table.iter("td"))
    return len(cells) > 1 and all(len(_inner_text(cell)) < 1000 for cell in cells)


def _table(table: etree._Element) -> list[str]:
    rows = [
        [
            Cell(_inner_text(cell), cell.tag == "th", _span(cell, "col"), _span(cell, "row"))
            for cell in row.iterchildren("td", "th")
        ]
        for row in table.iter("tr")
    ]
    return [*map(_inner_text, table.iterchildren("caption")), *row_texts(rows)]


def _span(cell: etree._Element, way: str) -> int:
    value = cell.get(f"{way}span", "")
    return max(int(value[:4]), 1) if value.isdecimal() else 1


def _inner_text(outer: etree._Element) -> str:
    pieces = []
    for event, element in etree.iterwalk(outer, events=("start", "end")):
        pieces.append(" " if element.tag in _BLOCKS or element.tag == "br" else "")
        if event == "start" or element is not outer:
            pieces.append((element.text if event == "start" else element.tail) or "")
    return one_line("".join(pieces))
