"""Live panels. Each function works with no arguments; keywords set where its controls start."""

from collections.abc import Callable

from .activation_panel import activation
from .approximation_panel import approximation
from .descent_panel import descent
from .embedding_panels import neighbours, review_training
from .formula_panel import formula
from .neuron_panels import ablation, two_seeds
from .own_data_panel import playground
from .panel import Panel
from .perceptron_panels import gates, perceptron
from .playground_panel import bending, group_lasso, initial_weights
from .propagation_panel import backprop, forward
from .review_panel import review
from .softmax_panel import softmax
from .upload_button import upload

__all__ = [
    "PANELS",
    "Panel",
    "ablation",
    "activation",
    "approximation",
    "backprop",
    "bending",
    "descent",
    "formula",
    "forward",
    "gates",
    "group_lasso",
    "initial_weights",
    "neighbours",
    "perceptron",
    "playground",
    "review",
    "review_training",
    "softmax",
    "two_seeds",
    "upload",
]

PANELS: dict[str, Callable[..., Panel]] = {
    name: globals()[name] for name in __all__ if name.islower() and name != "upload"
}
