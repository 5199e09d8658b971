"""What a linear probe reads off a trained layer, and off an untrained one."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from ... import interpret
from ...losses import labels_of
from ...plots.colours import CLASSES, DIM, INK
from ...plots.labels import percent, write_beside
from .._parts import digits
from ..panel import Panel
from ..spots import Spots

# Where to try a digit's name, nearest first: shares of the picture, from the middle of its cloud.
NEARBY = 0.03 * np.array(sorted(product(range(-6, 7), repeat=2), key=np.linalg.norm))


class Probing(Panel):
    """`scores` holds each probe's accuracy on the test digits."""

    hint = "Hover over a dot to find the same image in the other layer."
    starts = [{"seed": [0, 1, 2]}, {"width": [32, 8, 2, 64]}]

    def __init__(self) -> None:
        super().__init__(digits.sliders(), height=3.1)
        self._clouds = self.add_axes(0.1, 2.7, 0.15), self.add_axes(2.9, 5.5, 0.15)
        self._bars = self.add_axes(6.1, 8.9)
        _, self.X, _, self.y = digits.digits()

    def work(self) -> Iterator[float]:
        self.models = digits.networks(self.settings)
        self.scores = {name: interpret.probe(n, self.X, self.y) for name, n in self.models.items()}
        yield 1

    def draw(self) -> str:
        own = {name: np.mean(labels_of(n(self.X)) == self.y) for name, n in self.models.items()}
        view = "seen from the two directions that best tell the digits apart in that layer"
        if self.settings["width"] == 1:
            view = "placed across by the one neuron, and up at random to spread the dots"
        rng = np.random.default_rng(0)
        for ax, (name, net) in zip(self._clouds, self.models.items()):
            Z = interpret.hidden_outputs(net, self.X)
            Z = Z + rng.normal(0, 1e-3, Z.shape)  # saturated ones do not vary
            directions = LinearDiscriminantAnalysis().fit_transform(Z, self.y)
            places = np.c_[directions, rng.random(len(Z))][:, :2]
            for digit, colour in enumerate(CLASSES):
                ax.plot(*places[self.y == digit].T, "o", color=colour, ms=3, mew=0, alpha=0.7)
            for digit, colour in enumerate(CLASSES):
                plate = {"boxstyle": "round,pad=0.12", "fc": "white", "ec": colour}
                middle = np.median(places[self.y == digit], axis=0)
                for place in middle + NEARBY * np.ptp(places, axis=0):
                    if write_beside(ax, place, str(digit), [0 * place], size=10, bbox=plate):
                        break
            Spots(ax, name, points=places, tips=[f"a {d}" for d in self.y], links=range(len(Z)))
            ax.set(xticks=[], yticks=[])
            ax.title.set_text(f"the {name} layer")
        for shift, values, colour in [(-0.2, own, DIM), (0.2, self.scores, INK)]:
            self._bars.bar(np.arange(2) + shift, list(values.values()), 0.38, color=colour)
            for k, value in enumerate(values.values()):
                self._bars.text(k + shift, value + 0.02, percent(value), ha="center")
        self._bars.set(xlim=(-0.5, 1.5), ylim=(0, 1.12))
        self._bars.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        self._bars.set_xticks([0, 1], list(own))
        self._bars.title.set_text("network (grey) and probe")
        return (
            f"A linear probe reads the digit off the trained layer at "
            f"<b>{percent(self.scores['trained'])}</b>, and off the untrained one at "
            f"<b>{percent(self.scores['untrained'])}</b>, although that network itself gets only "
            f"{percent(own['untrained'])} right. Each dot is an image, {view}."
        )


def probing(**settings: Any) -> Probing:
    """Read digits off a hidden layer with a linear probe, with an untrained layer as control."""
    return Probing().start(**settings)
