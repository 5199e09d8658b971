"""Softmax regression by hand: move the weights, and see regions, probabilities and NLL."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from ... import plots
from ..._support.arrays import Array
from ...datasets import points
from ...estimators import SoftmaxRegression
from ...losses import cross_entropy, labels_of
from ...network import Network
from ...plots.colours import CLASSES, GREY
from ...plots.labels import number
from ...plots.plane import REACH, shade
from .. import controls as control
from .._parts.captions import listing
from .._parts.handles import arrow
from ..panel import Panel
from ..spots import Spots

NAMES = ["orange", "blue", "green"]
PARTS = {"b": "b", "w1": "w₁", "w2": "w₂"}
LONGEST = 3.8  # an arrow of length r is drawn as LONGEST r / (r + 1.5), to stay in the picture
PAIRS = list(combinations(range(3), 2))
GUESS = {"orange_b": 0.2, "orange_w2": -0.5, "blue_b": 0.2, "blue_w2": -0.5}  # the notebook's
GUESS |= {"green_b": 0, "green_w2": 1}
START: list[list[float]] = [[0, -1, 0], [0, 1, 0], [-0.5, 0, 0]]


def _boundary(W: Array, a: int, b: int) -> Array:
    """The ends of the line on which the classes a and b tie for the lead; NaN if there is none."""
    bias, *normal = W[a] - W[b]
    length = np.hypot(*normal) or np.nan
    along = np.outer(np.linspace(-1.5, 1.5, 200) * REACH, [-normal[1], normal[0]]) / length
    line = along - bias * np.array(normal) / length**2
    scores = W[:, 0] + line @ W[:, 1:].T
    line = line[(scores[:, a] >= scores.max(axis=1) - 1e-9) & (abs(line).max(axis=1) < REACH)]
    return line[[0, -1]] if len(line) else np.full((2, 2), np.nan)


class Softmax(Panel):
    """`model` is the Network that the sliders spell out, and `X` and `y` are the points."""

    hint = "Drag an arrow's ring, a boundary or the cross."
    recorded = {"x1": list(range(-3, 4)), "x2": list(range(-3, 4))}
    starts = [
        {"green_w1": [0, -2, -1, 1, 2], "green_w2": [0, -2, -1, 1, 2]},
        GUESS | {"orange_b": [0.2, 1.2], "blue_b": [0.2, 1.2], "green_b": [0, 1]},
        GUESS | {"scale": [0.25, 0.5, 1, 2, 3, 4, 6, 10]},
        GUESS | {"orange_w1": [-1, -2, -3], "blue_w1": [1, 2, 3], "green_w2": [1, 2, 3]},
    ]

    def __init__(self) -> None:
        sliders = {
            f"{name}_{part}": control.real(f"{name.title()} {label}", value, -4, 4, 0.1)
            for name, row in zip(NAMES, START)
            for (part, label), value in zip(PARTS.items(), row)
        }
        sliders["x1"] = control.real("Cross x₁", 0.5, -3, 3, 0.1)
        sliders["x2"] = control.real("Cross x₂", 1.0, -3, 3, 0.1)
        sliders["scale"] = control.real("Scale all by", 1, 0, 10, 0.25)
        super().__init__(sliders, height=3.2)
        self.X, self.y = points("three", n=90, noise=0.6)
        best = SoftmaxRegression(C=np.inf).fit(self.X, self.y)
        self.best_nll = best.network_.loss(self.X, self.y) * len(self.y)
        self._plane, self._bars = self.add_axes(0.5, 2.9), self.add_axes(3.75, 5.6)
        self._terms = self.add_axes(6.4, 8.85)

    @property
    def model(self) -> Network:
        return Network([np.round(self.settings["scale"] * self._weights(), 6)], output="softmax")

    def _weights(self) -> Array:
        chosen = self.settings
        return np.array([[chosen[f"{name}_{part}"] for part in PARTS] for name in NAMES])

    def _draw_handles(self, x: list[float]) -> None:
        ax, W = self._plane, self._weights()

        def shift(k: int, xy: Array) -> dict[str, Any]:
            """Move two biases apart, until their scores are equal under the pointer."""
            (a, b), now = PAIRS[k], self._weights()
            gap = (now[a] - now[b]) @ [1, *xy[-1]] / 2
            return {f"{NAMES[a]}_b": now[a, 0] - gap, f"{NAMES[b]}_b": now[b, 0] + gap}

        def point(k: int, xy: Array) -> dict[str, Any]:
            room = max(LONGEST - np.hypot(*xy[-1]), 1)
            return dict(zip([f"{NAMES[k]}_w1", f"{NAMES[k]}_w2"], 1.5 * xy[-1] / room))

        Spots(ax, "boundaries", lines=[_boundary(W, *pair) for pair in PAIRS], drag=shift)
        heads = LONGEST * W[:, 1:] / (np.hypot(*W[:, 1:].T)[:, None] + 1.5)
        for head, colour in zip(heads, CLASSES):
            self.keep(partial(arrow, ax, head, colour), until=head.tolist())
        tips = [f"{name}'s w = ({number(w[1])}, {number(w[2])})" for name, w in zip(NAMES, W)]
        Spots(ax, "arrows", points=heads, reach=10, tips=tips, drag=point)
        self.keep(partial(plots.probe, ax, x), until=x)
        Spots(ax, "cross", points=[x], drag=lambda _, xy: dict(zip(["x1", "x2"], xy[-1])))

    def draw(self) -> str:
        net, x = self.model, [self.settings["x1"], self.settings["x2"]]
        right = labels_of(net(self.X)) == self.y
        self.keep(lambda: plots.points(self._plane, self.X, self.y, size=16), until=True)
        shade(self._plane, net)
        self._plane.title.set_text(f"{right.sum()} of {len(right)} right")
        plots.probabilities(self._bars, net([x])[0], NAMES, CLASSES[:3])
        self._bars.title.set_text("P(y | x) at the cross")
        terms = cross_entropy(net.scores(self.X), np.eye(3)[self.y])
        order = np.argsort(self.y, kind="stable")
        colours = [CLASSES[k] for k in self.y[order]]
        tips = [f"{NAMES[k]} adds {term:.2f}" for k, term in zip(self.y[order], terms[order])]
        Spots(self._plane, "points", points=self.X[order], reach=4, tips=tips, links=order)
        self._draw_handles(x)
        bars = [(k - 0.5, k + 0.5, 0, term + 0.3) for k, term in enumerate(terms[order])]
        Spots(self._terms, "terms", boxes=bars, tips=tips, links=order)
        self._nll = f"{terms.sum():.1f}"
        stalks = [[(k, 0), (k, term)] for k, term in enumerate(terms[order])]
        self._terms.add_collection(LineCollection(stalks, colors=colours, lw=1.6), autolim=False)
        top = 5 * np.ceil(terms.max() / 4.4)
        self.keep(partial(self._frame_terms, top), until=top)
        self._terms.title.set_text(f"NLL = their sum = {self._nll}")
        scores = ", ".join(f"{name} {number(s)}" for name, s in zip(NAMES, net.scores([x])[0]))
        return (
            f"The scores at the cross are {scores}. Your NLL is <b>{self._nll}</b>; "
            f"the best that any weights can do is {self.best_nll:.1f}."
        )

    def _frame_terms(self, top: float) -> None:
        ax, count = self._terms, len(self.y)
        ax.axhline(np.log(3), color=GREY, linewidth=0.8, linestyle=":")
        ax.text(count, 0.93 * top, "···· a blind guess", ha="right", color=GREY)
        ax.set(xlim=(-1, count), ylim=(0, top), xticks=[])
        ax.set(xlabel="one bar for each point", ylabel="−log P(true class)")

    def recipe(self) -> str:
        lines = ["X, y = nnkit.datasets.points('three', n=90, noise=0.6)"]
        lines += [f"model = nnkit.Network([{self.model.weights[0].tolist()}], output='softmax')"]
        return listing(lines, "len(y) * model.loss(X, y)", self._nll)


def softmax(**settings: Any) -> Softmax:
    """Set the nine weights of a three-class softmax regression yourself."""
    return Softmax().start(**settings)
