"""Reads one file as a document, whatever its format."""

import codecs
import re
import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from tempqa.documents import captions, plain
from tempqa.documents.blocks import Draft, Unreadable, one_line, paragraphs
from tempqa.documents.kinds import FORMATS
from tempqa.documents.model import Document
from tempqa.errors import InputError
from tempqa.files import read_text

MAX_FILE_BYTES = 50_000_000

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]*?(?:charset|encoding) ?= ?["']?([\w-]+)""", re.I)
#: Labels that `read_text` knows better: "Latin-1" is Windows-1252 in practice.
_USUAL_CHARSET = re.compile(r"utf|(iso-?8859-1|latin-?1|(us-)?ascii)$", re.I)
_GZIP = b"\x1f\x8b"
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")


def read_document(path: Path, name: str) -> Document:
    stem = one_line(re.sub("[_-]", " ", PurePosixPath(name).stem))
    try:
        draft = _draft(path, stem)
        if not draft.blocks:
            raise Unreadable("is empty: it has no text to read")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except Unreadable as error:
        raise InputError(f"{path} {error}.") from None
    return Document(name, draft.title or stem, paragraphs(draft.blocks))


def _draft(path: Path, stem: str) -> Draft:
    kind = FORMATS.get(path.suffix.lower(), "plain")
    text = _text(path, may_declare_charset=kind in ("html", "tei"))
    if not text.strip():
        return Draft([])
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


def _text(path: Path, may_declare_charset: bool) -> str:
    too_large = Unreadable(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("cannot be read: it is not a file")
    if status.st_size > MAX_FILE_BYTES:
        raise too_large
    raw = path.read_bytes()
    if _is_binary(raw[:4096]):
        raise Unreadable("is not a text file: it is binary, or UTF-16 with no byte order mark")
    text = (may_declare_charset and _as_declared(raw)) or read_text(path)
    if len(text) > MAX_FILE_BYTES:  # it was gzipped
        raise too_large
    return text


def _is_binary(start: bytes) -> bool:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, _GZIP)):
        return False
    has_controls = len(_CONTROL.findall(start)) > 1 + len(start) // 20
    return has_controls or b"\0" in start or start.startswith(b"%PDF-")


def _as_declared(raw: bytes) -> str:
    """Empty for UTF-8, since a page that is saved again keeps its old declaration."""
    declared = _CHARSET.search(raw[:4096])
    if not declared or b"\0" in raw or _USUAL_CHARSET.match(charset := declared[1].decode()):
        return ""
    with suppress(UnicodeError):
        raw.decode()
        return ""
    try:
        return raw.decode(charset, errors="replace")
    except (LookupError, UnicodeError):
        raise Unreadable(f"declares an unknown encoding, {charset}") from None
