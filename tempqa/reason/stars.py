"""What is connected to what. networkx would do, but importing it adds a fifth to a cold `ask`."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Stars(Generic[T]):
    """An undirected graph, built of centres and their points."""

    def __init__(self) -> None:
        self._neighbours: dict[T, list[T]] = {}

    def add(self, centre: T, points: Iterable[T]) -> None:
        for point in points:
            self._neighbours.setdefault(centre, []).append(point)
            self._neighbours.setdefault(point, []).append(centre)

    def reached_from(self, start: T) -> list[T]:
        """Breadth first, beginning with `start`."""
        reached, seen = [start], {start}
        for node in reached:
            for neighbour in self._neighbours.get(node, ()):
                if neighbour not in seen:
                    seen.add(neighbour)
                    reached.append(neighbour)
        return reached
