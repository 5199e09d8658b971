"""Draw a digit, and compare a trained network's explanations of it with an untrained one's."""

from typing import Any

import numpy as np

from ... import interpret
from ..._support.arrays import Array
from ...plots.colours import GREY, signed
from ...plots.heat import HeatMaps
from ...plots.labels import number, percent
from .. import controls as control
from .._parts import digits
from ..panel import Panel
from ..spots import Spots

METHODS = {"integrated_gradients": "integrated gradients", "gradient": "gradient"}
CELLS = [(column, column + 1, 7 - row, 8 - row) for row, column in np.ndindex(8, 8)]
CROSS = [int(row in (column, 7 - column)) for row, column in np.ndindex(8, 8)]  # for a recording


class Saliency(Panel):
    """`x` is the image, and `maps[method, network]` the size of each pixel's attribution."""

    hint = "Draw on the left, or click “clear” first. Hover over a pixel to find it in every map."
    clears = {"drawn": ["example"]}
    recorded = {"seed": ..., "example": ...}
    starts = [{"example": [0, 1, 2, 3, 4, 5]}, {"drawn": ["0 " * 64, CROSS]}, {"seed": [0, 1, 2]}]

    def __init__(self) -> None:
        own = {
            "example": control.whole("Example", 0, 0, 49),
            "brush": control.choice("Brush", "ink", ["ink", "eraser"]),
            "drawn": control.strokes("Drawn", "64 pixels, row by row"),
        }
        super().__init__(digits.sliders() | own, height=3.4)
        self._input = self.add_axes(0.3, 3.0, 0.35, 0.35)
        self._maps = {}
        for method, (bottom, top) in zip(METHODS, [(1.65, 0.35), (0.1, 1.9)]):
            self._maps[method, "trained"] = self.add_axes(4.75, 6.15, bottom, top)
            self._maps[method, "untrained"] = self.add_axes(6.25, 7.65, bottom, top)
        for ax in (self._input, *self._maps.values()):
            ax.set(xlim=(0, 8), ylim=(0, 8), aspect="equal", xticks=[], yticks=[])
            ax.spines[:].set_visible(True)

    @property
    def x(self) -> Array:
        drawn = control.rows(self.controls["drawn"], 64, most=1).clip(0, 1)
        return drawn[0] if len(drawn) else digits.digits()[1][self.settings["example"]]

    def _paint(self, _: int, path: Array) -> dict[str, Any]:
        centres = np.reshape(CELLS, (64, 2, 2)).mean(axis=2)
        distances = np.linalg.norm(centres[:, None] - path, axis=2)
        ink = (2.2 - 2 * distances.min(axis=1)).clip(0, 1)
        if self.settings["brush"] == "ink":
            return {"drawn": [np.maximum(self.x, ink).round(2)]}
        return {"drawn": [np.minimum(self.x, 1 - ink).round(2)]}

    def _pixels(self, ax: Any, rgb: Array, name: str, values: Array) -> None:
        blocks = rgb.reshape(8, 8, 3)[::-1].repeat(8, axis=0).repeat(8, axis=1)
        HeatMaps(ax, [blocks], [(0, 8, 0, 8)], 0)
        Spots(ax, name, boxes=CELLS, tips=[f"{v:.2f}" for v in values], links=range(64))

    def draw(self) -> str:
        x, networks = self.x, digits.networks(self.settings)
        P = networks["trained"]([x])[0]
        self.maps = {}
        for method, name in self._maps:
            shares = interpret.attributions(networks[name], [x], method)[0]
            self.maps[method, name] = abs(shares[:, P.argmax()])
        self._pixels(self._input, 1 - np.repeat(x, 3), "pixels", x)
        Spots(self._input, "paper", boxes=[(0, 8, 0, 8)], drag=self._paint, stroke=True)
        self._input.title.set_text(f"the trained network says {P.argmax()} ({percent(P.max())})")
        self._input.text(4, -0.75, "clear", ha="center", bbox={"fc": "white", "ec": GREY})
        Spots(self._input, "clear", boxes=[(3, 5, -1, -0.2)], click=lambda _: {"drawn": [0 * x]})
        for (method, name), ax in self._maps.items():
            sizes = self.maps[method, name]
            self._pixels(ax, signed(sizes / max(sizes.max(), 1e-12)), f"{name} {method}", sizes)
            ax.title.set_text(name if method != "gradient" else "")
        self.likeness, found = {}, []
        for method, label in METHODS.items():
            pair = [self.maps[method, name] for name in networks]
            blank = not np.ptp(pair, axis=1).all()
            r = self.likeness[method] = np.nan if blank else np.corrcoef(pair)[0, 1]
            found.append("are blank" if blank else f"correlate <b>{number(r)}</b>")
            name = label.replace(" ", "\n")
            self._maps[method, "trained"].text(-0.5, 4, name, ha="right", va="center")
            beside = "" if blank else f"correlation\n{number(r)}"
            self._maps[method, "untrained"].text(8.6, 4, beside, va="center")
        return (
            f"The stronger a pixel, the more it is said to matter to the score for {P.argmax()}. "
            f"The maps of integrated gradients {found[0]}, and those of gradients {found[1]}."
        )


def saliency(**settings: Any) -> Saliency:
    """A sanity check: does an explanation change when the network has learnt nothing?"""
    return Saliency().start(**settings)
