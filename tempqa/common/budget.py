"""The time and the memory that one question may take."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from tempqa.common import environment
from tempqa.common.errors import LimitError

#: For work that is no question, and so has no pipeline. pipelines/default.toml has the same.
_SECONDS, _MEGABYTES = 60, 2_000


class Budget:
    """Its clock runs from when it is made."""

    def __init__(self, seconds: float | None = None, megabytes: float = _MEGABYTES) -> None:
        self.seconds = seconds or environment.number("TEMPQA_TIMEOUT", _SECONDS)
        self.megabytes = megabytes
        #: How many were sent to servers.
        self.requests = 0
        self._deadline = time.monotonic() + self.seconds

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a wait that is not the question's doing: a rate limit, or the start of a worker."""
        started = time.monotonic()
        try:
            yield
        finally:
            self._deadline += time.monotonic() - started

    def check_time(self) -> None:
        if self.seconds_left <= 0:
            raise LimitError(
                f"The question took longer than the limit of {self.seconds:g} s. Narrow it, or "
                "raise the deadline: TEMPQA_TIMEOUT, or `timeout` in a pipeline."
            )

    def check_memory(self, used_bytes: int) -> None:
        if used_bytes > self.megabytes * 10**6:
            raise LimitError(
                f"The question needed more memory than the limit of {self.megabytes:,g} MB. "
                "Narrow it, or raise `memory` in a pipeline."
            )
