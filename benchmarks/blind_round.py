"""Scores a round of questions as right, wrong or unanswered. It shows none of them.

python benchmarks/blind_round.py ROUND STORE TABLES [PIPELINE]
"""

import json
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import tempqa

AS_OF = "2021-03-01"
#: A row that names one of these is asked of STORE.
GRAPHS = ("wikidata", "freebase", "events")


def spellings(answer: tempqa.Answer) -> set[str]:
    """Its value, label or QID; and the plain number of a duration that has one unit."""
    in_one_unit = re.fullmatch(r"P(\d+)[YMD]", answer.value)
    short = in_one_unit[1] if in_one_unit else answer.value.rpartition("/")[2]
    return {answer.value, answer.label, short}


def verdict(answers: tuple[tempqa.Answer, ...], gold: set[str]) -> str:
    named = [spellings(answer) & gold for answer in answers]
    if all(named) and set().union(*named) == gold:
        return "right"
    return "wrong" if answers else "unanswered"


def main(questions: str, store: str, tables: str, pipeline: str = "default") -> None:
    @cache
    def opened(kb: str) -> tempqa.Pipeline:
        source = store if kb in GRAPHS else Path(tables, kb)
        return tempqa.Pipeline(source, as_of=AS_OF, pipeline=pipeline)

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in map(json.loads, Path(questions).read_text("utf-8").splitlines()):
        try:
            answers = opened(row["kb"]).ask(row["question"]).answers
        except tempqa.TempQAError:
            answers = ()
        for part in ("all", "graph" if row["kb"] in GRAPHS else "tables"):
            counts[part][verdict(answers, set(row["answers"]))] += 1
    for part, own in counts.items():
        shares = (
            f"{own[x]} {x} ({own[x] / own.total():.0%})" for x in ("right", "wrong", "unanswered")
        )
        print(f"{part:9}{own.total():4}: {', '.join(shares)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
