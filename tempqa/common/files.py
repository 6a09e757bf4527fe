"""Reads a user's text file, however it was saved, and writes one whole or not at all."""

import errno
import gzip
import hashlib
import os
import tomllib
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from tempqa.common.decoding import decoded
from tempqa.common.errors import InputError

MAX_BYTES = 200_000_000
#: The errors that mean that there is no room.
FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_text(path: Path, encoding: str | None = None) -> str:
    return decoded(read_bytes(path), str(path), encoding).text


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    """Unzipped, if it was gzipped."""
    if len(raw := read_opening(path, most + 1)) > most:
        raise InputError(f"{path} is larger than the limit of {most // 10**6} MB.")
    return raw


def read_opening(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            is_gzip = file.peek(2).startswith(b"\x1f\x8b")
            return (gzip.open(file) if is_gzip else file).read(size)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}.") from None


def read_toml(path: Path, encoding: str | None = None) -> dict[str, Any]:
    text = read_text(path, encoding)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    check_writable(path)
    path = Path(os.path.realpath(path))  # a link stays a link
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        sync(draft)
        draft.replace(path)
    except OSError as error:
        raise InputError(cannot_write(path, error)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, would survive a power cut."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some file systems cannot
            raise
    finally:
        os.close(descriptor)


def cannot_write(what: object, error: OSError) -> str:
    advice = " Free some space." if error.errno in FULL else ""
    return f"{what} cannot be written: {error.strerror or error}.{advice}"


def check_writable(path: Path) -> None:
    """So that long work does not fail at its end."""
    if (os.path.exists(path) and not os.path.isfile(path)) or not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")


def check_replaceable(
    path: Path, kind: str, is_own: Callable[[Path], bool], *, force: bool
) -> None:
    """A command replaces only a file of the `kind` that it writes."""
    if not force and os.path.isfile(path) and os.path.getsize(path) and not is_own(path):
        raise InputError(
            f"{path} holds something other than {kind}. Name another file, or give --force to "
            "replace it."
        )


def shipped_folder(name: str) -> Path:
    """A wheel has it within the package, and a checkout at its top."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def cache_folder() -> Path:
    return user_cache_path("tempqa")


def checksum(text: str) -> str:
    """Short: it tells two versions of a file apart, and guards nothing."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
