"""The two steps that make a KB of RDF: filling an Oxigraph store, and indexing its names."""

import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyoxigraph as ox

from tempqa.kb.engine import Engine, runner
from tempqa.kb.name_tables import build_tables
from tempqa.kb.rdf_files import LANGUAGES, read_batches
from tempqa.kb.schema import Schema
from tempqa.store import Progress


def add_files(
    store: ox.Store,
    files: Sequence[Path],
    progress: Progress | None = None,
    languages: Sequence[str] = LANGUAGES,
) -> int:
    """Add the files' triples to the store, and return how many were read."""
    total, done, triples = sum(path.stat().st_size for path in files) or 1, 0, 0
    with ThreadPoolExecutor(1) as writer:  # one batch is written while the next is parsed
        writing = writer.submit(lambda: None)
        for path in files:
            for batch, position in read_batches(path, languages):
                writing.result()
                writing = writer.submit(store.bulk_extend, batch)
                triples += len(batch)
                if progress:
                    progress(f"Read {triples:,} triples", (done + position) / total)
            done += path.stat().st_size
        writing.result()
    return triples


def index_names(database: sqlite3.Connection, engine: Engine, schema: Schema) -> int:
    run = runner(engine, schema.prefixes)
    return build_tables(database, schema.namings(run), schema.prominence(run))
