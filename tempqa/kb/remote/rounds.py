"""Turns the many small things that the stages ask of a KB into a few requests.

While the stages work `in_rounds`, whatever is not at hand is noted and stands as empty. At the end
all that was noted is fetched at once, and the work is done again, until it lacks nothing. So the
number of requests is the depth to which one look-up depends on another, and not their count.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Generic, TypeVar

from tempqa.common.copying import replace
from tempqa.kb.schema import Run
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Row, Select, Var

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Done = TypeVar("Done")

_REQUEST = Var("request")


class _Lacking(Exception):
    """Work cannot go on until what it has asked for is fetched."""


class Rounds:
    def __init__(self, run: Run) -> None:
        self._run, self.is_deferring = run, False
        self._lookups: list[Lookup[Any, Any]] = []

    def lookup(
        self, fetch: Callable[[Run, list[Key]], Mapping[Key, Item]], empty: Item
    ) -> "Lookup[Key, Item]":
        self._lookups.append(lookup := Lookup(self, fetch, empty))
        return lookup

    def in_rounds(self, work: Callable[[], Done]) -> Done:
        """`work` is repeated, so it must leave nothing behind from a try that lacked something."""
        was_deferring, self.is_deferring = self.is_deferring, True
        try:
            while True:
                try:
                    done = work()
                    if not self._lacks():
                        return done
                except _Lacking:
                    pass
                except Exception:
                    if not self._lacks():
                        raise
                self._fetch()
        finally:
            self.is_deferring = was_deferring

    def settle(self) -> None:
        """Begin the work again, if it has lacked anything so far that cannot wait."""
        if self.is_deferring and any(lookup.lacking - lookup.can_wait for lookup in self._lookups):
            raise _Lacking

    def noted(self) -> None:
        while not self.is_deferring and self._lacks():
            self._fetch()

    def _lacks(self) -> bool:
        return any(lookup.lacking for lookup in self._lookups)

    def _fetch(self) -> None:
        """Each lookup gets as far as its next query, and those queries are sent as one."""
        answered: dict[Select, list[Row]] = {}
        asked: list[Select] = []

        def run(query: Select) -> Iterator[Row]:
            if query not in answered:
                asked.append(query)
                raise _Lacking
            return iter(answered[query])

        taken = [(lookup, lookup.take()) for lookup in self._lookups]
        jobs = [partial(lookup.fill, run, keys) for lookup, keys in taken if keys]
        while jobs := [job for job in jobs if not _finishes(job)]:
            answered |= _run_as_one(self._run, list(dict.fromkeys(asked)))
            asked.clear()


class Lookup(Generic[Key, Item]):
    """What has been fetched of one sort. `fetch` may return more than it is asked for."""

    def __init__(
        self, rounds: Rounds, fetch: Callable[[Run, list[Key]], Mapping[Key, Item]], empty: Item
    ) -> None:
        self._rounds, self._fetch, self._empty = rounds, fetch, empty
        self.items: dict[Key, Item] = {}
        self.lacking: set[Key] = set()
        #: Likely to be asked for. They come with the next round, but are no reason for one.
        self.welcome: set[Key] = set()
        #: The work goes on to its end without these, so that later parts of it share their round.
        self.can_wait: set[Key] = set()

    def get(self, keys: Iterable[Key]) -> dict[Key, Item]:
        keys = list(keys)
        self.lacking.update(key for key in keys if key not in self.items)
        self._rounds.noted()
        return {key: self.items.get(key, self._empty) for key in keys}

    def take(self) -> list[Key]:
        """In an order that depends on nothing else, so that a cached request is found again."""
        keys = sorted((self.lacking | self.welcome) - self.items.keys(), key=repr)
        self.lacking, self.welcome = set(), set()
        return keys

    def fill(self, run: Run, keys: list[Key]) -> None:
        self.items = dict.fromkeys(keys, self._empty) | dict(self._fetch(run, keys)) | self.items


def each_with_its_rows(run: Run, queries: list[Select]) -> dict[Select, list[Row]]:
    """A lookup's `fetch`, for queries of any kind. They are all sent with the same round."""
    found: dict[Select, list[Row]] = {}
    for query in queries:
        with suppress(_Lacking):
            found[query] = list(run(query))
    if len(found) < len(queries):
        raise _Lacking
    return found


def _finishes(job: Callable[[], None]) -> bool:
    try:
        job()
    except _Lacking:
        return False
    return True


def _run_as_one(run: Run, queries: list[Select]) -> dict[Select, list[Row]]:
    if len(queries) == 1:
        return {queries[0]: list(run(queries[0]))}
    numbered = [
        replace(query, columns=(Bind(t.integer(number), _REQUEST), *query.columns))
        for number, query in enumerate(queries)
    ]
    columns = (c.var if isinstance(c, Bind) else c for query in numbered for c in query.columns)
    found: dict[Select, list[Row]] = {query: [] for query in queries}
    for row in run(Select(tuple(dict.fromkeys(columns)), (t.union(numbered),))):
        found[queries[int(row.pop(_REQUEST.name).value)]].append(row)
    return found
