"""WikiTableQuestions' TSV, with the folders csv/ and misc/ beside it or one level up."""

import csv
import io
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.common.files import read_text
from tempqa.read.tables.sources import Grid

_COLUMNS = {"id", "utterance", "context", "targetValue"}
_METADATA = "misc/table-metadata.tsv"
_ESCAPES = {"n": "\n", "p": "|", "\\": "\\"}


def is_wtq(text: str) -> bool:
    return _COLUMNS.issubset(text.partition("\n")[0].split("\t"))


def wtq_rows(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each line's number and row. A line that lacks a column has None."""
    folder = path.absolute().parent
    root = folder if os.path.isdir(folder / "csv") else folder.parent
    about = _metadata(root / _METADATA)
    table = cache(lambda name: _table(root, name, about.get(name, {})))
    for number, fields in _lines(text):
        if not _COLUMNS.issubset(fields):
            yield number, None
            continue
        row = {
            "id": fields["id"],
            "utterance": _unescaped(fields["utterance"]),
            "targetValue": fields["targetValue"],
            "answers": _items(fields["targetValue"]),
            "table": table(fields["context"]),
        }
        yield number, row


def _metadata(path: Path) -> dict[str, dict[str, str]]:
    lines = _lines(read_text(path)) if os.path.isfile(path) else ()
    return {fields.get("contextId", ""): fields for _, fields in lines}


def _table(root: Path, name: str, about: dict[str, str]) -> Grid | str:
    """What cannot be read stays a path, and so fails only when it is asked."""
    try:
        rows = tuple(map(tuple, csv.reader(io.StringIO(read_text(root / name)), escapechar="\\")))
    except (InputError, csv.Error):
        return str(root / name)
    below = (" / ".join(_items(about.get("headers", ""))), _unescaped(about.get("caption", "")))
    title = _unescaped(about.get("title", ""))
    return Grid(name, rows, title, "\n\n".join(filter(None, below)), separator=",")


def _lines(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    header, *lines = text.split("\n")
    for number, line in enumerate(lines, 2):
        if line.strip():
            yield number, dict(zip(header.split("\t"), line.split("\t"), strict=False))


def _items(field: str) -> list[str]:
    return [_unescaped(item) for item in field.split("|") if item]


def _unescaped(field: str) -> str:
    return re.sub(r"\\([np\\])", lambda escape: _ESCAPES[escape[1]], field)
