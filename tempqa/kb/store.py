"""A KB on disk.

A store is a folder with a manifest, which names the subfolder that holds the data. A load
fills a new subfolder and then replaces the manifest, so readers see the old KB or the new one.
"""

import json
import logging
import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import pyoxigraph as ox

from tempqa.errors import InputError, KBError
from tempqa.kb.building import Progress, add_files, index_names
from tempqa.kb.engine import Engine
from tempqa.kb.freebase import FreebaseSchema
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.layout import PlainSchema
from tempqa.kb.layout.model import Layout
from tempqa.kb.name_index import NameIndex
from tempqa.kb.oxigraph import OxigraphEngine
from tempqa.kb.rdf_files import LANGUAGES, checked_languages, rdf_files
from tempqa.kb.remote.environment import checked_url, is_url, shown_url
from tempqa.kb.schema import Schema
from tempqa.kb.schemas import SchemaChoice, check_choice, find_schema, stored_schema
from tempqa.kb.table.book import Book
from tempqa.kb.table.building import add_rows, schema_with
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.wikidata import WikidataSchema
from tempqa.tables.sources import TableOptions, is_table_file

FORMAT = 1
MANIFEST = "tempqa-store.json"
_LOCK = "tempqa-store.lock"
_DATA_PREFIX = "tempqa-data-"
_LAYOUT, _NAMES, _TABLES = "layout.json", "names.sqlite", "tables.json"
#: Where `tempqa pull` keeps the files from which it builds a store.
PULLED = "tempqa-pulled"


@dataclass(frozen=True)
class Manifest:
    format: int
    schema: str
    data: str
    triples: int
    names: int
    #: Set if the triples stay at an endpoint, and the store has only their names.
    endpoint: str | None = None


def load(
    sources: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    into: str | os.PathLike[str],
    *,
    schema: SchemaChoice = None,
    languages: str | Sequence[str] = LANGUAGES,
    progress: Progress | None = None,
    table: TableOptions | None = None,
) -> Manifest:
    """Build a store from files and folders, or a name index from the URL of an endpoint.

    It replaces a store at `into` once it is whole. `languages` are those whose names are kept from
    a dump of Wikidata or Freebase. Tables are read as `table` says, and joined to the rest by name.
    """
    from filelock import FileLock, Timeout  # slow to import, and only loading needs it

    sources = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    urls = [str(source) for source in sources if is_url(source)]
    if urls and len(sources) > 1:
        raise InputError("An endpoint is indexed by itself, with no other source beside it.")
    folder = Path(into)
    files = [] if urls else rdf_files(map(Path, sources), with_tables=True)
    check_choice(schema)
    check_destination(folder)
    job = _Job(schema, checked_languages(languages), progress or (lambda *_: None), table)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            try:
                _remove_unused_data(folder)
                data = folder / f"{_DATA_PREFIX}{uuid.uuid4().hex[:12]}"
                data.mkdir()
                manifest = job.index(urls[0], data) if urls else job.fill(files, data)
                _publish(manifest, folder)
                return manifest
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


def open_store(folder: Path, choice: SchemaChoice = None) -> KnowledgeBase:
    """Open a store read-only, as any number of processes may at once."""
    manifest = read_manifest(folder)
    if choice not in (None, manifest.schema):
        raise InputError(
            f"The store {folder} was built with the schema {manifest.schema}. To change that, "
            "give --schema to `tempqa load`."
        )
    data, layout, book = folder / manifest.data, None, None
    try:
        if manifest.schema not in ("wikidata", "table"):
            layout = Layout.from_json(json.loads((data / _LAYOUT).read_text(encoding="utf-8")))
        if manifest.schema == "table" or (data / _TABLES).exists():
            book = Book.from_json(json.loads((data / _TABLES).read_text(encoding="utf-8")))
        store = None if manifest.endpoint else ox.Store.read_only(str(data / "triples"))
    except (OSError, RuntimeError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise KBError(f"The store {folder} is damaged ({error}). Load it again.") from error
    schema, lexicon = stored_schema(manifest.schema, layout), NameIndex.read(data / _NAMES)
    if store is None:
        from tempqa.kb.remote.opening import open_indexed

        return open_indexed(str(folder), str(manifest.endpoint), schema, lexicon)
    if book:
        tables = TableSchema(book, None if manifest.schema == "table" else schema)
        return TableKB(str(folder), tables, OxigraphEngine(store), lexicon, manifest.triples)
    return KnowledgeBase(
        str(folder), schema, OxigraphEngine(store), lexicon, triples=manifest.triples
    )


@dataclass(frozen=True)
class _Job:
    """Fills a new data folder."""

    choice: SchemaChoice
    languages: tuple[str, ...]
    progress: Progress
    table: TableOptions | None

    def fill(self, files: list[Path], data: Path) -> Manifest:
        from tempqa.tables.reading import read_table

        tables = [read_table(f, self.table or TableOptions()) for f in files if is_table_file(f)]
        rdf = [path for path in files if not is_table_file(path)]
        store = ox.Store(data / "triples")  # it closes on return: nobody may read it until then
        triples, schema = self._fill_rdf(store, rdf, data) if rdf else (0, None)
        if tables or schema is None:
            self.progress("Joining the tables", None)
            schema = schema_with(tables, schema, store)
            (data / _TABLES).write_text(json.dumps(schema.book.to_json()), encoding="utf-8")
        names = self._index_names(OxigraphEngine(store), schema, data)
        if isinstance(schema, TableSchema):
            triples += add_rows(schema, store)
        store.flush()
        return Manifest(FORMAT, schema.name, data.name, triples, names)

    def _fill_rdf(self, store: ox.Store, files: list[Path], data: Path) -> tuple[int, Schema]:
        triples = add_files(store, files, self.progress, self.languages)
        source = str(files[0]) if len(files) == 1 else "The data"
        if not triples:
            raise InputError(f"{source} holds no triples.")
        self.progress("Compacting the store", None)
        store.optimize()
        schema = find_schema(OxigraphEngine(store), source, self.choice, store)
        self._describe(schema, data)
        return triples, schema

    def index(self, url: str, data: Path) -> Manifest:
        from tempqa.kb.remote.endpoint import EndpointEngine
        from tempqa.kb.remote.opening import connect, is_wikimedias

        if is_wikimedias(checked_url(url)):
            raise InputError("Live Wikidata is too large to index. Use `tempqa pull`, or a dump.")
        engine = EndpointEngine(connect(url))
        schema = find_schema(engine, shown_url(url), self.choice)
        self._describe(schema, data)
        names = self._index_names(engine, schema, data)
        return Manifest(FORMAT, schema.name, data.name, 0, names, url)

    def _describe(self, schema: Schema, data: Path) -> None:
        if isinstance(schema, PlainSchema):
            (data / _LAYOUT).write_text(json.dumps(asdict(schema.layout)), encoding="utf-8")
        if isinstance(schema, WikidataSchema | FreebaseSchema):
            schema.languages = frozenset(self.languages)

    def _index_names(self, engine: Engine, schema: Schema, data: Path) -> int:
        for warning in schema.warnings:
            logging.getLogger("tempqa").warning("Warning: %s", warning)
        self.progress("Indexing names", None)
        with closing(sqlite3.connect(data / _NAMES)) as database:
            return index_names(database, engine, schema)


def _publish(manifest: Manifest, folder: Path) -> None:
    draft = folder / manifest.data / MANIFEST
    with draft.open("w", encoding="utf-8") as file:
        json.dump(asdict(manifest), file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / MANIFEST)


def read_manifest(folder: Path) -> Manifest:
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


def check_destination(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        read_manifest(folder)
    elif folder.is_dir():
        if any(
            not path.name.startswith((_LOCK, _DATA_PREFIX, PULLED)) for path in folder.iterdir()
        ):
            raise InputError(f"{folder} holds other files. Load into a new or an empty folder.")
    elif folder.exists():
        raise InputError(f"{folder} is a file. A store is a folder.")


def _remove_unused_data(folder: Path) -> None:
    """Remove what a replaced store, or a load that did not finish, left behind."""
    in_use = read_manifest(folder).data if (folder / MANIFEST).exists() else None
    for data in folder.glob(f"{_DATA_PREFIX}*"):
        if data.name != in_use:
            shutil.rmtree(data, ignore_errors=True)
