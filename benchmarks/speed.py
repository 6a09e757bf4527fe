"""The figures for graphs in docs/performance.md, each beside its floor, in one run.

    python benchmarks/speed.py DATA [--store STORE] [--questions N]

DATA has wikidata/ and questions/. With --store, the snapshot is not loaded again, nor timed.

A warm question is one of the 46 of TempQA-WD dev that the snapshot covers. Of three passes the best
counts, for the gold queries too, and each pass opens the store anew, with nothing looked up.
The tenth keeps one item in 14, the items that the results name, and all properties and dates. It is
compared on the questions that it answers alike.
The batch is a seeded sample of six dev sets. The snapshot cannot answer most of it, and those
questions are the slow ones, since every reading is tried.
A cold `ask` is the best of nine processes. Its floor imports the same modules outside tempqa.
"""

import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path
from statistics import fmean, median, quantiles

import answering
import loading
import starting
import tenth

from tempqa.common.memory import collect_seldom
from tempqa.evaluation.running.batch import read_questions
from tempqa.store.folder import read_manifest

QUESTION = "who was president of France in 1990?"
DEV_SETS = (
    *("tempqa-wd/dev.json", "timequestions/dev.json.gz", "complex-cronquestions/valid.json.gz"),
    *("tiq/dev.json.gz", "mintaka/mintaka_dev.json.gz", "wikiwebquestions/dev.json"),
)


def show(figure: str, value: float, floor: float, unit: str = "s") -> None:
    ratio, sides = value / floor, "".join(f"{one:10.4g} {unit:2}" for one in (value, floor))
    print(f"{figure:44}{sides}{ratio:8.2f}×", flush=True)


def of_loading(snapshot: list[Path], store: Path) -> float:
    floor = loading.bare_load(snapshot, bare := store.with_name("bare"))
    shutil.rmtree(bare)
    seconds, megabytes = loading.load(snapshot, store)
    show("load, against a bare bulk load", seconds, floor)
    return megabytes


def of_covered(data: Path, snapshot: list[Path], store: Path, scratch: Path) -> float:
    """Returns the memory that loading a tenth took."""
    ids = json.loads((data / "wikidata/dev-coverage.json").read_bytes())["tempqa-wd"]["exact"]
    dev = json.loads((data / "questions" / DEV_SETS[0]).read_bytes())
    rows = [row for row in dev if row["ID"] in set(map(str, ids))]
    questions = [row["TEXT"] for row in rows]
    floor = fmean(answering.gold_seconds(store, [row["SPARQL"] for row in rows]))
    results = answering.warm_results(store, questions)
    seconds = [result.seconds for result in results]
    show("Mean question, against the gold queries", fmean(seconds), floor)
    show("Median question, against the same", median(seconds), floor)

    tenth.write_tenth(snapshot, tenth.items_of(results), file := scratch / "tenth.nt")
    _, megabytes = loading.load([file], small := scratch / "tenth")
    pairs = [
        (large.seconds, own.seconds)
        for large, own in zip(results, answering.warm_results(small, questions), strict=True)
        if [a.value for a in large.answers] == [a.value for a in own.answers]
    ]
    show("Mean question, against a tenth of the store", *map(fmean, zip(*pairs, strict=True)))
    times = read_manifest(store).triples / read_manifest(small).triples
    print(f"  {times:.1f} times the triples; the {len(pairs)} of {len(rows)} with the same answers")
    return megabytes


def of_batches(data: Path, store: Path, scratch: Path, count: int) -> None:
    pool = [one.text for name in DEV_SETS for one in read_questions(data / "questions" / name)]
    asked = random.Random(0).sample(pool, min(count, len(pool)))
    file = scratch / "questions.jsonl"
    file.write_text("".join(json.dumps({"question": text}) + "\n" for text in asked))
    one, two = (answering.batch(store, file, jobs) for jobs in (1, 2))
    seconds = [row["seconds"] for row in one.rows]
    slow = quantiles(seconds, n=100)[-1]
    show("99th percentile, against the median", slow, median(seconds))
    show("One job, against two", one.seconds, two.seconds)
    same = sum(
        a | {"seconds": 0} == b | {"seconds": 0} for a, b in zip(one.rows, two.rows, strict=True)
    )
    print(f"  {len(asked):,} of {len(pool):,} dev questions; {same:,} rows are identical")
    show("Memory while answering, against 1 GB", one.megabytes, 1000, "MB")


def of_starting(store: Path, scratch: Path) -> None:
    show("Cold ask of the sample, against imports", *starting.cold_ask("sample", QUESTION))
    show("Cold ask of the snapshot, against imports", *starting.cold_ask(store, QUESTION))
    show("--help, against half a second", starting.start_seconds("--help"), 0.5)
    (gold := scratch / "gold.jsonl").write_text('{"id": "1", "answers": ["Q1"]}\n')
    show("score, against half a second", starting.start_seconds("score", gold, gold), 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", type=Path)
    parser.add_argument("--questions", type=int, default=1_000)
    options = parser.parse_args()
    data, snapshot = options.data, sorted(options.data.glob("wikidata/snapshot-*.nt.gz"))
    collect_seldom()
    print(f"{'':44}{'Figure':>13}{'Floor':>13}{'Ratio':>9}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        store = options.store or scratch / "store"
        for_all = None if options.store else of_loading(snapshot, store)
        of_starting(store, scratch)
        for_a_tenth = of_covered(data, snapshot, store, scratch)
        if for_all:
            show("Memory of load, against a tenth's", for_all, for_a_tenth, "MB")
        of_batches(data, store, scratch, options.questions)


if __name__ == "__main__":
    main()
