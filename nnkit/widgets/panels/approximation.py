"""A curve as the sum of its neurons."""

from typing import Any

import numpy as np

from ... import interpret, plots
from ..._support.arrays import Array
from ...datasets import CURVES, curve
from ...estimators import NetworkRegressor
from .. import controls as control
from .._parts.captions import listing
from ..spots import Spots
from ..training import Data, Training

KNOTS = np.linspace(-3, 3, 41)
TWO_BUMPS = np.maximum(CURVES["bump"](KNOTS), CURVES["bump"](KNOTS - 2)).round(2)  # for a recording


class Approximation(Training):
    """`drawn` lists the target's heights at even steps from −3 to 3, in place of the `curve`."""

    hint = "Draw your own target in the middle picture. Drag along the loss curve."
    clears = {"drawn": ["curve"]}
    starts = [
        {"width": [1, 2, 3, 4, 5, 8]},
        {"width": [5, 12], "seed": [0, 1, 2, 3, 4], "epochs": [400, 1000]},
        {
            "curve": "corner",
            "width": 2,
            "activation": ["tanh", "relu"],
            "seed": [0, 4],
            "epochs": [400, 1000],
        },
        {"curve": "bump", "drawn": ["", TWO_BUMPS], "width": [2, 4, 16]},
    ]

    def __init__(self) -> None:
        controls = {
            "learning_rate": control.learning_rate(0.0501, high=1),
            "width": control.width(8, high=32),
            "seed": control.seed(),
            "curve": control.choice("Curve", "wave", list(CURVES)),
            "activation": control.choice("Activation", "tanh", ["tanh", "sigmoid", "relu"]),
            "epochs": control.whole("Epochs", 400, 50, 3000, step=50),
            "drawn": control.strokes("Drawn", "heights, left to right"),
        }
        super().__init__(controls, height=3.0)
        self._parts, self._sum = self.add_axes(0.45, 3.2), self.add_axes(3.75, 6.5)
        self._curves = self.add_axes(7.2, 8.75)

    def _target(self) -> Data:
        name, heights = self.settings["curve"], control.rows(self.controls["drawn"])[:, 0]
        (X, y), code = curve(name), [f"X, y = nnkit.datasets.curve({name!r})"]
        if len(heights):
            y = np.interp(X[:, 0], np.linspace(-3, 3, len(heights)), heights)
            code += [f"drawn = {heights.tolist()}"]
            code += ["y = np.interp(X[:, 0], np.linspace(-3, 3, len(drawn)), drawn)"]
        return Data((X, y), None, code)

    def prepare(self) -> tuple[NetworkRegressor, Data]:
        chosen = self.settings
        settings = (chosen["width"],), chosen["activation"], "adam", chosen["learning_rate"], None
        return NetworkRegressor(*settings, random_state=chosen["seed"]), self._target()

    def _sketch(self, _: int, path: Array) -> dict[str, Any]:
        X, y = self.train
        heights = control.rows(self.controls["drawn"])[:, 0]
        heights = heights if len(heights) == len(KNOTS) else np.interp(KNOTS, X[:, 0], y)
        for x, height in path:
            heights[abs(KNOTS - x).argmin()] = np.clip(height, -2, 2)
        return {"drawn": heights.round(2)}

    def draw(self) -> str:
        (X, y), net = self.train, self.frame.network
        fitted = net(X)[:, 0]
        plots.neuron_curves(self._parts, net, X[:, 0])
        parts = interpret.contributions(self.frames[-1].network, X)
        reach = max(np.ceil(abs(parts - parts.mean(axis=0)).max()), 2) * 1.1
        self._parts.set_ylim(-reach, reach)
        self._parts.title.set_text("what each neuron adds")
        plots.fitted_curve(self._sum, X[:, 0], y, fitted)
        self._sum.set_ylim(-2.2, 2.2)
        self._sum.title.set_text("their sum, on the pink target")
        Spots(self._sum, "target", boxes=[(-3.1, 3.1, -2.2, 2.2)], drag=self._sketch, stroke=True)
        self.draw_losses(self._curves)
        self._miss = f"{np.mean(abs(fitted - y)):.2f}"
        return self.report(f"misses the curve by <b>{self._miss}</b> on average")

    def recipe(self) -> str:
        return listing(self.training_code(), "abs(model.predict(X) - y).mean()", self._miss)


def approximation(**settings: Any) -> Approximation:
    """Fit a curve with one hidden layer, and see each neuron's part in it."""
    return Approximation().start(**settings)
