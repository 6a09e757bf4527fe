"""Triples and their names in a store: how they are written, and opened."""

import json
import logging
import sqlite3
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import pyoxigraph as ox

from tempqa.errors import InputError, KBError
from tempqa.kb.building import add_files, index_names
from tempqa.kb.engine import Engine
from tempqa.kb.freebase import FreebaseSchema
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.layout import PlainSchema
from tempqa.kb.layout.model import Layout
from tempqa.kb.name_index import NameIndex
from tempqa.kb.oxigraph import OxigraphEngine
from tempqa.kb.remote.environment import checked_url, shown_url
from tempqa.kb.schema import Schema
from tempqa.kb.schemas import SchemaChoice, find_schema, stored_schema
from tempqa.kb.table.book import Book
from tempqa.kb.table.building import add_rows, schema_with
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.wikidata import WikidataSchema
from tempqa.store import FORMAT, Manifest, Progress, stored_data
from tempqa.tables.sources import TableOptions, is_table_file

_LAYOUT, _NAMES, _TABLES = "layout.json", "names.sqlite", "tables.json"


def open_store(folder: Path, choice: SchemaChoice = None) -> KnowledgeBase:
    """Open a store read-only, as any number of processes may at once."""
    manifest, data = stored_data(folder, choice)
    if manifest.schema == "documents":
        raise InputError(f"The store {folder} holds documents, and this needs a KB of facts.")
    layout, book = None, None
    try:
        if manifest.schema not in ("wikidata", "table"):
            layout = Layout.from_json(json.loads((data / _LAYOUT).read_text(encoding="utf-8")))
        if manifest.schema == "table" or (data / _TABLES).exists():
            book = Book.from_json(json.loads((data / _TABLES).read_text(encoding="utf-8")))
        store = None if manifest.endpoint else ox.Store.read_only(str(data / "triples"))
    except (OSError, RuntimeError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise KBError(f"The store {folder} is damaged ({error}). Load it again.") from error
    schema, lexicon = stored_schema(manifest.schema, layout), NameIndex.read(data / _NAMES)
    if store is None:
        from tempqa.kb.remote.opening import open_indexed

        return open_indexed(str(folder), str(manifest.endpoint), schema, lexicon)
    if book:
        tables = TableSchema(book, None if manifest.schema == "table" else schema)
        return TableKB(str(folder), tables, OxigraphEngine(store), lexicon, manifest.triples)
    return KnowledgeBase(
        str(folder), schema, OxigraphEngine(store), lexicon, triples=manifest.triples
    )


@dataclass(frozen=True)
class Filler:
    """Fills a new data folder from files, or with the names of an endpoint."""

    choice: SchemaChoice
    languages: tuple[str, ...]
    progress: Progress
    table: TableOptions | None

    def fill(self, files: list[Path], data: Path) -> Manifest:
        from tempqa.tables.reading import read_table

        tables = [read_table(f, self.table or TableOptions()) for f in files if is_table_file(f)]
        rdf = [path for path in files if not is_table_file(path)]
        store = ox.Store(data / "triples")  # it closes on return: nobody may read it until then
        triples, schema = self._fill_rdf(store, rdf, data) if rdf else (0, None)
        if tables or schema is None:
            self.progress("Joining the tables", None)
            schema = schema_with(tables, schema, store)
            (data / _TABLES).write_text(json.dumps(schema.book.to_json()), encoding="utf-8")
        names = self._index_names(OxigraphEngine(store), schema, data)
        if isinstance(schema, TableSchema):
            triples += add_rows(schema, store)
        store.flush()
        return Manifest(FORMAT, schema.name, data.name, triples, names)

    def _fill_rdf(self, store: ox.Store, files: list[Path], data: Path) -> tuple[int, Schema]:
        triples = add_files(store, files, self.progress, self.languages)
        source = str(files[0]) if len(files) == 1 else "The data"
        if not triples:
            raise InputError(f"{source} holds no triples.")
        self.progress("Compacting the store", None)
        store.optimize()
        schema = find_schema(OxigraphEngine(store), source, self.choice, store)
        self._describe(schema, data)
        return triples, schema

    def index(self, url: str, data: Path) -> Manifest:
        from tempqa.kb.remote.endpoint import EndpointEngine
        from tempqa.kb.remote.opening import connect, is_wikimedias

        if is_wikimedias(checked_url(url)):
            raise InputError("Live Wikidata is too large to index. Use `tempqa pull`, or a dump.")
        engine = EndpointEngine(connect(url))
        schema = find_schema(engine, shown_url(url), self.choice)
        self._describe(schema, data)
        names = self._index_names(engine, schema, data)
        return Manifest(FORMAT, schema.name, data.name, 0, names, url)

    def _describe(self, schema: Schema, data: Path) -> None:
        if isinstance(schema, PlainSchema):
            (data / _LAYOUT).write_text(json.dumps(asdict(schema.layout)), encoding="utf-8")
        if isinstance(schema, WikidataSchema | FreebaseSchema):
            schema.languages = frozenset(self.languages)

    def _index_names(self, engine: Engine, schema: Schema, data: Path) -> int:
        for warning in schema.warnings:
            logging.getLogger("tempqa").warning("Warning: %s", warning)
        self.progress("Indexing names", None)
        with closing(sqlite3.connect(data / _NAMES)) as database:
            return index_names(database, engine, schema)
