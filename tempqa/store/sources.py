"""What a store was loaded from, so that another load does not drop it unasked.

It is kept as checksums, since a store may be shared, and a path or an address may be private.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from tempqa.common.errors import InputError

#: In the data folder. It is optional in format 1.
SOURCES = "sources.json"
_NAMES_SHOWN = 3

#: A file, a folder, or an endpoint's address as it may be shown.
Source = Path | str


def record_sources(data: Path, sources: Sequence[Source]) -> None:
    entries = [
        {"name": source.name if isinstance(source, Path) else source, "marks": _marks(source, data)}
        for source in sources
    ]
    (data / SOURCES).write_text(json.dumps(entries), encoding="utf-8")


def check_sources(data: Path, sources: Sequence[Source]) -> None:
    """Raises InputError unless all that the data was loaded from is among the sources."""
    advice = "Load into another folder, or give --force to replace it."
    try:
        entries = json.loads((data / SOURCES).read_bytes())
        given = {mark for source in _with_their_files(sources) for mark in _marks(source, data)}
        lost = [str(entry["name"]) for entry in entries if given.isdisjoint(entry["marks"])]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{data.parent} is a store that does not say what it was loaded from. {advice}"
        ) from None
    if lost:
        names = ", ".join(lost[:_NAMES_SHOWN]) + (" and more" if lost[_NAMES_SHOWN:] else "")
        raise InputError(
            f"{data.parent} was loaded from {names}, which this load would drop. {advice}"
        )


def _with_their_files(sources: Sequence[Source]) -> list[Source]:
    folders = (source for source in sources if isinstance(source, Path) and source.is_dir())
    return [*sources, *(path for folder in folders for path in folder.rglob("*"))]


def _marks(source: Source, data: Path) -> list[str]:
    """A store may be moved alone, or together with its sources."""
    if isinstance(source, str):
        ways = [source]
    else:
        path, store = source.resolve(), data.parent.resolve()
        ways = [str(path), os.path.relpath(path, store) if path.drive == store.drive else str(path)]
    return [hashlib.sha256(os.fsencode(way)).hexdigest()[:16] for way in ways]
