"""A text's tokens, by the one spaCy tokenizer that the process shares."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from tempqa.logic import Words
from tempqa.understand.spans.spacy_import import import_spacy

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
    """Not `spacy.blank`'s, which would first work out a thousand special cases in vain."""
    import_spacy()
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
    from spacy.util import compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    english: Any = English.Defaults
    # Abbreviations keep their stop. The other special cases would split "id" and "Wed".
    kept = [text for text in english.tokenizer_exceptions if text[0].isalpha() and text[-1] == "."]
    tokenizer = Tokenizer(
        Vocab(),
        rules={text: [{"ORTH": text}] for text in (*kept, "'s", "’s", "'S", "’S")},
        prefix_search=compile_prefix_regex(english.prefixes).search,
        suffix_search=compile_suffix_regex(english.suffixes).search,
        infix_finditer=re.compile("|".join(_INFIXES)).finditer,
    )
    return cast("Callable[[str], Doc]", tokenizer)
