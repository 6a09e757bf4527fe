"""How long `load` takes and how much memory, beside Oxigraph's own bulk load of the same files.

    python benchmarks/loading.py FILE.nt[.gz]...

It asks the system for a child's peak memory, so it needs Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

_BARE = """
import gzip, sys, pyoxigraph as ox
store = ox.Store(sys.argv[1])
for file in sys.argv[2:]:
    if file.endswith(".gz"):
        store.bulk_load(gzip.open(file), ox.RdfFormat.N_TRIPLES)
    else:
        store.bulk_load(path=file, format=ox.RdfFormat.N_TRIPLES)
store.flush()
"""
# On Linux a process starts with its parent's peak, so a small one stands between.
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def bare_load(files: Sequence[Path], folder: Path) -> float:
    """Seconds, with no compaction and no name index."""
    return measured("-c", _BARE, folder, *files)[0]


def load(files: Sequence[Path], folder: Path) -> tuple[float, float]:
    """Seconds for `tempqa load`, and its peak memory in MB."""
    return measured("-m", "tempqa", "load", *files, "--into", folder)


def measured(*args: str | os.PathLike[str]) -> tuple[float, float]:
    started = time.perf_counter()
    command = [sys.executable, "-c", _MEASURED, sys.executable, *args]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - started, int(done.stdout) * _BYTES_PER_UNIT / 1e6


if __name__ == "__main__":
    sources = list(map(Path, sys.argv[1:])) or sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        floor = bare_load(sources, Path(scratch, "bare"))
        seconds, megabytes = load(sources, Path(scratch, "store"))
    print(f"{seconds:.1f} s, {seconds / floor:.2f}× the bare {floor:.1f} s; {megabytes:.0f} MB")
