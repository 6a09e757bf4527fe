"""tempqa answers questions about time from a knowledge base, and shows its work.

The names in `__all__` are the public API, which later versions keep. Every submodule is internal,
and may change.
"""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from tempqa.drawing.graph import QueryGraph
from tempqa.drawing.timeline import Bar, Timeline
from tempqa.errors import InputError, KBError, TempQAError
from tempqa.result import (
    Answer,
    Evidence,
    LambdaPart,
    Link,
    Provenance,
    Result,
    Rival,
    Sought,
    Steps,
    TaggedSpan,
)
from tempqa.tables.sources import TableOptions

if TYPE_CHECKING:
    from tempqa.api import Pipeline, ask
    from tempqa.sources.loading import load
    from tempqa.store import Manifest
    from tempqa.supplied import Lookup

__all__ = [
    "Answer",
    "Bar",
    "Evidence",
    "InputError",
    "KBError",
    "LambdaPart",
    "Link",
    "Lookup",
    "Manifest",
    "Pipeline",
    "Provenance",
    "QueryGraph",
    "Result",
    "Rival",
    "Sought",
    "Steps",
    "TableOptions",
    "TaggedSpan",
    "TempQAError",
    "Timeline",
    "ask",
    "load",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())  # a library prints nothing

# Imported on first use, so that `tempqa --help` and `tempqa score` start at once.
_LAZY = {
    "Pipeline": "tempqa.api",
    "ask": "tempqa.api",
    "load": "tempqa.sources.loading",
    "Lookup": "tempqa.supplied",
    "Manifest": "tempqa.store",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'tempqa' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
