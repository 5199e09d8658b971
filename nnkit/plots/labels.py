"""Numbers and users' text, as they are written in pictures."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._support.arrays import Array


def literal(text: object) -> str:
    """Users' text as matplotlib must be given it: a pair of $ would start a formula."""
    return str(text).replace("$", r"\$")


def number(value: float, form: str = ".2f") -> str:
    """With a true minus sign, and never −0.00."""
    sign = "+" if form.startswith("+") else ""
    return format(value, f"{sign}z{form.lstrip('+')}").replace("-", "−")


def short(value: float) -> str:
    """Up to three decimals, without trailing zeros."""
    return number(value, ".3f").rstrip("0").rstrip(".")


def percent(share: float, decimals: int = 0) -> str:
    """With up to two decimals where fewer would round it to 0% or 100%."""
    if np.isnan(share):
        return "undefined"
    if abs(share) > 1000:
        return number(100 * share, ".0e") + "%"
    for places in range(decimals, 3):
        if share in (0, 1) or round(100 * float(share), places) not in (0, 100):
            return number(float(share), f",.{places}%")
    return "≈100%" if share > 0.5 else "≈0%"


def shorten(text: object, most: int) -> str:
    """Cut out of the middle, since long names often differ only at their ends."""
    name = str(text)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-((most - 1) // 2) :]}"


def label_name(label: object, stars: bool = True) -> str:
    """A rating as "4★", and any other label as it is."""
    return f"{label:g}★" if stars and label in (1, 2, 3, 4, 5) and label is not True else str(label)


def are_stars(labels: Iterable[object]) -> bool:
    """Whether the labels look like ratings. Grades of 3 to 8 do not, nor do 0 and 1."""
    labels = set(labels)
    return labels <= {1, 2, 3, 4, 5} and 5 in labels


def write_beside(ax: Axes, place: Array, name: str, ways: Iterable[Array], **look: Any) -> bool:
    """Write beside a place, towards the first of the ways with room. Say whether one had."""
    inches = np.multiply(ax.get_position().size, ax.figure.get_size_inches())
    scale = inches / [np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())]

    def half(text: str, size: float) -> Array:
        return np.array([0.038 * len(text) + 0.03, 0.08]) * size / 9

    name, look = shorten(name, 20), {"size": 9} | look
    own, (left, right) = half(name, look["size"]), scale[0] * np.array(ax.get_xlim())
    taken = [(scale * t.get_position(), half(t.get_text(), t.get_size())) for t in ax.texts]
    for way in ways:
        centre = place * scale + own * np.sign(way) * (abs(way) > 0.3 * np.linalg.norm(way))
        centre[0] = np.clip(centre[0], left + own[0], right - own[0])
        if all((abs(centre - other) > own + reach).any() for other, reach in taken):
            ax.text(*centre / scale, literal(name), ha="center", va="center", **look)
            return True
    return False
