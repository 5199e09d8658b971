"""A perceptron that learns from its mistakes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ... import plots
from ..._support.arrays import Array
from ...datasets import points
from ...network import Network, with_ones
from ...plots.colours import INK
from ...plots.labels import number
from .. import controls as control
from .._parts.captions import counted
from .._parts.handles import cells, line_and_arrow
from ..animated import Animated

# A recording's starts: arrows of length 2, all the way round.
ARROWS = [
    "0 2 0",
    "0 1.4 1.4",
    "0 0 2",
    "0 -1.4 1.4",
    "0 -2 0",
    "0 -1.4 -1.4",
    "0 0 -2",
    "0 1.4 -1.4",
]


class Perceptron(Animated):
    """`frames` holds the weights after each correction, and the point that they get wrong next."""

    hint = "Drag the line or the arrow's ring to start from there. Drag along the curve."
    seconds, clears = 0.4, {"start": ["seed"]}
    starts = [
        {"step": 0},
        {"start": ["", *ARROWS], "step": 0},
        {"data": "xor", "start": ["", *ARROWS], "step": 0},
    ]

    def __init__(self) -> None:
        data = control.choice("Data", "separable", ["separable", "xor"])
        start = control.numbers("Start", "w₀ w₁ w₂")
        super().__init__({"data": data, "seed": control.seed(), "start": start}, height=3.2)
        self._plane, self._errors = self.add_axes(1.0, 3.6), self.add_axes(4.9, 8.4)

    def work(self) -> Iterator[float]:
        yield from super().work()
        self.timeline.length = self.timeline.end  # it may settle early

    def history(self) -> Iterator[tuple[Array, int | None, int]]:
        self.X, labels = points(self.settings["data"], n=40, noise=0)
        self.y, X1 = 2 * labels - 1, with_ones(self.X)
        rng = np.random.default_rng(self.settings["seed"])
        w = rng.normal(0, 2, 3)
        w = next(iter(control.rows(self.controls["start"], 3, most=1)), w)
        while len(wrong := np.flatnonzero((X1 @ w >= 0) != (self.y > 0))):
            yield w, (i := int(rng.choice(wrong))), len(wrong)
            w = w + self.y[i] * X1[i]
        yield w, None, 0

    def draw(self) -> str:
        w, culprit, wrong = self.frame
        turn, length = np.arctan2(w[2], w[1]), np.hypot(*w[1:]) or 1e-9

        def start_from(turn: float, shift: float) -> dict[str, Any]:
            moved = max(length, 1) * np.array([-shift, np.cos(turn), np.sin(turn)])
            return {"start": [moved.round(2)], "step": 0}

        self.keep(lambda: plots.points(self._plane, self.X, self.y, size=34), self.settings["data"])
        cells(self._plane, w[None], Network([[w]], output="sign"))
        line_and_arrow(self._plane, "w", turn, -w[0] / length, start_from)
        self._plane.title.set_text(f"w₀, w₁, w₂ = ({', '.join(number(v, '.1f') for v in w)})")
        self.curve(self._errors, {"wrong": [frame[2] for frame in self.frames]}, (0, 40))
        self._errors.title.set_text("points on the wrong side")
        if culprit is None:
            return f"<b>Settled</b> after {counted(self.now, 'correction')}: no mistake is left."
        self._plane.plot(*self.X[culprit], "s", ms=14, mfc="none", mec=INK, mew=1.5, zorder=4)
        verb = "add it to" if self.y[culprit] > 0 else "subtract it from"
        return f"<b>{wrong}</b> of 40 are wrong. Next: take the boxed point, and {verb} w."


def perceptron(**settings: Any) -> Perceptron:
    """The perceptron rule, one mistake at a time."""
    return Perceptron().start(**settings)
