"""What every request to a server goes through: the cache, the pace, the deadline, the retries."""

import http.client
import json
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import Any

import tenacity

from tempqa.common.budget import Budget
from tempqa.common.cache import DiskCache
from tempqa.common.errors import KBError
from tempqa.kb.remote.faults import LONGEST_WAIT, WHEN_SLOW, Fault, Reply
from tempqa.kb.remote.pace import Pace, pause

MOST_BYTES = 200_000_000
_TRIES = 3


#: Makes one request, giving up after so many seconds.
Send = Callable[[float], Reply]


class Service:
    def __init__(
        self,
        name: str,
        *,
        cache: DiskCache | None = None,
        pace: Pace | None = None,
        secrets: Sequence[str] = (),
    ) -> None:
        self.name, self._cache, self._pace = name, cache, pace
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)
        self._is_failing = False

    def fetch(self, key: str, send: Send, read: Callable[[Reply], Any], budget: Budget) -> Any:
        """What `read` makes of the reply. It raises Fault for a failure, which is never cached."""
        if self._cache and (kept := self._cache.get(key)):
            return json.loads(kept)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: _wait_after(error) <= LONGEST_WAIT),
            # Once the retries have been in vain, the next question does not repeat them.
            stop=tenacity.stop_after_attempt(1 if self._is_failing else _TRIES),
            wait=lambda state: _wait_after(state.outcome and state.outcome.exception()),
            sleep=partial(_wait, budget),
            reraise=True,
        )
        try:
            value = retrying(self._try, send, read, budget)
        except Fault as fault:
            self._is_failing = True
            raise KBError(f"{self.name} {fault}") from None
        self._is_failing = False
        if self._cache:
            self._cache.put(key, json.dumps(value).encode())
        return value

    def _try(self, send: Send, read: Callable[[Reply], Any], budget: Budget) -> Any:
        with ExitStack() as turn:
            if self._pace:
                with budget.paused():
                    turn.enter_context(self._pace.turn())
            try:
                if (left := budget.seconds_left) <= 0:
                    raise TimeoutError
                budget.requests += 1
                return read(self._redacted(_within(left, send)))
            except (OSError, http.client.HTTPException, zlib.error, ValueError) as error:
                raise _fault_of(error, budget) from None

    def _redacted(self, reply: Reply) -> Reply:
        """A server may repeat the credentials in an error, which is then shown."""
        body = reply.body
        if reply.status != 200 or not body.lstrip().startswith(b"{") or b'"bindings"' not in body:
            for secret in self._secrets:
                body = body.replace(secret.encode(), b"***")
        return reply._replace(body=body)


def whole_body(chunks: Iterable[bytes], seconds: float) -> bytes:
    body, until = bytearray(), time.monotonic() + seconds
    for chunk in chunks:
        body += chunk
        if len(body) > MOST_BYTES:
            raise Fault(f"sent more than the limit of {MOST_BYTES // 10**6} MB. {WHEN_SLOW}")
        if time.monotonic() > until:
            raise TimeoutError
    return bytes(body)


def _within(seconds: float, send: Send) -> Reply:
    """A socket's time-out is for one read, so a server that drips could hold a request for ever."""
    outcome: Future[Reply] = Future()

    def work() -> None:
        try:
            outcome.set_result(send(seconds))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome.result(seconds)


def _wait(budget: Budget, seconds: float) -> None:
    with budget.paused():
        pause(seconds)


def _wait_after(error: object) -> float:
    return error.wait if isinstance(error, Fault) and error.wait is not None else float("inf")


def _fault_of(error: BaseException, budget: Budget) -> Fault:
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return Fault(
            f"timed out: the deadline of {budget.seconds:g} s has passed. {WHEN_SLOW} "
            "TEMPQA_TIMEOUT sets the deadline."
        )
    broken = (http.client.IncompleteRead, ConnectionResetError, zlib.error)
    if any(isinstance(cause, broken) for cause in causes):
        return Fault(f"broke off its reply, so the results were cut off. {WHEN_SLOW}", wait=0.5)
    reason = getattr(causes[-1], "strerror", None) or type(causes[-1]).__name__
    return Fault(
        f"cannot be reached ({reason}). Check the address and your network, or use a local KB."
    )
