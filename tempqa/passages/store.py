"""Indexes documents, into a store or in memory, and opens the index."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tempqa.common.errors import InputError, KBError
from tempqa.passages.collection import Collection
from tempqa.passages.index import Index, write_index
from tempqa.read.documents.folders import UNREAD, Files
from tempqa.read.documents.model import Document
from tempqa.read.documents.reading import read_document
from tempqa.store.folder import FORMAT, Manifest, Progress, stored_data

_INDEX = "documents.sqlite"


def fill_store(files: Files, encoding: str | None, progress: Progress, data: Path) -> Manifest:
    with closing(sqlite3.connect(data / _INDEX)) as database:
        index = _indexed(
            data.parent.name, _readable(files, encoding, progress), len(files), database
        )
        read, paragraphs = len(index.documents), len(index.lengths)
    counts = {"documents": read, "paragraphs": paragraphs, "skipped": len(files) - read}
    return Manifest(FORMAT, "documents", data.name, endpoint=None, **counts)


def in_memory(name: str, files: Files, encoding: str | None = None) -> Collection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    index = _indexed(name, _readable(files, encoding, lambda *_: None), len(files), database)
    skipped = len(files) - len(index.documents)
    return Collection(name, index, [f"Files that could not be read: {skipped}."] if skipped else [])


def open_store(folder: Path, schema: object = None) -> Collection:
    _, data = stored_data(folder, schema)
    address = f"{(data / _INDEX).absolute().as_uri()}?mode=ro&immutable=1"
    try:
        database = sqlite3.connect(address, uri=True, check_same_thread=False)
    except sqlite3.Error as error:
        raise KBError(f"The store {folder} is damaged ({error}). Load it again.") from None
    return Collection(str(folder), Index(str(folder), database))


def _indexed(
    name: str, read: Iterator[Document], count: int, database: sqlite3.Connection
) -> Index:
    write_index(database, read)
    if not (index := Index(name, database)).documents:
        raise InputError(f"No document could be read, of {count:,}.")
    return index


def _readable(files: Files, encoding: str | None, progress: Progress) -> Iterator[Document]:
    for done, (name, path) in enumerate(files.items(), 1):
        try:
            if path.suffix.lower() in UNREAD:
                raise InputError(f"{path} is in a format that tempqa cannot read. Save it as text.")
            yield read_document(path, name, encoding)
        except InputError as error:
            logging.getLogger("tempqa").warning("Skipped: %s", error)
        progress(f"Read {done:,} of {len(files):,} files", done / len(files))
