"""A text's tokens, by the one spaCy tokenizer that the process shares."""

from __future__ import annotations

import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from tempqa.logic import Words

if TYPE_CHECKING:
    from spacy.tokens import Doc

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
def _tokenizer() -> Callable[[str], Doc]:
    with _without_torch():
        import spacy

    tokenizer: Any = spacy.blank("en").tokenizer  # its class has no type stubs
    # Abbreviations keep their stop. The other special cases would split "id" and "Wed".
    kept = [text for text in tokenizer.rules if text[0].isalpha() and text.endswith(".")]
    tokenizer.rules = {text: [{"ORTH": text}] for text in (*kept, "'s", "’s", "'S", "’S")}
    tokenizer.infix_finditer = re.compile("|".join(_INFIXES)).finditer
    tokenizer.url_match = None
    return cast("Callable[[str], Doc]", tokenizer)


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
