"""Points in the plane, what a model predicts all around them, and how its layers bend it."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from .._support.arrays import Array
from ..network import Network
from .colours import GREY, INK, class_colours, signed
from .heat import HeatMaps

REACH = 3.3  # the built-in data sets lie within this distance of each axis
PALE = 0.5  # regions are paler than the points on them
LEVEL = np.stack(np.meshgrid(np.linspace(-3, 3, 61), np.linspace(-3, 3, 13)), axis=-1)
MESH = np.concatenate([LEVEL, LEVEL[..., ::-1]])  # (lines, points along a line, 2)


def grid(side: int, reach: float = REACH) -> Array:
    """The centres of side × side cells that tile the square, row by row from the bottom."""
    ticks = (np.arange(side) + 0.5) * 2 * reach / side - reach
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)


def _reach(X: ArrayLike) -> float:
    return max(REACH, float(np.abs(X).max()) * 1.03)


def positive_part(corners: Array, w: Array) -> Array:
    """The part of a convex polygon on the positive side of the line w, bias first."""
    s, kept = w[0] + corners @ w[1:], []
    for i in range(len(corners)):
        if (s[i - 1] > 0) != (s[i] > 0):
            kept.append(corners[i] + (corners[i - 1] - corners[i]) * s[i] / (s[i] - s[i - 1]))
        if s[i] > 0:
            kept.append(corners[i])
    return np.reshape(kept, (-1, 2))


def frame(ax: Axes, reach: float = REACH) -> None:
    ticks = np.array([-1, 0, 1]) * (int(reach) or reach)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xticks=ticks, yticks=ticks)
    ax.set_xlabel("x₁", labelpad=0)
    ax.set_ylabel("x₂", labelpad=0)


def predictions(model: Any, X: Array) -> Array:
    """(points, 1) values whose sign decides, or (points, classes) probabilities."""
    if hasattr(model, "predict_proba"):
        h = model.predict_proba(X)
    elif hasattr(model, "classes_"):
        h = 1.0 * (model.predict(X)[:, None] == model.classes_)
    else:
        h = np.reshape(getattr(model, "predict", model)(X), (len(X), -1))
    if h.shape[1] == 2:
        return h[:, 1:] - h[:, :1]
    return 2 * h - 1 if getattr(model, "output", None) == "sigmoid" else h


def colours(h: Array) -> Array:
    """RGB for `predictions`: white where the model is undecided."""
    if h.shape[-1] == 1:
        return signed(h[..., 0])
    top = np.sort(h, axis=-1)
    lead = top[..., -1:] - top[..., -2:-1]
    return 1 - lead * (1 - class_colours(h.shape[-1])[h.argmax(axis=-1)])


def regions(
    ax: Axes, model: Any, *, reach: float = REACH, line: bool = True, side: int = 72
) -> None:
    """Colour the square within ±`reach` by a model's prediction, and draw its decision boundary.

    `model` is a fitted estimator, a Network, or a function from points X to a value for each
    (orange at −1, blue at +1) or to class probabilities. It is sampled at side × side points.
    """
    shade(ax, model, reach, line, side)
    frame(ax, reach)


def shade(ax: Axes, model: Any, reach: float = REACH, line: bool = True, side: int = 72) -> None:
    """`regions`, on an Axes that has its `frame` already."""
    if getattr(model, "output", None) == "sign":  # a hard edge needs a fine grid, and no line
        side, line = 240, False
    X = grid(side, reach)
    h = predictions(model, X).reshape(side, side, -1)
    HeatMaps(ax, [1 - PALE * (1 - colours(h))], [(-reach, reach, -reach, reach)], zorder=0)
    if line:
        classes = range(h.shape[-1])
        leads = [h[..., k] - np.delete(h, k, -1).max(-1, initial=0) for k in classes]
        ticks = X[:side, 0]
        pieces = [piece for z in leads for piece in contour_generator(ticks, ticks, z).lines(0)]
        ax.add_collection(LineCollection(pieces, colors=INK, linewidths=1.1), autolim=False)


def points(ax: Axes, X: ArrayLike, y: ArrayLike, *, test: bool = False, size: float = 22) -> None:
    """Points coloured by label: 0 or −1 orange, 1 blue, 2 green. Test points are hollow.

    Labels that are not whole numbers run from orange at −1 to blue at +1.
    """
    X, y = np.asarray(X), np.asarray(y)
    if not ax.get_xlabel():
        frame(ax, _reach(X))
    if y.dtype.kind == "f" and (y % 1).any():
        _tinted(ax, X, y, test, size)
        return
    index = np.maximum(y, 0).astype(int) if y.dtype.kind in "biuf" else np.unique_inverse(y)[1]
    for k, colour in enumerate(class_colours(index.max() + 1)):
        face, edge = ("white", colour) if test else (colour, "white")
        # Markers of one colour are stamped from a cache, which is far quicker than a scatter.
        look = {"mfc": face, "mec": edge, "mew": 0.9 if test else 0.5, "zorder": 3 - test / 2}
        ax.plot(*X[index == k].T, "o", ms=size**0.5 * (0.75 if test else 1), **look)


def _tinted(ax: Axes, X: Array, values: Array, test: bool = False, size: float = 22) -> None:
    tint = signed(values)
    face, edge = ("white", 0.75 * tint) if test else (tint, "#888888")
    ax.scatter(*X.T, size, facecolors=face, edgecolors=edge, linewidths=0.5 + test / 2, zorder=3)


def probe(ax: Axes, x: ArrayLike) -> None:
    """A cross on the point under discussion."""
    ax.plot(*np.asarray(x), "P", color=INK, mec="white", ms=11, zorder=4)


def boundary(ax: Axes, model: Any, X: ArrayLike, y: ArrayLike, title: str = "") -> None:
    """A model's `regions`, with the `points` on top in the colour of the region they belong in.

    For a quantity, both share one scale: white is 0, or the middle of y if y has only one sign.
    """
    X, y = np.asarray(X), np.ravel(y)
    if _is_quantity(model, X, y):
        middle = 0 if y.min() < 0 < y.max() else (float(y.min()) + float(y.max())) / 2
        reach = abs(y - middle).max() or 1
        regions(ax, lambda grid: (predictions(model, grid) - middle) / reach, reach=_reach(X))
        _tinted(ax, X, (y - middle) / reach)
    else:
        regions(ax, model, reach=_reach(X))
        points(ax, X, _region_numbers(model, X, y))
    ax.set_title(title)


def _is_quantity(model: Any, X: Array, y: Array) -> bool:
    classifies = hasattr(model, "classes_") or getattr(model, "output", "identity") != "identity"
    if classifies or y.dtype.kind not in "iuf" or predictions(model, X[:1]).size > 1:
        return False
    return hasattr(model, "predict") or len(np.unique(y)) > 2  # a bare score may part two classes


def _region_numbers(model: Any, X: Array, y: Array) -> Array:
    """Each label's place among the model's classes. Labels that it does not know come last."""
    labels, known = set(y.tolist()), list(getattr(model, "classes_", []))
    if labels.isdisjoint(known):
        indices = range(max(predictions(model, X[:1]).size, 2))
        if labels <= set(indices) or labels <= {-1, 1}:
            return y
        known = []
    order = known + sorted(labels.difference(known))
    return np.array([order.index(label) for label in y.tolist()])


def half_planes(ax: Axes, planes: Array) -> None:
    """Each row's line (bias first), named h1, h2, … at an arrow into its positive side."""
    for j, (bias, *w) in enumerate(planes, 1):
        length = max(float(np.hypot(*w)), 1e-12)
        normal = np.array(w) / length
        along, foot = np.array([-normal[1], normal[0]]), -bias / length * normal
        ends = foot + np.outer([-2, 2], along) * REACH
        ax.plot(*ends.T, color=INK, linewidth=0.9, linestyle="--", scalex=False, scaley=False)
        spot = foot + along * max(2.7**2 - foot @ foot, 0) ** 0.5
        arrow = {"arrowstyle": "<-", "color": INK, "shrinkB": 0}
        box = {"fc": "white", "ec": "none", "pad": 1, "alpha": 0.85}
        look = {"arrowprops": arrow, "bbox": box, "ha": "center", "va": "center", "zorder": 5}
        ax.annotate(f"h{j}", spot, spot + 0.8 * normal, **look)


def mesh(ax: Axes, lines: Array = MESH) -> None:
    """Draw a square mesh over the data, or what has become of it."""
    ax.add_collection(LineCollection(lines, colors=GREY, linewidths=0.4, zorder=1), autolim=False)


def bent_plane(ax: Axes, net: Network, X: ArrayLike, y: ArrayLike, test: Any = None) -> Array:
    """The mesh and the points as the last hidden layer hands them to a single output neuron.

    That layer has a dimension for each neuron, so this is a view from the side: the output's
    weights point up, which makes its boundary a level line, and across is the way that x₁ leads.
    `test` is another (X, y), drawn hollow. It returns the places of all the points.
    """
    X = np.concatenate([X, test[0]]) if test else X
    on_mesh, on_points = (net.forward(A).outputs[-2][:, 1:] for A in (MESH.reshape(-1, 2), X))
    bias, w = net.weights[-1][0, 0], net.weights[-1][0, 1:]
    length = max(float(np.linalg.norm(w)), 1e-12)
    across = MESH[..., 0].ravel() @ on_mesh
    across -= (across @ w) * w / length**2
    view = np.column_stack([across / max(np.linalg.norm(across), 1e-6), w / length])
    bent, moved = (z @ view + [0, bias / length] for z in (on_mesh, on_points))
    reach = 1.08 * max(abs(bent).max(), 1e-6)
    ax.set(xlim=(-1, 1), ylim=(-1, 1), aspect="equal", xticks=[], yticks=[])
    ax.set_xlabel("the hidden layer, from the side")
    mesh(ax, bent.reshape(MESH.shape) / reach)
    places, trained = moved / reach, np.size(y)
    points(ax, places[:trained], y, size=16)
    if test:
        points(ax, places[trained:], test[1], test=True, size=16)
    ax.axhline(0, color=INK, linewidth=1.1)
    return places
