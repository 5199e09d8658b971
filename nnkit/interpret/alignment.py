"""Changes to the weights that leave the function as it is, and lining up two networks by them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from .._support import checks
from .._support.arrays import Array, Matrix
from .._support.formulas import flip_offset, scales
from ..network import Network
from .conversion import inputs
from .neurons import chosen, copy_of, hidden_outputs, layer_number, network_of


def permute(model: Any, order: Sequence[int], layer: int | None = None) -> Network:
    """The same function, with neuron `order[k]` moved to place k."""
    net = copy_of(model)
    l = layer_number(net, layer)
    if sorted(order) != list(range(net.sizes[l])):
        raise ValueError(f"order must hold each of 0 to {net.sizes[l] - 1} once; got {order}.")
    net.weights[l - 1] = net.weights[l - 1][list(order)]
    net.weights[l][:, 1:] = net.weights[l][:, 1:][:, order]
    return net


def flip(model: Any, neurons: Iterable[int], layer: int | None = None) -> Network:
    """The same function, with these neurons reversed: tanh(−s) = −tanh(s), σ(−s) = 1 − σ(s)."""
    net = copy_of(model)
    if (offset := flip_offset(net.theta)) is None:
        raise ValueError(f"Flipping would change a {net.theta} network. It suits tanh or sigmoid.")
    l = layer_number(net, layer)
    for j in chosen(net, neurons, l):
        net.weights[l][:, 0] += offset * net.weights[l][:, 1 + j]
        net.weights[l - 1][j] *= -1
        net.weights[l][:, 1 + j] *= -1
    return net


def rescale(model: Any, factors: Sequence[float], layer: int | None = None) -> Network:
    """The same function, with each neuron's output times its factor: relu(cs) = c relu(s)."""
    net = copy_of(model)
    if not scales(net.theta):
        raise ValueError(f"Scaling would change a {net.theta} network. It suits the ReLUs.")
    l, c = layer_number(net, layer), checks.finite("factors", factors)
    if c.shape != (net.sizes[l],) or (c <= 0).any():
        raise ValueError(f"factors must be {net.sizes[l]} numbers above 0, one for each neuron.")
    net.weights[l - 1] *= c[:, None]
    net.weights[l][:, 1:] /= c
    return net


def correlations(first: Any, second: Any, X: Matrix, layer: int | None = None) -> Array:
    """Entry (j, k) correlates neuron j of the first with neuron k of the second, over X.

    A neuron that never varies correlates 0 with everything. A saturated one still ripples, and
    correlation ignores size, so read nothing into the entries of `flat_neurons`.
    """
    return _unit(first, X, layer).T @ _unit(second, X, layer)


def _unit(model: Any, X: Matrix, layer: int | None) -> Array:
    z = hidden_outputs(model, X, layer).astype(float)  # float32 would round a constant's mean
    z = z - z.mean(axis=0)
    length = np.linalg.norm(z, axis=0)
    return z / np.where(length > 1e-9, length, np.inf)


def flat_neurons(model: Any, X: Matrix, layer: int | None = None) -> Array:
    """A mask of the neurons that vary over X by at most 1% of their distance from θ(0)."""
    z, theta = hidden_outputs(model, X, layer).astype(float), network_of(model).theta
    share = 1e-9 if scales(theta) else 0.01  # a ReLU cannot saturate: it is flat only if constant
    return z.std(axis=0) <= share * abs(z - theta(np.zeros(1))).mean(axis=0)


def match(first: Any, second: Any, X: Matrix) -> Network:
    """The second network, its neurons reordered and flipped to correlate best with the first's."""
    net, X_second = network_of(second), inputs(second, X)
    if net.sizes != network_of(first).sizes:
        raise ValueError("Matching needs two networks with the same layer sizes.")
    flippable = flip_offset(net.theta) is not None
    for l in range(1, len(net.weights)):
        R = _unit(first, X, l).T @ _unit(net, X_second, l)
        rows, order = linear_sum_assignment(abs(R) if flippable else R, maximize=True)
        net = permute(net, order.tolist(), l)
        if flippable:
            net = flip(net, np.flatnonzero(R[rows, order] < 0).tolist(), l)
    return net
