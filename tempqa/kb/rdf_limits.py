"""Refuses the small RDF files that would take a parser gigabytes."""

import re
from typing import IO

#: JSON-LD is read whole.
MAX_JSON_BYTES = 500_000_000
MAX_DEPTH = 100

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
            raise PastLimit(f"it is nested deeper than the limit of {MAX_DEPTH} levels.")
    return text
