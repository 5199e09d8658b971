"""Batches of sparse input. A step needs only the columns in its batch: a few words of thousands."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

import numpy as np
from scipy import sparse

from .checks import Array, Matrix
from .optimizers import SGD

__all__: list[str] = []


def _parts(X: Matrix, rows: slice) -> tuple[Array, Array, Array]:
    """The values, column indices and row starts of the CSR matrix X[rows]."""
    starts = X.indptr[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    return X.data[entries], X.indices[entries], starts - starts[0]


def some_rows(X: Matrix, rows: slice) -> Matrix:
    """X[..., rows, :]. SciPy's own slicing would test the column of every entry."""
    if isinstance(X, np.ndarray):
        return X[..., rows, :]
    values, indices, starts = _parts(X, rows)
    return sparse.csr_array((values, indices, starts), shape=(len(starts) - 1, X.shape[1]))


def row_blocks(X: Matrix, size: int) -> list[Matrix]:
    """X cut into blocks of `size` rows or more, in the form that is quickest to multiply often."""
    if isinstance(X, np.ndarray):
        return np.split(X, range(size, len(X), size))
    # CSC reads each word's weights once. It has a number for each column, so no fewer entries.
    size = max(size, X.shape[0] * X.shape[1] // X.nnz)
    return [some_rows(X, slice(at, at + size)).tocsc() for at in range(0, X.shape[0], size)]


def present_columns(X: Matrix, rows: slice) -> tuple[Matrix, Array]:
    """The CSR matrix X[rows] without its empty columns, and the indices of those that it keeps."""
    values, indices, starts = _parts(X, rows)
    indices = indices.astype(np.intp)
    present = np.zeros(X.shape[1], bool)
    present[indices] = True
    columns = np.flatnonzero(present)
    position = np.empty(X.shape[1], starts.dtype)
    position[columns] = np.arange(len(columns))
    batch = (values, position.take(indices), starts)
    return sparse.csr_array(batch, shape=(len(starts) - 1, len(columns))), columns


@contextmanager
def only_columns(layer: SGD, columns: Array) -> Iterator[SGD]:
    """An optimizer for these columns of a Fortran-ordered W. Its steps reach `layer` on exit."""
    part = copy(layer)
    for name in layer.skippable:
        setattr(part, name, getattr(layer, name).T.take(columns, axis=0).T)
    yield part
    for name in layer.skippable:
        _items(getattr(layer, name)).put(columns, _items(getattr(part, name)))


def _items(W: Array) -> Array:
    """W's memory with each column as one item: `put` is twice as quick as `W[:, columns] =`."""
    return W.T.view(f"V{len(W) * W.itemsize}")
