"""Values, sent to and fro over two pipes."""

import pickle
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any


class Channel:
    """A thread does the reading, since Windows cannot wait on a pipe for a limited time."""

    def __init__(
        self, incoming: IO[bytes], outgoing: IO[bytes], on_end: Callable[[], object] = lambda: None
    ) -> None:
        self._outgoing = outgoing
        self._received: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(incoming, on_end), daemon=True).start()

    def send(self, value: object) -> None:
        """If the other side has gone, `receive` says so."""
        # Pickled twice, so that a value which cannot be rebuilt leaves the stream in step.
        message = pickle.dumps(value)
        with suppress(OSError, ValueError):
            pickle.dump(message, self._outgoing)
            self._outgoing.flush()

    def receive(self, seconds: float | None = None) -> Any:
        """Raises queue.Empty after so many seconds, and EOFError if the other side has gone."""
        return pickle.loads(self._received.get(timeout=seconds))

    def close(self) -> None:
        with suppress(OSError):
            self._outgoing.close()

    def _read(self, incoming: IO[bytes], on_end: Callable[[], object]) -> None:
        try:
            with incoming, suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._received.put(pickle.load(incoming))
        finally:
            on_end()
            self._received.put(b"")
