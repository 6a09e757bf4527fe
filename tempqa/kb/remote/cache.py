"""Replies on disk, one file each, so that any number of processes can share them."""

import gzip
import hashlib
import json
import os
import time
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

_DAY = 86_400


class ReplyCache:
    """A file that is damaged, or cannot be written, only costs a request."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder, self.seconds = folder, seconds
        with suppress(OSError):
            self._sweep()

    def get(self, key: str) -> Any:
        path = self._path(key)
        with suppress(OSError, ValueError, EOFError, zlib.error):
            if time.time() - path.stat().st_mtime < self.seconds:
                return json.loads(gzip.decompress(path.read_bytes()))
        return None

    def put(self, key: str, value: Any) -> None:
        draft = self.folder / f"{uuid.uuid4().hex}.part"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft.write_bytes(gzip.compress(json.dumps(value).encode(), 1))
            draft.replace(self._path(key))
        with suppress(OSError):
            draft.unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(key.encode(errors='replace')).hexdigest()}.json.gz"

    def _sweep(self) -> None:
        """Once a day. A short expiry spares the replies that another run may keep for longer."""
        mark, now = self.folder / "swept", time.time()
        if not mark.exists() or now - mark.stat().st_mtime > _DAY:
            mark.touch()
            for entry in os.scandir(self.folder):
                is_ours = entry.name.endswith((".json.gz", ".part"))
                if is_ours and now - entry.stat().st_mtime > max(self.seconds, 365 * _DAY):
                    os.unlink(entry)
