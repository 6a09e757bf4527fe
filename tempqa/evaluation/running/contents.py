"""A checksum of what a KB holds, by which `--resume` sees that it has changed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tempqa.kb.sample import SAMPLES
from tempqa.read.documents.folders import document_files
from tempqa.read.tables.sources import Grid, caption_file, is_table_file
from tempqa.store.folder import MANIFEST, is_store


def contents_checksum(*sources: str | Path | Grid | None) -> str:
    """Of files, folders and stores. A remote KB may change at any time, and nothing shows it."""
    digest = hashlib.sha256()
    for source in filter(None, sources):
        if isinstance(source, Grid):
            digest.update(ascii((source.rows, source.caption, source.description)).encode())
        elif source not in ("wikidata", *SAMPLES) and os.path.exists(source):
            for name, path in _files(Path(source)):
                with suppress(OSError), path.open("rb") as file:  # its reader reports that
                    digest.update(os.fsencode(name) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def _files(source: Path) -> Iterator[tuple[str, Path]]:
    if is_store(source):
        found = {"": source / MANIFEST}  # each load names its data anew
    elif source.is_dir():
        found = document_files([source], "documents", is_table_file)
    else:
        found = {"": source, **({"caption": caption_file(source)} if is_table_file(source) else {})}
    return ((name, path) for name, path in found.items() if path.is_file())
