"""Training on word counts. A batch has a few words of thousands, and needs only their weights."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ..optimizers import SGD, Adagrad
from .arrays import Array, Matrix

# The rules under which a gradient of 0 changes nothing, and their arrays with an entry for each
# weight. Nothing is known of a user's own `step` or `rate`.
MAY_SKIP: dict[Any, list[str]] = {
    (SGD.step, SGD.rate): ["W"],
    (Adagrad.step, Adagrad.rate): ["W", "squares"],
}


def sparse_epoch(trainer: Any, o0: Matrix, Y: Array, batch_size: int) -> None:
    """The loop of `Trainer.epoch`, for a shuffled CSR matrix and a first W in Fortran order."""
    first, *others = trainer.optimizers
    names = MAY_SKIP.get((type(first).step, getattr(type(first), "rate", None)))
    for start in range(0, len(Y), batch_size):
        rows = slice(start, start + batch_size)
        if names and not trainer.penalty.l2:
            batch, words = _present_columns(o0, rows)
            part = copy(first)
            for name in names:
                setattr(part, name, getattr(first, name).T.take(words, axis=0).T)
            replace(trainer, optimizers=[part, *others]).update(batch, Y[rows])
            for name in names:
                _columns(getattr(first, name)).put(words, _columns(getattr(part, name)))
        else:
            trainer.update(some_rows(o0, rows), Y[rows])
        trainer.penalty.shrink(trainer.optimizers)


def _parts(X: Matrix, rows: slice) -> tuple[Array, Array, Array]:
    """The values, column indices and row starts of X[rows]."""
    starts = X.indptr[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    return X.data[entries], X.indices[entries], starts - starts[0]


def some_rows(X: Matrix, rows: slice) -> Matrix:
    """X[rows]. SciPy's own slicing would test the column of every entry."""
    values, indices, starts = _parts(X, rows)
    return sparse.csr_array((values, indices, starts), shape=(len(starts) - 1, X.shape[1]))


def _present_columns(X: Matrix, rows: slice) -> tuple[Matrix, Array]:
    """X[rows] without its empty columns, and the indices of those that it keeps."""
    values, indices, starts = _parts(X, rows)
    indices = indices.astype(np.intp)
    present = np.zeros(X.shape[1], bool)
    present[indices] = True
    columns = np.flatnonzero(present)
    position = np.empty(X.shape[1], starts.dtype)
    position[columns] = np.arange(len(columns))
    parts = values, position.take(indices), starts
    return sparse.csr_array(parts, shape=(len(starts) - 1, len(columns))), columns


def _columns(W: Array) -> Array:
    """W's memory with each column as one item: `put` is twice as quick as `W[:, columns] =`."""
    return W.T.view(f"V{len(W) * W.itemsize}")
