"""Ends a long command in good order when it is told to stop."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tempqa.cli.output import note

_SIGNALS = [own for own in signal.Signals if own.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def stoppable(advice: str) -> Iterator[None]:
    """The work clears up after itself, and the user is told how to go on."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        sys.exit(128 + number)

    heeded = [own for own in _SIGNALS if signal.getsignal(own) != signal.SIG_IGN]  # as by nohup
    before = {own: signal.signal(own, stop) for own in heeded}
    try:
        yield
    except BaseException:
        if not received:  # by its kind one cannot tell: SQLite turns it into an error of its own
            raise
        with suppress(OSError):  # the terminal may be gone
            note(f"tempqa: Stopped. {advice}")
        sys.exit(128 + received[0])
    finally:
        for own, handler in before.items():
            signal.signal(own, handler)
