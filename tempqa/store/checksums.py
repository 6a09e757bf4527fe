"""The sizes and checksums of a store's files.

Without them damage can pass for an answer: SQLite and JSON have no checksums, and RocksDB takes
a list of files that was cut short for an earlier state of the store. It does find a changed block,
but Oxigraph may then gather that error over and over, until memory runs out.

Opening a store checks every size, and the checksums of its smallest files. Larger ones are read
once after they have been written to or copied, after an unexpected error, and by `tempqa info`.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tempqa.common.files import cache_folder, sync

CHECKSUMS = "seal.json"
_UNCHECKED = ("LOG", "LOCK", "sources.json")  # no answer depends on these
_CHECKED_BYTES = 16_000_000  # each time that a store is opened: about 10 ms


def write_checksums(data: Path, schema: str) -> None:
    """Once this returns, the folder's contents are on the disk."""
    files = {
        path.relative_to(data).as_posix(): (path.stat().st_size, crc_of(path))
        for path in sorted(data.rglob("*"))
        if path.is_file() and not path.name.startswith(_UNCHECKED)
    }
    fields = {"schema": schema, "files": files, "stamp": _stamp(data, files)}
    (data / CHECKSUMS).write_text(json.dumps(fields), encoding="utf-8")
    for path in (*data.rglob("*"), data):
        sync(path)


def damage(data: Path, schema: str, *, in_full: bool = False) -> str | None:
    """What is wrong. Unless `in_full`, large files are read only once after a write or a copy."""
    if not (data / CHECKSUMS).exists():  # it is optional in format 1
        return None if data.is_dir() else f"{data.name} is missing"
    try:
        recorded = json.loads((data / CHECKSUMS).read_bytes())
        if recorded["schema"] != schema:
            return f"its schema was {recorded['schema']!r}"
        return _changed(data, recorded["files"], recorded.get("stamp"), in_full)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return f"{CHECKSUMS} has changed"


def _changed(data: Path, files: dict[str, list[int]], stamp: str, in_full: bool) -> str | None:
    for name in (name for name in files if not (data / name).exists()):
        return f"{name} is missing"
    now, read = _stamp(data, files), 0
    mark = cache_folder() / "checked" / now
    is_untouched = now == stamp or os.path.exists(mark)
    for name, (size, crc) in sorted(files.items(), key=lambda item: item[1]):
        is_read = (read := read + size) <= _CHECKED_BYTES or in_full or not is_untouched
        if (data / name).stat().st_size != size or (is_read and crc_of(data / name) != crc):
            return f"{name} has changed"
    if read > _CHECKED_BYTES and not is_untouched:
        with suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
    return None


def _stamp(data: Path, names: Iterable[str]) -> str:
    """It changes when one of the files is written to, or is a copy."""
    found = ((data / name).stat() for name in names)
    times = [(own.st_ino, own.st_mtime_ns) for own in found]
    return hashlib.sha256(f"{data.name}{times}".encode()).hexdigest()[:32]


def crc_of(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return crc
