"""Opens the triples and names of a store, as `building` wrote them."""

import json
from pathlib import Path

import pyoxigraph as ox

from tempqa.common.errors import InputError, KBError
from tempqa.kb.engines.oxigraph import OxigraphEngine
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.names.index import NameIndex
from tempqa.kb.schemas import SchemaChoice, stored_schema
from tempqa.store.folder import stored_data

LAYOUT, NAMES, TABLES, TRIPLES = "layout.json", "names.sqlite", "tables.json", "triples"


def open_store(folder: Path, choice: SchemaChoice = None) -> KnowledgeBase:
    """Open a store read-only, as any number of processes may at once."""
    manifest, data = stored_data(folder, choice)
    if manifest.schema == "documents":
        raise InputError(f"The store {folder} holds documents, and this needs a KB of facts.")
    book = None
    try:
        if manifest.schema == "events":
            from tempqa.kb.events.knowledge_base import EventKB

            (log := EventKB(str(folder), data, manifest.triples)).guarded.prepare()
            return log
        schema = stored_schema(manifest.schema, data / LAYOUT)
        if manifest.schema == "table" or (data / TABLES).exists():
            from tempqa.kb.table.book import Book  # late, as most stores have no tables

            book = Book.from_json(json.loads((data / TABLES).read_text(encoding="utf-8")))
        triples = (data / TRIPLES).absolute()
        store = None if manifest.endpoint else ox.Store.read_only(str(triples))
    except (OSError, RuntimeError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise KBError(f"The store {folder} is damaged ({error}). Load it again.") from error
    lexicon = NameIndex.read(data / NAMES)
    if store is None:
        from tempqa.kb.remote.opening import open_indexed

        return open_indexed(str(folder), str(manifest.endpoint), schema, lexicon)
    engine = OxigraphEngine(store, triples)
    if book:
        from tempqa.kb.table.knowledge_base import TableKB
        from tempqa.kb.table.schema import TableSchema

        tables = TableSchema(book, None if manifest.schema == "table" else schema)
        kb: KnowledgeBase = TableKB(str(folder), tables, engine, lexicon, manifest.triples)
    else:
        kb = KnowledgeBase(str(folder), schema, engine, lexicon, triples=manifest.triples)
    kb.guarded.prepare()  # now, since a load may replace the store before the first question
    return kb
