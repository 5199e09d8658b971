"""A network's last layer: each output function, with the loss that belongs to it.

The last signals s, the outputs h and the targets Y all have shape (..., examples, outputs).
Losses are computed from s and not from h, because log(h) is −∞ once h rounds to 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ._support import checks
from ._support.arrays import Array
from .activations import ACTIVATIONS


def _shifted(s: Array) -> Array:
    """s minus each example's largest. The shift cancels in softmax, and prevents overflow."""
    s = np.asfortranarray(s)  # NumPy is slow along many short rows, and quick down a few columns
    return s - s.max(axis=-1, keepdims=True)


def softmax(s: Array) -> Array:
    e = np.exp(_shifted(s))
    return e / e.sum(axis=-1, keepdims=True)


def squared_error(s: Array, Y: Array) -> Array:
    return ((s - Y) ** 2).sum(axis=-1)


def binary_cross_entropy(s: Array, Y: Array) -> Array:
    """−y log σ(s) − (1 − y) log(1 − σ(s)), which is log(1 + exp(s)) − y s."""
    softplus = np.maximum(s, 0) + np.log1p(np.exp(-np.abs(s)))  # this form cannot overflow
    return (softplus - Y * s).sum(axis=-1)


def cross_entropy(s: Array, Y: Array) -> Array:
    """−log softmax(s)[y], which is log Σ exp(s) − s[y]."""
    s = _shifted(s)
    return np.log(np.exp(s).sum(axis=-1)) - np.einsum("...k,...k->...", Y, s)


def mistakes(s: Array, Y: Array) -> Array:
    return ((s >= 0) != (Y > 0)).mean(axis=-1)


def _no_gradient(h: Array, Y: Array) -> Array:
    raise ValueError("output='sign' is flat, so it has no gradient. Use output='sigmoid' to learn.")


class Output(NamedTuple):
    function: Callable[[Array], Array]  # h, from s
    loss: Callable[[Array, Array], Array]  # each example's loss ℓ, from s and Y
    delta: Callable[[Array, Array], Array]  # ∂ℓ/∂s, from h and Y


OUTPUTS = {
    "identity": Output(lambda s: s, squared_error, lambda h, Y: 2 * (h - Y)),
    "sigmoid": Output(expit, binary_cross_entropy, lambda h, Y: h - Y),
    "softmax": Output(softmax, cross_entropy, lambda h, Y: h - Y),
    "sign": Output(ACTIVATIONS["sign"], mistakes, _no_gradient),
}


def labels_of(h: Array, threshold: float = 0.5) -> Array:
    """The class number 0, 1, … that each row of outputs, or of targets, favours.

    One column, a sigmoid's or a perceptron's ±1, means class 1 from the `threshold` on. For the
    last signals s, that is 0.
    """
    if h.shape[-1] == 1:
        return (h[..., 0] >= threshold).astype(int)
    return h.argmax(axis=-1)


def is_right(s: Array, Y: Array) -> Array:
    """Whether a classifier's favourite label is the true one, for each example."""
    return labels_of(s, threshold=0) == labels_of(Y)


def targets(y: ArrayLike, output: str, examples: int, width: int) -> Array:
    """The labels as a matrix Y, (examples, width) like the outputs: one-hot for softmax."""
    labels = checks.finite("y", y)
    columns = 1 if output == "softmax" else width
    Y = labels[:, None] if labels.ndim == 1 else labels
    if Y.shape != (examples, columns):
        needed = (examples,) if columns == 1 else (examples, columns)
        raise ValueError(f"y has shape {labels.shape} but needs {needed}, to match the rows of X.")
    allowed = {"sigmoid": [0, 1], "sign": [-1, 1], "softmax": list(range(width))}.get(output)
    if allowed and not np.isin(Y, allowed).all():
        raise ValueError(
            f"y holds {Y[~np.isin(Y, allowed)][0]:g}, but the labels of this {output} output are "
            f"{allowed}. Convert y, or use NetworkClassifier, which takes any labels."
        )
    return (np.arange(width) == Y).astype(Y.dtype) if output == "softmax" else Y
