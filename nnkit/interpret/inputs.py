"""Which inputs a score depends on, and what can be read out of a layer."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import roots_legendre
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .._support import checks
from .._support.arrays import Array, Matrix
from ..estimators import SoftmaxRegression
from ..losses import OUTPUTS, squared_error
from ..network import Network, backward, forward
from .conversion import as_network, inputs
from .neurons import hidden_outputs

STEPS = (64, 512, 4096)  # along the path; the next is tried for examples whose sum is off
MOST = 10**8  # numbers in the result
MOST_ROWS, SHUFFLES = 2000, 5  # of each fold, for importances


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
        rough = np.flatnonzero(off > 0.002)
        if not len(rough):
            break
    if abs(A.sum(axis=1) - change).max() > 0.01 * abs(change).max() + 1e-6:
        message = "The attributions miss the change of the score, which jumps along the way."
        warnings.warn(f"{message} Choose a baseline nearer to the data.", stacklevel=3)
    return A


def probe(model: Any, X: Matrix, y: ArrayLike, layer: int | None = None, *, C: float = 1) -> float:
    """The held-out accuracy of softmax regression that reads the labels y off a hidden layer.

    The labels need not be those that the model was trained on. `layer=0` reads the inputs, and
    None the last hidden layer. It is the mean over five folds, or fewer if a label is rarer. With
    None for a model, X holds a layer's outputs already. Hundreds of neurons need a smaller `C`.
    """
    Z = inputs(model, X) if layer == 0 else hidden_outputs(model, X, layer)
    counts = np.unique(y, return_counts=True)[1]
    if counts.sum() != Z.shape[0] or len(counts) < 2 or counts.min() < 2:
        raise ValueError("y needs a label for each row of X: two or more, each at least twice.")
    reader = make_pipeline(StandardScaler(with_mean=False), SoftmaxRegression(C, tol=1e-3))
    folds = StratifiedKFold(min(counts.min(), 5), shuffle=True, random_state=0)
    return float(cross_val_score(reader, Z, np.ravel(y), cv=folds, error_score="raise").mean())


def importances(
    models: Sequence[Any], X: pd.DataFrame, y: Any, folds: Iterable[tuple[Array, Array]]
) -> pd.Series:
    """Each column's part of the variation in y that the models explain on their test rows.

    There is a fitted Pipeline for each fold: steps that prepare X, and then a network. The parts
    go by how much the squared error rises when a column is shuffled, and are 0 where chance could
    explain that. Prepared columns such as "town = Ely" and "town = Rye" are shuffled as one.
    """
    rng, y = np.random.default_rng(0), np.asarray(y)
    rises, errors, spreads = [], [], []
    for model, (_, test) in zip(models, folds):
        test = rng.permutation(test)[:MOST_ROWS]
        inputs = np.asarray(model[:-1].transform(X.iloc[test]), float)
        net, Y = _with_targets(model[-1], y[test])
        s, first = net.forward(inputs).signals[0], net.weights[0][:, 1:]
        before, rise = _errors(net, s, Y), {}
        sources = pd.Series([name.split(" = ")[0] for name in model[:-1].get_feature_names_out()])
        for name, own in sources.groupby(sources).indices.items():
            part = inputs[:, own] @ first[:, own].T  # all that the column adds to the first signals
            after = [_errors(net, s - part + rng.permutation(part), Y) for _ in range(SHUFFLES)]
            rise[name] = np.mean(after, axis=0) - before
        rises.append(pd.DataFrame(rise))
        errors.append(before)
        spreads.append(((Y - Y.mean(axis=0)) ** 2).sum(axis=1))
    each_row = pd.concat(rises)
    sure = each_row.mean().where(each_row.mean() > 2 * each_row.sem(), 0)
    explained = 1 - np.concatenate(errors).sum() / (np.concatenate(spreads).sum() + 1e-12)
    return max(explained, 0) * sure / (sure.sum() or 1)


def _with_targets(model: Any, y: Array) -> tuple[Network, Array]:
    """The network, and the outputs that would be right. Only probabilities count, never scores."""
    if hasattr(model, "transformer_"):  # it learnt a scaled label
        return as_network(model.regressor_), model.transformer_.transform(y[:, None])
    net = as_network(model)
    Y = y[:, None] == model.classes_ if hasattr(model, "classes_") else y[:, None]
    return net, Y[:, -net.sizes[-1] :].astype(float)


def _errors(net: Network, s: Array, Y: Array) -> Array:
    """Each example's squared error, given the first layer's signals."""
    weights = [np.eye(s.shape[1]), *net.weights[1:]]  # the first layer passes s on as it is
    return squared_error(forward(weights, net.theta, OUTPUTS[net.output], s).outputs[-1], Y)
