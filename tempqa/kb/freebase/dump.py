"""Freebase's dump, which is nearly N-Triples: mended, and without what no question can use."""

import re
from collections.abc import Collection, Iterable, Iterator

from tempqa.kb.freebase.vocabulary import ALIASES, MEDIATOR, NAME, NS, TYPE, WIKIPEDIA_KEY
from tempqa.sparql.terms import XSD

_NS = f"<{NS}".encode()
_BOOKKEEPING = tuple(
    _NS + domain for domain in (b"type.", b"common.", b"freebase.", b"dataworld.", b"kg.")
)
_NEEDED = tuple(
    f"<{start}".encode()
    for start in (
        *(f"{link}>" for link in (NAME, ALIASES, TYPE, MEDIATOR, WIKIPEDIA_KEY)),
        *(f"{NS}type.property.", f"{NS}type.type.properties>"),
    )
)
_LANGUAGE = re.compile(rb'"@([A-Za-z0-9-]+)$')
_BARE = {
    "integer": re.compile(rb"[+-]?\d+"),
    "double": re.compile(rb"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"),
    "boolean": re.compile(rb"true|false"),
}


def is_freebase_dump(opening: bytes) -> bool:
    return opening.lstrip().startswith(_NS)


def mended_lines(lines: Iterable[bytes], languages: Collection[str]) -> Iterator[bytes]:
    """A line that is dropped leaves an empty one, so that an error names the right line."""
    tags = {language.encode() for language in languages}
    for line in lines:
        parts = line.split(None, 2)
        if len(parts) < 3 or line.startswith(b"#"):
            yield line
            continue
        subject, link, value = parts[0], parts[1], parts[2].rstrip().removesuffix(b".").rstrip()
        is_fact = link.startswith(_NS) and not link.startswith(_BOOKKEEPING)
        is_page = value.startswith(b"<") and not value.startswith(_NS) and value.endswith(b">")
        tag = _LANGUAGE.search(value[-20:])
        if (
            not (is_fact or link.startswith(_NEEDED))
            or is_page
            or (tag and tag[1].lower() not in tags)
        ):
            yield b"\n"
        elif value.startswith((b"<", b'"')):
            yield line
        else:
            kind = next((name for name, form in _BARE.items() if form.fullmatch(value)), None)
            yield (
                b'%s %s "%s"^^<%s> .\n' % (subject, link, value, (XSD + kind).encode())
                if kind
                else line
            )
