"""Reads questions one after another, with line editing and a history on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

_HISTORY_LENGTH = 1_000


def questions() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from filter(None, (line.strip().lstrip("\ufeff") for line in sys.stdin))
        return
    print('Ask a question. "quit" or Ctrl-D ends.', file=sys.stderr)
    history = user_state_path("tempqa") / "history"
    # A history is a convenience: Windows has no readline, and a home may be read-only.
    with suppress(ImportError, OSError):
        import readline

        readline.set_history_length(_HISTORY_LENGTH)
        readline.read_history_file(history)
    while True:
        try:
            question = input("? ").strip()
        except KeyboardInterrupt:
            print()
            continue
        except EOFError:
            print()
            return
        if question in ("quit", "exit"):
            return
        if question:
            _save(history)
            yield question


def _save(history: Path) -> None:
    with suppress(ImportError, OSError):
        import readline

        history.parent.mkdir(parents=True, exist_ok=True)
        readline.write_history_file(history)
