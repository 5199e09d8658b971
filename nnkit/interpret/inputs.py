"""Which inputs a score depends on, and what can be read out of a layer."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import roots_legendre
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .._support import checks
from .._support.arrays import Array, Matrix
from ..estimators import SoftmaxRegression
from ..network import Network, backward
from .conversion import as_network, inputs
from .neurons import hidden_outputs

STEPS = (64, 512, 4096)  # along the path; the next is tried for examples whose sum is off
MOST = 10**8  # numbers in the result


def _slopes(net: Network, first: Array) -> Array:
    """∂score/∂s(1), as (outputs, examples, neurons), given the first signals.

    Without a hidden layer it is the same for all examples, and that axis has length 1.
    """
    s = [first]
    for W in net.weights[1:-1]:
        s.append(W[:, 0] + net.theta(s[-1]) @ W[:, 1:].T)
    each_score = np.eye(net.sizes[-1])[:, None]
    return backward(net.weights, net.theta, s, each_score)[0]


def along_the_way(net: Network, X: Array, baseline: Array, steps: int) -> Array:
    """Integrated gradients, (examples, inputs, outputs), by Gauss's rule with so many steps."""
    W = net.weights[0].astype(float)
    start, way = W[:, 0] + baseline @ W[:, 1:].T, (X - baseline) @ W[:, 1:].T
    places, weights = roots_legendre(steps)
    mean = sum(w / 2 * _slopes(net, start + (a + 1) / 2 * way) for a, w in zip(places, weights))
    return np.moveaxis(mean @ W[:, 1:] * (X - baseline), 0, -1)


def attributions(
    model: Any, X: Matrix, method: str = "integrated_gradients", baseline: Any = 0
) -> Array:
    """Each input's part in the scores: (examples, inputs), and a third axis if there are several.

    "gradient" is the score's slope at the example. "integrated_gradients" is its mean slope on the
    straight way from the `baseline` (a number, an example, or one for each), times the distance.
    Those add up to the change of the score: to within 1%, or there is a warning.
    """
    checks.one_of("method", method, ["integrated_gradients", "gradient"])
    net = as_network(model)
    X = checks.inputs(inputs(model, X), net.sizes[0])
    if X.shape[0] * X.shape[1] * net.sizes[-1] > MOST:
        raise ValueError(f"That would be over {MOST:,} numbers. Pass fewer examples at a time.")
    X = (X.toarray() if sparse.issparse(X) else X).astype(float)
    if method == "gradient":
        slopes = _slopes(net, net.forward(X).signals[0]) @ net.weights[0][:, 1:]
        A = np.moveaxis(slopes * np.ones_like(X), 0, -1)
    else:
        A = _integrated(net, X, _baselines(model, baseline, X))
    return A[..., 0] if net.sizes[-1] == 1 else A


def _baselines(model: Any, baseline: Any, X: Array) -> Array:
    given = inputs(model, baseline.to_frame().T if hasattr(baseline, "to_frame") else baseline)
    given = given.ravel() if given.size == X.shape[1] else given
    if given.shape not in ((), X.shape[1:], X.shape):
        raise ValueError(f"baseline must be a number, {X.shape[1]} numbers, or shaped like X.")
    return np.broadcast_to(given, X.shape).astype(float)


def _integrated(net: Network, X: Array, baseline: Array) -> Array:
    change = net.scores(X) - net.scores(baseline)
    A, rough = np.empty((*X.shape, net.sizes[-1])), np.arange(len(X))
    for steps in STEPS:
        A[rough] = along_the_way(net, X[rough], baseline[rough], steps)
        off = abs(A.sum(axis=1) - change).max(axis=1) / (abs(change).max(axis=1) + 1e-6)
        if not len(rough := np.flatnonzero(off > 0.002)):
            break
    if abs(A.sum(axis=1) - change).max() > 0.01 * abs(change).max() + 1e-6:
        message = "The attributions miss the change of the score, which jumps along the way."
        warnings.warn(f"{message} Choose a baseline nearer to the data.", stacklevel=3)
    return A


def probe(model: Any, X: Matrix, y: ArrayLike, layer: int | None = None) -> float:
    """The held-out accuracy of softmax regression that reads the labels y off a hidden layer.

    The labels need not be those that the model was trained on. `layer=0` reads the inputs, and
    None the last hidden layer. It is the mean over five folds, or fewer if a label is rarer.
    """
    Z = inputs(model, X) if layer == 0 else hidden_outputs(model, X, layer)
    counts = np.unique(y := np.ravel(y), return_counts=True)[1]
    if len(y) != Z.shape[0] or len(counts) < 2 or counts.min() < 2:
        raise ValueError("y needs a label for each row of X: two or more, each at least twice.")
    reader = make_pipeline(StandardScaler(with_mean=False), SoftmaxRegression(tol=1e-3))
    folds = StratifiedKFold(min(counts.min(), 5), shuffle=True, random_state=0)
    return float(cross_val_score(reader, Z, y, cv=folds, error_score="raise").mean())
