"""From what a user names with --kb to a KB of facts, or to a collection of documents."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Union

from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.opening import KBSource, open_kb, or_default
from tempqa.kb.sample import SAMPLES
from tempqa.kb.schemas import SchemaChoice
from tempqa.read.tables.sources import TableOptions
from tempqa.store.folder import is_store, read_manifest

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from tempqa.passages.collection import Collection

Source = Union[KBSource, "Collection"]
Documents = Union[str, os.PathLike[str], "Collection"]


def open_source(
    source: Source = None, schema: SchemaChoice = None, table: TableOptions | None = None
) -> "KnowledgeBase | Collection":
    if _is_collection(source):
        return source
    source = or_default(source)
    if isinstance(source, str | os.PathLike) and source not in ("", "wikidata", *SAMPLES):
        return _documents(Path(source), schema, table) or open_kb(source, schema, table)
    return open_kb(source, schema, table)


def open_documents(source: Documents, options: TableOptions | None = None) -> "Collection":
    """A store of documents, a folder of them, or one."""
    if not isinstance(source, str | os.PathLike):
        return source
    if not os.path.exists(source):
        raise InputError(f"There is no file or folder {os.fspath(source)}.")
    if not (found := _documents(Path(source), "documents", options)):
        raise InputError(f"{os.fspath(source)} holds no documents.")
    return found


def _is_collection(source: object) -> "TypeIs[Collection]":
    module = sys.modules.get("tempqa.passages.collection")
    return module is not None and isinstance(source, module.Collection)


def _documents(
    path: Path, schema: SchemaChoice, options: TableOptions | None
) -> "Collection | None":
    # The imports are late, since a store of facts needs none of them, and numpy is slow.
    if is_store(path):
        if read_manifest(path).schema != "documents":
            return None
        from tempqa.passages.store import open_store

        return open_store(path, schema)
    from tempqa.kb.events.files import is_numbered
    from tempqa.kb.loading.rdf_files import is_data_file
    from tempqa.read.documents.folders import document_files

    if schema is None and is_numbered(path):
        return None
    if not (os.path.exists(path) and (files := document_files([path], schema, is_data_file))):
        return None
    from tempqa.passages.store import in_memory

    return in_memory(str(path), files, options.encoding if options else None)
