"""Vectors on disk, by the model and the text, so that a KB's names are encoded only once."""

import hashlib
from collections.abc import Callable
from functools import cache

import numpy as np

from tempqa.common.cache import DiskCache
from tempqa.encoder.pieces import Vectors
from tempqa.encoder.session import FOLDER

_CACHE = DiskCache("vectors", megabytes=200)


def remembered(text: str, encode: Callable[[], Vectors]) -> Vectors:
    if stored := _CACHE.get(key := _model_hash() + text):
        return np.frombuffer(stored, np.float32)
    _CACHE.put(key, (vector := encode()).astype(np.float32).tobytes())
    return vector


@cache
def _model_hash() -> str:
    with (FOLDER / "meaning.onnx").open("rb") as model:
        return hashlib.file_digest(model, "sha256").hexdigest()
