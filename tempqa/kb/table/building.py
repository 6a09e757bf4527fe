"""Makes a KB of tables, by themselves or beside RDF."""

import sqlite3
from collections.abc import Sequence

import pyoxigraph as ox

from tempqa.batching import batches
from tempqa.kb.engine import runner
from tempqa.kb.name_index import NameIndex
from tempqa.kb.name_tables import index_names
from tempqa.kb.oxigraph import OxigraphEngine
from tempqa.kb.schema import Schema
from tempqa.kb.table.book import Book
from tempqa.kb.table.joining import join
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.table.triples import table_triples
from tempqa.memory import no_collecting
from tempqa.tables.model import Table

_BATCH = 200_000


def schema_with(tables: Sequence[Table], rdf: Schema | None, store: ox.Store) -> TableSchema:
    if rdf is None:
        return TableSchema(Book(tuple(tables)))
    return TableSchema(join(tables, rdf, runner(OxigraphEngine(store), rdf.prefixes)), rdf)


@no_collecting()
def add_rows(schema: TableSchema, store: ox.Store) -> int:
    """Returns the number of triples."""
    count = 0
    for batch in batches(table_triples(schema.book, schema.day), _BATCH):
        store.bulk_load("".join(batch), ox.RdfFormat.N_TRIPLES)
        count += len(batch)
    return count


@no_collecting()
def open_table(name: str, tables: Sequence[Table]) -> TableKB:
    store, database = ox.Store(), sqlite3.connect(":memory:", check_same_thread=False)
    schema, engine = schema_with(tables, None, store), OxigraphEngine(store)
    index_names(database, engine, schema)
    triples = add_rows(schema, store)
    return TableKB(name, schema, engine, NameIndex(database), triples)
