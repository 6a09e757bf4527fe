"""How fast `load` reads each dump's format, against bare Oxigraph on the triples that it keeps.

    python benchmarks/dumps.py FILE...

Each FILE is a part of a dump: Wikidata's JSON, or Freebase's N-Triples.
"""

import gzip
import sys
import tempfile
import time
from pathlib import Path

import pyoxigraph as ox

import tempqa
from tempqa.kb.loading.rdf_files import read_batches


def unpacked_size(file: Path) -> int:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as stream:
        return sum(map(len, stream))


def main(files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, started = Path(name), time.perf_counter()
        triples = tempqa.load(files, folder / "store").triples
        seconds = time.perf_counter() - started
        disk = sum(part.stat().st_size for part in (folder / "store").rglob("*"))
        quads = (quad for file in files for batch, _ in read_batches(file) for quad in batch)
        ox.serialize(quads, folder / "kept.nq")
        started = time.perf_counter()
        ox.Store(str(folder / "bare")).bulk_load(path=folder / "kept.nq")
        floor = time.perf_counter() - started
    print(f"Time     {seconds:.0f} s, {seconds / floor:.1f}× bare Oxigraph's")
    print(f"Input    {sum(map(unpacked_size, files)) / seconds / 1e6:.1f} MB a second, unpacked")
    print(f"Triples  {triples:,} kept, {triples / seconds:,.0f} a second")
    print(f"Disk     {disk / triples:.0f} bytes a triple")


if __name__ == "__main__":
    sys.exit(main(list(map(Path, sys.argv[1:]))) if sys.argv[1:] else __doc__)
