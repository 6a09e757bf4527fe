"""A KB that is a log, and the files in which it lies."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import msgspec
import pyoxigraph as ox

from tempqa.kb.engine import runner
from tempqa.kb.engines.oxigraph import OxigraphEngine, temporary_folder
from tempqa.kb.events import vocabulary as v
from tempqa.kb.events.building import LogWriter
from tempqa.kb.events.schema import EventSchema
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.names.index import NameIndex
from tempqa.kb.names.tables import build_tables
from tempqa.kb.store import NAMES, TRIPLES
from tempqa.read.tables.sources import TableOptions

_SUMMARY = "events.json"


class EventLog:
    """What the linker asks of a log: see `kb.log.Log`."""

    view: object = None

    def __init__(self, schema: EventSchema, store: ox.Store) -> None:
        self._store, self.has_periods = store, schema.summary.has_periods
        self.relations: Mapping[str, int] = {
            iri: relation.events for iri, relation in schema.summary.relations.items()
        }

    @cached_property
    def parties(self) -> Mapping[str, str]:
        named = self._store.quads_for_pattern(None, ox.NamedNode(v.NAME), None)
        return dict(sorted((quad.subject.value, quad.object.value) for quad in named))  # type: ignore[union-attr]

    def has(self, subject: str | None, relation: str, other: str | None) -> bool:
        pattern = (iri and ox.NamedNode(iri) for iri in (subject, relation, other))
        return next(self._store.quads_for_pattern(*pattern), None) is not None  # type: ignore[arg-type]


class EventKB(KnowledgeBase):
    def __init__(self, name: str, data: Path, triples: int) -> None:
        summary = msgspec.json.decode((data / _SUMMARY).read_bytes(), type=v.Summary)
        folder, schema = (data / TRIPLES).absolute(), EventSchema(summary)
        store = ox.Store.read_only(str(folder))
        engine, lexicon = OxigraphEngine(store, folder), NameIndex.read(data / NAMES)
        super().__init__(name, schema, engine, lexicon, triples=triples)
        self.log, self._files = EventLog(schema, store), summary.files

    def source(self, node: str) -> str:
        place = v.place_of(node)
        return f"{self._files[place[0]]}#row={place[1]}" if place else node

    def place_in_a_log(self, node: str) -> tuple[int, ...]:
        return v.place_of(node) or ()


def fill(sources: Sequence[Path], options: TableOptions, data: Path) -> tuple[int, int, v.Summary]:
    """Returns the numbers of triples and of names too."""
    writer, store = LogWriter(sources, options), ox.Store(data / TRIPLES)
    triples, summary = writer.write(store), writer.summary()
    store.optimize()
    store.flush()
    (data / _SUMMARY).write_bytes(msgspec.json.encode(summary))
    namings = EventSchema(summary).namings(runner(OxigraphEngine(store)))
    with closing(sqlite3.connect(data / NAMES)) as database:
        return triples, build_tables(database, namings, writer.parties.items()), summary


def open_log(source: Path, options: TableOptions) -> EventKB:
    with temporary_folder() as (data, remove_with):
        kb = EventKB(str(source), data, fill([source], options, data)[0])
        remove_with(kb.engine)
    return kb
