"""Fills a store: with the triples of files, and with an index of their names."""

import json
import logging
import sqlite3
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import pyoxigraph as ox

from tempqa.common.addresses import checked_url, shown_url
from tempqa.common.errors import InputError
from tempqa.kb.engine import Engine
from tempqa.kb.engines.oxigraph import OxigraphEngine
from tempqa.kb.freebase import FreebaseSchema
from tempqa.kb.layout import PlainSchema
from tempqa.kb.loading.named_graphs import NamedGraphs
from tempqa.kb.loading.rdf_files import LANGUAGES, Lines, add_batch, read_batches
from tempqa.kb.names.tables import index_names
from tempqa.kb.schema import Schema
from tempqa.kb.schemas import SchemaChoice, find_schema
from tempqa.kb.store import LAYOUT, NAMES, TABLES, TRIPLES
from tempqa.kb.table.building import add_rows, schema_with
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.wikidata import WikidataSchema
from tempqa.read.tables.sources import TableOptions, is_table_file
from tempqa.store.folder import FORMAT, Manifest, Progress

_WRITERS = 2


def add_files(
    store: ox.Store,
    files: Sequence[Path],
    progress: Progress | None = None,
    languages: Sequence[str] = LANGUAGES,
    encoding: str | None = None,
) -> int:
    """Add the files' triples to the store, and return how many were read."""
    total, done, triples = sum(path.stat().st_size for path in files) or 1, 0, 0
    # Files share no blank nodes. Renaming them takes memory for each, and one file can do without.
    largest = max(files, key=lambda path: path.stat().st_size, default=None)
    writing: deque[Future[None]] = deque()
    # They write while the next batch is read.
    with ThreadPoolExecutor(_WRITERS) as writers, closing(NamedGraphs()) as graphs:
        for path in files:
            batches = read_batches(path, languages, encoding, renames_blanks=path != largest)
            for batch, position in batches:
                merged = batch if isinstance(batch, Lines) else graphs.merged(batch)
                # Parsed batches are larger, and their parser already keeps a core busy.
                while len(writing) >= (_WRITERS if isinstance(batch, Lines) else 1):
                    writing.popleft().result()
                writing.append(writers.submit(add_batch, store, merged))
                triples += len(batch)
                if progress:
                    progress(f"Read {triples:,} triples", (done + position) / total)
            done += path.stat().st_size
        for write in writing:
            write.result()
        graphs.date_facts(store)
    return triples


@dataclass(frozen=True)
class Filler:
    """Fills a new data folder from files, or with the names of an endpoint."""

    choice: SchemaChoice
    languages: tuple[str, ...]
    progress: Progress
    table: TableOptions | None

    def fill(self, files: list[Path], data: Path) -> Manifest:
        from tempqa.read.tables.reading import read_tables

        options = self.table or TableOptions()
        tables = [own for f in files if is_table_file(f) for own in read_tables(f, options)]
        rdf = [path for path in files if not is_table_file(path)]
        store = ox.Store(data / TRIPLES)  # it closes on return: nobody may read it until then
        triples, schema = self._fill_rdf(store, rdf, data) if rdf else (0, None)
        if tables or schema is None:
            self.progress("Joining the tables", None)
            schema = schema_with(tables, schema, store)
            (data / TABLES).write_text(json.dumps(schema.book.to_json()), encoding="utf-8")
        with ThreadPoolExecutor(1) as compactor:  # on the core that indexing leaves idle
            compacting = compactor.submit(store.optimize)
            names = self._index_names(OxigraphEngine(store), schema, data)
            self.progress("Compacting the store", None)
            compacting.result()
        if isinstance(schema, TableSchema):
            triples += add_rows(schema, store)
            store.optimize()
        store.flush()
        return Manifest(FORMAT, schema.name, data.name, triples, names)

    def fill_log(self, sources: list[Path], data: Path) -> Manifest:
        from tempqa.kb.events.knowledge_base import fill

        self.progress("Reading the events", None)
        triples, names, summary = fill(sources, self.table or TableOptions(), data)
        for warning in summary.warnings:
            logging.getLogger("tempqa").warning("Warning: %s", warning)
        return Manifest(FORMAT, "events", data.name, triples, names)

    def _fill_rdf(self, store: ox.Store, files: list[Path], data: Path) -> tuple[int, Schema]:
        encoding = self.table.encoding if self.table else None
        triples = add_files(store, files, self.progress, self.languages, encoding)
        source = str(files[0]) if len(files) == 1 else "The data"
        if not triples:
            raise InputError(f"{source} holds no triples.")
        self.progress("Finding the schema", None)
        schema = find_schema(OxigraphEngine(store), source, self.choice, store)
        self._describe(schema, data)
        return triples, schema

    def index(self, url: str, data: Path) -> Manifest:
        from tempqa.kb.remote.credentials import stored_url
        from tempqa.kb.remote.endpoint import EndpointEngine
        from tempqa.kb.remote.opening import connect, is_wikimedias

        if is_wikimedias(checked_url(url)):
            raise InputError("Live Wikidata is too large to index. Use `tempqa pull`, or a dump.")
        engine = EndpointEngine(connect(url))
        schema = find_schema(engine, shown_url(url), self.choice)
        self._describe(schema, data)
        names = self._index_names(engine, schema, data)
        return Manifest(FORMAT, schema.name, data.name, 0, names, stored_url(url))

    def _describe(self, schema: Schema, data: Path) -> None:
        if isinstance(schema, PlainSchema):
            (data / LAYOUT).write_text(json.dumps(asdict(schema.layout)), encoding="utf-8")
        if isinstance(schema, WikidataSchema | FreebaseSchema):
            schema.languages = frozenset(self.languages)

    def _index_names(self, engine: Engine, schema: Schema, data: Path) -> int:
        for warning in schema.warnings:
            logging.getLogger("tempqa").warning("Warning: %s", warning)
        self.progress("Indexing names", None)
        with closing(sqlite3.connect(data / NAMES)) as database:
            return index_names(database, engine, schema)
