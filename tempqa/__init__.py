"""tempqa answers questions about time from a knowledge base, and shows its work.

The names in `__all__` are the public API, which later versions keep. Every submodule is internal,
and may change.
"""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from tempqa.common.errors import InputError, KBError, TempQAError
from tempqa.read.tables.sources import TableOptions
from tempqa.result.drawing.graph import QueryGraph
from tempqa.result.drawing.timeline import Bar, Timeline
from tempqa.result.records import (
    Answer,
    DatedFacts,
    Evidence,
    History,
    LambdaPart,
    Link,
    Provenance,
    Result,
    Results,
    Rival,
    Sought,
    Steps,
    TableRow,
    TaggedSpan,
)

if TYPE_CHECKING:
    from tempqa.api.asking import Pipeline, ask
    from tempqa.api.loading import load
    from tempqa.evaluation.api import Evaluation, evaluate
    from tempqa.store.folder import Manifest
    from tempqa.understand.supplied import Lookup

__all__ = [
    "Answer",
    "Bar",
    "DatedFacts",
    "Evaluation",
    "Evidence",
    "History",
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
    "Results",
    "Rival",
    "Sought",
    "Steps",
    "TableOptions",
    "TableRow",
    "TaggedSpan",
    "TempQAError",
    "Timeline",
    "ask",
    "evaluate",
    "load",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())  # a library prints nothing

# Imported on first use, so that `tempqa --help` and `tempqa score` start at once.
_LAZY = {
    "Pipeline": "tempqa.api.asking",
    "ask": "tempqa.api.asking",
    "evaluate": "tempqa.evaluation.api",
    "Evaluation": "tempqa.evaluation.api",
    "load": "tempqa.api.loading",
    "Lookup": "tempqa.understand.supplied",
    "Manifest": "tempqa.store.folder",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'tempqa' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
