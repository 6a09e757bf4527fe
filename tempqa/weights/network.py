"""A small neural network over named features. Each learned part for documents is one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


def matrix_of(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> Matrix:
    """A feature that a row lacks is 0."""
    values = [[row.get(name, 0.0) for name in names] for row in rows]
    return np.array(values, np.float32).reshape(len(rows), len(names))


@dataclass(frozen=True)
class Network:
    """A linear model, plus one layer that lets features count for more or less together."""

    names: tuple[str, ...]
    #: A row for each feature and one for the bias. The first column is the linear model.
    inner: Matrix
    outer: Matrix

    def of_matrix(self, features: Matrix) -> Matrix:
        sums = features @ self.inner[:-1] + self.inner[-1]
        return np.asarray(sums[..., 0] + np.tanh(sums[..., 1:]) @ self.outer)

    def __call__(self, rows: Sequence[Mapping[str, float]]) -> Matrix:
        return self.of_matrix(matrix_of(rows, self.names))

    def to_json(self) -> dict[str, Any]:
        def line(numbers: Matrix) -> str:
            return " ".join(f"{round(float(number), 3):g}" for number in numbers)

        inner = dict(zip(self.names, map(line, self.inner[:-1]), strict=True))
        return {"features": inner, "bias": line(self.inner[-1]), "outer": line(self.outer)}

    @classmethod
    def from_json(cls, table: Mapping[str, Any]) -> "Network":
        lines = (*table["features"].values(), table["bias"])
        inner = np.array([line.split() for line in lines], np.float32)
        outer = np.array(table["outer"].split(), np.float32)
        if inner.shape[1] != len(outer) + 1 or not np.isfinite([*inner.flat, *outer]).all():
            raise ValueError("a network's weights do not fit together")
        return cls(tuple(table["features"]), inner, outer)


def shares(scores: Matrix) -> Matrix:
    """The chance of each. What is left over is that none is right, which scores 0."""
    top = max(0.0, float(scores.max()))
    mass = np.exp(scores - top)
    return np.asarray(mass / (mass.sum() + np.exp(-top)))
