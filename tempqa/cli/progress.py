"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress() -> Iterator[Callable[[str, float | None], None]]:
    if not sys.stderr.isatty():
        yield _Log().report
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def report(doing: str, share: float | None) -> None:
            # A bar that is full stops its clock.
            bar.update(
                task, description=doing, total=1.001, completed=1 if share is None else share
            )

        yield report


class _Log:
    def __init__(self) -> None:
        self._last = float("-inf")

    def report(self, doing: str, share: float | None) -> None:
        if share is None or time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            print(doing + ("" if share is None else f" ({share:.0%})"), file=sys.stderr, flush=True)
