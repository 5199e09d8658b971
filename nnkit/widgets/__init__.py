"""Live panels. Each function works with no arguments; keywords set where its controls start."""

from collections.abc import Callable

from .descent_panel import descent
from .panel import Panel
from .playground_panel import playground
from .review_panel import review
from .softmax_panel import softmax

__all__ = [
    "PANELS",
    "Panel",
    "descent",
    "playground",
    "review",
    "softmax",
]

PANELS: dict[str, Callable[..., Panel]] = {
    name: globals()[name] for name in __all__ if name.islower()
}
