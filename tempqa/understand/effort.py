"""A bound on the work of parsing, whose ways multiply with every signal and verb.

It counts steps and not seconds, so that a question has the same readings on every machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_steps_left: ContextVar[int] = ContextVar("steps_left")


class _Exhausted(Exception):
    pass


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """Leave the block early once it has taken this many steps."""
    token = _steps_left.set(steps)
    try:
        yield
    except _Exhausted:
        pass
    finally:
        _steps_left.reset(token)


def step() -> None:
    if (left := _steps_left.get()) <= 0:
        raise _Exhausted
    _steps_left.set(left - 1)
