"""One request at a time, and no more than a rate allows, across all of a user's processes."""

import json
import logging
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from tempqa.kb.remote.faults import LONGEST_WAIT, Fault

_MINUTE = 60.0
_FASTEST = 200  # a minute: a slower rate lets its first requests through at this one
_WORTH_SAYING = 5  # seconds


class Pace:
    """The file holds the times of the last minute's requests, and any wait that was asked for."""

    def __init__(self, path: Path, per_minute: int) -> None:
        self.per_minute = per_minute
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        except OSError:  # then only this process is paced
            path = Path(tempfile.mkdtemp(), path.name)
        self._path, self._lock = path, FileLock(f"{path}.lock")

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Raises Fault, with no request made, while a long Retry-After has yet to pass."""
        with self._lock:
            times, not_before = self._read()
            if (left := not_before - time.time()) > LONGEST_WAIT:
                raise Fault(
                    f"has asked for no requests for another {left:,.0f} s. Wait until then."
                )
            if times:
                not_before = max(not_before, times[-1] + _MINUTE / max(_FASTEST, self.per_minute))
            if len(times) >= self.per_minute:
                not_before = max(not_before, times[-self.per_minute] + _MINUTE)
            pause(min(_MINUTE, not_before - time.time()))
            times.append(time.time())
            self._write(times, 0)
            try:
                yield
            except Fault as fault:
                if fault.is_told and fault.wait:
                    self._write(times, time.time() + fault.wait)
                raise

    def _read(self) -> tuple[list[float], float]:
        with suppress(OSError, ValueError, TypeError):
            not_before, *times = map(float, json.loads(self._path.read_text()))
            return [at for at in times if 0 <= time.time() - at < _MINUTE], not_before
        return [], 0

    def _write(self, times: list[float], not_before: float) -> None:
        with suppress(OSError):
            self._path.write_text(json.dumps([not_before, *times[-self.per_minute :]]))


def pause(seconds: float) -> None:
    if seconds >= _WORTH_SAYING:
        logging.getLogger("tempqa").warning("Waiting %.0f s, to keep to the rate limit.", seconds)
    time.sleep(max(0.0, seconds))
