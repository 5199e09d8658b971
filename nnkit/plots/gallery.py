"""Small multiples: activation functions, truth tables, and weights as images."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..activations import Activation, look_up
from ..checks import Array
from .heat import HeatMaps
from .style import FAINT, INK, LINES, NEGATIVE, POSITIVE, literal, signed


def activation(ax: Axes, theta: str | Activation) -> None:
    """θ(s) as a solid line, and its derivative dashed."""
    theta, s = look_up(theta), np.linspace(-4, 4, 401)
    ax.axhline(0, color=FAINT, linewidth=0.8)
    ax.axvline(0, color=FAINT, linewidth=0.8)
    slope = theta.derivative(s)
    slope[1:][abs(np.diff(slope)) > 0.1] = np.nan  # a jump is a gap, not a steep line
    ax.plot(s, theta(s), color=INK, linewidth=2, label="θ(s)")
    ax.plot(s, slope, color=LINES[1], linewidth=1.8, linestyle=(0, (4, 1.5)), label="θ′(s)")
    ax.set(xlim=(-4, 4), ylim=(-2.1, 3.1), xlabel="s", xticks=range(-4, 5, 2), yticks=range(-2, 4))
    ax.set_title(repr(theta))


def truth_table(ax: Axes, rows: Array, names: Sequence[str], chosen: int | None = None) -> None:
    """Rows of ±1 as blue + and orange −, with the last column apart and the `chosen` row marked."""
    x = np.arange(rows.shape[1]) + 0.6 * (np.arange(rows.shape[1]) == rows.shape[1] - 1)
    height, width = max(len(rows), 8), max(len(x), 5) + 0.6
    size = min(
        16, 0.8 * min(ax.bbox.height / (height + 2), ax.bbox.width / width) * 72 / ax.figure.dpi
    )
    for value, colour, mark in [(1, POSITIVE, "+"), (-1, NEGATIVE, "_")]:
        row, column = np.nonzero(rows == value)
        ax.plot(x[column], row, "s", color=colour, ms=size)
        ax.plot(x[column], row, mark, color="white", ms=0.55 * size, mew=1.4)
    if chosen is not None:
        ax.fill_between([-0.6, x[-1] + 0.6], chosen - 0.5, chosen + 0.5, color=FAINT, zorder=0)
    upright = len(x) <= 6 and max(map(len, names)) <= 3
    for place, name in zip(x, names):
        look = {"ha": "center", "va": "bottom", "fontsize": 9, "rotation": 0 if upright else 90}
        ax.text(place, -0.7, literal(name[:5]), **look)
    ax.set(xlim=(x[-1] / 2 - width / 2, x[-1] / 2 + width / 2), ylim=(height - 0.4, -0.2 * height))
    ax.set_axis_off()


def images(ax: Axes, rows: Array, title: str = "", labels: Sequence[object] = ()) -> None:
    """Each row as a square image, side by side, each scaled by its own largest entry."""
    side = round(rows.shape[1] ** 0.5)
    scaled = rows / np.maximum(abs(rows).max(axis=1, keepdims=True), 1e-12)
    pixels = scaled.reshape(-1, side, side)[:, ::-1].repeat(8, axis=1).repeat(8, axis=2)
    HeatMaps(ax, list(signed(pixels)), [(k - 0.45, k + 0.45, 0, 0.9) for k in range(len(rows))], 0)
    ax.set(
        xlim=(-0.5, max(len(rows), 10) - 0.5),
        ylim=(0, 0.9),
        aspect="equal",
        yticks=[],
        frame_on=False,
    )
    ax.set_xticks(range(len(labels)), [literal(label) for label in labels])
    ax.tick_params(length=0, labelsize=8.5)
    ax.set_title(title, loc="left")
