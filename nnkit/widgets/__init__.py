"""Live panels. Each function works with no arguments; keywords set where its controls start."""

from collections.abc import Callable

from .activation_panel import activation
from .approximation_panel import approximation
from .descent_panel import descent
from .formula_panel import formula
from .panel import Panel
from .perceptron_panels import gates, perceptron
from .playground_panel import bending, initial_weights, playground
from .propagation_panel import backprop, forward
from .review_panel import review
from .softmax_panel import softmax

__all__ = [
    "PANELS",
    "Panel",
    "activation",
    "approximation",
    "backprop",
    "bending",
    "descent",
    "formula",
    "forward",
    "gates",
    "initial_weights",
    "perceptron",
    "playground",
    "review",
    "softmax",
]

PANELS: dict[str, Callable[..., Panel]] = {
    name: globals()[name] for name in __all__ if name.islower()
}
