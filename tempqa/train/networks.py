"""Fits a network to lists of rivals, so that the right ones are likely, or else "none of these"."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempqa.weights.network import Matrix, Network, matrix_of

_BATCH = 64
_STEPS = 2_500
_RATE = 0.01
_NEVER = -1e4
_SPEED_KEPT, _SIZE_KEPT = 0.9, 0.99  # Adam's two betas


class Rivals(NamedTuple):
    names: tuple[str, ...]
    features: Matrix
    right: NDArray[np.bool_]
    #: What an earlier network gave each, and this one adds to.
    head_start: Matrix
    weight: float = 1.0

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, float]], right: Sequence[bool]) -> "Rivals":
        names = tuple(sorted({name for row in rows for name in row}))
        return cls(names, matrix_of(rows, names), np.array(right), np.zeros(len(rows), np.float32))

    def matrix(self, names: Sequence[str]) -> Matrix:
        places = {name: at for at, name in enumerate(self.names)}
        padded = np.column_stack([self.features, np.zeros(len(self.right), np.float32)])
        return padded[:, [places.get(name, -1) for name in names]]


def fit_network(lists: Sequence[Rivals], hidden: int, decay: float) -> Network:
    """By AdamW, on features that are scaled alike. It is seeded."""
    random = np.random.default_rng(0)
    names = sorted({name for one in lists for name in one.names})
    rows = np.concatenate([one.matrix(names) for one in lists])
    given = np.concatenate([one.head_start for one in lists])
    mean, spread = rows.mean(0), np.maximum(rows.std(0), 0.1)
    rows = np.column_stack([(rows - mean) / spread, np.ones(len(rows), np.float32)])
    right = np.concatenate([one.right for one in lists])
    sizes, weights = (
        np.array([len(one.right) for one in lists]),
        np.array([o.weight for o in lists]),
    )
    starts = np.cumsum(sizes) - sizes
    inner = random.normal(0, 0.5 / len(names) ** 0.5, (len(names) + 1, hidden + 1))
    point = [inner.astype(np.float32), random.normal(0, 0.1, hidden).astype(np.float32)]
    speed, size = ([np.zeros_like(part) for part in point] for _ in range(2))
    steps = min(_STEPS, 100 + len(lists) // 3)
    batches = random.choice(len(lists), (steps, _BATCH), p=weights / weights.sum())
    for step, batch in enumerate(batches, 1):
        at = np.concatenate([np.arange(starts[one], starts[one] + sizes[one]) for one in batch])
        rate = _RATE * (1 - step / (steps + 1))
        slopes = _slopes(point[0], point[1], rows[at], given[at], right[at], sizes[batch])
        for n, slope in enumerate(slopes):
            speed[n] += (1 - _SPEED_KEPT) * (slope - speed[n])
            size[n] += (1 - _SIZE_KEPT) * (slope**2 - size[n])
            scale = np.sqrt(size[n] / (1 - _SIZE_KEPT**step)) + 1e-6
            pace = speed[n] / (1 - _SPEED_KEPT**step) / scale
            point[n] -= rate * (pace + decay * point[n])
    scaled = point[0][:-1] / spread[:, None]
    fitted = Network(tuple(names), np.vstack([scaled, point[0][-1] - mean @ scaled]), point[1])
    return Network.from_json(fitted.to_json())  # rounded, as it will be used


def _slopes(
    inner: Matrix,
    outer: Matrix,
    rows: Matrix,
    given: Matrix,
    right: NDArray[np.bool_],
    sizes: NDArray[np.intp],
) -> tuple[Matrix, Matrix]:
    sums, starts = rows @ inner, np.cumsum(sizes) - sizes
    layer = np.tanh(sums[:, 1:])
    scores = given + sums[:, 0] + layer @ outer

    def chances(own: Matrix, of_none: NDArray[np.floating]) -> Matrix:
        whole = np.logaddexp(np.logaddexp.reduceat(own, starts), of_none)
        return np.asarray(np.exp(own - np.repeat(whole, sizes)), np.float32)

    has_right = np.logical_or.reduceat(right, starts)
    wanted = chances(np.where(right, scores, _NEVER), np.where(has_right, _NEVER, 0.0))
    errors = (chances(scores, np.zeros(len(sizes))) - wanted) / len(sizes)
    by_sum = np.column_stack([errors, errors[:, None] * outer * (1 - layer**2)])
    return rows.T @ by_sum, errors @ layer
