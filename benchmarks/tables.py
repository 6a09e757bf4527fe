"""How long a question takes on a table of 50,000 orders, and on one of 500,000.

python benchmarks/tables.py
"""

import datetime
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import tempqa

SIZES = (49_999, 499_999)  # with the header, the larger is at the limit
ROUNDS, DAYS, ORDERS_A_CUSTOMER = 8, 4_000, 12
PRODUCTS = ("Lamp", "Desk", "Chair", "Sofa", "Rug", "Shelf", "Mirror", "Clock", "Vase", "Stool")
COUNTRIES = ("France", "Germany", "Spain", "Italy", "Poland", "Norway", "Peru", "Chile", "Japan")


class Order(NamedTuple):
    order: str
    customer: str
    product: str
    country: str
    date: datetime.date
    amount: Decimal


def name(number: int) -> str:
    syllables = ("ka", "lo", "mi", "ne", "ru", "sa", "to", "vi", "do", "be")
    return "".join(syllables[int(digit)] for digit in f"{number:05}").title() + " Ltd"


def orders(size: int) -> list[Order]:
    chance = random.Random(1)
    return [
        Order(
            f"A{100_000 + row}",
            name(chance.randrange(size // ORDERS_A_CUSTOMER)),
            chance.choice(PRODUCTS),
            chance.choice(COUNTRIES),
            datetime.date(2010, 1, 1) + datetime.timedelta(row * DAYS // size),
            Decimal(chance.randrange(10**8)) / 100,
        )
        for row in range(size)
    ]


def questions(rows: list[Order], one: Order) -> Iterator[tuple[str, Iterable[object]]]:
    """Half are about a few rows, and half about thousands. Each comes with its answers."""
    year = one.date.year
    own = [row for row in rows if row.customer == one.customer]
    of_country = [row for row in rows if row.country == one.country]
    of_year = [row for row in rows if row.date.year == year]
    yield f"when was order {one.order} placed?", [one.date]
    yield f"who was the customer of order {one.order}?", [one.customer]
    yield f"how many orders did {one.customer} place?", [len(own)]
    yield f"what was the last order of {one.customer}?", [own[-1].order]
    yield f"what is the total amount of {one.customer}?", [sum(row.amount for row in own)]
    yield f"what was the first order from {one.country}?", [of_country[0].order]
    both = [row for row in of_year if row.country == one.country]
    yield f"how many orders came from {one.country} in {year}?", [len(both)]
    yield f"what was the total amount in {year}?", [sum(row.amount for row in of_year)]
    largest = max(of_year, key=lambda row: row.amount)
    yield f"which order had the highest amount in {year}?", [largest.order]
    tallies = Counter(row.country for row in of_year)
    most = (country for country, tally in tallies.items() if tally == max(tallies.values()))
    yield f"which country had the most orders in {year}?", most


def load(size: int, folder: Path) -> tuple[float, float]:
    lines = (",".join(map(str, row)) for row in (map(str.title, Order._fields), *orders(size)))
    (path := folder / "orders.csv").write_text("\n".join(lines), encoding="utf-8")
    started = time.perf_counter()
    tempqa.load([path], folder / "store")
    return time.perf_counter() - started, _peak()


def ask(size: int, folder: Path) -> tuple[float, ...]:
    rows = orders(size)
    asked = [
        (question, {_plain(answer) for answer in answers})
        for one in random.Random(2).sample(rows, ROUNDS)
        for question, answers in questions(rows, one)
    ]
    del rows
    started = time.perf_counter()
    pipeline = tempqa.Pipeline(folder / "store")
    pipeline.ask("how many orders were there in 2010?")
    opened, seconds, right = time.perf_counter() - started, [], 0
    for question, expected in asked:
        result = pipeline.ask(question)
        seconds.append(result.seconds * 1000)
        found = {_plain(one.value if one.kind == "date" else one.label) for one in result.answers}
        right += found == expected
    return opened, statistics.median(seconds), max(seconds), _peak(), 100 * right / len(asked)


def _plain(answer: object) -> str:
    return str(answer).rstrip("0").rstrip(".") if "." in str(answer) else str(answer)


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    figures = []
    for size in SIZES:
        fresh = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
        with tempfile.TemporaryDirectory() as folder, fresh as pool:
            figures.append(
                [x for job in (load, ask) for x in pool.apply(job, (size, Path(folder)))]
            )
    print(f"{'':34}{SIZES[0]:>9,}{SIZES[1]:>9,}   Growth")
    labels = ("Loading, s", "Loading, MB", "Opening and a first question, s")
    labels += ("The median question, ms", "The slowest, ms", "Answering, MB", "Right, %")
    for label, small, large in zip(labels, *figures, strict=True):
        print(f"{label:34}{small:9.1f}{large:9.1f}{large / small:8.1f}×")


if __name__ == "__main__":
    main()
