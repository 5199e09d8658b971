"""Activation functions θ(s) and their derivatives θ′(s). Each acts on every entry of an array."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtr

from . import checks
from .checks import Array

__all__ = ["ACTIVATIONS", "Activation"]

Formula = Callable[[Array, Any], Array]  # of the signal s and the parameter α


@dataclass(frozen=True, repr=False)
class Activation:
    """θ(s) when called, θ′(s) from `derivative`. At a kink, θ′ is the slope on the left."""

    name: str
    _function: Formula
    _derivative: Formula
    alpha: float | None = None

    def __call__(self, s: ArrayLike) -> Array:
        return self._function(_floats(s), self.alpha)

    def derivative(self, s: ArrayLike) -> Array:
        return self._derivative(_floats(s), self.alpha)

    def with_alpha(self, alpha: float) -> "Activation":
        """The same function with another α, which sets its negative half."""
        if self.alpha is None:
            raise ValueError(f"{self.name} has no α. Only elu, leaky_relu and prelu have one.")
        return replace(self, alpha=float(checks.finite("alpha", alpha)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_name, (self.name, self.alpha)  # lambdas cannot be pickled

    def __repr__(self) -> str:
        return self.name if self.alpha is None else f"{self.name}(α={self.alpha:g})"


def _floats(s: ArrayLike) -> Array:
    array = np.asarray(s)
    return array if array.dtype.kind == "f" else array.astype(float)


def _by_name(name: str, alpha: float | None) -> Activation:
    return replace(ACTIVATIONS[name], alpha=alpha)


def _leaky(s: Array, alpha: float) -> Array:
    return np.where(s > 0, s, alpha * s)


def _leaky_slope(s: Array, alpha: float) -> Array:
    return np.where(s > 0, 1, np.full_like(s, alpha))


def _bell(s: Array) -> Array:
    """The standard normal density. Its integral Φ(s) = ½(1 + erf(s/√2)) is `ndtr`."""
    return np.exp(-(s**2) / 2) / (2 * np.pi) ** 0.5


# expit(s) = 1 / (1 + exp(−s)) and logaddexp(0, s) = ln(1 + exp(s)), without their overflow.
ACTIVATIONS: dict[str, Activation] = {
    theta.name: theta
    for theta in [
        Activation("sigmoid", lambda s, _: expit(s), lambda s, _: expit(s) * expit(-s)),
        Activation("tanh", lambda s, _: np.tanh(s), lambda s, _: 1 - np.tanh(s) ** 2),
        Activation("relu", lambda s, _: np.maximum(s, 0), lambda s, _: (s > 0).astype(s.dtype)),
        Activation("gelu", lambda s, _: s * ndtr(s), lambda s, _: ndtr(s) + s * _bell(s)),
        Activation("softplus", lambda s, _: np.logaddexp(0, s), lambda s, _: expit(s)),
        Activation(
            "elu",
            lambda s, alpha: np.where(s > 0, s, alpha * np.expm1(np.minimum(s, 0))),
            lambda s, alpha: np.where(s > 0, 1, alpha * np.exp(np.minimum(s, 0))),
            alpha=1.0,
        ),
        Activation("leaky_relu", _leaky, _leaky_slope, alpha=0.01),
        Activation("prelu", _leaky, _leaky_slope, alpha=0.25),  # a Network does not learn α
        Activation("identity", lambda s, _: s, lambda s, _: np.ones_like(s)),
        Activation("sign", lambda s, _: np.sign(s) + (s == 0), lambda s, _: np.zeros_like(s)),
    ]
}


def _quick_tanh(s: Array, _: None) -> Array:
    """1 − 2 / (1 + exp(2s)), in place. If exp overflows, that still comes to 1."""
    e = np.exp(s + s)
    e += ONE
    return np.subtract(ONE, np.divide(TWO, e, e), e)


ONE, TWO = np.array(1.0), np.array(2.0)  # NumPy would convert plain numbers anew at every step
QUICK_TANH = replace(ACTIVATIONS["tanh"], _function=_quick_tanh)


def for_training(theta: Activation, dtype: Any) -> Activation:
    """θ, or a form of it that differs by under 1e-15: float64 exp takes half the time of tanh."""
    return QUICK_TANH if theta == ACTIVATIONS["tanh"] and dtype == np.float64 else theta


def look_up(activation: str | Activation) -> Activation:
    if isinstance(activation, Activation):
        return activation
    checks.one_of("activation", activation, ACTIVATIONS)
    return ACTIVATIONS[activation]
