"""The feed-forward network, in the CMU lecture's notation.

Layer l has D(l) neurons and the weights W(l), of shape D(l) × (D(l−1) + 1), biases in column 0:

    s(l) = W(l) o(l−1)        o(l) = [1, θ(s(l))]        o(0) = [1, x]

The lecture has one example in a column. Here every example is a row, so the product is o Wᵀ.
`forward` and `backward` also take a sparse o(0), or a leading axis with one network for each seed.
That is why they write `W.mT` for the transpose and `W[..., 1:]` for `W[:, 1:]`.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ._support import checks
from ._support.arrays import Array, Matrix
from ._support.formulas import look_up
from .activations import BUILT_IN, Activation
from .losses import OUTPUTS, Output, targets

__all__ = ["Network", "Pass"]


class Pass(NamedTuple):
    """Everything that forward propagation computes, with a row for each example."""

    signals: list[Array]  # s(1) … s(L), in step with Network.weights
    outputs: list[Matrix]  # o(0) … o(L); all but the last begin with the bias node's 1


def with_ones(A: Matrix) -> Matrix:
    """[1, a] for each row a of A."""
    if not isinstance(A, np.ndarray):
        ones = sparse.csr_array(np.ones((A.shape[0], 1), A.dtype))
        return sparse.hstack([ones, A], "csr")
    o = np.empty((*A.shape[:-1], A.shape[-1] + 1), A.dtype)
    o[..., 0] = 1
    o[..., 1:] = A
    return o


def forward(weights: list[Array], theta: Activation, output: Output, o0: Matrix) -> Pass:
    s, o = [o0 @ weights[0].mT], [o0]
    for W in weights[1:]:
        o.append(with_ones(theta(s[-1])))
        s.append(o[-1] @ W.mT)
    o.append(output.function(s[-1]))
    return Pass(s, o)


def backward(weights: list[Array], theta: Activation, s: list[Array], delta: Array) -> list[Array]:
    """δ(1) … δ(L), where δ(l) = ∂ℓ/∂s(l), by the chain rule from the last one, `delta`.

    Column 0 of W is left out, as nothing leads into a bias node.
    """
    deltas = [delta]
    for l in range(len(weights) - 1, 0, -1):
        delta = theta.derivative(s[l - 1]) * (delta @ weights[l][..., 1:])
        deltas.insert(0, delta)
    return deltas


def gradients(
    weights: list[Array], theta: Activation, output: Output, state: Pass, Y: Array
) -> list[Array]:
    """G(l) = δ(l) o(l−1)ᵀ for every layer, averaged over the examples."""
    s, o = state
    examples = Y.shape[-2]
    deltas = backward(weights, theta, s, output.delta(o[-1], Y) / examples)
    return [delta.mT @ before for delta, before in zip(deltas, o)]


class Network:
    """A list of weight matrices, the hidden layers' activation θ, and an output function.

    `output` also decides the loss: "identity" (squared error), "sigmoid" (cross-entropy, y is
    0 or 1), "softmax" (cross-entropy, y is a class index) or "sign" (share of mistakes, y is ±1).
    X has shape (examples, D(0)), dense or sparse, without the leading 1.
    """

    def __init__(
        self,
        weights: Iterable[ArrayLike],
        activation: str | Activation = "tanh",
        output: str = "sigmoid",
    ) -> None:
        theta = look_up(activation)
        checks.one_of("output", output, OUTPUTS)
        self.weights = checks.layers(weights)
        # ACTIVATIONS may change later, so a name that is kept always means the built-in function.
        self.activation = theta.name if theta is BUILT_IN.get(theta.name) else theta
        self.output = output

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        activation: str | Activation = "tanh",
        output: str = "sigmoid",
        seed: int | None = 0,
        scale: float = 1.0,
    ) -> "Network":
        """Layers of the sizes D(0) … D(L), with small random weights and biases.

        Each has the standard deviation scale / √(D(l−1) + 1), so signals start near size `scale`.
        """
        if np.ndim(sizes) != 1 or len(sizes) < 2:
            raise ValueError(f"sizes must run from inputs to outputs, as [2, 8, 1]; got {sizes}.")
        for size in sizes:
            checks.whole("Each of the layer sizes", size)
        if seed is not None:
            checks.whole("seed", seed, least=0)
        checks.number("scale", scale, zero=True)
        rng = np.random.default_rng(seed)
        shapes = [(after, before + 1) for before, after in zip(sizes, sizes[1:])]
        weights = [rng.normal(0, scale / shape[1] ** 0.5, shape) for shape in shapes]
        return cls(weights, activation, output)

    @property
    def sizes(self) -> list[int]:
        """D(0) … D(L), not counting bias nodes."""
        return [self.weights[0].shape[1] - 1, *(len(W) for W in self.weights)]

    @property
    def theta(self) -> Activation:
        """θ itself. Give this to a copy of the network: a name would be looked up anew."""
        theta = self.activation
        return BUILT_IN[theta] if isinstance(theta, str) and theta in BUILT_IN else look_up(theta)

    def forward(self, X: Matrix) -> Pass:
        """Every layer's signals and outputs: `s, o = net.forward(X)`."""
        o0 = with_ones(checks.inputs(X, self.sizes[0]))
        return forward(self.weights, self.theta, OUTPUTS[self.output], o0)

    def __call__(self, X: Matrix) -> Array:
        """The outputs h(x), shaped (examples, D(L))."""
        return self.forward(X).outputs[-1]

    def scores(self, X: Matrix) -> Array:
        """The last signals s(L), before the output function, shaped (examples, D(L))."""
        return self.forward(X).signals[-1]

    def loss(self, X: Matrix, y: ArrayLike) -> float:
        """The mean of the examples' losses."""
        s = self.scores(X)
        return float(OUTPUTS[self.output].loss(s, targets(y, self.output, *s.shape)).mean())

    def gradients(self, X: Matrix, y: ArrayLike) -> list[Array]:
        """The gradient of `loss` for each W(l), in W(l)'s shape."""
        state = self.forward(X)
        Y = targets(y, self.output, *state.signals[-1].shape)
        return gradients(self.weights, self.theta, OUTPUTS[self.output], state, Y)

    def __repr__(self) -> str:
        hidden = f", {self.activation}" if len(self.weights) > 1 else ""
        return f"Network({'-'.join(map(str, self.sizes))}{hidden}, {self.output} output)"
