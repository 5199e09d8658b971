"""The course's colours. Orange is negative and blue is positive, everywhere."""

from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgba_array

from .._support.arrays import Array

# From Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
NEGATIVE, POSITIVE = "#E68A00", "#0072B2"
CLASSES = [NEGATIVE, POSITIVE, "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A800", "#000000"]
CLASSES += ["#882255", "#999999"]  # enough for ten digits; any more classes reuse them
INK, GREY, FAINT = "#222222", "#707070", "#D5D5D5"
DIM = "#888888"  # a control's bars: 3 to 1 against the paper, light or dark
LINES = [INK, "#CC79A7", "#009E73", "#56B4E9", "#D55E00", GREY]  # curves that have no sign
SHADES = LinearSegmentedColormap.from_list("", [NEGATIVE, "white", POSITIVE], 255)(range(255))


def signed(values: Any) -> Array:
    """RGB in 0 to 1 for values in −1 to 1. A table is far quicker than calling the colour map."""
    shares = (np.nan_to_num(np.clip(values, -1, 1)) + 1) / 2
    return SHADES[:, :3].take((shares * len(SHADES)).astype(int), axis=0, mode="clip")


def tint(value: float) -> str:
    """`signed` for one value, as HTML writes it."""
    return to_hex(signed(value))


def by_sign(values: Any) -> list[str]:
    return [POSITIVE if value >= 0 else NEGATIVE for value in values]


def class_colours(count: int) -> Array:
    return to_rgba_array([CLASSES[k % len(CLASSES)] for k in range(count)])[:, :3]
