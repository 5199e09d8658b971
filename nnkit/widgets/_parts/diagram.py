"""The playground's network, with a map in every node."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from ..._support.arrays import Array
from ...network import Network
from ...plots.colours import GREY, INK
from ...plots.diagram import edges, node_maps, skeleton
from ...plots.heat import HeatMaps
from ...plots.labels import number
from ...plots.plane import REACH
from ..spots import Spots
from ..state import Settings


class Diagram:
    """A hovered node's map fills the `plane`."""

    def __init__(self, ax: Axes, plane: Axes) -> None:
        self._ax, self._plane = ax, plane

    def draw_lasting(self, net: Network, names: list[str]) -> None:
        dots = *self._plane.lines, *self._plane.collections
        self._dots = [dot for dot in dots if dot.get_clip_on()]  # the brushes lie outside
        self._layout, self._names = skeleton(self._ax, net.sizes, names), names
        square = [(-REACH, REACH, -REACH, REACH)]
        self._enlarged = [HeatMaps(self._plane, [], square, 0) for _ in self._layout.boxes]
        for artist in self._enlarged:  # they show only on hover
            artist.remove()
        self._widths, places = net.sizes[1:-1], []
        for nodes in self._layout.nodes[1:-1]:
            x = nodes[:, 0].mean()
            places += [(x - 0.055, -0.045), (x + 0.055, -0.045)]
        for place, sign in zip(places, "−+" * len(places)):
            look = {"boxstyle": "circle,pad=0.1", "fc": "white", "ec": GREY, "lw": 0.7}
            self._ax.text(*place, sign, ha="center", va="center", fontsize=9, bbox=look)
        tips = ["a neuron fewer", "a neuron more"] * len(self._widths)
        Spots(
            self._ax, "widths", points=places, reach=11, tips=tips, click=self._resize, buttons=True
        )

    def _resize(self, k: int) -> Settings:
        widths = list(self._widths)
        widths[k // 2] = min(max(widths[k // 2] + (1 if k % 2 else -1), 1), 16)
        later = {f"width{l}": "same" if w == widths[0] else w for l, w in enumerate(widths[1:], 2)}
        return {"width": widths[0]} | later

    def draw(self, net: Network, inputs: Callable[[Array], Array], off: set[int]) -> None:
        ax, layout = self._ax, self._layout
        lines, weights = edges(ax, net.weights, layout)
        tips = [number(w) for w in weights.tolist()]
        Spots(ax, "weights", lines=lines, reach=4, heading="weight ", tips=tips)
        for artist, rgb in zip(self._enlarged, node_maps(ax, net, layout, inputs)):
            artist.maps = [rgb]
        shows = [[artist, *self._dots] for artist in self._enlarged]
        boxes = np.array(layout.boxes)
        first, last = len(layout.nodes[0]), len(boxes) - len(layout.nodes[-1])
        ends = np.r_[:first, last : len(boxes)]
        tips = [f"input {name}" for name in self._names[:first]]
        tips += ["the output"] * (len(boxes) - last)
        Spots(ax, "ends", boxes=boxes[ends], tips=tips, shows=[shows[k] for k in ends])

        def toggle(n: int) -> Settings:
            return {"silenced": sorted(off ^ {n})}

        boxes, shows = boxes[first:last], shows[first:last]
        tips = [f"neuron {n}{', silenced' if n in off else ''}" for n in range(len(boxes))]
        Spots(ax, "neurons", boxes=boxes, tips=tips, shows=shows, click=toggle)
        for left, right, bottom, top in boxes[sorted(off)]:
            ax.fill_between([left, right], bottom, top, color="white", alpha=0.7, lw=0, zorder=2.5)
            for cross in (bottom, top), (top, bottom):
                ax.plot([left, right], cross, color=INK, lw=1, zorder=3)
