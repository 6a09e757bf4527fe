"""Reads a file of records: a JSON array, JSON Lines, or one line of text for each."""

import codecs
import gzip
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.errors import InputError

MAX_BYTES = 200_000_000


class Record(NamedTuple):
    #: Its line, or its place in the array, from 1.
    number: int
    #: A JSON value, or a line of text.
    value: Any = None
    fault: str | None = None


def read_records(path: Path) -> list[Record]:
    """A broken line is a record with a fault, so that the others can still be used."""
    text = _read_text(path)
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if text.lstrip().startswith("[") and suffix != ".txt":
        try:
            return [Record(n, value) for n, value in enumerate(json.loads(text), 1)]
        except (ValueError, RecursionError) as error:
            if suffix != ".jsonl":
                raise InputError(f"{path} is not valid JSON: {error}.") from None
    if suffix in (".csv", ".tsv", ".xlsx", ".xls"):
        raise InputError(f"{path} is a table. Give JSON Lines, or one question on each line.")
    is_json = sum(line.startswith("{") for _, line in lines) * 2 > len(lines)
    if suffix not in (".json", ".jsonl") and not is_json:
        return [Record(n, line) for n, line in lines]
    records = [_json_line(n, line) for n, line in lines]
    if records and not any(isinstance(record.value, dict) for record in records):
        raise InputError(
            f"{path} is neither a JSON array nor JSON Lines with an object on each line."
        )
    return records


def field(value: Any, *names: str) -> Any:
    """The first of these fields that a record has, in any case of letters."""
    if not isinstance(value, dict):
        return None
    lowered = {key.lower(): item for key, item in value.items()}
    return next((lowered[name] for name in names if lowered.get(name) is not None), None)


def record_id(record: Record) -> str:
    found = field(record.value, "id", "uniq_id")
    if found is None:
        return f"line {record.number}" if record.fault else str(record.number)
    return str(found)


def check_ids(path: Path, ids: list[str]) -> None:
    seen = set()
    for id_ in ids:
        if id_ in seen:
            raise InputError(f"{path} has the id {id_!r} twice.")
        seen.add(id_)


def _json_line(number: int, line: str) -> Record:
    try:
        return Record(number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return Record(
            number, fault=f"Line {number} is not valid JSON: {getattr(error, 'msg', error)}."
        )


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            is_gzip = file.peek(2).startswith(b"\x1f\x8b")
            raw = (gzip.open(file) if is_gzip else file).read(MAX_BYTES + 1)  # noqa: SIM115
        if len(raw) > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        text = _decoded(raw)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}.") from None
    if "\0" in text:
        raise InputError(
            f"{path} is not a text file in UTF-8, or in UTF-16 with a byte order mark."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252")
