"""Gradient descent on two weights: the path on the loss contours, beside the moving boundary."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ... import plots
from ..._support.arrays import Array
from ...datasets import points
from ...losses import binary_cross_entropy
from ...network import Network
from ...plots.colours import GREY
from ...plots.labels import number
from ...plots.plane import frame, shade
from .. import controls as control
from .._parts.captions import counted, listing
from ..animated import Animated
from ..spots import Spots

LIMITS = (-4, 6, -6, 4)
EXAMPLES = 100
PLACES = [f"{w1} {w2}" for w1 in (-3.5, 1, 5.5) for w2 in (-5.5, -1, 3.5)]  # a recording's starts


def _network(w: Array) -> Network:
    return Network([[[0, *w]]])


class Descent(Animated):
    """Logistic regression without a bias. `frames` holds w after each step, `best` the optimum."""

    hint = "Drag the starting point over the contours. Drag along the loss curve."
    seconds, clears = 1 / 20, {"start": ["seed"]}
    recorded = {"learning_rate": ..., "seed": ...}
    starts = [
        {"learning_rate": [0.1, 0.316, 1, 1.58]},
        {"learning_rate": [3.16, 6.31, 7.94, 10, 20]},
        {"learning_rate": 5.01, "start": ["", *PLACES]},
        {"learning_rate": 1, "batch_size": ["all", 50, 10, 2, 1]},
    ]

    def __init__(self) -> None:
        controls = {
            "learning_rate": control.learning_rate(0.316, low=0.01, high=100),
            "batch_size": control.batch_size(None, [1, 2, 5, 10, 20, 50]),
            "seed": control.seed(),
        }
        super().__init__(controls, more={"start": control.numbers("Start", "w₁ w₂")}, height=3.2)
        self.X, self.y = points("overlap", n=EXAMPLES)
        self.best = minimize(self._loss, np.zeros(2)).x
        self._contours, self._plane = self.add_axes(0.6, 3.0), self.add_axes(3.55, 5.95)
        self._curve = self.add_axes(6.7, 8.8)

    def _loss(self, w: Array) -> Any:
        """The loss of w, or of each of its rows."""
        return binary_cross_entropy((w @ self.X.T)[..., None], self.y[:, None]).mean(axis=-1)

    def _path(self, eta: float) -> Iterator[Array]:
        rng, size = np.random.default_rng(self.settings["seed"]), self._size
        w = rng.uniform([-3.5, -3], [-1, 3.5])
        w = next(iter(control.rows(self.controls["start"], 2, most=1)), w)
        whole = size == EXAMPLES  # which needs no shuffle
        while True:
            for rows in [slice(None)] if whole else rng.permutation(EXAMPLES).reshape(-1, size):
                yield w
                w = w - eta / size * (expit(self.X[rows] @ w) - self.y[rows]) @ self.X[rows]

    def history(self) -> Iterator[Array]:
        size = self.settings["batch_size"]
        self._size = EXAMPLES if size == "all" else size
        return self._path(self.settings["learning_rate"])

    @property
    def model(self) -> Network:
        """The network at the step on show."""
        self.wait()
        return _network(self.frame)

    def draw(self) -> str:
        self.keep(self._draw_lasting, until=True)
        self._losses, lowest = self._loss(np.array(self.frames)), self._loss(self.best)
        path = np.array(self.frames[: self.now + 1])
        plots.descent_path(self._contours, path, self.best)
        self._contours.title.set_text("the weights (★ is best)")
        shade(self._plane, _network(path[-1]))
        self._plane.title.set_text(f"their boundary at step {self.now}")
        self.curve(self._curve, {"loss": self._losses.tolist()})
        self._curve.title.set_text(f"loss {self._losses[self.now]:.3f} (best {lowest:.3f})")
        return (
            f"After {counted(self.now, 'step')} with η = {self.settings['learning_rate']:g}, each "
            f"on {self._size} of the {EXAMPLES} points, w = ({', '.join(map(number, path[-1]))}) "
            f"and the loss is {self._losses[self.now]:.3f}. "
            + (self._verdict(lowest) if self.now >= self.length else "")
        )

    def _draw_lasting(self) -> None:
        def start_at(_: int, xy: Array) -> dict[str, Any]:
            return {"start": [xy[-1].clip(LIMITS[::2], LIMITS[1::2]).round(2)]}

        plots.loss_contours(self._contours, self._loss, LIMITS)
        Spots(self._contours, "contours", boxes=[LIMITS], drag=start_at)
        frame(self._plane)
        plots.points(self._plane, self.X, self.y)
        self._curve.axhline(self._loss(self.best), color=GREY, linewidth=0.8, linestyle=":")

    def _verdict(self, lowest: float) -> str:
        """The advice has been tried: the same steps are taken with half and with twice the rate."""
        eta, last = self.settings["learning_rate"], slice(self.now - 9, self.now + 1)
        if np.mean(self._losses[last]) < lowest + 0.0005:
            return "<b>It has reached the floor.</b>"
        paths = (islice(self._path(factor * eta), last.start, last.stop) for factor in (0.5, 2))
        slower, faster = (self._loss(np.array([*path])).mean() for path in paths)
        never_rose = max(self._losses) < self._losses[0] + 0.1
        if never_rose and faster < min(slower, np.mean(self._losses[last])):
            return "<b>Still on its way down:</b> a larger learning rate would get there sooner."
        if self._size < EXAMPLES:
            return "<b>It jitters,</b> as each batch pulls its own way. A smaller η calms it."
        return "<b>It overshoots and cannot settle:</b> lower the learning rate."

    def recipe(self) -> str:
        chosen = self.settings
        lines = [
            f"X, y = nnkit.datasets.points('overlap', n={EXAMPLES})",
            f"rng = np.random.default_rng({chosen['seed']})",
            "model = nnkit.Network([[[0, *rng.uniform([-3.5, -3], [-1, 3.5])]]])",
        ]
        if chosen["start"].strip():
            lines.append(f"model.weights[0][0, 1:] = {self.frames[0].tolist()}")
        lines += [
            f"order = np.concatenate([rng.permutation({EXAMPLES}) for _ in range({self.now + 1})])",
            f"for rows in order.reshape(-1, {self._size})[:{self.now}]:",
            "    G = model.gradients(X[rows], y[rows])[0]",
            f"    model.weights[0][:, 1:] -= {chosen['learning_rate']} * G[:, 1:]  # no bias",
        ]
        return listing(lines, "model.loss(X, y)", f"{self._losses[self.now]:.3f}")


def descent(**settings: Any) -> Descent:
    """Watch gradient descent choose two weights, for any learning rate, batch size and seed."""
    return Descent().start(**settings)
