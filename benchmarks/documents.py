"""How indexing and answering grow with the paragraphs: a tenth of each document, all, and tenfold.

python benchmarks/documents.py obliqa-plain    # a folder with docs/*.txt and questions.jsonl
"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import tempqa

QUESTIONS = 100


def write_copy(documents: list[Path], folder: Path, times: float) -> None:
    folder.mkdir()
    for path in documents:
        paragraphs = path.read_text(encoding="utf-8").split("\n\n")
        kept = "\n\n".join(paragraphs[:: max(1, round(1 / times))])
        for copy in range(max(1, round(times))):
            (folder / f"{copy}-{path.name}").write_text(kept, encoding="utf-8")


def measure(folder: Path, store: Path, questions: list[str]) -> tuple[float, ...]:
    started = time.perf_counter()
    built = tempqa.load(folder, store)
    indexing = time.perf_counter() - started
    pipeline = tempqa.Pipeline(store)
    assert not pipeline.ask("Which rule applies?").warnings  # this loads the reader
    seconds = [pipeline.ask(question).seconds for question in questions]
    slow = statistics.quantiles(seconds, n=20)[-1]
    return built.paragraphs, indexing, statistics.median(seconds), slow


def main(data: Path) -> None:
    lines = (data / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line)["question"] for line in random.Random(0).sample(lines, QUESTIONS)]
    documents, figures = sorted((data / "docs").glob("*.txt")), []
    with tempfile.TemporaryDirectory() as scratch:
        tempqa.load(documents[0], Path(scratch, "first"))  # so that imports count for nothing
        for times in (0.1, 1, 10):
            write_copy(documents, folder := Path(scratch, f"docs-{times}"), times)
            figures.append(measure(folder, Path(scratch, f"store-{times}"), questions))
    labels = ("Paragraphs", "Indexing, s", "Median question, s", "  95th percentile")
    print(f"{'':18}{'A tenth':>12}{'All':>12}{'Tenfold':>12}   Growth, at each step")
    for label, small, whole, large in zip(labels, *figures, strict=True):
        shown = "".join(f"{round(figure, 2):>12,}" for figure in (small, whole, large))
        print(f"{label:18}{shown}{whole / small:8.1f}×{large / whole:8.1f}×")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
