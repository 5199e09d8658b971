"""Activation functions θ(s) and their derivatives θ′(s). Each acts on every entry of an array."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtr

from ._support import checks
from ._support.arrays import Array

__all__ = ["ACTIVATIONS", "Activation"]

Formula = Callable[..., Array]  # of the signal s, or of s and the parameter α


@dataclass(frozen=True, repr=False)
class Activation:
    """θ(s) when called, θ′(s) from `derivative`. At a kink, θ′ is the slope on the left.

    Make your own from a name and those two functions: `Activation("sine", np.sin, np.cos)`.
    If you give an `alpha`, both take it as their second argument.
    """

    name: str
    _function: Formula
    _derivative: Formula
    alpha: float | None = None

    def __call__(self, s: ArrayLike) -> Array:
        return self._apply(self._function, s)

    def derivative(self, s: ArrayLike) -> Array:
        return self._apply(self._derivative, s)

    def with_alpha(self, alpha: float) -> "Activation":
        """The same function with another α, which sets its negative half."""
        if self.alpha is None:
            raise ValueError(f"{self.name} has no α, unlike elu, leaky_relu and prelu.")
        return replace(self, alpha=float(checks.finite("alpha", alpha)))

    def _apply(self, formula: Formula, s: ArrayLike) -> Array:
        s = np.asarray(s)
        s = s if s.dtype.kind == "f" else s.astype(float)
        return formula(s) if self.alpha is None else formula(s, self.alpha)

    def __repr__(self) -> str:
        return self.name if self.alpha is None else f"{self.name}(α={self.alpha:g})"

    def __deepcopy__(self, _: object) -> "Activation":
        return self  # it never changes


def _leaky(s: Array, alpha: float) -> Array:
    return np.where(s > 0, s, alpha * s)


def _leaky_slope(s: Array, alpha: float) -> Array:
    return np.where(s > 0, 1, np.full_like(s, alpha))


def _bell(s: Array) -> Array:
    """The standard normal density. Its integral Φ(s) = ½(1 + erf(s/√2)) is `ndtr`."""
    return np.exp(-(s**2) / 2) / (2 * np.pi) ** 0.5


# expit(s) = 1 / (1 + exp(−s)) and logaddexp(0, s) = ln(1 + exp(s)), without their overflow.
BUILT_IN = {
    theta.name: theta
    for theta in [
        Activation("sigmoid", expit, lambda s: expit(s) * expit(-s)),
        Activation("tanh", np.tanh, lambda s: 1 - np.tanh(s) ** 2),
        Activation("relu", lambda s: np.maximum(s, 0), lambda s: (s > 0).astype(s.dtype)),
        Activation("gelu", lambda s: s * ndtr(s), lambda s: ndtr(s) + s * _bell(s)),
        Activation("softplus", lambda s: np.logaddexp(0, s), expit),
        Activation(
            "elu",
            lambda s, alpha: np.where(s > 0, s, alpha * np.expm1(np.minimum(s, 0))),
            lambda s, alpha: np.where(s > 0, 1, alpha * np.exp(np.minimum(s, 0))),
            alpha=1.0,
        ),
        Activation("leaky_relu", _leaky, _leaky_slope, alpha=0.01),
        Activation("prelu", _leaky, _leaky_slope, alpha=0.25),  # a Network does not learn α
        Activation("identity", lambda s: s, np.ones_like),
        Activation("sign", lambda s: np.sign(s) + (s == 0), np.zeros_like),
    ]
}
ACTIVATIONS = dict(BUILT_IN)  # add your own here, and the panels' menus will offer it
