"""Refuses the small RDF files that would take a parser gigabytes."""

import re
from collections.abc import Iterable, Iterator
from typing import IO
from xml.parsers import expat

#: JSON-LD is read whole.
MAX_JSON_BYTES = 500_000_000
MAX_DEPTH = 100
#: Of an XML entity, which in RDF stands for a namespace.
MAX_ENTITY_LETTERS = 1_000

_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH} levels."
_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class PastLimit(Exception):
    pass


def checked_json(stream: IO[bytes]) -> bytes:
    if len(text := stream.read(MAX_JSON_BYTES + 1)) > MAX_JSON_BYTES:
        limit = MAX_JSON_BYTES // 10**6
        raise PastLimit(
            f"it is JSON-LD of more than the limit of {limit} MB. Save it as N-Triples."
        )
    depth = 0
    for bracket in _STRING.sub(b"", text).translate(None, _NOT_BRACKETS):
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_DEPTH:
            raise PastLimit(_TOO_DEEP)
    return text


def checked_xml(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Each block is passed on only once it has been checked."""
    depth, sizes = 0, dict[str, int]()

    def step(levels: int) -> None:
        nonlocal depth
        if (depth := depth + levels) > 2 * MAX_DEPTH:  # a node and its property are one level
            raise PastLimit(_TOO_DEEP)

    def declare(name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        inner = re.findall(r"&([^&;]+);", value or "")
        sizes[name] = len(value or "") + sum(sizes.get(other, 0) for other in inner)
        if sizes[name] > MAX_ENTITY_LETTERS:
            limit = f"the limit of {MAX_ENTITY_LETTERS:,} characters"
            raise PastLimit(f"its XML entity {name[:40]} is longer than {limit}.")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = lambda *_: step(1), lambda _: step(-1)
    parser.EntityDeclHandler = declare
    for block in blocks:
        try:
            parser.Parse(block)
        except expat.ExpatError as error:
            raise SyntaxError(expat.ErrorString(error.code), (None, error.lineno, 0, "")) from None
        yield block
