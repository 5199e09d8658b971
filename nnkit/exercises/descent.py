"""Exercises of 02_gradient_descent."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from ..checks import Array
from .checking import exercise

X = np.array([[1.0, 2.0], [-1.5, 0.5], [0.5, -1.0]])


def _error(w: Array, X: Array, y: Array) -> Array:
    return expit(X @ w) - y


@exercise(
    cases=[(np.array([0.5, -1.0]), X, np.array([1, 0, 1]), 0.1)],
    mistakes={
        "that goes uphill. Subtract the gradient, which has P − y in it.": (
            lambda w, X, y, eta: w + eta * _error(w, X, y) @ X / len(y)
        ),
        "that is a step on the summed NLL. Divide by the number of examples.": (
            lambda w, X, y, eta: w - eta * _error(w, X, y) @ X
        ),
        "the learning rate is missing.": lambda w, X, y, eta: w - _error(w, X, y) @ X / len(y),
        "the error is a probability minus y: put the scores through the sigmoid first.": (
            lambda w, X, y, eta: w - eta * (X @ w - y) @ X / len(y)
        ),
    },
    hint="the gradient is (sigmoid(X @ w) - y) @ X / len(y).",
)
def descent_step(w: Array, X: Array, y: Array, eta: float) -> Array:
    return w - eta * _error(w, X, y) @ X / len(y)


def _heavy_ball(
    gradient: Callable[[Array], Array], w: Array, eta: float, steps: int, keep: float
) -> Array:
    v = np.zeros_like(w)
    for _ in range(steps):
        v = keep * v + gradient(w)
        w = w - eta * v
    return w


@exercise(
    cases=[(lambda w: [1, 4] * w, np.array([2.0, 1.0]), 0.1, steps) for steps in (3, 10)],
    mistakes={
        "that is plain descent: v must carry over from one step to the next.": (
            lambda gradient, w, eta, steps: _heavy_ball(gradient, w, eta, steps, keep=0)
        ),
        "v never fades. Multiply it by 0.9 at each step.": (
            lambda gradient, w, eta, steps: _heavy_ball(gradient, w, eta, steps, keep=1)
        ),
        "that takes one step only. Is `return` inside the loop?": (
            lambda gradient, w, eta, steps: w - eta * gradient(w)
        ),
    },
    hint="set v = 0 before the loop. Inside it, update v first and w second.",
)
def with_momentum(gradient: Callable[[Array], Array], w: Array, eta: float, steps: int) -> Array:
    return _heavy_ball(gradient, w, eta, steps, keep=0.9)
