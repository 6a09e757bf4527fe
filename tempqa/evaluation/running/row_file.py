"""The file that a run writes its rows to, and reads them back from to resume."""

import codecs
import dataclasses
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from tempqa.common.errors import InputError
from tempqa.common.files import cannot_write, check_replaceable, sync, write_text
from tempqa.result.records import Result

Row = dict[str, Any]

_START = b'{"id": "'
_KEYS = {field.name for field in dataclasses.fields(Result)}


class RowFile:
    """Each row is written at once. A rerun writes beside the earlier result, until it is whole."""

    def __init__(self, path: Path, *, resume: bool) -> None:
        self._path, self._resume = path, resume
        has_result = path.is_file() and path.stat().st_size > 0
        is_rerun = (has_result and not resume) or _draft_of(path).exists()
        #: Where the rows go.
        self.current = _draft_of(path) if is_rerun else path
        #: By id, the rows that need no asking.
        self.kept = _finished(self.current) if resume else {}
        self._file: IO[str] | None = None

    @property
    def is_rerun(self) -> bool:
        return self.current != self._path

    def add(self, row: Row) -> None:
        file = self._opened()
        file.write(_line(row))
        file.flush()

    def finish(self) -> None:
        self._opened().close()
        if self.current.is_file():
            sync(self.current)
        if self.is_rerun:
            self.current.replace(os.path.realpath(self._path))

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # a full disk has been reported already
                self._file.close()

    def _opened(self) -> IO[str]:
        if self._file is None:
            if self.current.is_file():
                write_text(self.current, "".join(map(_line, self.kept.values())))
            self._file = self.current.open("a", encoding="utf-8")
        return self._file


@contextmanager
def row_file(path: Path, *, resume: bool, force: bool) -> Iterator[RowFile]:
    """Raises InputError if another run is writing to it, or if it holds anything but rows."""
    with _locked(path):
        check_rows_file(path, force=force)
        file = RowFile(path, resume=resume)
        try:
            yield file
        finally:
            file.close()


def check_rows_file(path: Path, *, force: bool) -> None:
    for own in (path, _draft_of(path)):
        check_replaceable(own, "the rows of a run", lambda p: _rows(p) is not None, force=force)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    if path.exists() and not path.is_file():  # such as /dev/stdout
        yield
        return
    real = Path(os.path.realpath(path))
    lock = FileLock(real.with_name(f".{real.name}.lock"), timeout=0)
    try:
        os.stat(real.parent)  # the lock would make the folder
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing to {path}.") from None
    except OSError as error:
        raise InputError(cannot_write(path, error)) from None
    try:
        yield
    finally:
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


def _draft_of(path: Path) -> Path:
    real = Path(os.path.realpath(path)) if path.is_symlink() else path
    return real.parent / f"{real.name}.part"


def read_rows(path: Path) -> list[Row]:
    return (_rows(path) if path.is_file() else None) or []


def _finished(path: Path) -> dict[str, Row]:
    return {str(row["id"]): row for row in read_rows(path) if row["status"] != "error"}


def _rows(path: Path) -> list[Row] | None:
    """None unless a run wrote it. A kill may have torn a line, and a power cut zeroed some."""
    try:
        with path.open("rb") as file:
            opening = file.read(1_000)
            if opening.removeprefix(codecs.BOM_UTF8).lstrip()[:1] not in b"{\0":
                return None  # without reading what may be a dump
            text = opening + file.read()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    lines = [line for line in re.split(rb"[\0\r\n]+", text) if line.strip()]
    rows = [row for row in map(_parsed, lines) if row is not None]
    torn = [line for line in lines if _parsed(line) is None] if len(rows) < len(lines) else []
    is_zeroed = b"\0" in text and bool(rows)
    if all(map(_is_row, rows)) and (is_zeroed or all(map(_may_be_a_row, torn))):
        return rows
    return None


def _may_be_a_row(line: bytes) -> bool:
    return _START.startswith(line[: len(_START)])


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _is_row(value: Any) -> bool:
    """One that has gained a field, such as a user's verdict, is no longer ours."""
    has_fields = isinstance(value, dict) and {"id", "status", "steps"} <= value.keys() <= _KEYS
    return has_fields and isinstance(value.get("provenance") or {}, dict)


def _line(row: Row) -> str:
    return json.dumps(row) + "\n"
