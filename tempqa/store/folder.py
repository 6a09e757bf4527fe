"""A store: a folder with a manifest, which names the subfolder that holds the data.

A load fills a new subfolder and then replaces the manifest, so readers see the old KB or the new.
"""

import gc
import json
import os
import re
import shutil
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import get_type_hints

from tempqa.common.errors import InputError, KBError, NotAnIri
from tempqa.common.files import sync
from tempqa.store.checksums import CHECKSUMS, damage, write_checksums
from tempqa.store.sources import Source, check_sources, record_sources

FORMAT = 1
MANIFEST = "tempqa-store.json"
_LOCK = "tempqa-store.lock"
_DATA_PREFIX = "tempqa-data-"
#: Where `tempqa pull` keeps the files from which it builds a store.
PULLED = "tempqa-pulled"

#: Told what is being done, and how much of that is done, from 0 to 1, where that is known.
Progress = Callable[[str, float | None], None]


@dataclass(frozen=True)
class Manifest:
    """What a store holds."""

    format: int
    schema: str
    data: str
    triples: int = 0
    names: int = 0
    #: Set if the triples stay at an endpoint, and the store has only their names.
    endpoint: str | None = None
    documents: int = 0
    paragraphs: int = 0
    #: The documents that could not be read.
    skipped: int = 0


def is_store(folder: Path) -> bool:
    """Whole or not."""
    return os.path.isfile(folder / MANIFEST) or (
        os.path.isdir(folder) and any(folder.glob(f"{_DATA_PREFIX}*"))
    )


def is_stored(path: Path) -> bool:
    """Whether it is one of a store's own entries, which only a load may write."""
    return path.name.startswith((MANIFEST, _DATA_PREFIX)) and is_store(path.parent)


def write_store(
    folder: Path, fill: Callable[[Path], Manifest], sources: Sequence[Source], *, force: bool
) -> Manifest:
    """`fill` writes the data of the `sources` into the empty folder that it is given."""
    from filelock import FileLock, Timeout  # slow to import, and only loading needs it

    check_destination(folder)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            if not force:
                check_nothing_is_dropped(folder, sources)
            try:
                _remove_unused_data(folder)
                data = folder / f"{_DATA_PREFIX}{uuid.uuid4().hex[:12]}"
                data.mkdir()
                manifest = fill(data)
                record_sources(data, sources)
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
        raise KBError(
            f"The store {folder} could not be written ({error}). Check that there is room, both "
            "there and in the folder for temporary files, and load again."
        ) from error


def stored_data(folder: Path, schema: object) -> tuple[Manifest, Path]:
    """`schema` is the one that the user asks for, if any."""
    manifest = read_manifest(folder)
    if schema not in (None, manifest.schema):
        raise InputError(
            f"The store {folder} was built with the schema {manifest.schema}. To change that, "
            "give --schema to `tempqa load`."
        )
    try:
        _check(folder, manifest)
    except KBError:
        if read_manifest(folder) == manifest:
            raise
        return stored_data(folder, schema)  # a load has just replaced it
    return manifest, folder / manifest.data


def check_in_full(kb: str) -> None:
    """If it is a store, read every byte, which opening a large one has no time for."""
    if is_store(folder := Path(kb)):
        _check(folder, read_manifest(folder), in_full=True)


@contextmanager
def suspecting_damage(*kbs: str) -> Iterator[None]:
    """A changed byte can raise anything, anywhere, and would then look like a bug."""
    try:
        yield
    except Exception as error:
        is_explained = isinstance(error, (InputError, KBError)) and not isinstance(error, NotAnIri)
        for kb in () if is_explained else kbs:
            check_in_full(kb)
        raise


def _check(folder: Path, manifest: Manifest, *, in_full: bool = False) -> None:
    try:
        fault = damage(folder / manifest.data, manifest.schema, in_full=in_full)
    except OSError as error:
        raise KBError(_cannot_read(error)) from error
    if fault:
        raise KBError(f"The store {folder} is damaged ({fault}). Load it again.")


def _cannot_read(error: OSError) -> str:
    return f"{error.filename} cannot be read: {error.strerror}. Check its permissions and its disk."


def _publish(manifest: Manifest, folder: Path) -> None:
    """The new data is on the disk before the rename, and the rename before the old data goes."""
    gc.collect()  # Oxigraph has no `close`, and writes for as long as anything refers to it
    write_checksums(folder / manifest.data, manifest.schema)
    draft = folder / manifest.data / MANIFEST
    draft.write_text(json.dumps(asdict(manifest), indent=2), encoding="utf-8")
    sync(draft)
    sync(folder)
    draft.replace(folder / MANIFEST)
    sync(folder)


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        if type(found := fields["format"]) is not int or found <= FORMAT:
            return _validated(Manifest(**fields))
    except FileNotFoundError:
        raise KBError(
            f"The store {folder} has no {MANIFEST}: it is damaged, or its load has not finished. "
            "Load it again."
        ) from None
    except OSError as error:
        raise KBError(_cannot_read(error)) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise KBError(
            f"{folder / MANIFEST} is damaged ({error}). Load the KB again, into a new folder."
        ) from error
    raise InputError(
        f"The store {folder} has format {found}, and this version of tempqa reads format "
        f"{FORMAT}. Upgrade tempqa."
    )


def _validated(manifest: Manifest) -> Manifest:
    for name, kind in get_type_hints(Manifest).items():
        if not isinstance(value := getattr(manifest, name), kind) or isinstance(value, bool):
            raise ValueError(f"its {name} is {value!r}")
    if manifest.format != FORMAT:
        raise ValueError(f"there is no format {manifest.format}")
    if not re.fullmatch(_DATA_PREFIX + r"[\w-]{1,64}", manifest.data):
        raise ValueError(f"{manifest.data!r} is not one of the store's own folders")
    return manifest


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


def check_nothing_is_dropped(folder: Path, sources: Sequence[Source]) -> None:
    if (folder / MANIFEST).exists() and (data := folder / read_manifest(folder).data).is_dir():
        check_sources(data, sources)


def _remove_unused_data(folder: Path) -> None:
    """Remove what a replaced store, or a load that did not finish, left behind."""
    in_use = read_manifest(folder).data if (folder / MANIFEST).exists() else None
    found = list(folder.glob(f"{_DATA_PREFIX}*"))
    # If the manifest has lost track of the data, a folder with checksums may be the only copy.
    is_lost = in_use not in [data.name for data in found]
    for data in found:
        if data.name != in_use and not (is_lost and (data / CHECKSUMS).exists()):
            shutil.rmtree(data, ignore_errors=True)
