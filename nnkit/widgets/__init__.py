"""Live panels. Each in PANELS works with no arguments; keywords set where its controls start."""

from collections.abc import Callable

from .animated import Animated
from .panel import Panel
from .panels.ablation import ablation
from .panels.activation import activation
from .panels.approximation import approximation
from .panels.black_box import black_box
from .panels.descent import descent
from .panels.formula import formula
from .panels.gates import gates
from .panels.neighbours import neighbours
from .panels.perceptron import perceptron
from .panels.playground import bending, group_lasso, initial_weights, playground
from .panels.probing import probing
from .panels.propagation import backprop, forward
from .panels.review import review
from .panels.review_training import review_training
from .panels.saliency import saliency
from .panels.sentence import sentence
from .panels.softmax import softmax
from .panels.superposition import superposition
from .panels.two_seeds import two_seeds
from .panels.walk import walk
from .spots import Spots
from .steps import Steps
from .training import Training
from .upload_button import upload

__all__ = [
    "PANELS",
    "Animated",
    "Panel",
    "Spots",
    "Steps",
    "Training",
    "ablation",
    "activation",
    "approximation",
    "backprop",
    "bending",
    "black_box",
    "descent",
    "formula",
    "forward",
    "gates",
    "group_lasso",
    "initial_weights",
    "neighbours",
    "perceptron",
    "playground",
    "probing",
    "review",
    "review_training",
    "saliency",
    "sentence",
    "softmax",
    "superposition",
    "two_seeds",
    "upload",
    "walk",
]

_ALONE = [name for name in __all__ if name.islower() and name not in ("sentence", "upload")]
PANELS: dict[str, Callable[..., Panel]] = {name: globals()[name] for name in _ALONE}
