"""From what a user calls a KB to the KB."""

import csv
import os
import sqlite3
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Union

import pyoxigraph as ox

from tempqa.common.addresses import is_url
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb import sample
from tempqa.kb.engine import Engine
from tempqa.kb.engines.oxigraph import OxigraphEngine
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.names.index import NameIndex
from tempqa.kb.names.tables import index_names
from tempqa.kb.schemas import SchemaChoice, check_choice, find_schema
from tempqa.kb.store import open_store
from tempqa.read.tables.frames import grid_of, is_frame
from tempqa.read.tables.sources import Grid, TableOptions, is_table_file
from tempqa.store.folder import is_store

if TYPE_CHECKING:
    import pandas
    import rdflib

KBSource = Union[
    str, os.PathLike[str], "rdflib.Graph", "pandas.DataFrame", Grid, KnowledgeBase, None
]


def or_default(source: KBSource) -> KBSource:
    return (os.environ.get("TEMPQA_KB") or "sample") if source is None else source


def open_kb(
    source: KBSource = None, schema: SchemaChoice = None, table: TableOptions | None = None
) -> KnowledgeBase:
    if isinstance(source := or_default(source), KnowledgeBase):
        return source
    if is_frame(source):
        return _of_frame(grid_of(source), schema, table)
    if isinstance(source, str | os.PathLike) and (log := _of_events(source, schema, table)):
        return log
    is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)
    if isinstance(source, Grid) or (is_file and (is_table_file(str(source)) or schema == "table")):
        return _of_table(source if isinstance(source, Grid) else Path(str(source)), schema, table)
    check_choice(schema)
    if "rdflib" in sys.modules and isinstance(source, sys.modules["rdflib"].Graph):
        return _of_graph(source, schema)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"A KB is a name, a path, a URL, a DataFrame or an rdflib.Graph, not a "
            f"{type(source).__name__}."
        )
    if source == "wikidata" or is_url(source):
        return _remote(str(source), schema)
    store, path = ox.Store(), Path(source)
    if isinstance(source, str) and source in sample.SAMPLES:
        store.extend(sample.SAMPLES[source]())
        return _in_memory(source, OxigraphEngine(store), schema, caveat=sample.CAVEAT)
    if is_store(path):
        return open_store(path, schema)
    if os.path.isfile(path):
        from tempqa.kb.loading.building import add_files  # late, with the readers of every format
        from tempqa.kb.loading.rdf_files import rdf_files

        add_files(store, rdf_files([path]), encoding=table.encoding if table else None)
        return _in_memory(str(path), OxigraphEngine(store), schema, store)
    if source and os.path.isdir(path):
        raise InputError(f"{path} is not a store. Build one with `tempqa load FILE... --into DIR`.")
    raise InputError(
        f"There is no KB {os.fspath(source)!r}. Name {', '.join(sample.SAMPLES)}, wikidata, "
        "a store's folder, an RDF file, a table, documents or the URL of a SPARQL endpoint."
    )


def _remote(source: str, schema: SchemaChoice) -> KnowledgeBase:
    from tempqa.kb.remote import opening  # its libraries are slow to import

    if source != "wikidata":
        return opening.open_endpoint(source, schema)
    if schema not in (None, "wikidata"):
        raise InputError("Live Wikidata has only its own schema.")
    return opening.open_wikidata()


def _of_events(
    source: str | os.PathLike[str], schema: SchemaChoice, options: TableOptions | None
) -> KnowledgeBase | None:
    if source in ("wikidata", *sample.SAMPLES) or not os.path.exists(source):
        return None
    if is_store(path := Path(source)):
        return None
    from tempqa.kb.events.files import are_logs

    if not are_logs([path], schema, options.encoding if options else None):
        return None
    from tempqa.kb.events.knowledge_base import open_log

    return open_log(path, options or TableOptions())


def _of_frame(grid: Grid, schema: SchemaChoice, options: TableOptions | None) -> KnowledgeBase:
    from tempqa.kb.events.columns import is_a_log
    from tempqa.kb.events.files import SAMPLED_ROWS

    if schema != "events" and (schema or not is_a_log(grid.rows[:SAMPLED_ROWS])):
        return _of_table(grid, schema, options)
    with TemporaryDirectory() as folder:  # a log is read from its file
        with (path := Path(folder, "DataFrame.csv")).open(
            "w", encoding="utf-8", newline=""
        ) as file:
            csv.writer(file).writerows(grid.rows)
        log = open_kb(path, "events", replace(options or TableOptions(), encoding="utf-8"))
    log.rename(grid.name)
    return log


def _of_table(
    source: Grid | Path, schema: SchemaChoice, options: TableOptions | None
) -> KnowledgeBase:
    from tempqa.kb.table.building import open_table
    from tempqa.read.tables.reading import read_tables, tables_of

    if schema not in (None, "table"):
        raise InputError("A table has only its own schema.")
    if isinstance(source, Grid):
        return open_table(source.name, tables_of(source, options or TableOptions()))
    return open_table(str(source), read_tables(source, options or TableOptions()))


def _of_graph(graph: "rdflib.Graph", schema: SchemaChoice) -> KnowledgeBase:
    from tempqa.kb.engines.rdflib_graph import RdflibEngine, copy_if_unusable

    store = copy_if_unusable(graph)
    engine = RdflibEngine(graph) if store is None else OxigraphEngine(store)
    return _in_memory("an rdflib graph", engine, schema, store)


def _in_memory(
    name: str,
    engine: Engine,
    choice: SchemaChoice,
    own_copy: ox.Store | None = None,
    *,
    caveat: str = "",
) -> KnowledgeBase:
    schema = find_schema(engine, name, choice, own_copy)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    index_names(database, engine, schema)
    return KnowledgeBase(name, schema, engine, NameIndex(database), caveat=caveat)
