"""One worker process, as its parent sees it."""

import itertools
import json
import logging
import queue
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from tempqa.common.budget import Budget
from tempqa.common.errors import KBError, LimitError
from tempqa.common.workers import child
from tempqa.common.workers.channel import Channel

Job = TypeVar("Job")
Done = TypeVar("Done")

_SECONDS_BETWEEN_CHECKS = 0.05
_START = (
    "import json, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "sys.path[:] = json.loads(sys.argv[1]); from tempqa.common.workers.child import main; main()"
)
_numbers = itertools.count()


class WorkerDied(LimitError):
    """The system stops a process that has filled the memory."""

    def __init__(self, message: str = "A worker process died, perhaps for want of memory.") -> None:
        super().__init__(message)


class Task(Generic[Job, Done]):
    """`opener` is pickled, and called once in each worker. What it makes there does the jobs."""

    def __init__(
        self, opener: Callable[[], Callable[[Job], Done]], *, has_budgets: bool = True
    ) -> None:
        self.opener, self.has_budgets, self.number = opener, has_budgets, next(_numbers)


class Worker:
    """Its process starts when it is needed, and again after a kill. For one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        #: Those that the process holds. It drops them once nobody here refers to them.
        self._tasks: dict[int, weakref.ref[Task[Any, Any]]] = {}

    @property
    def is_alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def holds(self, task: Task[Any, Any]) -> bool:
        return task.number in self._tasks and self.is_alive

    def open(self, task: Task[Any, Any]) -> None:
        """Raises what the task's opener raises."""
        if not self.is_alive:
            self._start()
        if task.number not in self._tasks:
            finished = [number for number, held in self._tasks.items() if held() is None]
            try:
                self._call(child.open_task, task.number, task.opener, task.has_budgets, finished)
            except BaseException:
                self.kill()  # what it holds is no longer known
                raise
            self._tasks = {n: held for n, held in self._tasks.items() if n not in finished}
            self._tasks[task.number] = weakref.ref(task)

    def do(self, task: Task[Job, Done], job: Job, budget: Budget | None) -> Done:
        done: Done = self._call(child.do_job, task.number, job, budget=budget)
        return done

    def kill(self) -> None:
        """Any thread may do this."""
        if process := self._process:
            process.kill()
            process.wait()
            self._channel.close()

    def _start(self) -> None:
        self.kill()
        paths = json.dumps([path for path in sys.path if isinstance(path, str)])
        command = [sys.executable, "-P", "-c", _START, paths]
        with _deaf_to_ctrl_c():
            try:
                process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            except OSError as error:
                raise KBError(f"A worker process cannot be started: {error.strerror}.") from None
            assert process.stdout and process.stdin
            self._channel, self._tasks = Channel(process.stdout, process.stdin), {}
            self._process = process

    def _call(self, *message: object, budget: Budget | None = None) -> Any:
        try:
            self._channel.send(message)
            value, error = self._reply(budget)
        except BaseException:  # Ctrl-C too
            self.kill()
            raise
        if error:
            raise error
        return value

    def _reply(self, budget: Budget | None) -> Any:
        """Memory counts from the first check on: what a worker holds by then is the KB's."""
        at_first = None
        while True:
            try:
                reply = self._channel.receive(_SECONDS_BETWEEN_CHECKS)
                if not isinstance(reply, str):
                    return reply
                logging.getLogger("tempqa").warning("%s", reply)
            except EOFError:
                raise WorkerDied from None
            except queue.Empty:
                pass
            if budget:
                budget.check_time()
                used = self._memory()
                at_first = at_first or used
                budget.check_memory(used - at_first)

    def _memory(self) -> int:
        import psutil  # most jobs end before their first check

        assert self._process
        try:
            # In a virtual environment on Windows, the process is only Python's launcher.
            own = psutil.Process(self._process.pid)
            children = own.children() if sys.platform == "win32" else ()
            return sum(one.memory_info().rss for one in (own, *children))
        except psutil.Error:  # it has just ended
            return 0


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A child inherits this, so Ctrl-C cannot reach it while Python is still starting."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
