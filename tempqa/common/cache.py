"""What is kept on disk only to save time. Any number of processes may share it."""

import hashlib
import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import diskcache

from tempqa.common.files import cache_folder

_SECONDS_IF_BUSY = 1


class DiskCache:
    """If it is damaged, busy or not writable, nothing is found. Keys are stored only as hashes."""

    def __init__(self, name: str, megabytes: int = 1_000, seconds: float = float("inf")) -> None:
        """What is older than `seconds` is passed over, but stays for a run that allows more."""
        self._name, self._megabytes, self._seconds = name, megabytes, seconds

    def get(self, key: str) -> bytes | None:
        with self._forgiving() as folder:
            written, _, value = zlib.decompress(self._open(folder)[_hash(key)]).partition(b" ")
            return value if time.time() - float(written) < self._seconds else None
        return None

    def put(self, key: str, value: bytes) -> None:
        with self._forgiving() as folder:  # zlib adds the checksum that SQLite lacks
            self._open(folder)[_hash(key)] = zlib.compress(b"%f %b" % (time.time(), value), 1)

    def _open(self, folder: Path) -> diskcache.Cache:
        return _opened(folder, self._megabytes, os.getpid())

    @contextmanager
    def _forgiving(self) -> Iterator[Path]:
        folder = cache_folder() / self._name
        try:
            yield folder
        except (KeyError, OSError, TypeError, ValueError, zlib.error, diskcache.Timeout):
            pass
        except sqlite3.Error as error:
            if not isinstance(error, sqlite3.OperationalError):  # damaged, and not just full
                _opened.cache_clear()
                shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=8)
def _opened(folder: Path, megabytes: int, _process: int) -> diskcache.Cache:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return diskcache.Cache(folder, timeout=_SECONDS_IF_BUSY, size_limit=megabytes * 10**6)


def _hash(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="surrogatepass")).digest()
