"""Reports go to stdout, and notes and warnings to stderr. Neither can hold a terminal's codes."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from tempqa.errors import InputError
from tempqa.text import printable


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_report(report: dict[str, Any], as_json: bool, lines: Callable[[], Iterable[str]]) -> None:
    print(json.dumps(report) if as_json else "\n".join(map(printable, lines())))


def warn_of_training(count: int | None, is_cross_validated: bool = False) -> None:
    if count:
        advice = (
            "Leave them out with --ids" if is_cross_validated else "Use `eval --cross-validate`"
        )
        note(f"Warning: the weights were trained on {count} of these questions. {advice}.")


class Notes(logging.Handler):
    """Shows what the library logs, each message once."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._seen:
            self._seen.add(message)
            note(message)


def check_output(out: Path, inputs: Iterable[str | Path | None]) -> None:
    from tempqa.store import is_stored  # --help does without it

    if out.exists() and any(p and os.path.exists(p) and out.samefile(p) for p in inputs):
        raise InputError(f"{out} is an input of this command. Choose another place to write to.")
    place = Path(os.path.realpath(out))
    if any(is_stored(path) for path in (place, *place.parents)):
        raise InputError(f"{out} is part of a store. Choose another place to write to.")
