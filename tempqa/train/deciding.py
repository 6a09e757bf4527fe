"""Fits the decision: the right candidates are to be likely, and "none" where there are none."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from tempqa.answer.decision import OUTCOME
from tempqa.common.copying import replace
from tempqa.evaluation.scores.calibration import Guessed
from tempqa.train.trying import Trial
from tempqa.weights import fingerprint, fold_of
from tempqa.weights.decision import Decision, Decisions

_Vector = NDArray[np.float64]
_NONE = "none"
#: How firmly the weights are drawn back to those in use, so that a few questions do little harm.
PULL = 2.0
#: A new feature has to occur with so many tables or questions.
_LEAST_GROUPS = 2
#: Of an answer that is partly right, below which none is better.
LEAST_MERIT = 0.6


def fit_decisions(trials: Sequence[Trial], start: Decision, folds: int) -> Decisions:
    fold = folds_of(trials, folds)
    parts = ([t for t in trials if fold[fingerprint(t.question)] != n] for n in range(folds))
    return Decisions(fit(trials, start), tuple(fit(part, start) for part in parts), fold)


def folds_of(trials: Sequence[Trial], folds: int) -> dict[str, int]:
    """By each question's fingerprint. One that is asked of several tables has a single fold."""
    in_order = sorted(trials, key=lambda trial: trial.group)
    return {fingerprint(trial.question): fold_of(trial.group, folds) for trial in in_order}


def guess_of(trial: Trial, model: Decision) -> Guessed | None:
    """Of the best candidate, unless it has no answer."""
    scored = [(model.score(one.features), one) for one in trial.candidates]
    if not scored:
        return None
    best_score, best = max(scored, key=lambda pair: pair[0])
    top = max(best_score, model.none)
    agreeing = sum(math.exp(score - top) for score, one in scored if one.answers == best.answers)
    whole = sum(math.exp(score - top) for score, _ in scored) + math.exp(model.none - top)
    return Guessed(agreeing / whole, best.merit > 0) if best.answers else None


def fit(trials: Sequence[Trial], start: Decision, pull: float = PULL) -> Decision:
    if not (trials := [trial for trial in trials if trial.candidates]):
        return start
    seen = {(name, t.group) for t in trials for one in t.candidates for name in one.features}
    counts = Counter(name for name, _ in seen)
    names = sorted({*start.weights, *(n for n, count in counts.items() if count >= _LEAST_GROUPS)})
    prior = np.array([*(start.weights.get(name, 0.0) for name in names), start.none])
    matrix, is_right, starts = _rows(trials, {name: at for at, name in enumerate([*names, _NONE])})
    weights = np.array([trial.weight for trial in trials])
    owner = np.repeat(np.arange(len(trials)), np.diff([*starts, len(is_right)]))

    def loss(point: _Vector) -> tuple[float, _Vector]:
        scores = matrix @ point
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        whole, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        slopes = weights[owner] * odds * (1 / whole[owner] - is_right / right[owner])
        away = point - prior
        total = weights @ np.log(whole / right) + pull / 2 * away @ away
        return float(total), matrix.T @ slopes + pull * away

    # Candidates are left unrun, and readings unbound, on the promise that a score can only fall.
    bounds = [(None, 0.0 if _is_a_cost(name, start) else None) for name in [*names, _NONE]]
    *found, none = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    learned = {name: round(float(value), 3) for name, value in zip(names, found, strict=True)}
    kept = {name: value for name, value in learned.items() if value}
    return replace(start, weights=kept, none=round(float(none), 3))


def _is_a_cost(name: str, start: Decision) -> bool:
    return name.startswith(OUTCOME) or ("=" not in name and start.weights.get(name, 0.0) < 0)


def _rows(
    trials: Sequence[Trial], columns: dict[str, int]
) -> tuple[sparse.csr_array, _Vector, list[int]]:
    """A row for each candidate and one for "none"; which are right; where each trial's begin."""
    rows: list[dict[int, float]] = []
    is_right: list[bool] = []
    starts = []
    for trial in trials:
        starts.append(len(rows))
        best = max(one.merit for one in trial.candidates)
        has_answer = best >= LEAST_MERIT
        for one in trial.candidates:
            rows.append({columns[k]: v for k, v in one.features.items() if k in columns})
            is_right.append(one.merit == best if has_answer else bool(one.merit or not one.answers))
        rows.append({columns[_NONE]: 1.0})
        is_right.append(not has_answer)
    places = [(at, column) for at, row in enumerate(rows) for column in row]
    values = [value for row in rows for value in row.values()]
    shape = len(rows), len(columns)
    matrix = sparse.csr_array((values, tuple(zip(*places, strict=True))), shape, dtype=float)
    return matrix, np.array(is_right, float), starts
