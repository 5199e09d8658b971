"""Each seed's true loss and accuracy after an epoch, measured on batches that fit the cache."""

from typing import Any

import numpy as np

from .._support.arrays import Array, Matrix
from .._support.sparse import some_rows
from ..losses import OUTPUTS, is_right
from ..network import forward
from .runs import Run

MEASURED_AT_ONCE = 4096  # examples times seeds: few enough for their signals to stay in the cache


class Meter:
    def __init__(self, runs: list[Run], theta: Any, o0: Matrix, Y: Array) -> None:
        self.theta, self.output, self.Y = theta, runs[0].network.output, Y
        self.batches = _batches(o0, max(MEASURED_AT_ONCE // len(runs), 32))
        self.splits = {"": np.array([run.rows for run in runs])}
        if len(runs[0].held_rows):
            self.splits["validation_"] = np.array([run.held_rows for run in runs])
        for rows in self.splits.values():
            rows += len(Y) * np.arange(len(runs))[:, None]  # places in a flat (runs, examples)

    def read(self, weights: list[Array]) -> list[dict[str, float]]:
        """For each seed, the mean loss and accuracy on each split."""
        passes = (forward(weights, self.theta, OUTPUTS["identity"], o0) for o0 in self.batches)
        s = np.concatenate([state.signals[-1] for state in passes], axis=-2)
        s = s.reshape(-1, *self.Y.shape)
        each = {"loss": OUTPUTS[self.output].loss(s, self.Y)}
        if self.output != "identity":
            each["accuracy"] = is_right(s, self.Y)
        means = {
            prefix + name: (values.take(rows).sum(axis=1) / rows.shape[1]).tolist()
            for prefix, rows in self.splits.items()
            for name, values in each.items()
        }
        return [dict(zip(means, figures)) for figures in zip(*means.values())]


def _batches(X: Matrix, size: int) -> list[Matrix]:
    """X in pieces of `size` rows or more, in the form that is quickest to multiply often."""
    if isinstance(X, np.ndarray):
        return [X[at : at + size] for at in range(0, len(X), size)]
    # CSC reads each word's weights once. It has a number for each column, so no fewer entries.
    size = max(size, X.shape[0] * X.shape[1] // X.nnz)
    return [some_rows(X, slice(at, at + size)).tocsc() for at in range(0, X.shape[0], size)]
