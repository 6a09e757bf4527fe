"""Reads RDF files and dumps as a stream of triples, in any syntax, compression or encoding."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from tempqa.common.batching import batches
from tempqa.common.errors import InputError
from tempqa.kb.freebase.dump import is_freebase_dump, mended_lines
from tempqa.kb.loading.json_annotations import with_annotations_as_graphs
from tempqa.kb.loading.rdf_limits import PastLimit, checked_json, checked_xml
from tempqa.kb.wikidata.entities import entity_triples, is_wikidata_json
from tempqa.read.documents.kinds import is_document
from tempqa.read.tables.sources import SUFFIXES, is_table_file

_SYNTAXES = {
    **dict.fromkeys((".nt", ".ntriples"), ox.RdfFormat.N_TRIPLES),
    **dict.fromkeys((".ttl", ".turtle"), ox.RdfFormat.TURTLE),
    **dict.fromkeys((".nq", ".nquads"), ox.RdfFormat.N_QUADS),
    **dict.fromkeys((".rdf", ".owl", ".xml"), ox.RdfFormat.RDF_XML),
    ".trig": ox.RdfFormat.TRIG,
    ".n3": ox.RdfFormat.N3,
    ".jsonld": ox.RdfFormat.JSON_LD,
}
_COMPRESSED = (".gz", ".bz2", ".xz")
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_MARKS = {b"\xef\xbb": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_BATCH = 400_000  # triples in memory at a time
_BATCH_BYTES = 40_000_000  # likewise, of N-Triples
_TRIPLE_START = re.compile(rb"\n[ \t]*<")
_QUOTED_SUBJECT = re.compile(rb"^[ \t]*<<(?!\()", re.MULTILINE)
# No context is fetched, and schema.org's says little more than this.
_SCHEMA_ORG = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?://schema\.org/?"')
#: Of the names that are kept from a dump.
LANGUAGES = ("en", "mul")
_JSON = (".json", ".jsonl", ".ndjson")
_WIKIDATA, _FREEBASE = "Wikidata's JSON", "Freebase's dump"
_UNREADABLE = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError)
_OPENING = 1 << 16  # bytes that tell what a file is

_Syntax = ox.RdfFormat | str


def checked_languages(languages: str | Iterable[str]) -> tuple[str, ...]:
    """With `mul`, under which Wikidata keeps a name that all languages share."""
    codes = languages.split(",") if isinstance(languages, str) else list(languages)
    for code in codes:
        if not re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", code.strip()):
            raise InputError(f"{code[:20]!r} is not a language code, such as en or pt-br.")
    return tuple(dict.fromkeys([*(code.strip().lower() for code in codes), "mul"]))


def syntax_of(path: Path) -> _Syntax | None:
    """By the file's ending; and by its opening, where that ending leaves a doubt."""
    name = Path(path.name.lower())
    suffix = name.with_suffix("").suffix if name.suffix in _COMPRESSED else name.suffix
    syntax = _SYNTAXES.get(suffix)
    if not (
        syntax == ox.RdfFormat.N_TRIPLES
        or suffix in _JSON
        or (not syntax and name.suffix in _COMPRESSED)
    ):
        return syntax
    try:
        with path.open("rb") as raw:
            opening = _decoded(raw).read(_OPENING)
    except _UNREADABLE as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if suffix not in _JSON:
        is_dump = is_freebase_dump(opening) and (not syntax or b"\t" in opening)
        if syntax and _QUOTED_SUBJECT.search(opening):  # RDF 1.2 keeps that form only in Turtle
            return ox.RdfFormat.TURTLE
        return _FREEBASE if is_dump else syntax
    if b'"@context"' in opening:
        return ox.RdfFormat.JSON_LD
    return _WIKIDATA if is_wikidata_json(opening) else None


def is_data_file(path: Path) -> bool:
    return is_table_file(path) or (not is_document(path) and syntax_of(path) is not None)


def rdf_files(sources: Iterable[Path], *, with_tables: bool = False) -> list[Path]:
    """The files named, and the RDF files and dumps within the folders named."""

    def is_read(path: Path) -> bool:
        return (with_tables and is_table_file(path)) or syntax_of(path) is not None

    endings = f"{', '.join(sorted(_SYNTAXES))}, each also with {', '.join(_COMPRESSED)}"
    tables = f"a table ({', '.join(SUFFIXES)})"
    files = []
    for source in sources:
        if source.is_dir():
            found = sorted(path for path in source.rglob("*") if path.is_file() and is_read(path))
            if not found:
                raise InputError(
                    f"{source} has no RDF files ({endings}), nor {tables}, nor documents."
                )
            files += _less_its_companions(found)
        elif not source.exists():
            raise InputError(f"There is no file or folder {source}.")
        elif not is_read(source):
            raise InputError(
                f"{source} is not named as an RDF file ({endings}) or {tables}, and is neither "
                f"{_WIKIDATA} nor {_FREEBASE}."
            )
        else:
            files.append(source)
    return list(dict.fromkeys(files))


def _less_its_companions(folder: list[Path]) -> list[Path]:
    """A table in a dump's folder is about the dump, as a map of its identifiers is."""
    tables = [path for path in folder if is_table_file(path)]
    rest = [path for path in folder if not is_table_file(path)]
    if not (tables and any(syntax_of(path) in (_WIKIDATA, _FREEBASE) for path in rest)):
        return folder
    message = "Left out the tables beside the dump (%d, such as %s). Name them to load them."
    logging.getLogger("tempqa").warning(message, len(tables), tables[0])
    return rest


@dataclass(frozen=True)
class Lines:
    """A batch of N-Triples as text, which Oxigraph loads faster than Python's objects."""

    path: Path
    text: bytes
    lines_before: int

    def __len__(self) -> int:
        return len(_TRIPLE_START.findall(b"\n" + self.text))

    def __iter__(self) -> Iterator[ox.Quad]:
        return ox.parse(self.text, ox.RdfFormat.N_TRIPLES)


Batch = Lines | list[ox.Quad]


def add_batch(store: ox.Store, batch: Batch) -> None:
    if not isinstance(batch, Lines):
        return store.bulk_extend(batch)
    try:
        store.bulk_load(batch.text, ox.RdfFormat.N_TRIPLES)
    except SyntaxError as error:
        raise _invalid(batch.path, ox.RdfFormat.N_TRIPLES, error, batch.lines_before) from None


def read_batches(
    path: Path,
    languages: Collection[str] = LANGUAGES,
    encoding: str | None = None,
    *,
    renames_blanks: bool = True,
) -> Iterator[tuple[Batch, int]]:
    """Batches of the file's triples, each with the number of the file's bytes read so far."""
    syntax, lines = syntax_of(path), 0
    assert syntax is not None
    try:
        with path.open("rb") as raw:
            stream = _decoded(raw, encoding)
            while syntax == ox.RdfFormat.N_TRIPLES and (text := stream.read(_BATCH_BYTES)):
                text += stream.readline(_BATCH_BYTES)
                if not _stands_alone(text):  # then one parser reads all that is left
                    stream = _resumed(text, stream)
                    break
                yield Lines(path, text, lines), raw.tell()
                lines += text.count(b"\n")
            quads = _triples(stream, syntax, path.resolve().as_uri(), languages, renames_blanks)
            for batch in batches(quads, _BATCH):
                yield batch, raw.tell()
    except SyntaxError as error:
        raise _invalid(path, syntax, error, lines) from None
    except (*_UNREADABLE, PastLimit) as error:
        raise InputError(f"{path} cannot be read: {error}") from None


def _stands_alone(text: bytes) -> bool:
    """Whether it is whole lines with no blank node, which each `bulk_load` would name afresh."""
    has_odd_line_ends = b"\r" in text and text.count(b"\r") != text.count(b"\r\n")
    return text.endswith(b"\n") and not has_odd_line_ends and b"_:" not in text


def _resumed(text: bytes, rest: IO[bytes]) -> IO[bytes]:
    streams = (io.BytesIO(text), rest)
    blocks = (iter(partial(stream.read, io.DEFAULT_BUFFER_SIZE), b"") for stream in streams)
    return io.BufferedReader(_Pieces(chain.from_iterable(blocks)))


def _invalid(path: Path, syntax: _Syntax, error: SyntaxError, lines_before: int) -> InputError:
    line = error.lineno or (1 if isinstance(syntax, str) else _line_of_fault(path, syntax))
    name = f"as {syntax}" if isinstance(syntax, str) else syntax.name
    place, colon, fault = error.msg.partition(": ")
    place = re.sub(r"(?<=line )\d+", lambda found: str(int(found[0]) + lines_before), place)
    message = place + colon + fault
    return InputError(f"{path}, line {line + lines_before}: not valid {name}. {message}")


def _triples(
    stream: IO[bytes], syntax: _Syntax, base: str, languages: Collection[str], renames_blanks: bool
) -> Iterator[ox.Quad]:
    if syntax == _WIKIDATA:
        return entity_triples(stream, languages)
    if isinstance(syntax, str):
        lines = mended_lines(stream, languages)
        blocks: Any = _Pieces(iter(lambda: b"".join(islice(lines, 16)), b""))
        return ox.parse(blocks, ox.RdfFormat.N_TRIPLES, lenient=True)
    if syntax == ox.RdfFormat.JSON_LD:
        text = with_annotations_as_graphs(checked_json(stream))
        stream = io.BytesIO(_SCHEMA_ORG.sub(rb'\1{"@vocab": "https://schema.org/"}', text))
    if syntax == ox.RdfFormat.RDF_XML:
        stream = io.BufferedReader(_Pieces(checked_xml(iter(partial(stream.read, _OPENING), b""))))
    return ox.parse(stream, syntax, base_iri=base, rename_blank_nodes=renames_blanks)


def _decoded(raw: io.BufferedReader, encoding: str | None = None) -> IO[bytes]:
    """The text in UTF-8, which RDF is, unless the user or a byte order mark says otherwise."""
    stream: Any = raw
    for magic, decompress in _DECOMPRESSORS.items():
        if raw.peek(len(magic)).startswith(magic):
            stream = io.BufferedReader(decompress(raw), 1 << 20)
            break
    if encoding := encoding or _MARKS.get(stream.peek(2)[:2]):
        blocks = iter(partial(stream.read, _OPENING), b"")
        texts = filter(None, codecs.iterdecode(blocks, encoding))
        stream = io.BufferedReader(_Pieces(text.encode() for text in texts))
    result: IO[bytes] = stream
    return result


class _Pieces(io.RawIOBase):
    """A stream that hands over no more than one piece for each read, and counts them."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = iter(pieces)
        self._rest = b""
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = next(self._pieces, b"")
            self.count += bool(self._rest)
        piece, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(piece)] = piece
        return len(piece)


def _line_of_fault(path: Path, syntax: ox.RdfFormat) -> int:
    """Where a parser that reports no position gives up, found by feeding it a line at a time."""
    with path.open("rb") as raw:
        lines: Any = _Pieces(_decoded(raw))
        try:
            for _ in ox.parse(lines, syntax, base_iri=path.resolve().as_uri()):
                pass
        except SyntaxError:
            pass
        return max(1, int(lines.count))
