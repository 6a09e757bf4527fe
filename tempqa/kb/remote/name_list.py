"""Finds a part of a name on an endpoint that has no search, if its names are few enough to list.

To have the endpoint match the words would make it read every name, however many there are.
"""

import threading
from collections.abc import Iterator

from tempqa.common.text import content, fold
from tempqa.kb.remote.endpoint import Endpoint, EndpointEngine
from tempqa.kb.schema import Schema
from tempqa.sparql.printer import to_text
from tempqa.sparql.terms import Iri, Select, Triple, Var

MOST_NAMES = 50_000  # for each predicate
_PAGE = 1_000
_HITS = 120
_THING, _NAME, _LINK, _VALUE = map(Var, ("thing", "name", "link", "value"))


class NameList:
    """It is read when it is first needed, and then serves every question."""

    def __init__(self, endpoint: Endpoint, schema: Schema) -> None:
        self._engine, self._schema = EndpointEngine(endpoint), schema
        self._lock = threading.Lock()
        self._names: dict[tuple[str, str], str] | None = None
        #: Known once a search has been tried.
        self.is_too_long = False

    def with_words(self, phrase: str) -> list[tuple[str, str]]:
        """(IRI, name) where the name has the phrase's words."""
        with self._lock:
            if self._names is None:
                self._names = {pair: "".join(fold(pair[1])) for pair in self._read()}
        words = content(fold(phrase))
        found = (pair for pair, text in self._names.items() if all(w in text for w in words))
        return sorted(found, key=lambda pair: (len(pair[1]), pair))[:_HITS] if words else []

    def _read(self) -> Iterator[tuple[str, str]]:
        triples = [Triple(_THING, Iri(link), _NAME) for link in self._schema.name_links]
        queries = [Select((_THING, _NAME), (triple,)) for triple in triples]
        queries = queries or [Select((_THING, _LINK, _VALUE), (Triple(_THING, _LINK, _VALUE),))]
        texts = [to_text(query, self._schema.prefixes) for query in queries]
        self.is_too_long = any(self._engine.has_more_rows(text, MOST_NAMES) for text in texts)
        for text in () if self.is_too_long else texts:
            for row in self._engine.in_pages(text, _PAGE):
                if isinstance(thing := row["thing"], Iri):
                    yield thing.value, row.get("name", thing).value
