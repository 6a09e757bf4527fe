"""A text's tokens, by the one spaCy tokenizer that the process shares."""

from __future__ import annotations

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from tempqa.logic import Words

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

#: spaCy's tokenizer and its vocabulary change as they are used.
_LOCK = threading.Lock()

#: Where a token ends although no space follows.
_INFIXES = (
    r"\.\.+|…",
    r"""[()\[\]{}"“”„«»?!;–—]""",
    r"(?<=\w)-+(?=\w)",
    r"(?<=[^\W\d])[,:/<>=]|[,:/<>=](?=[^\W\d])",
    r"(?<=[a-z]{2})\.(?=[A-Z])",
    r"""['’][sS](?=[-,:/()"?!;])""",
    r"(?i:n['’]t|['’](?:d|ll|m|re|ve))$",
)


def tokens(text: str) -> tuple[Words, ...]:
    encodable = text.encode(errors="replace").decode()  # spaCy fails on a lone surrogate
    with _LOCK:
        places = [(token.idx, token.idx + len(token)) for token in _tokenizer()(encodable)]
    return tuple(
        Words(text[start:end], start, end) for start, end in places if text[start:end].strip()
    )


@cache
def _tokenizer() -> Tokenizer:
    with _without_torch():
        import spacy

    tokenizer: Tokenizer = spacy.blank("en").tokenizer  # type: ignore[assignment]
    # Abbreviations keep their stop. The other special cases would split "id" and "Wed".
    kept = [text for text in tokenizer.rules if text[0].isalpha() and text.endswith(".")]
    tokenizer.rules = {text: [{"ORTH": text}] for text in (*kept, "'s", "’s", "'S", "’S")}
    tokenizer.infix_finditer = re.compile("|".join(_INFIXES)).finditer
    tokenizer.url_match = None
    return tokenizer


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports PyTorch wherever it is installed, which takes seconds and is not needed."""
    if "torch" in sys.modules:
        yield
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["torch"]
