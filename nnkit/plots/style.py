"""One look for every picture. Orange is negative and blue is positive, everywhere."""

from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgba_array
from matplotlib.gridspec import SubplotSpec

from ..checks import Array

# From Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
NEGATIVE, POSITIVE = "#E68A00", "#0072B2"
CLASSES = [NEGATIVE, POSITIVE, "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A800", "#000000"]
CLASSES += ["#882255", "#999999"]  # enough for ten digits; any more classes reuse them
INK, GREY, FAINT = "#222222", "#707070", "#D5D5D5"
LINES = [INK, "#CC79A7", "#009E73", "#56B4E9", "#D55E00", GREY]  # curves that have no sign
SIGNED = LinearSegmentedColormap.from_list("signed", [NEGATIVE, "#FFFFFF", POSITIVE], 255)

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
    figure = pyplot.figure(figsize=size, layout="constrained")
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


def signed(values: Array) -> Array:
    """RGB in 0 to 1 for values in −1 to 1."""
    return np.asarray(SIGNED(np.nan_to_num((np.clip(values, -1, 1) + 1) / 2, nan=0.5)))[..., :3]


def tint(value: float) -> str:
    """`signed` for one value, as HTML writes it."""
    return to_hex(SIGNED((value + 1) / 2))


def by_sign(values: Any) -> list[str]:
    return [POSITIVE if value >= 0 else NEGATIVE for value in values]


def class_colours(count: int) -> Array:
    return to_rgba_array([CLASSES[k % len(CLASSES)] for k in range(count)])[:, :3]


def literal(text: object) -> str:
    """Users' text as matplotlib must be given it: a pair of $ would start a formula."""
    return str(text).replace("$", r"\$")


def number(value: float, form: str = ".2f") -> str:
    """With a true minus sign, and never −0.00."""
    sign = "+" * form.startswith("+")
    return format(value, f"{sign}z{form.lstrip('+')}").replace("-", "−")
