"""Hands requests to the workers, and turns away those that would wait too long."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from tempqa.common.budget import Budget
from tempqa.common.errors import LimitError, TempQAError
from tempqa.common.workers import Pool, PoolClosed, Task, WorkerDied
from tempqa.web.desk import Job
from tempqa.web.limits import WAIT_SECONDS, WAITING, Refusal

_SECONDS_BETWEEN_ROUNDS, _RETRY_SECONDS = 0.2, 2
_BUSY = "The server is busy. Try again in a moment."


class JobQueue:
    """Raises what the task's opener raises, if the workers cannot start."""

    def __init__(self, task: Task[Job, str], size: int, seconds: float, megabytes: float) -> None:
        self._task, self._seconds, self._megabytes = task, seconds, megabytes
        self._pool, self._threads = Pool(size), ThreadPoolExecutor(size)
        self._admitted, self._most_admitted = 0, size + WAITING
        self._closed = threading.Event()
        try:
            list(self._threads.map(self._pool.prepare_another, [task] * size))
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._replace_the_dead, daemon=True).start()

    @property
    def ready(self) -> int:
        return self._pool.ready(self._task)

    async def run(self, job: Job) -> str:
        """Raises Refusal."""
        if self._admitted >= self._most_admitted:
            raise Refusal(503, _BUSY)
        outcome = self._threads.submit(self._do, job)
        self._admitted += 1  # only the event loop's thread counts
        try:
            waiting = asyncio.wrap_future(outcome)
            await asyncio.wait([waiting], timeout=WAIT_SECONDS)
            if outcome.cancel():  # which fails once a worker has it
                raise Refusal(503, _BUSY)
            return await waiting
        finally:
            self._admitted -= 1

    def close(self) -> None:
        self._closed.set()
        self._pool.close()

    def _do(self, job: Job) -> str:
        budget = Budget(self._seconds, self._megabytes)
        try:
            return self._pool.run(self._task, job, budget)
        except WorkerDied as error:
            raise Refusal(503, f"{error} It is being replaced.") from None
        except LimitError as error:
            late = f"The question took longer than the limit of {self._seconds:g} s."
            raise Refusal(503, late if budget.seconds_left <= 0 else str(error)) from None
        except PoolClosed:
            raise Refusal(503, "The server is stopping.") from None
        except TempQAError:  # its message may name the operator's files
            raise Refusal(503, "A worker could not open the KBs.") from None

    def _replace_the_dead(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_ROUNDS):
            try:
                self._pool.prepare_another(self._task)
            except TempQAError as error:
                if not self._closed.wait(_RETRY_SECONDS):
                    logging.getLogger("tempqa").warning("A worker could not be replaced: %s", error)
