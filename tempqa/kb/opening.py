"""From what a user calls a KB to the KB."""

import os
import sqlite3
from pathlib import Path

import pyoxigraph as ox

from tempqa.errors import InputError
from tempqa.kb import sample
from tempqa.kb.building import add_files, detect_schema, index_names, named_schema
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.name_index import NameIndex
from tempqa.kb.oxigraph import OxigraphEngine
from tempqa.kb.rdf_files import rdf_files
from tempqa.kb.store import MANIFEST, open_store

KBSource = str | os.PathLike[str] | KnowledgeBase | None


def open_kb(source: KBSource = None, schema: str | None = None) -> KnowledgeBase:
    """Open `sample`, a store or an RDF file. The default is $TEMPQA_KB, or else the sample."""
    if isinstance(source, KnowledgeBase):
        return source
    if source is None:
        source = os.environ.get("TEMPQA_KB") or "sample"
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A KB is given by its name or path, not as a {type(source).__name__}.")
    store = ox.Store()
    if source == "sample":
        store.extend(sample.wikidata_triples())
        return _in_memory("sample", store, schema, sample.CAVEAT)
    path = Path(source)
    if os.path.isfile(path / MANIFEST):
        return open_store(path, schema)
    if os.path.isfile(path):
        add_files(store, rdf_files([path]))
        return _in_memory(str(path), store, schema)
    if source and os.path.isdir(path):
        raise InputError(f"{path} is not a store. Build one with `tempqa load FILE... --into DIR`.")
    raise InputError(
        f"There is no KB {os.fspath(source)!r}. Name `sample`, a store's folder or an RDF file."
    )


def _in_memory(name: str, store: ox.Store, layout: str | None, caveat: str = "") -> KnowledgeBase:
    engine = OxigraphEngine(store)
    schema = named_schema(layout) if layout else detect_schema(engine, name)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    index_names(database, engine, schema)
    return KnowledgeBase(name, schema, engine, NameIndex(database), caveat=caveat)
