"""The file that a run writes its rows to, and reads them back from to resume."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tempqa.errors import InputError
from tempqa.files import sync, write_text

Row = dict[str, Any]

_START = b'{"id": "'


class RowFile:
    """Each row is written at once. But an earlier result gives way only to more than errors."""

    def __init__(self, path: Path, kept: Iterable[Row], *, resume: bool) -> None:
        if resume and path.is_file():
            write_text(path, "".join(map(_line, kept)))
        self._path, self._file = path, path.open("a", encoding="utf-8")
        self.has_earlier_result = not resume and path.is_file() and path.stat().st_size > 0
        self._waiting: list[Row] = []

    def add(self, row: Row) -> None:
        self._waiting.append(row)
        if row["status"] != "error" or not self.has_earlier_result:
            self._write()

    def finish(self) -> None:
        self._write()
        if self._path.is_file():
            sync(self._path)

    def close(self) -> None:
        self._file.close()

    def _write(self) -> None:
        if self.has_earlier_result:
            self._file.truncate(0)
            self.has_earlier_result = False
        self._file.writelines(map(_line, self._waiting))
        self._file.flush()
        self._waiting.clear()


def finished_rows(path: Path) -> dict[str, Row]:
    """By id. A kill or a full disk may have torn a line, and a power cut filled some with zeros."""
    try:
        lines = [line for line in re.split(rb"[\0\r\n]+", path.read_bytes()) if line.strip()]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    rows = [row for row in map(_parsed, lines) if row is not None]
    is_ours = rows or all(_START.startswith(line[: len(_START)]) for line in lines)
    if not (is_ours and all(map(_is_row, rows))):
        raise InputError(
            f"{path} was not written by `tempqa run`, so it cannot be resumed. Name another file."
        )
    return {str(row["id"]): row for row in rows if row["status"] != "error"}


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _is_row(value: Any) -> bool:
    has_fields = isinstance(value, dict) and {"id", "status"} <= value.keys()
    return has_fields and isinstance(value.get("provenance") or {}, dict)


def _line(row: Row) -> str:
    return json.dumps(row) + "\n"
