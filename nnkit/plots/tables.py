"""Pictures of a model of a table: its predictions of a quantity, and the columns that matter."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .colours import GREY, POSITIVE
from .labels import literal, shorten


def predicted(ax: Axes, y: ArrayLike, predictions: ArrayLike, title: str = "") -> None:
    """A dot for each example. A perfect model would put them all on the line."""
    ax.plot(np.ravel(y), np.ravel(predictions), "o", color=POSITIVE, ms=3.5, mew=0, alpha=0.5)
    ax.axline((np.mean(np.asarray(y)),) * 2, slope=1, color=GREY, linewidth=0.8)
    ax.set(xlabel="true", ylabel="predicted")
    ax.set_title(literal(title))


def importances(ax: Axes, sizes: pd.Series, most: int = 12, of: str = "") -> None:
    """Bars for the largest sizes, as shares of them all, unless they are shares `of` something."""
    shares = 100 * (sizes if of else sizes / (sizes.sum() or 1)).nlargest(most)
    ax.barh(range(len(shares)), shares, color=POSITIVE)
    ax.set_yticks(range(len(shares)), [literal(shorten(name, 40)) for name in shares.index])
    ax.set(ylim=(len(shares) - 0.5, -0.5), xlim=(0, max(1.05 * shares.max(), 10)))
    if not shares.any():
        ax.text(0.5, 0.5, "no column helps", ha="center", color=GREY, transform=ax.transAxes)
    ax.set_xlabel(literal(f"share of {of or 'all the attributions'} (%)"))
