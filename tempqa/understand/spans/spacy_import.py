"""Imports spaCy without the slow parts that tokens do not need."""

import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any

#: What spaCy finds in their place. PyTorch takes seconds, and spaCy's commands a third of the rest.
_STAND_INS: dict[str, Any] = {"torch": None, "spacy.cli.info": SimpleNamespace(info=None)}


def import_spacy() -> None:
    if "spacy" in sys.modules:
        return
    left_out = {name: one for name, one in _STAND_INS.items() if name not in sys.modules}
    sys.modules.update(left_out)
    try:
        names = vars(import_module("spacy"))
    finally:
        for name in left_out:
            del sys.modules[name]
    if names.get("info", ...) is None:
        del names["info"]
        names["__getattr__"] = _on_first_use


def _on_first_use(name: str) -> Any:
    """A program that uses tempqa may use `spacy.cli` or `spacy.info` too."""
    if name not in ("cli", "info"):
        raise AttributeError(f"module 'spacy' has no attribute {name!r}")
    commands = import_module("spacy.cli")
    return commands if name == "cli" else commands.info
