"""The hidden neurons of two seeds, before and after matching them."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ... import interpret, plots
from ...estimators import fit_seeds
from ...network import Network
from ...plots.colours import DIM, INK
from ...plots.labels import number, percent
from .. import controls as control
from ..panel import Panel
from ..spots import Spots
from .ablation import DATA, lesson

ANYWHERE = np.random.default_rng(0).uniform(-2.7, 2.7, (400, 2))  # as in notebook 9


class TwoSeeds(Panel):
    """`models` holds the two classifiers."""

    hint = "Hover over a neuron to light up its match."
    recorded = {"data": ..., "depth": ...}
    starts = [{}, {"other_seed": [1, 2, 3, 4, 5, 6, 7, 8, 9]}, {"width": [4, 12]}]

    def __init__(self) -> None:
        controls = {
            "seed": control.seed(0, "Seed A"),
            "other_seed": control.seed(1, "Seed B"),
            "data": control.choice("Data", "circle", DATA),
            "width": control.width(4, high=12),
            "depth": control.whole("Hidden layers", 1, 1, 4),
        }
        super().__init__(controls, height=3.7)
        self._planes = self.add_axes(0.1, 1.55, 1.95, 0.3), self.add_axes(0.1, 1.55, 0.1, 2.15)
        self._rows = [self.add_axes(1.8, 6.3, 2.45 - 1.2 * k, 0.3 + 1.2 * k) for k in range(3)]
        self._bars = self.add_axes(6.9, 8.9, top=0.5)

    def work(self) -> Iterator[float]:
        chosen = self.settings
        model, self.X, self.y = lesson(chosen["data"], chosen["width"], chosen["depth"])
        seeds = chosen["seed"], chosen["other_seed"]
        with warnings.catch_warnings(action="ignore"):  # the picture shows a fit that has failed
            self.models = fit_seeds(model, self.X, self.y, seeds)
        self._untrained = [Network.random(self.models[0].network_.sizes, seed=s) for s in seeds]
        yield 1

    def _likeness(self, a: Any, b: Any) -> list[float]:
        """The mean correlation of neurons in the same place, before and after matching."""
        versions = b, interpret.match(a, b, self.X)
        return [np.diag(interpret.correlations(a, other, self.X)).mean() for other in versions]

    def draw(self) -> str:
        a, b = self.models
        for ax, model, name in zip(self._planes, self.models, "AB"):
            plots.regions(ax, model.network_, side=48)
            ax.set_axis_off()
            ax.set_title(f"{name}: {percent(model.score(self.X, self.y))} right")
        self._draw_neurons(a, b)
        trained, untrained = self._likeness(a, b), self._likeness(*self._untrained)
        self._bars.bar([-0.2, 0.8], trained, 0.38, color=INK, label="trained")
        self._bars.bar([0.2, 1.2], untrained, 0.38, color=DIM, label="untrained")
        self._bars.axhline(0, color=INK, linewidth=0.6)
        self._bars.set(ylim=(-1, 1), xlim=(-0.6, 1.6), yticks=[-1, 0, 1])
        self._bars.title.set_text("mean correlation\nof A's and B's neurons")
        self._bars.set_xticks([0, 1], ["as found", "matched"])
        self._bars.legend(loc="lower right", frameon=False, fontsize=9)
        agreement = percent(np.mean(a.predict(ANYWHERE) == b.predict(ANYWHERE)))
        return (
            f"A and B agree on <b>{agreement}</b> of {len(ANYWHERE)} random points. Matching takes "
            f"their neurons' correlation from {number(trained[0])} to <b>{trained[1]:.2f}</b>; "
            f"untrained, it reaches <b>{untrained[1]:.2f}</b>."
        )

    def _draw_neurons(self, a: Any, b: Any) -> None:
        R = interpret.correlations(a, b, self.X)
        flat_a, flat_b = (interpret.flat_neurons(model, self.X) for model in (a, b))
        places, partners = linear_sum_assignment(abs(R), maximize=True)

        def tip(j: int, k: int) -> str:
            if flat_a[j] or flat_b[k]:
                flat = f"A's {j}" if flat_a[j] else f"B's {k}"
                return f"{flat} is flat, so this match means nothing, though the bar counts it"
            flipped = ", flipped," if R[j, k] < 0 else ""
            return f"A's {j} and B's {k}{flipped} correlate {abs(R[j, k]):.2f}"

        rows = {"A's last hidden layer": a, "B's": b}
        rows["B's, matched to A"] = interpret.match(a, b, self.X)
        boxes = [(j + 0.04, j + 0.96, 0, 0.92) for j in places]
        for ax, (title, model) in zip(self._rows, rows.items()):
            links = partners.argsort() if model is b else places
            tips = [tip(j, partners[j]) for j in links]
            Spots(ax, title, boxes=boxes, tips=tips, links=links)
            outputs = partial(interpret.hidden_outputs, model)
            plots.neuron_maps(ax, outputs, title=title, labels=[], largest=1, slots=5)


def two_seeds(**settings: Any) -> TwoSeeds:
    """Two networks side by side, before and after matching their neurons, with a control."""
    return TwoSeeds().start(**settings)
