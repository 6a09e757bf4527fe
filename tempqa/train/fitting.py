"""Fits the ranker, the confidence and the threshold to marked candidates.

Both models start from the hand-set weights and are drawn back to them, so that a few questions
do little harm. No weight may be positive: ranking relies on that to leave candidates unrun.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from tempqa.answer.confidence import doubts
from tempqa.copying import replace
from tempqa.evaluate.metrics import c_at_1
from tempqa.link.weights import WEIGHTS
from tempqa.train.trials import Trial
from tempqa.weights import Features, Model

_Vector = NDArray[np.float64]

_SHARPNESS = 2.0  # turns a difference in score into log-odds
_RANKER_PULL = 20.0
_CONFIDENCE_PULL = 1.0
#: These say how complete the KB is. That is no reason to prefer a namesake.
_NOT_RANKED = ("only_possible", "many_answers", "series_gap", "series_undated")
#: However seldom the questions show it, a gap lowers the confidence, and so does a verb left out.
_AT_MOST = {"series_gap": -0.5, "strange_predicate": -3.5, "bias": None}


def fit(trials: Sequence[Trial]) -> Model:
    ranking = Model(_ranker(trials), {}, 0.0)
    chosen = [(trial, at) for trial in trials if (at := best_of(trial, ranking)) is not None]
    rows = [doubts(trial.candidates[at], trial.candidates, ranking) for trial, at in chosen]
    right = np.array([trial.marks[at].rank == 1 for trial, at in chosen], float)
    weights = np.array([trial.weight for trial, _ in chosen])
    model = replace(ranking, confidence=_confidence(rows, right, weights))
    sure = np.array([model.probability(row) for row in rows])
    total = sum(trial.weight for trial in trials)

    def worth(threshold: float) -> float:
        """The c@1 to be expected. That which was seen is too rough to have a steady peak."""
        given = weights * (sure >= threshold)
        return c_at_1(float(given @ sure), total - float(given.sum()), total)

    return replace(model, threshold=max((step / 100 for step in range(1, 100)), key=worth))


def best_of(trial: Trial, model: Model) -> int | None:
    """Which candidate wins; None if it has no answer."""
    places = range(len(trial.marks))
    best = max(places, key=lambda at: model.score(trial.candidates[at].features), default=None)
    return best if best is not None and trial.marks[best].guesses else None


def _ranker(trials: Sequence[Trial]) -> dict[str, float]:
    """Makes the right candidates likely. Where there are none, it is right to give no answer."""
    prior = {name: weight for name, weight in WEIGHTS.items() if name not in _NOT_RANKED}
    groups = []
    for trial in trials:
        merits = np.array([m.f1 + (m.rank == 1) or -float(m.guesses > 0) for m in trial.marks])
        if trial.has_gold and len(merits) and merits.max() <= 0:
            # The KB lacks the answer. That is no reason to prefer whichever link finds nothing.
            merits[1:] = np.minimum(merits[1:], -1)
        if len(set(merits)) > 1:
            features = [one.features for one in trial.candidates[: len(merits)]]
            groups.append(
                (_SHARPNESS * _matrix(features, prior), merits == merits.max(), trial.weight)
            )

    def loss(point: _Vector) -> tuple[float, _Vector]:
        total, slope = 0.0, np.zeros_like(point)
        for matrix, is_best, weight in groups:
            scores = matrix @ point
            total += weight * (logsumexp(scores) - logsumexp(scores[is_best]))
            slope += weight * (
                softmax(scores) @ matrix - softmax(scores[is_best]) @ matrix[is_best]
            )
        return total, slope

    return _minimised(loss, prior, _RANKER_PULL, {})


def _confidence(rows: Sequence[Features], right: _Vector, weights: _Vector) -> dict[str, float]:
    prior = {**WEIGHTS, "no_answer": 0.0, "series_gap": -1.0, "close_rival": 0.0, "bias": 3.0}
    matrix = _matrix(rows, prior)

    def loss(point: _Vector) -> tuple[float, _Vector]:
        odds = matrix @ point
        total = weights @ (np.logaddexp(0, odds) - right * odds)
        return float(total), (weights * (expit(odds) - right)) @ matrix

    return _minimised(loss, prior, _CONFIDENCE_PULL, _AT_MOST)


def _matrix(rows: Sequence[Features], names: Mapping[str, float]) -> _Vector:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows]).reshape(
        -1, len(names)
    )


def _minimised(
    loss: Callable[[_Vector], tuple[float, _Vector]],
    prior: Mapping[str, float],
    pull: float,
    at_most: Mapping[str, float | None],
) -> dict[str, float]:
    start = np.array(list(prior.values()))

    def drawn_back(point: _Vector) -> tuple[float, _Vector]:
        total, slope = loss(point)
        return total + pull / 2 * float(np.sum((point - start) ** 2)), slope + pull * (
            point - start
        )

    bounds = [(None, at_most.get(name, 0.0)) for name in prior]
    found = minimize(drawn_back, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(value), 3) + 0.0 for name, value in zip(prior, found, strict=True)}
