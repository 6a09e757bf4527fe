"""Reads one file as a document, whatever its format."""

import re
import stat
from importlib import import_module
from pathlib import Path, PurePosixPath

from tempqa.common.decoding import decoded
from tempqa.common.errors import InputError
from tempqa.common.files import read_bytes
from tempqa.read.documents import captions, plain
from tempqa.read.documents.blocks import Draft, Unreadable, one_line, paragraphs
from tempqa.read.documents.kinds import FORMATS
from tempqa.read.documents.model import Document

MAX_FILE_BYTES = 50_000_000
MAX_TAGS = 2_000_000


def read_document(path: Path, name: str, encoding: str | None = None) -> Document:
    stem = one_line(re.sub("[_-]", " ", PurePosixPath(name).stem))
    try:
        data, kind = _bytes(path), FORMATS.get(path.suffix.lower(), "plain")
        if kind in ("pdf", "word"):  # their libraries are slow to import
            draft, encoding = import_module(f"tempqa.read.documents.{kind}").read(data), ""
        else:
            text, encoding = decoded(data, str(path), encoding)
            draft = _draft(text, kind, stem)
        if not draft.blocks:
            raise Unreadable("is empty: it has no text to read")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except Unreadable as error:
        raise InputError(f"{path} {error}.") from None
    return Document(name, draft.title or stem, paragraphs(draft.blocks), encoding)


def _draft(text: str, kind: str, stem: str) -> Draft:
    if not text.strip():
        return Draft([])
    if kind in ("html", "tei") and text.count("<") > MAX_TAGS:
        raise Unreadable(f"has more than the limit of {MAX_TAGS:,} tags")
    # The parsers of markup are slow to import.
    if kind == "markdown":
        from tempqa.read.documents import markdown

        return markdown.read(text)
    if kind == "html":
        from tempqa.read.documents import pages

        return pages.read(text)
    if kind == "tei":
        from tempqa.read.documents import tei

        return tei.read(text)
    return captions.read(text) if kind == "captions" else plain.read(text, stem)


def _bytes(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise Unreadable("cannot be read: it is not a file")
    return read_bytes(path, MAX_FILE_BYTES)
