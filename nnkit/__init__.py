"""Neural networks small enough to read: the package behind the nnkit notebooks."""

from importlib import import_module
from types import ModuleType

from .activations import ACTIVATIONS, Activation
from .estimators import NetworkClassifier, NetworkRegressor, SoftmaxRegression, fit_seeds
from .network import Network
from .progress_bar import progress
from .training import DivergenceError

__version__ = "0.1.0"
__all__ = [
    "ACTIVATIONS",
    "Activation",
    "DivergenceError",
    "Network",
    "NetworkClassifier",
    "NetworkRegressor",
    "SoftmaxRegression",
    "fit_seeds",
    "progress",
]

# Loaded on first use, so that `import nnkit` needs neither matplotlib nor ipywidgets.
_LAZY = ("boolean", "datasets", "exercises", "interpret", "plots", "text", "widgets")


def __getattr__(name: str) -> ModuleType:
    if name in _LAZY:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_LAZY]
