"""The time for a question: warm, against its gold query; and in a batch, on one job and two."""

import json
import re
import time
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox
from loading import measured

import tempqa
from tempqa.kb.wikidata.vocabulary import PREFIXES
from tempqa.store.folder import read_manifest

PASSES = 3


class Batch(NamedTuple):
    seconds: float
    megabytes: float
    rows: list[dict[str, Any]]


def gold_seconds(store: Path, queries: list[str]) -> list[float]:
    """On bare Oxigraph, the best of a few passes."""
    bare = ox.Store.read_only(str(store / read_manifest(store).data / "triples"))

    def timed(query: str) -> float:
        query = re.sub(r"(?i)\bnow\(\)", '"2021-03-01T00:00:00Z"^^xsd:dateTime', query)
        started = time.perf_counter()
        list(bare.query(query, prefixes=PREFIXES))
        return time.perf_counter() - started

    passes = [list(map(timed, queries)) for _ in range(PASSES)]
    return min(passes, key=sum)


def warm_results(store: Path, questions: list[str]) -> list[tempqa.Result]:
    """The best of a few passes. Each opens the store anew, so it has looked nothing up yet."""

    def one_pass() -> list[tempqa.Result]:
        pipeline = tempqa.Pipeline(store, pipeline="tempqa-wd")
        return list(map(pipeline.ask, questions))

    return min((one_pass() for _ in range(PASSES)), key=lambda own: sum(r.seconds for r in own))


def batch(store: Path, questions: Path, jobs: int) -> Batch:
    """`tempqa run`, as a user starts it. The memory is that of its largest process."""
    out = questions.with_suffix(f".{jobs}.jsonl")
    options = ["--kb", store, "--out", out, "--jobs", str(jobs), "--as-of", "2021-03-01"]
    seconds, megabytes = measured("-m", "tempqa", "run", questions, *options)
    rows = list(map(json.loads, out.read_text(encoding="utf-8").splitlines()))
    return Batch(seconds, megabytes, rows)
