"""A curve as the sum of its neurons."""

from typing import Any

import numpy as np

from .. import plots
from ..datasets import CURVES, curve
from ..estimators import NetworkRegressor
from . import controls as control
from .trainer import Trainer


class Approximation(Trainer):
    def __init__(self) -> None:
        controls = {
            "learning_rate": control.learning_rate(0.0501, high=1),
            "width": control.width(3, high=32),
            "seed": control.seed(),
            "curve": control.choice("Curve", "wave", list(CURVES)),
            "activation": control.choice("Activation", "tanh", ["tanh", "sigmoid", "relu"]),
            "epochs": control.whole("Epochs", 400, 50, 3000, step=50),
        }
        super().__init__(controls, height=3.0)
        self._parts, self._sum = self.add_axes(0.45, 3.2), self.add_axes(3.75, 6.5)
        self._curves = self.add_axes(7.2, 8.75)

    def prepare(self) -> NetworkRegressor:
        chosen = self.chosen
        self.train = curve(chosen["curve"])
        return NetworkRegressor(
            (chosen["width"],),
            chosen["activation"],
            "adam",
            chosen["learning_rate"],
            batch_size=None,
            random_state=chosen["seed"],
        )

    def draw(self) -> str:
        X, y = self.train
        fitted = self._network(X)[:, 0]
        plots.neuron_curves(self._parts, self._network, X[:, 0])
        self._parts.set_title("what each neuron adds")
        plots.fitted_curve(self._sum, X[:, 0], y, fitted)
        self._sum.set(ylim=(-2.2, 2.2), title="their sum, on the pink target")
        self._draw_losses(self._curves)
        return self._report(f"misses the curve by <b>{np.mean(abs(fitted - y)):.2f}</b> on average")

    def recipe(self) -> str:
        data = f"X, y = nnkit.datasets.curve({self.chosen['curve']!r})"
        return f"import nnkit\n{data}\n{self._fit_code('X, y')}"


def approximation(**settings: Any) -> Approximation:
    """Fit a curve with one hidden layer, and see each neuron's part in it."""
    return Approximation().start(**settings)
