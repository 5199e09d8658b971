"""Looking activations up, storing them, and finding out what kind of function each one is.

A name says nothing about a function of the user's own, so its properties are measured.
"""

import copyreg
import warnings
from dataclasses import astuple, replace
from typing import Any

import cloudpickle
import numpy as np

from .. import activations
from ..activations import ACTIVATIONS, BUILT_IN, Activation
from . import checks

PROBE = np.outer([-1, 1], np.geomspace(0.003, 30, 40)).ravel()


def look_up(activation: str | Activation) -> Activation:
    if isinstance(activation, Activation):
        return activation
    if callable(activation):
        raise ValueError("activation needs its derivative too: Activation(name, θ, θ′).")
    checks.one_of("activation", activation, ACTIVATIONS)
    return ACTIVATIONS[activation]


def is_built_in(theta: Activation) -> bool:
    """Whether it is one of nnkit's own, with any α."""
    return theta.name in BUILT_IN and theta == _by_name(theta.name, theta.alpha)


def _by_name(name: str, alpha: float | None) -> Activation:
    return replace(BUILT_IN.get(name) or look_up(name), alpha=alpha)


def _by_code(fields: bytes) -> Activation:
    return Activation(*cloudpickle.loads(fields))


def _stored(theta: Activation) -> Any:
    """For pickle, which cannot store a lambda by itself."""
    if is_built_in(theta):
        return _by_name, (theta.name, theta.alpha)
    return _by_code, (cloudpickle.dumps(astuple(theta)),)


copyreg.pickle(Activation, _stored)
for opener in (_by_name, _by_code):  # a stored model finds these two in nnkit.activations
    opener.__module__ = activations.__name__
    setattr(activations, opener.__name__, opener)


def flip_offset(theta: Any) -> float | None:
    """The c with θ(−s) = c − θ(s), if there is one: 0 for tanh and 1 for the sigmoid."""
    c = 2 * float(theta(np.zeros(1))[0])
    return c if np.allclose(theta(-PROBE) + theta(+PROBE), c, rtol=0, atol=1e-9) else None


def scales(theta: Any) -> bool:
    """Whether θ(cs) = c θ(s) for c > 0."""
    return np.allclose(theta(3 * PROBE), 3 * theta(+PROBE), rtol=1e-9, atol=0)


def is_straight(theta: Any) -> bool:
    return scales(theta) and flip_offset(theta) is not None


def within_one(theta: Any) -> bool:
    return bool(abs(theta(+PROBE)).max() <= 1)


def is_flat(theta: Any) -> bool:
    return not np.any(theta.derivative(+PROBE))


def check_slope(theta: Activation) -> None:
    """Refuse a θ that cannot be trained, and warn if θ′ is wrong at more than a kink or two."""
    try:
        measured = (theta(PROBE + 1e-6) - theta(PROBE - 1e-6)) / 2e-6
        stated = theta.derivative(+PROBE)
    except (TypeError, ValueError) as error:
        remedy = "Use NumPy's functions, such as np.maximum and np.where, not max, if or math"
        raise ValueError(f"{theta} must work on a whole array s at once. {remedy}.") from error
    if is_flat(theta):
        raise ValueError(f"activation={theta} is flat, so no gradient gets through. Use 'tanh'.")
    if np.sum(~np.isclose(stated, measured, rtol=1e-3, atol=1e-5)) > 2:
        message = f"The derivative of {theta} is not its slope, so the gradients will be wrong."
        warnings.warn(f"{message} Compare it with (θ(s + ε) − θ(s − ε)) / 2ε.", stacklevel=5)
