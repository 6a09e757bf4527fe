"""Does one job for many items, in this process or in several."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tempqa.errors import KBError
from tempqa.memory import collect_seldom

Item = TypeVar("Item")
Done = TypeVar("Done")

_GRACE = 1  # seconds; a worker that ends halfway through a reply would hang the pool

_worker: list[Callable[[], Callable[[Any], Any]]] = []


def in_order(
    make_worker: Callable[[], Callable[[Item], Done]], items: Sequence[Item], jobs: int
) -> Generator[Done, None, None]:
    """With several `jobs`, `make_worker` is pickled and called in each process."""
    if jobs == 1:
        yield from map(make_worker(), items)
        return
    context = multiprocessing.get_context("spawn")  # an open store does not survive a fork
    theirs, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start, (make_worker, theirs))
    try:
        with deaf_to_ctrl_c():
            results = pool.map(_work, items)
        yield from results
    except BrokenExecutor:
        raise KBError("A worker process died. If memory ran out, use fewer --jobs.") from None
    finally:
        lifeline.close()
        pool.shutdown(cancel_futures=True)
        theirs.close()


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """A child inherits this, so Ctrl-C cannot reach it while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its first start would undo the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(make_worker: Callable[[], Callable[[Any], Any]], lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it
    collect_seldom()
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()
    _worker.append(cache(make_worker))  # called with the first item, so its error is passed on


def _end_with(lifeline: Connection) -> None:
    """It closes when the parent wants no more, or is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    time.sleep(_GRACE)
    os._exit(1)


def _work(item: Any) -> Any:
    return _worker[0]()(item)
