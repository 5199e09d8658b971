"""A PyTorch Sequential as a Network. It goes by the layers' classes, and never imports torch."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np

from .._support.arrays import Array
from ..activations import BUILT_IN, Activation
from ..network import Network

PLAIN = {"Tanh": "tanh", "ReLU": "relu", "Sigmoid": "sigmoid"}
LAST = {"Sigmoid": "sigmoid", "Softmax": "softmax", "LogSoftmax": "softmax"}


def _kind(module: Any) -> str:
    """A subclass may compute anything, so only PyTorch's own classes have a kind."""
    own = type(module).__module__.startswith("torch.nn.modules.")
    hooked = module._forward_hooks or module._forward_pre_hooks
    return type(module).__name__ if own and not hooked else ""


def refuse(thing: Any, why: str) -> NoReturn:
    raise ValueError(f"{type(thing).__name__} cannot be made into a Network exactly. {why}.")


def _layers(module: Any) -> Iterator[Any]:
    if _kind(module) == "Sequential":
        yield from (layer for child in module for layer in _layers(child))
    elif _kind(module) in ("Dropout", "BatchNorm1d") and module.training:
        refuse(module, "It is in training mode: call model.eval() first")
    elif _kind(module) not in ("Dropout", "Identity", "Flatten"):
        yield module


def _numbers(tensor: Any, otherwise: float = 0) -> Any:
    return otherwise if tensor is None else tensor.detach().cpu().double().numpy()


def _activation(layer: Any) -> Activation:
    kind = _kind(layer)
    if kind in PLAIN:
        return BUILT_IN[PLAIN[kind]]
    if kind == "GELU" and layer.approximate == "none":
        return BUILT_IN["gelu"]
    if kind == "Softplus" and layer.beta == 1 and layer.threshold >= 20:
        return BUILT_IN["softplus"]
    if kind == "ELU":
        return BUILT_IN["elu"].with_alpha(layer.alpha)
    if kind == "LeakyReLU":
        return BUILT_IN["leaky_relu"].with_alpha(layer.negative_slope)
    if kind == "PReLU" and layer.num_parameters == 1:
        return BUILT_IN["prelu"].with_alpha(layer.weight.item())
    refuse(
        layer,
        "It needs a plain Sequential, without hooks, of Linear layers and nnkit's activations",
    )


def from_torch(model: Any) -> Network:
    layers, output = list(_layers(model)), "identity"
    if layers and _kind(layers[-1]) in LAST and getattr(layers[-1], "dim", 1) != 0:
        output = LAST[_kind(layers.pop())]
    weights: list[Array] = []
    theta, bent = None, True  # whether an activation has come since the last matrix
    for layer in layers:
        if _kind(layer) == "Linear":
            A = _numbers(layer.weight)
            W = np.column_stack([np.zeros(len(A)) + _numbers(layer.bias), A])
        elif _kind(layer) == "BatchNorm1d" and layer.track_running_stats:
            slope = _numbers(layer.weight, 1) / np.sqrt(_numbers(layer.running_var) + layer.eps)
            shift = _numbers(layer.bias) - _numbers(layer.running_mean) * slope
            W = np.column_stack([shift, np.diag(slope)])
        else:
            new = _activation(layer)
            if bent or theta not in (None, new):
                refuse(layer, "A Network has one kind of activation, after each Linear layer")
            theta, bent = new, True
            continue
        if not bent:  # two matrices in a row are one
            before = weights.pop()
            W = W @ np.vstack([np.eye(1, before.shape[1]), before])
        weights.append(W)
        bent = False
    if not weights:
        refuse(model, "It has no Linear layer")
    if bent:  # it ends on an activation
        weights.append(np.eye(len(weights[-1]), len(weights[-1]) + 1, 1))
    return Network(weights, theta or "identity", output)


def torch_outputs(model: Any, X: Array) -> Array:
    """The model's own outputs, free of float32's rounding; a LogSoftmax's as probabilities."""
    precise = deepcopy(model).cpu().double()
    h = _numbers(precise(next(precise.parameters()).new_tensor(X)))
    return np.exp(h) if _kind(list(_layers(model))[-1]) == "LogSoftmax" else h
