"""Loading a log of events and asking it, and how both grow with ten times the events.

python benchmarks/events.py LOG.tsv.gz QUESTIONS.jsonl

The log has no header, and its questions are JSON Lines with a "question". The tenfold log adds nine
copies in which each party has another name, so the answers stay the same.
"""

import gzip
import json
import multiprocessing
import random
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import tempqa

ASKED = 200
COPIES = ("", *["Ka", "Lo", "Mi", "Ne", "Ru", "Sa", "To", "Vi", "Do"])


def write_copies(log: Path, prefixes: tuple[str, ...], out: Path) -> int:
    with gzip.open(log, "rt", encoding="utf-8") as lines:
        events = [line.split("\t") for line in lines]
    with out.open("w", encoding="utf-8") as copy:
        for own in prefixes:
            copy.writelines("\t".join((own + s, r, own + o, day)) for s, r, o, day in events)
    return len(events) * len(prefixes)


def loading(log: Path, store: Path) -> tuple[float, float]:
    started = time.perf_counter()
    tempqa.load([log], store)
    return time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def asking(store: Path, questions: list[str]) -> tuple[float, float]:
    pipeline, times = tempqa.Pipeline(store), []
    for question in questions:
        started = time.perf_counter()
        pipeline.ask(question)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def main(log: Path, dataset: Path) -> None:
    rows = dataset.read_text(encoding="utf-8").splitlines()
    questions = [json.loads(row)["question"] for row in random.Random(1).sample(rows, ASKED)]
    figures = []
    for prefixes in (COPIES[:1], COPIES):
        with (
            tempfile.TemporaryDirectory() as folder,
            multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
        ):
            copy, store = Path(folder) / "log.tsv", Path(folder) / "store"
            events = write_copies(log, prefixes, copy)
            loaded = pool.apply(loading, (copy, store))
            figures.append((events, *loaded, *pool.apply(asking, (store, questions))))
    labels = ("Events", "Loading, s", "Its memory, MB", "Median question, ms", "95th percentile")
    for label, small, large in zip(labels, *figures, strict=True):
        print(f"{label:20}{small:11,.0f}{large:11,.0f}{large / small:8.1f}×")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
