"""A hidden layer's neurons: their outputs, their contributions, and their removal."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from .._support import checks
from .._support.arrays import Array, Matrix
from ..network import Network
from .conversion import as_network, inputs


def network_of(model: Any) -> Network:
    """`as_network`, if it has a hidden layer."""
    net = as_network(model)
    if len(net.weights) < 2:
        raise ValueError("This network has no hidden layer. Give it one, as with hidden=(8,).")
    return net


def copy_of(model: Any) -> Network:
    net = network_of(model)
    return Network(net.weights, net.theta, net.output)


def layer_number(net: Network, layer: int | None) -> int:
    """Hidden layers count from 1, as in the lecture; None is the last."""
    last = len(net.weights) - 1
    if layer is not None and layer not in range(1, last + 1):
        raise ValueError(f"layer must be from 1 to {last} for this network; got {layer!r}.")
    return layer or last


def chosen(net: Network, neurons: Iterable[int], l: int) -> list[int]:
    """Indices, given those or a Boolean mask."""
    listed = np.asarray(list(neurons)).tolist()
    if listed and isinstance(listed[0], bool):
        if len(listed) != net.sizes[l]:
            raise ValueError(f"A mask needs {net.sizes[l]} entries, one for each neuron.")
        return np.flatnonzero(listed).tolist()
    listed = list(dict.fromkeys(listed))
    if not set(listed) <= set(range(net.sizes[l])):
        raise ValueError(f"Layer {l} has the neurons 0 to {net.sizes[l] - 1}; got {listed}.")
    return listed


def hidden_outputs(model: Any, X: Matrix, layer: int | None = None) -> Array:
    """A hidden layer's outputs z, (examples, neurons). The last one, unless `layer` says."""
    if model is not None:
        net = network_of(model)
        return net.forward(inputs(model, X)).outputs[layer_number(net, layer)][:, 1:]
    Z = inputs(None, X)
    if layer is not None or Z.ndim != 2:
        raise ValueError("With no model, X is rows of examples by neurons. Leave layer out.")
    return Z.toarray() if sparse.issparse(Z) else Z


def contributions(model: Any, X: Matrix) -> Array:
    """Each last hidden neuron's term in the score: (examples, neurons), and a third axis for the
    outputs if there are several. Their sum and the output's bias make the score."""
    terms = hidden_outputs(model, X)[:, :, None] * network_of(model).weights[-1][:, 1:].T
    return terms[:, :, 0] if terms.shape[2] == 1 else terms


def ablate(
    model: Any,
    neurons: Iterable[int],
    X: Matrix = None,
    *,
    by: str = "zero",
    layer: int | None = None,
) -> Network:
    """A copy with some `neurons` (counted from 0) stuck at "zero", or at their "mean" over X."""
    checks.one_of("by", by, ["zero", "mean"])
    net = copy_of(model)
    l = layer_number(net, layer)
    off, W = np.array(chosen(net, neurons, l), int), net.weights[l]
    if by == "mean":
        if X is None:
            raise ValueError("by='mean' needs the examples X to take the mean over.")
        W[:, 0] += W[:, 1 + off] @ hidden_outputs(model, X, l).mean(axis=0)[off]
    W[:, 1 + off] = 0
    return net
