"""A KB on disk.

A store is a folder with a manifest, which names the subfolder that holds the data. A load
fills a new subfolder and then replaces the manifest, so readers see the old KB or the new one.
"""

import json
import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterable
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import pyoxigraph as ox

from tempqa.errors import InputError, KBError
from tempqa.kb.building import Progress, add_files, detect_schema, index_names, named_schema
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.name_index import NameIndex
from tempqa.kb.oxigraph import OxigraphEngine
from tempqa.kb.rdf_files import rdf_files

FORMAT = 1
MANIFEST = "tempqa-store.json"
_LOCK = "tempqa-store.lock"
_DATA_PREFIX = "tempqa-data-"


@dataclass(frozen=True)
class Manifest:
    format: int
    schema: str
    data: str
    triples: int
    names: int


def load(
    sources: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    into: str | os.PathLike[str],
    *,
    schema: str | None = None,
    progress: Progress | None = None,
) -> Manifest:
    """Build a store from RDF files and folders. It replaces a store at `into` once it is whole."""
    from filelock import FileLock, Timeout  # slow to import, and only loading needs it

    sources = [sources] if isinstance(sources, str | os.PathLike) else sources
    folder, files = Path(into), rdf_files(map(Path, sources))
    if schema:
        named_schema(schema)
    _check_destination(folder)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            try:
                _remove_unused_data(folder)
                return _build(files, folder, schema, progress or (lambda *_: None))
            finally:
                _remove_unused_data(folder)
                if is_new and not (folder / MANIFEST).exists():
                    shutil.rmtree(folder, ignore_errors=True)
    except Timeout:
        raise InputError(f"Another load into {folder} is running.") from None
    except (NotADirectoryError, PermissionError) as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    except (OSError, RuntimeError, sqlite3.Error) as error:
        raise KBError(f"The store {folder} could not be written: {error}") from error


def open_store(folder: Path, schema: str | None = None) -> KnowledgeBase:
    """Open a store read-only, as any number of processes may at once."""
    manifest = _read_manifest(folder)
    data = folder / manifest.data
    try:
        engine = OxigraphEngine(ox.Store.read_only(str(data / "triples")))
    except (OSError, RuntimeError) as error:
        raise KBError(f"The store {folder} is damaged ({error}). Load it again.") from error
    lexicon = NameIndex.read(data / "names.sqlite")
    return KnowledgeBase(str(folder), named_schema(schema or manifest.schema), engine, lexicon)


def _build(
    files: list[Path], folder: Path, schema_name: str | None, progress: Progress
) -> Manifest:
    data = folder / f"{_DATA_PREFIX}{uuid.uuid4().hex[:12]}"
    data.mkdir()
    store = ox.Store(data / "triples")
    triples = add_files(store, files, progress)
    source = str(files[0]) if len(files) == 1 else "The data"
    if not triples:
        raise InputError(f"{source} holds no triples.")
    progress("Compacting the store", None)
    store.optimize()
    engine = OxigraphEngine(store)
    schema = named_schema(schema_name) if schema_name else detect_schema(engine, source)
    progress("Indexing names", None)
    with closing(sqlite3.connect(data / "names.sqlite")) as database:
        names = index_names(database, engine, schema)
    store.flush()
    del engine, store  # closes it: nobody may read a store that is open for writing
    manifest = Manifest(FORMAT, schema.name, data.name, triples, names)
    with (data / MANIFEST).open("w", encoding="utf-8") as draft:
        json.dump(asdict(manifest), draft, indent=2)
        draft.flush()
        os.fsync(draft.fileno())
    (data / MANIFEST).replace(folder / MANIFEST)
    return manifest


def _read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        if fields["format"] != FORMAT:
            raise InputError(
                f"The store {folder} has format {fields['format']}, and this version of tempqa "
                f"reads format {FORMAT}. Upgrade tempqa."
            )
        return Manifest(**fields)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise KBError(
            f"{folder / MANIFEST} is damaged ({error}). Load the KB again, into a new folder."
        ) from error


def _check_destination(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        _read_manifest(folder)
    elif folder.is_dir():
        if any(not path.name.startswith((_LOCK, _DATA_PREFIX)) for path in folder.iterdir()):
            raise InputError(f"{folder} holds other files. Load into a new or an empty folder.")
    elif folder.exists():
        raise InputError(f"{folder} is a file. A store is a folder.")


def _remove_unused_data(folder: Path) -> None:
    """Remove what a replaced store, or a load that did not finish, left behind."""
    in_use = _read_manifest(folder).data if (folder / MANIFEST).exists() else None
    for data in folder.glob(f"{_DATA_PREFIX}*"):
        if data.name != in_use:
            shutil.rmtree(data, ignore_errors=True)
