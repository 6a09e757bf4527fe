"""Work of unknown cost, done where it can be stopped."""

import atexit
import os
from collections.abc import Callable
from functools import cache
from typing import Generic

from tempqa.common.budget import Budget
from tempqa.common.workers.child import is_watched
from tempqa.common.workers.pool import Pool
from tempqa.common.workers.worker import Done, Job, Task

_FEWEST_WORKERS = 4  # so that a few slow questions do not hold up the other threads


class Guarded(Generic[Job, Done]):
    """A task for the workers that all of this process shares. They start as they are needed."""

    def __init__(self, opener: Callable[[], Callable[[Job], Done]]) -> None:
        self._task = Task(opener)

    def prepare(self) -> None:
        if not is_watched():
            _shared_pool(os.getpid()).prepare(self._task)

    def do(self, job: Job, budget: Budget) -> Done:
        if is_watched():
            return self._task.opener()(job)
        return _shared_pool(os.getpid()).run(self._task, job, budget)


@cache
def _shared_pool(process_id: int) -> Pool:
    """A forked process makes its own, and leaves its parent's alone."""
    pool = Pool(max(_FEWEST_WORKERS, os.cpu_count() or 1))
    atexit.register(lambda: pool.close() if os.getpid() == process_id else None)
    return pool
