"""Vectors on disk, by the model and the text, so that a KB's names are encoded only once."""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np
from diskcache import Cache, Timeout

from tempqa.common.files import cache_folder
from tempqa.encoder.pieces import Vectors
from tempqa.encoder.session import FOLDER

_MOST_BYTES = 200_000_000
#: A cache that is damaged, busy or not writable only costs the time to encode again.
_FAULTS = (OSError, sqlite3.Error, Timeout)


def remembered(text: str, encode: Callable[[], Vectors]) -> Vectors:
    """Only a hash of the text is stored."""
    key = hashlib.sha256(_model_hash() + text.encode(errors="replace")).digest()
    with suppress(*_FAULTS, ValueError, TypeError):
        stored = _cache(os.getpid()).get(key)
        if stored and hashlib.md5(stored[16:], usedforsecurity=False).digest() == stored[:16]:
            return np.frombuffer(stored, np.float32, offset=16)
    raw = (vector := encode()).astype(np.float32).tobytes()
    with suppress(*_FAULTS):
        _cache(os.getpid()).set(key, hashlib.md5(raw, usedforsecurity=False).digest() + raw)
    return vector


@cache
def _cache(_process: int) -> Cache:
    return Cache(cache_folder() / "vectors", timeout=0.1, size_limit=_MOST_BYTES)


@cache
def _model_hash() -> bytes:
    with (FOLDER / "meaning.onnx").open("rb") as model:
        return hashlib.file_digest(model, "sha256").digest()
