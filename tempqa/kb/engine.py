"""Where SPARQL runs."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Protocol

from tempqa.kb.schema import Run
from tempqa.sparql.printer import to_text
from tempqa.sparql.terms import Row

#: What engines get wrong about the years before 1, by their names.
FAULTS_BCE = {
    "rdflib": "cannot compare dateTimes BCE",
    "Virtuoso": "compares dates BCE wrongly, and shifts some by a year as it loads them",
}


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    def select(self, query: str) -> Iterator[Row]:
        """The rows of a SELECT query, without their unbound variables. Raises KBError."""
        ...


def runner(engine: Engine, prefixes: Mapping[str, str] | None = None) -> Run:
    return lambda query: engine.select(to_text(query, prefixes or {}))


def reader(engine: Engine) -> Callable[[tuple[str, int | None]], list[Row]]:
    """It takes a query, and the most rows to read."""
    return lambda job: list(islice(engine.select(job[0]), job[1]))
