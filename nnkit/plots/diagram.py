"""A network as a diagram: nodes in columns, and a line for every weight."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array

from .._support.arrays import Array
from .._support.formulas import within_one
from ..interpret.conversion import as_network, columns_of
from ..network import Network
from .colours import FAINT, GREY, INK, NEGATIVE, POSITIVE, class_colours, signed
from .heat import Extent, HeatMaps
from .labels import literal, shorten
from .plane import grid

MOST_INPUTS, MOST_NEURONS = 16, 32  # of a larger layer, the first so many are drawn
IN_FILE = 8  # more neurons than this stand in a zigzag, which doubles their size
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Layout(NamedTuple):
    """In units of the diagram's height."""

    nodes: list[Array]  # the centres of each layer's nodes, (D(l), 2), from the top down
    biases: list[Array]  # the centre of each bias node, for the layers 0 to L − 1
    radii: list[float]  # half the side of each layer's nodes

    @property
    def boxes(self) -> list[Extent]:
        layers = zip(self.nodes, self.radii)
        return [(x - r, x + r, y - r, y + r) for nodes, r in layers for x, y in nodes]

    def _ipython_display_(self) -> None:
        """A cell that ends with a diagram shows only the picture."""


def lay_out(
    ax: Axes,
    sizes: Sequence[int],
    left: float,
    right: float = 0.1,
    gap: float = 0.26,
    radius: float = 0.075,
    zigzag: bool = False,
) -> Layout:
    """Spread the layers over the Axes between two margins. `gap` and `radius` are upper limits."""
    width, height = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
    span = width / height
    ax.set(xlim=(0, span), ylim=(0, 1), aspect="equal")
    ax.set_axis_off()
    columns = np.linspace(left, span - right, len(sizes))
    nodes, biases, radii = [], [], []
    for l, (x, size) in enumerate(zip(columns, sizes)):
        files = 2 if zigzag and size > IN_FILE and 0 < l < len(sizes) - 1 else 1
        step = min(0.9 / (size + files - 1), gap)
        y = 0.455 + step * ((size - 1) / 2 - np.arange(size))
        room = (0.23 if files == 1 else 0.16) * (columns[1] - columns[0])
        radii.append(min(0.44 * step * files, radius, room))
        sideways = 2.15 * radii[-1] * (np.arange(size) % files - (files - 1) / 2)
        nodes.append(np.column_stack([x + sideways, y]))
        aside = 0.2 * (columns[1] - columns[0])  # so that a bias's lines clear the top node
        biases.append(np.array([x + aside, min(y[0] + radii[-1] + 0.1, 0.955)]))
    return Layout(nodes, biases[:-1], radii)


def input_names(net: Network) -> list[str]:
    return [f"x{i + 1}".translate(SUBSCRIPTS) for i in range(net.sizes[0])]


def segments(layout: Layout, l: int) -> Array:
    """The start and end of the line of each entry of `weights[l]`, row by row."""
    starts = np.vstack([layout.biases[l], layout.nodes[l] + [layout.radii[l], 0]])
    ends = layout.nodes[l + 1] - [layout.radii[l + 1], 0]
    return np.stack(np.broadcast_arrays(starts[None, :], ends[:, None]), axis=2).reshape(-1, 2, 2)


def edges(
    ax: Axes, weights: Sequence[Array], layout: Layout, plain: bool = False
) -> tuple[Array, Array]:
    """Blue for positive and orange for negative; the larger the weight, the bolder the line.

    `plain` lines are all equally bold and leave out the biases: their numbers will be written.
    It returns the lines that it drew, and their weights.
    """
    lines = np.concatenate([segments(layout, l) for l in range(len(weights))])
    counts = [len(nodes) for nodes in layout.nodes]
    weights = [W[:after, : before + 1] for W, before, after in zip(weights, counts, counts[1:])]
    w = np.concatenate([W.ravel() for W in weights])
    is_bias = np.concatenate([np.arange(W.size) % W.shape[1] == 0 for W in weights])
    drawn = (w != 0) & ~(is_bias & plain)
    lines, w = lines[drawn], w[drawn]
    strength = np.full(len(w), 0.3) if plain else np.tanh(np.abs(w) / 3)
    rgba = to_rgba_array([NEGATIVE, POSITIVE])[(w >= 0).astype(int)]
    rgba[:, 3] = 0.7 if plain else 0.25 + 0.7 * strength
    widths = 0.25 + strength * np.clip(12 / max(W.size for W in weights) ** 0.35, 1.5, 4.5)
    ax.add_collection(LineCollection(lines, colors=rgba, lw=widths, zorder=1), autolim=False)
    return lines, w


def bias_nodes(ax: Axes, layout: Layout) -> None:
    ax.plot(*np.transpose(layout.biases), "o", ms=12, mfc="white", mec=GREY, mew=0.7, zorder=2)
    for x, y in layout.biases:
        ax.text(x, y - 0.002, "1", ha="center", va="center", fontsize=8, color=GREY)


def _node_values(net: Network, X: Array) -> list[Array]:
    """Each node's output at the points X, a (points, D(l)) array a layer, scaled to ±1."""
    o = net.forward(X).outputs
    maps = [layer[:, 1:] for layer in o[:-1]]
    for l in range(1 if within_one(net.theta) else len(maps)):
        maps[l] = maps[l] / np.maximum(np.abs(maps[l]).max(axis=0), 1e-12)
    return [*maps, 2 * o[-1] - 1 if net.output == "sigmoid" else o[-1]]


def node_maps(ax: Axes, net: Network, layout: Layout, inputs: Callable[[Array], Array]) -> Array:
    """Draw and return each node's output over the plane. `inputs` makes inputs of its points."""
    side, layers = 24, _node_values(net, inputs(grid(24)))
    drawn = [layer[:, : len(nodes)] for layer, nodes in zip(layers, layout.nodes)]
    values = np.hstack(drawn).T.reshape(-1, side, side)
    rgb = signed(0.9 * values)
    if net.output == "softmax":  # each output in its own class's colour
        classes = len(layout.nodes[-1])
        ink = 1 - class_colours(classes)[:, None, None]
        rgb[-classes:] = 1 - values[-classes:, ..., None] * ink
    HeatMaps(ax, list(rgb), layout.boxes, zorder=2)
    return rgb


def skeleton(ax: Axes, sizes: Sequence[int], names: Sequence[str], fill: str = "none") -> Layout:
    """What training leaves as it is: the nodes, and the inputs' names."""
    drawn = [min(sizes[0], MOST_INPUTS), *(min(size, MOST_NEURONS) for size in sizes[1:])]
    left = 0.11 + 0.024 * max(map(len, names[: drawn[0]]))
    layout = lay_out(ax, drawn, left, zigzag=True)
    bias_nodes(ax, layout)
    squares = [[(a, c), (b, c), (b, d), (a, d)] for a, b, c, d in layout.boxes]
    boxes = PolyCollection(squares, facecolors=fill, edgecolors=INK, linewidths=0.6, zorder=3)
    ax.add_collection(boxes, autolim=False)
    for name, (x, y) in zip(names, layout.nodes[0]):
        ax.text(x - layout.radii[0] - 0.012, y, literal(name), ha="right", va="center", fontsize=9)
    for nodes, size in zip(layout.nodes, sizes):
        if size > len(nodes):
            more = f"+{size - len(nodes):,} more"
            ax.text(nodes[:, 0].mean(), 0, more, ha="center", va="top", fontsize=9, color=GREY)
    return layout


def network(
    ax: Axes,
    net: Any,
    *,
    names: Sequence[str] | None = None,
    maps: bool | Callable[[Array], Array] = False,
) -> None:
    """Draw whatever `interpret.as_network` takes, its inputs labelled by `names`.

    A node marked 1 carries the biases. Of a large layer it draws the first 16 inputs or 32
    neurons, and says how many more there are.

    With `maps`, every node shows its output over the plane. If the network's inputs are not just
    x₁ and x₂, pass as `maps` the function that turns points into inputs.
    """
    names, net = names or [shorten(name, 20) for name in columns_of(net)], as_network(net)
    layout = skeleton(ax, net.sizes, names or input_names(net), "none" if maps else FAINT)
    edges(ax, net.weights, layout)
    if maps:
        node_maps(ax, net, layout, maps if callable(maps) else np.asarray)
