"""Shares some workers among any number of threads."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from typing import Any

from tempqa.common.budget import Budget
from tempqa.common.errors import KBError
from tempqa.common.workers.worker import Done, Job, Task, Worker, WorkerDied


class PoolClosed(KBError):
    pass


class Pool:
    def __init__(self, size: int) -> None:
        self._workers = [Worker() for _ in range(size)]
        self._idle = list(self._workers)
        self._changed = threading.Condition()
        self._is_closed = False

    def run(self, task: Task[Job, Done], job: Job, budget: Budget | None = None) -> Done:
        """Raises what the job raises, LimitError past the budget, or WorkerDied."""
        with ExitStack() as held:
            with budget.paused() if budget else nullcontext():
                worker = held.enter_context(self._worker(task))
            return worker.do(task, job, budget)

    def prepare(self, task: Task[Any, Any]) -> None:
        """Open the task in one worker, now."""
        with self._worker(task):
            pass

    def prepare_another(self, task: Task[Any, Any]) -> None:
        """Open the task in one more worker, if an idle one lacks it."""
        with self._changed:
            worker = next((one for one in self._idle if not one.holds(task)), None)
            if worker is None:
                return
            self._idle.remove(worker)
        with self._taken(worker, task):
            pass

    def ready(self, task: Task[Any, Any]) -> int:
        """How many workers have the task open, at work or not."""
        return sum(worker.holds(task) for worker in self._workers)

    def close(self) -> None:
        self._is_closed = True
        for worker in self._workers:
            worker.kill()

    @contextmanager
    def _worker(self, task: Task[Any, Any]) -> Iterator[Worker]:
        """One that has the task open, or else a running one, so that few processes are started."""
        with self._changed:
            self._changed.wait_for(lambda: self._idle)
            worker = max(self._idle, key=lambda one: (one.holds(task), one.is_alive))
            self._idle.remove(worker)
        with self._taken(worker, task):
            yield worker

    @contextmanager
    def _taken(self, worker: Worker, task: Task[Any, Any]) -> Iterator[None]:
        try:
            self._check_open(worker)
            worker.open(task)
            self._check_open(worker)
            yield
        except WorkerDied:
            self._check_open(worker)
            raise
        finally:
            with self._changed:
                self._idle.append(worker)
                self._changed.notify()

    def _check_open(self, worker: Worker) -> None:
        if self._is_closed:
            worker.kill()
            raise PoolClosed("tempqa is stopping.") from None


def in_order(
    opener: Callable[[], Callable[[Job], Done]], items: Sequence[Job], jobs: int
) -> Generator[Done, None, None]:
    """Do one job for each item. With several `jobs`, `opener` is called in each process."""
    if jobs == 1:
        yield from map(opener(), items)
        return
    from concurrent.futures import ThreadPoolExecutor

    task = Task(opener, has_budgets=False)
    with ThreadPoolExecutor(jobs) as threads, closing(Pool(jobs)) as pool:
        try:
            yield from threads.map(partial(pool.run, task), items)
        except WorkerDied:
            raise KBError("A worker process died. If memory ran out, use fewer --jobs.") from None
