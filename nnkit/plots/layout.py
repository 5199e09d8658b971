"""Figures and Axes in the course's look."""

from typing import Any

from matplotlib import rc_context
from matplotlib.gridspec import SubplotSpec

from .colours import GREY, INK
from .fonts import Figure

RC: Any = {
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}


def axes(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> Any:
    """New pyplot Axes in the course's look, one or an array. Options go to `plt.subplots`."""
    from matplotlib import pyplot

    size = size or (min(1.6 + 3.2 * columns, 10), 3.3 * rows)
    # The first figure switches Jupyter's inline display on, and leaving rc_context would undo that.
    figure = pyplot.figure(figsize=size, layout="constrained", FigureClass=Figure)
    with rc_context(RC):
        return figure.subplots(rows, columns, **options)


def merge(cells: Any) -> Any:
    """Replace neighbouring Axes from `axes` by one that covers them all."""
    first, last = cells[0].get_subplotspec(), cells[-1].get_subplotspec()
    figure = cells[0].figure
    for ax in cells:
        ax.remove()
    with rc_context(RC):
        return figure.add_subplot(SubplotSpec(first.get_gridspec(), first.num1, last.num2))
