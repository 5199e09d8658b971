"""Five features squeezed through a few neurons, and out again through the same weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..._support.arrays import Array
from ...optimizers import Adam
from ...plots.colours import CLASSES, INK, signed
from ...plots.labels import number
from .. import controls as control
from .._parts.captions import counted
from ..animated import Animated
from ..spots import Spots

FEATURES, EXAMPLES, STEPS = 5, 1000, 10  # a round is so many steps
IMPORTANCE = 0.9 ** np.arange(FEATURES)


class Superposition(Animated):
    """`frames` holds W, b and the loss after every ten steps."""

    hint = "Hover over an arrow or a square. Drag along the loss curve."
    clock, seconds = "round", 1 / 30
    recorded = {"sparsity": [0, 0.5, 0.9], "width": ..., "relu": ...}
    starts = [
        {"sparsity": [0, 0.5, 0.9]},
        {"sparsity": 0.9, "seed": [0, 1, 2]},
        {"sparsity": 0.9, "width": [2, 3, 5]},
        {"sparsity": 0.9, "width": 5, "relu": [False, True], "seed": [0, 1, 2]},
    ]

    def __init__(self) -> None:
        controls = {
            "sparsity": control.real("Sparsity", 0.9, 0, 0.95, 0.05),
            "width": control.width(2, high=FEATURES),
            "seed": control.seed(),
            "learning_rate": control.learning_rate(0.0316, high=1),
            "relu": control.switch("Hidden ReLU"),
        }
        super().__init__(controls, height=3.1)
        self._plane, self._overlaps = self.add_axes(0.6, 2.95), self.add_axes(3.8, 6.1)
        self._curve = self.add_axes(6.95, 8.8)

    def history(self) -> Iterator[tuple[Array, Array, float]]:
        chosen = self.settings
        rng, shape = np.random.default_rng(chosen["seed"]), (EXAMPLES, FEATURES)
        X = rng.random(shape) * (rng.random(shape) >= chosen["sparsity"])
        W, b = rng.normal(0, 0.5, (chosen["width"], FEATURES)), np.zeros(FEATURES)
        of_W, of_b = Adam(W, chosen["learning_rate"]), Adam(b, chosen["learning_rate"])
        for step in range(10**9):
            Z = X @ W.T
            slope = Z > 0 if chosen["relu"] else 1
            Z = Z * slope
            s = Z @ W + b
            error = np.maximum(s, 0) - X
            if step % STEPS == 0:
                yield W.copy(), b.copy(), float((error**2).mean(axis=0) @ IMPORTANCE)
            delta = 2 * IMPORTANCE * error * (s > 0) / EXAMPLES
            of_W.step(Z.T @ delta + (delta @ W.T * slope).T @ X)
            of_b.step(delta.sum(axis=0))

    def draw(self) -> str:
        W, _, loss = self.frame
        self.curve(self._curve, {"loss": [frame[2] for frame in self.frames]})
        self._curve.title.set_text(f"loss {loss:.3f}")
        if len(W) > 2:
            _squares(self._plane, W, "feature {j} adds {v} to neuron {i}", "W: who hears what")
            self._plane.set_ylabel("neuron")
        else:
            self._draw_arrows(W)
        name, heard = ("Wᵀrelu(W)", np.maximum(W, 0)) if self.settings["relu"] else ("WᵀW", W)
        _squares(self._overlaps, W.T @ heard, "feature {j} adds {v} to {i}", f"{name}: the leaks")
        kept = np.linalg.norm(heard, axis=0) > 0.5
        lined_up = (kept & _lined_up(W)).sum()
        chance = kept.sum() * _lined_up(np.random.default_rng(0).normal(size=(len(W), 5000))).mean()
        arrows = "bent arrows" if self.settings["relu"] else "arrows"
        return (
            f"After {counted(self.now, 'round')} of {STEPS} steps, with each feature absent from "
            f"{self.settings['sparsity']:.0%} of the examples, <b>{kept.sum()}</b> of the "
            f"{FEATURES} features are kept by {counted(len(W), 'neuron')}: their {arrows} are "
            f"longer than 0.5. Lined up with a neuron, to within 18°: <b>{lined_up}</b> (by "
            f"chance: {chance:.1f}). Blue is positive, and orange negative."
        )

    def _draw_arrows(self, W: Array) -> None:
        ax, tips = self._plane, np.vstack([W, 0 * W])[:2].T.clip(-1.5, 1.5)
        ax.set(xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.set(xlabel="neuron 0", ylabel="neuron 1", aspect="equal")
        for k, (tip, colour) in enumerate(zip(tips, [*CLASSES[:4], INK])):
            ax.plot([0, tip[0]], [0, tip[1]], "-o", color=colour, linewidth=2, ms=13, markevery=[1])
            ax.text(*tip, str(k), ha="center", va="center", color="white", size=9, weight="bold")
        lengths = [f"feature {k}: length {np.linalg.norm(w):.2f}" for k, w in enumerate(W.T)]
        Spots(ax, "arrows", lines=np.stack([0 * tips, tips], axis=1), tips=lengths)
        ax.title.set_text("each feature's column of W")


def _lined_up(W: Array) -> Array:
    return abs(W).max(axis=0) > 0.95 * np.linalg.norm(W, axis=0)


def _squares(ax: Axes, M: Array, tip: str, title: str) -> None:
    """A coloured square for each entry of a matrix that has a column for each feature."""
    cells = [(j - 0.5, j + 0.5, i - 0.5, i + 0.5) for i, j in np.ndindex(M.shape)]
    for (left, _, bottom, _), colour in zip(cells, signed(M.ravel() / 1.3)):
        ax.add_artist(Rectangle((left, bottom), 1, 1, fc=colour, ec="white"))
    ax.set(xticks=range(FEATURES), yticks=range(len(M)), xlabel="feature", aspect="equal")
    ax.set(xlim=(-0.5, FEATURES - 0.5), ylim=(FEATURES - 0.5, -0.5))
    tips = [tip.format(i=i, j=j, v=number(v)) for (i, j), v in np.ndenumerate(M)]
    Spots(ax, title.partition(":")[0], boxes=cells, tips=tips)
    ax.title.set_text(title)


def superposition(**settings: Any) -> Superposition:
    """Watch five features share two neurons, more readily the rarer they are."""
    return Superposition().start(**settings)
