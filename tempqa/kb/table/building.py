"""Makes a KB of tables, by themselves or beside RDF."""

import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pyoxigraph as ox

from tempqa.common.batching import batches
from tempqa.common.memory import no_collecting
from tempqa.kb.engine import runner
from tempqa.kb.engines.oxigraph import OxigraphEngine, temporary_folder
from tempqa.kb.names.index import NameIndex
from tempqa.kb.names.tables import index_names
from tempqa.kb.schema import Schema
from tempqa.kb.table.book import Book
from tempqa.kb.table.joining import join
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.table.triples import table_triples
from tempqa.read.tables.model import Table

_BATCH = 500_000
_MOST_IN_MEMORY = 50_000  # cells


def schema_with(tables: Sequence[Table], rdf: Schema | None, store: ox.Store) -> TableSchema:
    if rdf is None:
        return TableSchema(Book(tuple(tables)))
    return TableSchema(join(tables, rdf, runner(OxigraphEngine(store), rdf.prefixes)), rdf)


@no_collecting()
def add_rows(schema: TableSchema, store: ox.Store) -> int:
    """Returns the number of triples."""
    count, written = 0, Future[None]()
    written.set_result(None)
    with ThreadPoolExecutor(1) as writer:  # it writes while the next batch is made
        for batch in batches(table_triples(schema.book, schema.day), _BATCH):
            written.result()
            written = writer.submit(store.bulk_load, "".join(batch), ox.RdfFormat.N_TRIPLES)
            count += len(batch)
    written.result()
    return count


@no_collecting()
def open_table(name: str, tables: Sequence[Table]) -> TableKB:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    schema, engine = TableSchema(Book(tuple(tables))), OxigraphEngine(store := ox.Store())
    index_names(database, engine, schema)
    if sum(len(table.lines) * len(table.columns) for table in tables) <= _MOST_IN_MEMORY:
        return TableKB(name, schema, engine, NameIndex(database), add_rows(schema, store))
    with temporary_folder() as (folder, remove_with):
        triples = _write(schema, folder)
        remove_with(engine := OxigraphEngine(ox.Store.read_only(str(folder)), folder))
    return TableKB(name, schema, engine, NameIndex(database), triples)


def _write(schema: TableSchema, folder: Path) -> int:
    store = ox.Store(folder)  # it closes on return
    triples = add_rows(schema, store)
    store.optimize()
    store.flush()
    return triples
