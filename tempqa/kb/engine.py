"""Where SPARQL runs."""

from collections.abc import Iterator
from typing import Protocol

from tempqa.sparql.terms import Row


class Engine(Protocol):
    def select(self, query: str) -> Iterator[Row]:
        """The rows of a SELECT query, without their unbound variables. Raises KBError."""
        ...
