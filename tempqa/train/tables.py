"""Learns the weights of the linker of rows from questions and answers alone.

No question comes with its λ. Every sketch that gives the gold answer counts as right, and the
weights make those likely together.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from tempqa.evaluate.calibration import Guessed
from tempqa.link.rows.linker import CONSIDERED, Weighed, doubts
from tempqa.train.marking import Marked
from tempqa.weights import fingerprint, fold_of
from tempqa.weights.tables import TableModel, TableWeights

_Vector = NDArray[np.float64]

_FEWEST_TABLES = 2  # that a feature must be seen on
_PULL = 1.0
_STEPS = 60
_SMALLEST = 0.03  # a weight under this is dropped
#: Set by hand. c@1 would decline far more, and a withheld answer still shows as the best guess.
_THRESHOLD = 0.2


def fit_tables(marked: Sequence[Marked], folds: int) -> tuple[TableWeights, list[Guessed]]:
    """With the guesses of each fold's model on the tables that it has not seen."""
    # A question that stands twice is held out with the first of its tables.
    fold = {fingerprint(one.question): fold_of(one.group, folds) + 1 for one in reversed(marked)}
    own_fold = [fold_of(one.group, folds) + 1 for one in marked]
    rankers = []
    for held_out in range(folds + 1):
        pairs = zip(marked, own_fold, strict=True)
        kept = [m for m, n in pairs if held_out not in (n, fold[fingerprint(m.question)])]
        rankers.append(_ranker(kept))
    seen = [
        (n, *best) for m, n in zip(marked, own_fold, strict=True) for best in _best(m, rankers[n])
    ]
    models = [
        TableModel(ranker, _confidence([own[1:] for own in seen if own[0] != n]), _THRESHOLD)
        for n, ranker in enumerate(rankers)
    ]
    guesses = [Guessed(models[n].for_ranking.probability(own), right) for n, own, right in seen]
    return TableWeights.of(models, fold), guesses


def _ranker(marked: Sequence[Marked]) -> dict[str, float]:
    usable = [one for one in marked if one.right.any() and not one.right.all()]
    if not usable:
        return {}
    names = _recurring(usable)
    numbered = {name: at for at, name in enumerate(names)}
    parts = sparse.vstack([_renumbered(one, numbered) for one in usable], format="csr")
    sketches = sparse.block_diag([one.sketches for one in usable], format="csr")
    right = np.concatenate([one.right for one in usable])
    sizes = np.array([len(one.right) for one in usable])
    starts = np.cumsum(sizes) - sizes

    def shares(scores: _Vector) -> tuple[_Vector, _Vector]:
        top = np.maximum.reduceat(scores, starts)
        mass = np.exp(scores - np.repeat(top, sizes))
        whole = np.add.reduceat(mass, starts)
        return mass / np.repeat(whole, sizes), top + np.log(whole)

    def loss(point: _Vector) -> tuple[float, _Vector]:
        scores = sketches @ (parts @ point.astype(np.float32))
        (given, of_all), (wanted, of_right) = shares(scores), shares(np.where(right, scores, -1e4))
        slope = ((given - wanted) @ sketches) @ parts
        total = float(np.sum(of_all - of_right, dtype=float)) + _PULL / 2 * float(point @ point)
        return total, slope + _PULL * point

    options = {"maxiter": _STEPS}
    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options=options).x
    pairs = zip(names, found, strict=True)
    return {name: round(float(weight), 2) for name, weight in pairs if abs(weight) >= _SMALLEST}


def _recurring(marked: Sequence[Marked]) -> list[str]:
    """A feature of one table alone could only learn that table by heart."""
    groups: dict[str, set[str]] = {}
    for one in marked:
        groups.setdefault(one.group, set()).update(one.features)
    counts = Counter(feature for own in groups.values() for feature in own)
    return sorted(name for name in counts if counts[name] >= min(_FEWEST_TABLES, len(groups)))


def _renumbered(one: Marked, numbered: dict[str, int]) -> sparse.csr_array:
    own = np.array([numbered.get(name, -1) for name in one.features], np.int32)[one.parts.indices]
    shape = (one.parts.shape[0], len(numbered))
    matrix = sparse.csr_array(
        (one.parts.data * (own >= 0), own.clip(0), one.parts.indptr.copy()), shape
    )
    matrix.eliminate_zeros()
    return matrix


def _best(one: Marked, weights: dict[str, float]) -> Iterator[tuple[dict[str, float], bool]]:
    """The doubts about the answer that the linker would give, if any, and whether it is right."""
    scores = (one.sketches @ (one.parts @ np.array([weights.get(f, 0.0) for f in one.features])))[
        :-1
    ]
    best = np.argsort(-scores, kind="stable")[:CONSIDERED]

    def features(at: int) -> list[str]:
        parts = one.sketches.indices[one.sketches.indptr[at] : one.sketches.indptr[at + 1]]
        starts = one.parts.indptr
        return [
            one.features[f] for p in parts for f in one.parts.indices[starts[p] : starts[p + 1]]
        ]

    weighed = [
        Weighed(scores[at], one.answers[one.answer_of[at]], partial(features, at)) for at in best
    ]
    for place, own in doubts(weighed)[:1]:
        if weighed[place].answers:
            yield {**own, "bias": 1.0}, bool(one.right[best[place]])


def _confidence(seen: Sequence[tuple[dict[str, float], bool]]) -> dict[str, float]:
    """Fitted to guesses on unseen tables, since a ranker is too sure of those that it has seen."""
    prior = dict.fromkeys(sorted({name for own, _ in seen for name in own}), 0.0)
    prior |= {"share": 4.0, "bias": -2.0}
    start = np.array(list(prior.values()))
    matrix = np.array([[own.get(n, 0.0) for n in prior] for own, _ in seen]).reshape(-1, len(prior))
    right = np.array([is_so for _, is_so in seen], float)

    def loss(point: _Vector) -> tuple[float, _Vector]:
        odds, drift = matrix @ point, point - start
        total = np.sum(np.logaddexp(0, odds) - right * odds) + drift @ drift / 2
        return float(total), (expit(odds) - right) @ matrix + drift

    found = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(value), 3) for name, value in zip(prior, found, strict=True)}
