"""A tenth of the Wikidata snapshot that keeps some questions' facts."""

import gzip
import re
from collections.abc import Iterable
from pathlib import Path

import tempqa

_ITEM = re.compile(r"Q\d+")
#: The item that a triple belongs to: its subject, or the one that has that statement.
_OWNER = re.compile(rb"<http://www\.wikidata\.org/entity/(?:statement/)?Q(\d+)")
#: One item in so many is kept. Properties, dates and the questions' own items make up the rest.
_EVERY = 14


def items_of(results: Iterable[tempqa.Result]) -> set[bytes]:
    """The numbers of all those that the results name."""
    named = (item for result in results for item in _ITEM.findall(str(result.to_dict())))
    return {item[1:].encode() for item in named}


def write_tenth(files: Iterable[Path], kept: set[bytes], out: Path) -> None:
    with out.open("wb") as tenth:
        for path in files:
            with gzip.open(path) as lines:
                for line in lines:
                    owner = _OWNER.match(line)
                    if not owner or owner[1] in kept or int(owner[1]) % _EVERY == 0:
                        tenth.write(line)
