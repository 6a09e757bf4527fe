"""Reads Markdown, by way of the page that it stands for."""

import re

from markdown_it import MarkdownIt

from tempqa.read.documents import pages
from tempqa.read.documents.blocks import Draft, Unreadable, one_line

_MAX_NESTING = 50
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.S)
_TITLE = re.compile(r"^title *[:=] *(?:[>|][-+]?)?(.*(?:\n +.*)*)", re.I | re.M)


def read(text: str) -> Draft:
    title = ""
    text = text.replace("\xa0", " ").replace("\f", "").lstrip("\n")
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        if found := _TITLE.search(front[2]):
            title = one_line(found[1])
            title = title[1:-1] if title[:1] in "\"'" and title[:1] == title[-1:] else title
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    # A stray "<title>" or "<script>" in a sentence would swallow the rest of the page.
    parser.add_render_rule(
        "html_inline",
        lambda _, tokens, at, *__: " " if tokens[at].content.startswith("<br") else "",
    )
    tokens = parser.parse(text)
    # The parser drops what lies deeper, and does not say so.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise Unreadable("is nested too deeply")
    return pages.read(parser.renderer.render(tokens, parser.options, {}), title)
