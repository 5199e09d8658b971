"""The directions in which a hidden layer's outputs vary most, and a network held to them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA

from .._support import checks
from .._support.arrays import Array, Matrix
from ..network import Network
from .conversion import columns_of, inputs
from .neurons import copy_of, hidden_outputs, layer_number


@dataclass(frozen=True, eq=False)
class Directions:
    """A layer's outputs z are nearly `mean + coordinates @ vectors`."""

    variance: Array  # each direction's share of the layer's variance, the largest first
    vectors: Array = field(repr=False)  # (directions, neurons), of length 1 and at right angles
    mean: Array = field(repr=False)
    _whole: Network | None = field(repr=False)
    _columns: list[str] = field(repr=False)
    _layer: int | None = field(repr=False)

    def coordinates(self, X: Matrix) -> Array:
        """How far each example lies from the mean along each direction, (examples, directions)."""
        Z = hidden_outputs(self._whole, inputs(None, X, self._columns), self._layer)
        return (checks.inputs(Z, len(self.mean)) - self.mean) @ self.vectors.T

    @property
    def network(self) -> Network:
        """The model's Network, whose next layer hears these directions and no others."""
        if self._whole is None:
            raise AttributeError("Outputs alone make no network. Use directions(model, X).")
        net = copy_of(self._whole)
        W = net.weights[layer_number(net, self._layer)]
        held = W[:, 1:] @ self.vectors.T @ self.vectors
        W[:, 0] += (W[:, 1:] - held) @ self.mean
        W[:, 1:] = held
        return net


def directions(
    model: Any, X: Matrix, n: int = 2, layer: int | None = None, *, towards: ArrayLike | None = None
) -> Directions:
    """The `n` principal directions of a hidden layer over X: the last, unless `layer` says.

    With None for a model, X holds a layer's outputs already. A direction could point either way,
    so `towards` takes a number or a Boolean for each example, and each points to where it is high.
    """
    checks.whole("n", n)
    net = None if model is None else copy_of(model)  # the model itself may be fitted again
    Z = hidden_outputs(net, inputs(model, X), layer).astype(float)
    if n > min(Z.shape):
        raise ValueError(
            f"The layer's outputs have the shape {Z.shape}. For n={n} directions, they need at "
            f"least {n} rows of examples and {n} columns of neurons. Lower n, or give more."
        )
    if not np.ptp(Z, axis=0).any():
        raise ValueError("The layer's outputs never vary. Give examples that differ to it.")
    pca = PCA(n, random_state=0).fit(Z)
    vectors = pca.components_
    if towards is not None:
        if np.shape(towards) != (len(Z),) or np.asarray(towards).dtype.kind not in "biuf":
            raise ValueError(
                f"towards needs a number or a Boolean for each of the {len(Z):,} examples, such as "
                'y == "good".'
            )
        vectors[checks.finite("towards", towards) @ pca.transform(Z) < 0] *= -1
    names = list(getattr(X, "columns", []))
    columns = columns_of(model) or (names if all(isinstance(name, str) for name in names) else [])
    return Directions(pca.explained_variance_ratio_, vectors, pca.mean_, net, columns, layer)
