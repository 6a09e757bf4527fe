"""How a candidate is scored. Every feature counts something against it, so the best score is 0."""

from collections import defaultdict
from collections.abc import Mapping

Features = Mapping[str, float]

#: Set by hand.
WEIGHTS = {
    "reading": -1.0,  # how strained the parse is
    "names": -0.1,  # one long name is likelier than two short ones
    "name_mismatch": -5.0,  # part of a name, an alias, a typo
    "obscurity": -0.4,
    "namesake": -1.5,  # how much better known another of that name is
    "within_a_name": -1.6,  # "France", where the KB has a "President of France"
    "implied": -0.4,  # an entity that the question does not name
    "out_of_context": -0.6,  # a bare title that nobody in the question held
    "relation_mismatch": -2.0,
    "hops": -0.1,
    "loose_words": -0.2,  # words that describe a name, or say little
    "type_mismatch": -1.0,
    "time_mismatch": -1.0,  # undated, or dated in an unlikely way
    "no_such_fact": -1.4,  # in a yes/no question
    "no_answer": -0.8,
    "only_undated": -0.5,
}


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * value for name, value in features.items())


def combined(*parts: Features) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for part in parts:
        for name, value in part.items():
            total[name] += value
    return {name: round(value, 4) for name, value in total.items() if value}
