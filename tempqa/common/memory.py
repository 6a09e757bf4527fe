"""Spares the garbage collector a search that would find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process of our own. By default, a tenth of its time goes on rescanning the caches."""
    gc.set_threshold(50_000)


@contextmanager
def no_collecting() -> Iterator[None]:
    """For making many objects that all last. Looking for garbage among them doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
