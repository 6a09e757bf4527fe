"""Does one job for many items, in this process or in several."""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from tempqa.errors import KBError

Item = TypeVar("Item")
Done = TypeVar("Done")

_worker: list[Callable[[Any], Any]] = []


def in_order(
    make_worker: Callable[[], Callable[[Item], Done]], items: Sequence[Item], jobs: int
) -> Generator[Done, None, None]:
    """With several `jobs`, `make_worker` is pickled and called in each process."""
    if jobs == 1:
        yield from map(make_worker(), items)
        return
    context = multiprocessing.get_context("spawn")  # an open store does not survive a fork
    pool = ProcessPoolExecutor(jobs, context, _start, (make_worker,))
    try:
        yield from pool.map(_work, items)
    except BrokenExecutor:
        raise KBError("A worker process died.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(make_worker: Callable[[], Callable[[Any], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it
    _worker.append(make_worker())


def _work(item: Any) -> Any:
    return _worker[0](item)
