"""Takes items some at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
_AHEAD = 5_000


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def read_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items. Steps that take turns item by item push each other out of the CPU's cache."""
    return chain.from_iterable(batches(items, _AHEAD))
