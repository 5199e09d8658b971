"""Perceptrons in the plane: their cells, and a line and an arrow to drag about."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from ..._support.arrays import Array
from ...plots.colours import INK, signed
from ...plots.plane import PALE, REACH, positive_part
from ..spots import Spots

HEAD = np.array([(1, 0), (-0.8, 0.55), (-0.4, 0), (-0.8, -0.55), (1, 0)])


def arrow(ax: Axes, tip: Any, colour: str) -> None:
    """From the origin, with a ring at its tip, to take it by."""
    x, y = tip
    turn = np.arctan2(y, x)
    head = HEAD @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
    ring = {"marker": "o", "markevery": [1], "mfc": "white", "mew": 1.3, "ms": 13}
    ax.add_artist(Line2D([0, x], [0, y], lw=2, color=colour, zorder=4, **ring))
    ax.add_artist(Line2D([x], [y], marker=head, color=colour, mew=0, ms=11, zorder=4))


def cells(ax: Axes, lines: Array, answer: Callable[[Array], Array]) -> None:
    """Colour the cells that the lines (bias first) cut the plane into, by the `answer` in each."""
    pieces = [REACH * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])]
    for w in lines[lines[:, 1:].any(axis=1)]:  # with no weights but the bias, there is no line
        halves = (positive_part(piece, side * w) for piece in pieces for side in (1, -1))
        pieces = [half for half in halves if len(half) > 2]
    signs = answer(np.array([piece.mean(axis=0) for piece in pieces])).ravel()
    colours = signed(PALE * np.sign(signs))
    ax.add_collection(PolyCollection(pieces, fc=colours, ec=colours, lw=0.3, zorder=0), False)


def line_and_arrow(
    ax: Axes, name: str, turn: float, shift: float, move: Callable[[float, float], dict[str, Any]]
) -> None:
    """The line `shift` away from the origin in the direction `turn`, and an arrow that way.

    Dragging the line shifts it, and dragging the arrow turns it. `move` takes the new pair.
    """

    def reachable(turn: float, shift: float) -> dict[str, Any]:
        return move(turn, np.clip(shift, 0.3 - REACH, REACH - 0.3))

    normal = np.array([np.cos(turn), np.sin(turn)])
    along = np.linspace(-1.5, 1.5, 200) * REACH
    line = shift * normal + np.outer(along, [-normal[1], normal[0]])
    line = line[abs(line).max(axis=1) <= REACH]
    if len(line):
        ends = line[[0, -1]]
        ax.add_artist(Line2D(*ends.T, lw=1.1, color=INK))
        Spots(ax, f"{name} line", lines=ends, drag=lambda _, xy: reachable(turn, xy[-1] @ normal))
    arrow(ax, 2 * normal, INK)

    def swing(_: int, xy: Array) -> dict[str, Any]:
        return reachable(np.arctan2(*xy[-1, ::-1]), shift)

    Spots(ax, f"{name} arrow", points=[2 * normal], reach=12, drag=swing)
