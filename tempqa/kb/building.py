"""The two steps that make a KB of RDF: filling an Oxigraph store, and indexing its names."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyoxigraph as ox

from tempqa.errors import InputError
from tempqa.kb.engine import Engine
from tempqa.kb.name_tables import build_tables
from tempqa.kb.rdf_files import read_batches
from tempqa.kb.schema import Run, Schema
from tempqa.kb.wikidata import WikidataSchema
from tempqa.sparql.printer import to_text
from tempqa.sparql.terms import Row, Select

#: Told what is being done, and how much of that is done, from 0 to 1, where that is known.
Progress = Callable[[str, float | None], None]

SCHEMAS: dict[str, Callable[[], Schema]] = {"wikidata": WikidataSchema}


def add_files(store: ox.Store, files: Sequence[Path], progress: Progress | None = None) -> int:
    """Add the files' triples to the store, and return how many were read."""
    total, done, triples = sum(path.stat().st_size for path in files) or 1, 0, 0
    with ThreadPoolExecutor(1) as writer:  # one batch is written while the next is parsed
        writing = writer.submit(lambda: None)
        for path in files:
            for batch, position in read_batches(path):
                writing.result()
                writing = writer.submit(store.bulk_extend, batch)
                triples += len(batch)
                if progress:
                    progress(f"Read {triples:,} triples", (done + position) / total)
            done += path.stat().st_size
        writing.result()
    return triples


def named_schema(name: str) -> Schema:
    if name not in SCHEMAS:
        raise InputError(f"There is no schema {name!r}. The schemas are: {', '.join(SCHEMAS)}.")
    return SCHEMAS[name]()


def detect_schema(engine: Engine, source: str) -> Schema:
    for make in SCHEMAS.values():
        schema = make()
        if schema.fits(_runner(engine, schema)):
            return schema
    raise InputError(
        f"{source} is not in a layout that tempqa reads. It reads Wikidata's, with statement "
        "nodes (p:, ps:), and value nodes (pqv:, psv:) for dates."
    )


def index_names(database: sqlite3.Connection, engine: Engine, schema: Schema) -> int:
    run = _runner(engine, schema)
    return build_tables(database, schema.namings(run), schema.prominence(run))


def _runner(engine: Engine, schema: Schema) -> Run:
    def run(query: Select) -> Iterator[Row]:
        return engine.select(to_text(query, schema.prefixes))

    return run
