"""A store: a folder with a manifest, which names the subfolder that holds the data.

A load fills a new subfolder and then replaces the manifest, so readers see the old KB or the new.
"""

import json
import os
import shutil
import sqlite3
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from tempqa.errors import InputError, KBError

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
    return os.path.isfile(folder / MANIFEST)


def write_store(folder: Path, fill: Callable[[Path], Manifest]) -> Manifest:
    """`fill` writes the data into the empty folder that it is given."""
    from filelock import FileLock, Timeout  # slow to import, and only loading needs it

    check_destination(folder)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            try:
                _remove_unused_data(folder)
                data = folder / f"{_DATA_PREFIX}{uuid.uuid4().hex[:12]}"
                data.mkdir()
                manifest = fill(data)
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


def stored_data(folder: Path, schema: object) -> tuple[Manifest, Path]:
    """`schema` is the one that the user asks for, if any."""
    manifest = read_manifest(folder)
    if schema not in (None, manifest.schema):
        raise InputError(
            f"The store {folder} was built with the schema {manifest.schema}. To change that, "
            "give --schema to `tempqa load`."
        )
    return manifest, folder / manifest.data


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
