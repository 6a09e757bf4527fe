"""Reads RDF files as a stream of triples, whatever their syntax, compression or encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from tempqa.errors import InputError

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
_BATCH = 400_000  # triples in memory at a time


def syntax_of(path: Path) -> ox.RdfFormat | None:
    name = Path(path.name.lower())
    return _SYNTAXES.get(name.with_suffix("").suffix if name.suffix in _COMPRESSED else name.suffix)


def rdf_files(sources: Iterable[Path]) -> list[Path]:
    """The files named, and the RDF files within the folders named."""
    endings = f"{', '.join(sorted(_SYNTAXES))}, each also with {', '.join(_COMPRESSED)}"
    files = []
    for source in sources:
        if source.is_dir():
            found = sorted(path for path in source.rglob("*") if path.is_file() and syntax_of(path))
            if not found:
                raise InputError(f"{source} has no RDF files ({endings}).")
            files += found
        elif not source.exists():
            raise InputError(f"There is no file or folder {source}.")
        elif syntax_of(source) is None:
            raise InputError(f"{source} is not named as an RDF file ({endings}).")
        else:
            files.append(source)
    return list(dict.fromkeys(files))


def read_batches(path: Path) -> Iterator[tuple[list[ox.Quad], int]]:
    """Batches of the file's triples, each with the number of the file's bytes read so far."""
    syntax = syntax_of(path)
    assert syntax is not None
    try:
        with path.open("rb") as raw:
            base = path.resolve().as_uri()
            quads = ox.parse(_decoded(raw), syntax, base_iri=base, rename_blank_nodes=True)
            while batch := list(islice(quads, _BATCH)):
                if syntax.supports_datasets:  # questions are asked of all graphs as one
                    batch = [ox.Quad(quad.subject, quad.predicate, quad.object) for quad in batch]
                yield batch, raw.tell()
    except SyntaxError as error:
        line = error.lineno or _line_of_fault(path, syntax)
        raise InputError(f"{path}, line {line}: not valid {syntax.name}. {error.msg}") from None
    except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None


def _decoded(raw: io.BufferedReader) -> IO[bytes]:
    """The file's text as UTF-8, with no byte order mark."""
    stream: Any = raw
    for magic, decompress in _DECOMPRESSORS.items():
        if raw.peek(len(magic)).startswith(magic):
            stream = io.BufferedReader(decompress(raw), 1 << 20)
            break
    opening = stream.peek(3)
    if opening.startswith(codecs.BOM_UTF8):
        stream.read(3)
    elif opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        stream = _Pieces(line.encode() for line in codecs.getreader("utf-16")(stream))
    result: IO[bytes] = stream
    return result


class _Pieces(io.RawIOBase):
    """A stream that hands over no more than one piece for each read, and counts them."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = iter(pieces)
        self._rest = b""
        self.count = 0

    def read(self, size: int = -1) -> bytes:
        if not self._rest:
            self._rest = next(self._pieces, b"")
            self.count += bool(self._rest)
        size = len(self._rest) if size < 0 else size
        piece, self._rest = self._rest[:size], self._rest[size:]
        return piece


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
