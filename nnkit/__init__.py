"""Neural networks small enough to read: the package behind the nnkit notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._support.progress import progress
from .activations import ACTIVATIONS, Activation
from .network import Network
from .training import DivergenceError

if TYPE_CHECKING:
    from ._support.cache import cached
    from .estimators import NetworkClassifier, NetworkRegressor, SoftmaxRegression, fit_seeds

__version__ = "0.1.0"
__all__ = [
    "ACTIVATIONS",
    "Activation",
    "DivergenceError",
    "Network",
    "NetworkClassifier",
    "NetworkRegressor",
    "SoftmaxRegression",
    "cached",
    "fit_seeds",
    "progress",
]

# Loaded on first use, so that `import nnkit` waits for no scikit-learn, matplotlib or ipywidgets.
_LAZY = ["boolean", "datasets", "estimators", "exercises", "interpret", "plots", "pretrained"]
_LAZY += ["text", "widgets"]


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return import_module(f"{__name__}.{name}")
    if name in __all__:
        home = "_support.cache" if name == "cached" else "estimators"
        return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_LAZY]
