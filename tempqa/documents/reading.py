"""Reads one file as a document, whatever its format."""

import re
import stat
from pathlib import Path, PurePosixPath

from tempqa.decoding import Text, decoded
from tempqa.documents import captions, plain
from tempqa.documents.blocks import Draft, Unreadable, one_line, paragraphs
from tempqa.documents.kinds import FORMATS
from tempqa.documents.model import Document
from tempqa.errors import InputError
from tempqa.files import read_bytes

MAX_FILE_BYTES = 50_000_000
MAX_TAGS = 2_000_000


def read_document(path: Path, name: str, encoding: str | None = None) -> Document:
    stem = one_line(re.sub("[_-]", " ", PurePosixPath(name).stem))
    try:
        text, encoding = _text(path, encoding)
        draft = _draft(text, FORMATS.get(path.suffix.lower(), "plain"), stem)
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
        from tempqa.documents import markdown

        return markdown.read(text)
    if kind == "html":
        from tempqa.documents import pages

        return pages.read(text)
    if kind == "tei":
        from tempqa.documents import tei

        return tei.read(text)
    return captions.read(text) if kind == "captions" else plain.read(text, stem)


def _text(path: Path, encoding: str | None) -> Text:
    if not stat.S_ISREG(path.stat().st_mode):
        raise Unreadable("cannot be read: it is not a file")
    return decoded(read_bytes(path, MAX_FILE_BYTES), str(path), encoding)
