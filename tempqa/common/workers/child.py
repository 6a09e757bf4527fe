"""What runs in a worker process: it keeps tasks open, and does their jobs."""

import logging
import os
import traceback
from collections.abc import Callable, Iterable
from typing import Any

from tempqa.common.errors import TempQAError
from tempqa.common.memory import collect_seldom
from tempqa.common.workers.channel import Channel

_tasks: dict[int, Callable[[Any], Any]] = {}
_is_watched = False


def is_watched() -> bool:
    """Whether this is a worker whose jobs have budgets, and so needs no worker of its own."""
    return _is_watched


def open_task(
    number: int,
    opener: Callable[[], Callable[[Any], Any]],
    has_budgets: bool,
    finished: Iterable[int],
) -> None:
    global _is_watched
    _is_watched = has_budgets
    for old in finished:
        del _tasks[old]
    _tasks[number] = opener()


def do_job(number: int, job: Any) -> Any:
    return _tasks[number](job)


class _ToParent(logging.Handler):
    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self._channel = channel

    def emit(self, record: logging.LogRecord) -> None:
        self._channel.send(record.getMessage())


def main() -> None:
    """Each message is a function with its arguments. Warnings, and then (value, error), go back."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A user's stage may print, or read.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    collect_seldom()
    # However the parent ends, the pipe closes.
    channel = Channel(incoming, outgoing, on_end=lambda: os._exit(0))
    logging.getLogger("tempqa").addHandler(_ToParent(channel))
    while True:
        try:
            function, *arguments = channel.receive()
            channel.send((function(*arguments), None))
        except Exception as error:
            if not isinstance(error, TempQAError):
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
            channel.send((None, error))
        arguments = []  # they may hold a whole KB
