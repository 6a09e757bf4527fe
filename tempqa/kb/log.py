"""What the linker may ask of a KB that is a log of events."""

from collections.abc import Mapping
from typing import Protocol


class Log(Protocol):
    """Its relations are few, and a party may be in very many events. So it is probed, not read."""

    #: How many events each relation has.
    relations: Mapping[str, int]
    #: Whether its events last, and have a start and an end.
    has_periods: bool
    #: What the linker has worked out about it, kept from one question to the next.
    view: object

    @property
    def parties(self) -> Mapping[str, str]:
        """The name of each."""
        ...

    def has(self, subject: str | None, relation: str, other: str | None) -> bool:
        """Whether there is such an event. None is anyone."""
        ...
