"""Time and memory on the TempQA-WD dev questions that a store covers.

    python benchmarks/tempqa_wd.py STORE DEV_JSON COVERAGE_JSON

It runs `tempqa run` as a user would, in a new process. The floor for time is
bare Oxigraph on the same questions' gold queries, in the same run.
"""

import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median
from typing import Any

import pyoxigraph as ox

from tempqa.kb.wikidata.vocabulary import PREFIXES
from tempqa.store import MANIFEST


def tempqa(*args: str | Path) -> str:
    command = [sys.executable, "-m", "tempqa", *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def gold_seconds(store: Path, rows: list[dict[str, Any]]) -> list[float]:
    data = store / json.loads((store / MANIFEST).read_text())["data"]
    bare, seconds = ox.Store.read_only(str(data / "triples")), []
    for row in rows:
        query = re.sub(r"(?i)\bnow\(\)", '"2021-03-01T00:00:00Z"^^xsd:dateTime', row["SPARQL"])
        started = time.perf_counter()
        list(bare.query(query, prefixes=PREFIXES))  # type: ignore[arg-type]
        seconds.append(time.perf_counter() - started)
    return seconds


def main(store: Path, dev: Path, coverage: Path) -> None:
    covered = {str(id_) for id_ in json.loads(coverage.read_text())["tempqa-wd"]["exact"]}
    rows = [row for row in json.loads(dev.read_text(encoding="utf-8")) if row["ID"] in covered]
    with tempfile.TemporaryDirectory() as folder:
        gold, out = Path(folder, "covered.json"), Path(folder, "run.jsonl")
        gold.write_text(json.dumps(rows))
        tempqa("run", gold, "--out", out, "--kb", store, "--pipeline", "tempqa-wd")
        seconds = [json.loads(line)["seconds"] for line in out.read_text().splitlines()]
    floor = fmean(gold_seconds(store, rows))
    print(f"Mean time        {fmean(seconds):.3f} s, {fmean(seconds) / floor:.0f}× the floor")
    print(f"Median time      {median(seconds):.3f} s, {median(seconds) / floor:.0f}× the floor")
    print(f"Floor            {floor:.4f} s")
    kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss  # on Linux
    print(f"Peak memory      {kilobytes / 1024:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
