"""Fetches a benchmark by its name, checks it, and keeps it in the user's cache."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tempqa.common.errors import InputError
from tempqa.common.files import cache_folder, cannot_write, write_bytes

_HOME = "https://raw.githubusercontent.com/IBM/tempqa-wd/fa17fdbf0cd8/data"
_MOST_BYTES = 20_000_000
_SECONDS = 30


class Download(NamedTuple):
    file: str
    #: Of the JSON value, so that white space and line ends do not count. None if it is not known.
    sha256: str | None


_DEV = Download("dev.json", "3156632c4f536637c6352f1c053eb39ea8247d328c64209660c746c3930457a6")
NAMED = {"tempqa-wd": _DEV, "tempqa-wd-dev": _DEV, "tempqa-wd-test": Download("test.json", None)}


def fetch(name: str, warn: Callable[[str], None]) -> Path:
    """$TEMPQA_MIRROR stands in for the benchmark's own address."""
    file, expected = NAMED[name]
    cache = cache_folder() / "tempqa-wd"
    path, url = cache / file, f"{os.environ.get('TEMPQA_MIRROR', _HOME).rstrip('/')}/{file}"
    try:
        found = _checksum(path.read_bytes()) if path.is_file() else None
        if found is None or found != (expected or found):
            data = _get(url)
            found = _checksum(data)
            if found is None:
                raise InputError(f"{url} did not give JSON, so it was not kept.")
            if found != (expected or found):
                raise InputError(f"{url} does not have the checksum of {name}, so it was not kept.")
            cache.mkdir(parents=True, exist_ok=True)
            write_bytes(path, data)
    except OSError as error:
        raise InputError(cannot_write(path, error)) from None
    if expected is None:
        warn(f"No checksum is on record for {name}. That of {path} is {found}.")
    return path


def _checksum(data: bytes) -> str | None:
    try:
        return hashlib.sha256(json.dumps(json.loads(data), sort_keys=True).encode()).hexdigest()
    except (ValueError, RecursionError):
        return None


def _get(url: str) -> bytes:
    import requests  # slow to import, and seldom needed

    data = b""
    try:
        with requests.get(url, timeout=_SECONDS, stream=True) as reply:
            reply.raise_for_status()
            for chunk in reply.iter_content(1 << 20):
                if len(data := data + chunk) > _MOST_BYTES:
                    raise InputError(f"{url} is over the limit of {_MOST_BYTES // 10**6} MB.")
    except requests.RequestException as error:
        status = error.response.status_code if error.response is not None else None
        reason = f"HTTP {status}" if status else type(error).__name__
        raise InputError(
            f"{url} could not be fetched ({reason}). Download it, and give its path."
        ) from None
    return data
