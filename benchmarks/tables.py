"""How time and memory grow from a table of 10,000 rows to one of 100,000.

python benchmarks/tables.py
"""

import datetime
import multiprocessing
import random
import resource
import tempfile
import time
from pathlib import Path

import tempqa

SIZES = (10_000, 100_000)
TERMS_A_TOWN = 10


def name(number: int) -> str:
    syllables = ("ka", "lo", "mi", "ne", "ru", "sa", "to", "vi", "do", "be")
    return "".join(syllables[int(digit)] for digit in f"{number:05}").title()


def write_table(path: Path, rows: int) -> None:
    chance, lines = random.Random(1), ["Mayor,Town,Party,From,To,Votes"]
    for row in range(rows):
        town, term = divmod(row, TERMS_A_TOWN)
        start, end = (datetime.date(1950 + 5 * n, 3, 1 + town % 28) for n in (term, term + 1))
        party, votes = chance.choice(("Union", "Liberal", "Green")), chance.randrange(10**6)
        lines.append(f"Ann {name(row)}son,{name(town)}ville,{party},{start},{end},{votes}")
    path.write_text("\n".join(lines), encoding="utf-8")


#: Each with what its answer must be, where that does not depend on the size.
QUESTIONS = {
    f"who was mayor of {name(7)}ville in 1962?": f"Ann {name(72)}son",
    f"who was the first mayor of {name(41)}ville?": f"Ann {name(410)}son",
    f"which party did Ann {name(1234)}son belong to?": None,
    "which mayor had the most votes?": None,
    "how many mayors were in the Green party?": None,
    "what is the total number of votes?": None,
}


def measure(path: Path) -> tuple[float, float, float]:
    def peak() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    tempqa.ask("who led France in 1990?")  # so that imports count for nothing
    before, started = peak(), time.perf_counter()
    pipeline = tempqa.Pipeline(path)
    opened = time.perf_counter()
    for question, expected in QUESTIONS.items():
        result = pipeline.ask(question)
        assert result.answers, (question, result.message)
        assert expected in (None, result.answers[0].label), (question, result.answers[0].label)
    return opened - started, (time.perf_counter() - opened) / len(QUESTIONS), peak() - before


def main() -> None:
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            write_table(path := Path(folder) / "mayors.csv", size)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                figures.append(pool.apply(measure, (path,)))
    print(f"{'':18}{SIZES[0]:>9,}{SIZES[1]:>9,}   Growth")
    labels = ("Opening, s", "A question, s", "Memory, MB")
    for label, small, large in zip(labels, *figures, strict=True):
        print(f"{label:18}{small:9.2f}{large:9.2f}{large / small:8.1f}×")


if __name__ == "__main__":
    main()
