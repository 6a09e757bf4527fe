"""Reports go to stdout, and notes and warnings to stderr. Neither can hold a terminal's codes."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.common.files import check_replaceable, check_writable
from tempqa.common.text import printable
from tempqa.result.rows import is_our_csv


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
    from tempqa.store.folder import is_stored  # --help does without it

    if out.exists() and any(p and os.path.exists(p) and out.samefile(p) for p in inputs):
        raise InputError(f"{out} is an input of this command. Choose another place to write to.")
    place = Path(os.path.realpath(out))
    if any(is_stored(path) for path in (place, *place.parents)):
        raise InputError(f"{out} is part of a store. Choose another place to write to.")


def rows_and_csv(
    out: Path | None, csv: Path | None, *, resume: bool
) -> tuple[Path | None, Path | None]:
    """An --out that is named as CSV is that."""
    if out and out.suffix.lower() == ".csv":
        if csv:
            raise InputError("--out and --csv both name a CSV file. Let --out end in .jsonl.")
        out, csv = None, out
    if resume and not out:
        raise InputError("--resume needs --out, the JSON Lines that hold the rows so far.")
    if out and csv and out.resolve() == csv.resolve():
        raise InputError("--csv and --out need two different files.")
    return out, csv


def check_csv(csv: Path | None, inputs: Iterable[str | Path | None], *, force: bool) -> None:
    if csv:
        check_writable(csv)
        check_output(csv, inputs)
        check_replaceable(csv, "tempqa's CSV", is_our_csv, force=force)
