"""What it costs to run a question's queries in a worker, against running them in the process.

python benchmarks/workers.py [STORE QUESTIONS]
"""

import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import tempqa
from tempqa.common.memory import collect_seldom
from tempqa.evaluation.running.batch import read_questions

PASSES = 5
TABLE_ROWS = 50_000


def in_process() -> mock._patch:
    return mock.patch("tempqa.common.workers.guarded.is_watched", lambda: True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(figure: str, work: Callable[[], object], passes: int = PASSES) -> None:
    """The two take turns, and the best pass of each counts."""
    guarded, bare = [], []
    for _ in range(passes):
        guarded.append(seconds(work))
        with in_process():
            bare.append(seconds(work))
    ours, floor = min(guarded), min(bare)
    print(f"{figure:50}{ours:8.3f} s{floor:8.3f} s{ours / floor:7.2f}×", flush=True)


def ask_all(kb: str, questions: list[str]) -> None:
    pipeline = tempqa.Pipeline(kb)
    for question in questions:
        pipeline.ask(question)


def main() -> None:
    collect_seldom()
    print(f"{'':50}{'Worker':>10}{'Without':>10}{'Ratio':>8}")
    files = sorted(Path(__file__).parent.parent.glob("queries/*.toml"))
    examples = [tomllib.loads(file.read_text("utf-8"))["question"] for file in files]
    with in_process():
        ask_all("sample", examples[:1])
    compare(
        "Opening the sample, and the first question", lambda: ask_all("sample", examples[:1]), 1
    )
    compare(
        f"Opening the sample, and {len(examples)} questions", lambda: ask_all("sample", examples)
    )
    with tempfile.TemporaryDirectory() as folder:
        rows = (f"Runner {n},Club {n % 99},{1900 + n % 120},{n}" for n in range(TABLE_ROWS))
        (table := Path(folder, "t.csv")).write_text("\n".join(["Name,Club,Year,Points", *rows]))
        figure = f"Opening {TABLE_ROWS:,} rows, and one question"
        compare(figure, lambda: ask_all(str(table), ["who has the most points?"]), 2)
    if len(sys.argv) == 3:
        asked = [question.text for question in read_questions(Path(sys.argv[2]))][:50]
        compare(
            f"Opening the store, and {len(asked)} questions", lambda: ask_all(sys.argv[1], asked), 3
        )


if __name__ == "__main__":
    main()
