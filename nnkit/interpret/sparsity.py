"""Making a network as narrow as it can be, by letting the group lasso kill neurons."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_regressor
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline

from .._support import checks
from .._support.arrays import Array, Matrix
from .._support.progress import progress
from ..estimators import NetworkClassifier, SoftmaxRegression
from ..network import Network
from .conversion import as_network, inputs
from .neurons import ablate, copy_of, network_of

MILDEST = 0.001  # the group lasso's first strength
FEW = 6  # from this many neurons down, no width is skipped


def live_neurons(model: Any) -> list[Array]:
    """For each hidden layer, the indices of the neurons that have an outgoing weight."""
    return [np.flatnonzero(W[:, 1:].any(axis=0)) for W in network_of(model).weights[1:]]


def without_dead(model: Any) -> Network:
    """The same function without its dead neurons. A layer with none alive keeps one."""
    net = copy_of(model)
    for l in range(len(net.weights) - 1, 0, -1):
        live = live_neurons(net)[l - 1]
        keep = live if len(live) else np.array([0])
        net.weights[l - 1] = net.weights[l - 1][keep]
        net.weights[l] = net.weights[l][:, np.r_[0, 1 + keep]]
    return net


def _trainable(model: Any, y: Array) -> NetworkClassifier:
    """Another library's classifier as one of ours, which goes on training with Adam."""
    if isinstance(model, NetworkClassifier):
        return model
    net, classes = as_network(model), getattr(model, "classes_", np.unique(y))
    if len(net.weights) < 2 or is_regressor(model) or max(net.sizes[-1], 2) != len(classes):
        raise ValueError(
            "This needs a NetworkClassifier, or another classifier with hidden layers."
        )
    *hidden, last = net.weights
    last = last[1:] - last[:1] if len(last) == 2 else last  # two classes share one row
    ours = NetworkClassifier(tuple(net.sizes[1:-1]), net.activation, "adam", 0.01, 64, 100, 0, 0)
    ours.network_ = Network([*hidden, last], net.theta, "sigmoid" if len(last) == 1 else "softmax")
    ours.classes_, ours.history_ = classes, {"loss": [np.nan] * ours.epochs}
    return ours


def _size(model: NetworkClassifier) -> int:
    return sum(model.network_.sizes[1:-1])


def _holding(model: NetworkClassifier, net: Network) -> NetworkClassifier:
    """A copy of the classifier with another network inside, less its dead neurons."""
    model = copy(model)
    model.network_ = without_dead(net)
    return model.set_params(hidden=tuple(model.network_.sizes[1:-1]))


def _trained_on(
    model: NetworkClassifier, X: Matrix, y: Array, **settings: Any
) -> NetworkClassifier:
    """A copy that has gone on from the model's weights, for once with other settings."""
    # Something must keep the boundary smooth: stopping early, or else the mildest penalty.
    usual = {"warm_start": True, "activation": model.network_.theta, "group_lasso": MILDEST}
    if model.validation_fraction:
        usual |= {"group_lasso": 0, "tol": model.tol or 0.001}
    # Unlike `fit`, this does not warn when the lasso leaves nothing, which is expected here.
    *_, after = copy(model).set_params(**usual | settings).staged_fit(X, y)
    return _holding(after.set_params(**model.get_params()), after.network_)


def _one_fewer(model: NetworkClassifier, X: Matrix, y: Array) -> NetworkClassifier:
    """Without the neuron that the loss misses least."""
    net, X, index = model.network_, inputs(model, X), np.searchsorted(model.classes_, y)
    layers = [(l, width) for l, width in enumerate(net.sizes[1:-1], 1) if width > 1]
    options = (ablate(net, [j], X, by="mean", layer=l) for l, width in layers for j in range(width))
    return _holding(model, min(options, key=lambda option: option.loss(X, index)))


def _squeezed(model: NetworkClassifier, X: Matrix, y: Array) -> Iterator[NetworkClassifier]:
    """Ever narrower copies, straight from under a growing group lasso."""
    least, full = len(network_of(model).weights) - 1, _size(model)
    trained = min(len(model.history_["loss"]) * model._settings(len(y)).measure_every, model.epochs)
    briefly = {"epochs": max(trained // 4, 1), "validation_fraction": 0}
    strength, last = MILDEST, full  # `last` is the size of the copy last yielded
    with progress(label="Removing neurons", total=full - least, unit=" neurons") as bar:
        while last > least:
            strength *= 1.4 if _size(model) < full else 2.5  # hurry until the first one dies
            before, model = model, _trained_on(model, X, y, group_lasso=strength, **briefly)
            alive = all(map(len, live_neurons(model)))
            reached = _size(model) if alive else least - 1  # a whole layer died: too far
            bar.update(full - max(reached, least) - bar.n)
            # If the lasso skipped any of the last FEW sizes, fill them in from the copy before.
            while reached < min(_size(before) - 1, max(FEW, least)):
                before = _one_fewer(before, X, y)
                if _size(before) <= max(FEW, least):
                    last = _size(before)
                    yield before
            # Above FEW, only a much narrower copy is worth a trial.
            if alive and reached < last and reached <= max(FEW, 0.6 * last, least):
                last = reached
                yield model


def narrowing(model: Any, X: Matrix, y: ArrayLike) -> Iterator[Any]:
    """Yield ever narrower copies of a fitted classifier, down to one neuron a layer.

    Training goes on under a growing group lasso. That shrinks the survivors too, so each copy
    trains a while longer without the pressure. Neurons that are equally useful die together, so
    any of the last six widths that the lasso skips is reached by removing one neuron at a time.
    """
    y = np.asarray(y)
    if isinstance(model, Pipeline):
        *front, (name, last) = model.steps
        narrower = narrowing(last, model[:-1].transform(X) if front else X, y)
        return (Pipeline([*front, (name, classifier)]) for classifier in narrower)
    X = X if isinstance(model, NetworkClassifier) else inputs(model, X)
    return (_trained_on(start, X, y) for start in _squeezed(_trainable(model, y), X, y))


def at_worst(lost: Array) -> float:
    """The mean, plus its standard error."""
    return lost.mean() + lost.std() / len(lost) ** 0.5


def fewest_neurons(estimator: Any, X: Any, y: ArrayLike, tolerance: float = 0.01) -> Any:
    """A fitted clone, as narrow as validation accuracy allows, with its dead neurons removed.

    `estimator` is a NetworkClassifier, or a Pipeline that ends in one; another library's must be
    fitted, and lends its shape. A quarter of the examples (at most 4,000) judge the networks of
    `narrowing`. One passes if the accuracy that it loses against the full width, plus that
    figure's standard error, is within `tolerance`. The narrowest that passes then trains on all
    the examples. Telling one point apart takes about 2,000 of them.
    """
    checks.number("tolerance", tolerance, zero=True, below=1)
    if isinstance(estimator, Pipeline):
        pipeline = clone(estimator)
        X = pipeline[:-1].fit_transform(X, y) if len(pipeline) > 1 else X
        narrow = fewest_neurons(estimator[-1], X, y, tolerance)
        return pipeline.set_params(**{pipeline.steps[-1][0]: narrow})
    if isinstance(estimator, SoftmaxRegression):
        raise ValueError("fewest_neurons needs a NetworkClassifier, which has neurons to spare.")
    X = X if isinstance(estimator, NetworkClassifier) else inputs(estimator, X)
    y = np.asarray(y)
    estimator = _trainable(estimator, y)
    split = {"test_size": min(len(y) // 4, 4000), "random_state": estimator.random_state}
    X_fit, X_held, y_fit, y_held = train_test_split(X, y, stratify=y, **split)

    full, best, failures = clone(estimator).fit(X_fit, y_fit), None, 0
    right = full.predict(X_held) == y_held
    for start in _squeezed(full, X_fit, y_fit):
        lost = right.astype(float) - (_trained_on(start, X_fit, y_fit).predict(X_held) == y_held)
        if at_worst(lost) <= tolerance:
            best, failures = start, 0
        elif _size(start) <= FEW:
            failures += 1
        if failures == 2:
            break
    if best is None:
        return _holding(full.fit(X, y), full.network_)
    return _trained_on(best, X, y)
