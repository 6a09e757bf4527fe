"""Word pieces and their vectors: the input of every stack of the encoder."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tempqa.encoder.session import FOLDER

Vectors = NDArray[np.float32]

_WORDS_REMEMBERED = 50_000


class Pieces:
    """MiniLM's tokenizer and its table of vectors, held in 8 bits with a scale for each row."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        loaded = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # Beside transformers there is a tokenizers before 1.0, which needs no compiling.
        self._tokenizer: Any = loaded.compile() if hasattr(loaded, "compile") else loaded
        self._table = np.asarray(np.load(folder / "pieces.npy", mmap_mode="r"))
        self._scales = np.load(folder / "piece_scales.npy")
        self._remembered_ids = lru_cache(_WORDS_REMEMBERED)(self._split)
        self.cls = self._id_of("[CLS]")
        self.sep = self._id_of("[SEP]")
        self.unknown = self._id_of("[UNK]")

    def ids(self, word: str) -> tuple[int, ...]:
        """The pieces of a word, in any case. There is always one, if only `unknown`."""
        return self._remembered_ids(word)

    def vectors(self, ids: Sequence[int]) -> Vectors:
        """One row for each piece."""
        rows = np.asarray(ids, dtype=np.intp)
        vectors: Vectors = self._table[rows] * self._scales[rows, np.newaxis]
        return vectors

    def _split(self, word: str) -> tuple[int, ...]:
        # The tokenizer refuses a lone surrogate, which a command line can hold.
        encodable = word.encode(errors="ignore").decode()
        ids = self._tokenizer.encode(encodable, add_special_tokens=False).ids
        return tuple(ids) or (self.unknown,)

    def _id_of(self, piece: str) -> int:
        found = self._tokenizer.token_to_id(piece)
        assert found is not None
        return int(found)


@cache
def pieces() -> Pieces:
    return Pieces(FOLDER)
