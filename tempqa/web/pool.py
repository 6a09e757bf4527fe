"""Worker processes. A query cannot be cancelled, so a worker past its deadline is killed."""

import asyncio
import logging
import multiprocessing
import queue
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from tempqa.errors import KBError, TempQAError
from tempqa.evaluate.workers import deaf_to_ctrl_c
from tempqa.memory import collect_seldom
from tempqa.web.limits import WAIT_SECONDS, WAITING, Refusal

#: Pickled, and called once in each process. What it makes does the jobs.
Opener = Callable[[], Callable[[Any], str | Refusal]]

_RETRY_SECONDS = 2
_STOPPING = "The server is stopping."
_BUSY = "The server is busy. Try again in a moment."


class Pool:
    """Raises what `opener` raises, if the workers cannot start."""

    def __init__(self, opener: Opener, size: int, seconds: float) -> None:
        self._seconds, self._closed = seconds, threading.Event()
        self._jobs: queue.SimpleQueue[tuple[Any, Future[str]]] = queue.SimpleQueue()
        self._admitted, self._most_admitted = 0, size + WAITING
        self._workers = [_Worker(opener, speaks=number == 0) for number in range(size)]
        try:
            for worker in self._workers:
                worker.start()
            for worker in self._workers:
                worker.wait_until_ready()
        except BaseException:
            self.close()
            raise
        for worker in self._workers:
            threading.Thread(target=self._tend, args=(worker,), daemon=True).start()

    @property
    def ready(self) -> int:
        """How many workers are running, at work or not."""
        return sum(worker.is_ready for worker in self._workers)

    async def run(self, job: Any) -> str:
        """Raises Refusal."""
        if self._admitted >= self._most_admitted:
            raise Refusal(503, _BUSY)
        outcome: Future[str] = Future()
        self._jobs.put((job, outcome))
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
        for worker in self._workers:
            worker.kill()
        with suppress(queue.Empty):
            while True:
                if (outcome := self._jobs.get_nowait()[1]).set_running_or_notify_cancel():
                    outcome.set_exception(Refusal(503, _STOPPING))

    def _tend(self, worker: "_Worker") -> None:
        while not self._closed.is_set():
            if not worker.is_ready:
                self._replace(worker)
                continue
            try:
                job, outcome = self._jobs.get(timeout=0.5)
            except queue.Empty:
                continue
            if not worker.is_ready:  # it died while it was idle
                self._jobs.put((job, outcome))
            elif outcome.set_running_or_notify_cancel():
                if isinstance(reply := worker.do(job, self._seconds), Refusal):
                    outcome.set_exception(
                        Refusal(503, _STOPPING) if self._closed.is_set() else reply
                    )
                else:
                    outcome.set_result(reply)

    def _replace(self, worker: "_Worker") -> None:
        try:
            worker.kill()
            worker.start()
            worker.wait_until_ready()
        except (TempQAError, OSError) as error:
            if not self._closed.wait(_RETRY_SECONDS):
                logging.getLogger("tempqa").warning("A worker could not be replaced: %s", error)


class _Worker:
    def __init__(self, opener: Opener, *, speaks: bool) -> None:
        self._opener, self._speaks = opener, speaks
        self._process: Any = None
        self._has_opened = False

    @property
    def is_ready(self) -> bool:
        return self._has_opened and bool(self._process.is_alive())

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")  # an open store does not survive a fork
        self._pipe, theirs = context.Pipe()
        arguments = (self._opener, theirs, self._speaks)
        process = context.Process(target=_work, args=arguments, daemon=True)
        with deaf_to_ctrl_c():
            process.start()
        self._process = process
        theirs.close()

    def wait_until_ready(self) -> None:
        try:
            fault = self._pipe.recv()
        except (EOFError, OSError):
            fault = KBError("A worker process died while it opened the KBs.")
        if fault:
            raise fault
        self._has_opened = True

    def do(self, job: Any, seconds: float) -> str | Refusal:
        refusal = Refusal(503, "The worker died, perhaps for want of memory. It is being replaced.")
        with suppress(EOFError, OSError):
            self._pipe.send(job)
            if self._pipe.poll(seconds):
                reply: str | Refusal = self._pipe.recv()
                return reply
            refusal = Refusal(503, f"The question took longer than the limit of {seconds:g} s.")
        self.kill()
        return refusal

    def kill(self) -> None:
        self._has_opened = False
        if self._process:
            self._process.kill()
            self._process.join()


def _work(opener: Opener, pipe: Connection, speaks: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it
    collect_seldom()
    if speaks:
        logging.getLogger("tempqa").addHandler(logging.StreamHandler())
    with suppress(EOFError, OSError):  # the server has gone
        try:
            do = opener()
        except TempQAError as error:
            pipe.send(error)
            return
        pipe.send(None)
        while True:
            pipe.send(do(pipe.recv()))
