"""The sizes and checksums of a store's files.

Without them damage can pass for an answer: SQLite and JSON have no checksums, and RocksDB takes
a list of files that was cut short for an earlier state of the store.
"""

import json
import zlib
from pathlib import Path

from tempqa.files import sync

SEAL = "seal.json"
_UNSEALED = ("LOG", "LOCK")  # RocksDB's, which hold no data
_CHECKED_BYTES = 16_000_000  # as a store is opened: about 10 ms


def seal(data: Path, schema: str) -> None:
    """Once this returns, the folder's contents are on the disk."""
    files = {
        path.relative_to(data).as_posix(): (path.stat().st_size, crc_of(path))
        for path in sorted(data.rglob("*"))
        if path.is_file() and not path.name.startswith(_UNSEALED)
    }
    (data / SEAL).write_text(json.dumps({"schema": schema, "files": files}), encoding="utf-8")
    for path in (*data.rglob("*"), data):
        sync(path)


def damage(data: Path, schema: str, *, in_full: bool = False) -> str | None:
    """What is wrong. Unless `in_full`, the largest files are checked only by their size."""
    if not (data / SEAL).exists():  # it is optional in format 1
        return None if data.is_dir() else f"{data.name} is missing"
    try:
        sealed = json.loads((data / SEAL).read_bytes())
        if sealed["schema"] != schema:
            return f"its schema was {sealed['schema']!r}"
        read = 0
        for name, (size, crc) in sorted(sealed["files"].items(), key=lambda item: item[1]):
            if not (path := data / name).exists():
                return f"{name} is missing"
            is_read = (read := read + size) <= _CHECKED_BYTES or in_full
            if path.stat().st_size != size or (is_read and crc_of(path) != crc):
                return f"{name} has changed"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return f"{SEAL} has changed"
    return None


def crc_of(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return crc
