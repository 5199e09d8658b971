"""The playground: choose or paint points, and watch a network learn them. Three lessons vary it."""

from typing import Any

import numpy as np

from ... import plots
from ..._support.arrays import Array
from ...datasets import FEATURES, features, points
from ...datasets.plane import named_features
from ...network import Network
from ...plots.colours import CLASSES, INK
from ...plots.plane import REACH, frame
from .. import controls as control
from .._parts.plane import TRAINING, WIDTHS, Plane, places
from ..spots import Spots
from ..state import Settings
from ..training import Data
from .table import Table

TWO_CLASSES = {"Blobs": "blobs", "XOR": "xor", "Circle": "circle"}
TWO_CLASSES |= {"Moons": "moons", "Spiral": "spiral", "Blank (paint it)": "blank"}
DATA = TWO_CLASSES | {"Three classes": "three", "Hills (regression)": "hills"}
PAINT = ["brush", "painted"]
BRUSHES = {"orange": 0, "blue": 1, "green": 2, "eraser": -1}
HEIGHTS = np.array([-1.0, 1, 0])  # what each colour means among hills
SPACING, ERASER, MOST = 0.22, 0.4, 1000
# A recording's drawings.
GRID = [(x1, x2) for x1 in range(-3, 4) for x2 in range(-3, 4)]
BLOB_IN_RING = [(x1, x2, int(np.hypot(x1, x2) < 2)) for x1, x2 in GRID]
CHEQUERBOARD = [(x1, x2, (x1 + x2) % 2) for x1, x2 in GRID]


class Playground(Plane):
    """`painted` lists the strokes' places in order, each as x₁, x₂ and its entry in BRUSHES."""

    main = ["learning_rate", "width", "seed", "data", "depth", "activation"]
    more = [*TRAINING, "noise", "train_share", *FEATURES, *WIDTHS, "silenced", *PAINT]
    menu = DATA
    class_names = list(BRUSHES)
    hint = "Hover over anything. Click a neuron to silence it. Drag to paint, or along the curve."
    starts = [
        {"epoch": 0},
        {"width": [1, 2, 3, 4, 5]},
        {"seed": [0, 1, 2], "silenced": ...},
        {"learning_rate": [0.001, 1, 10], "epochs": 600, "epoch": 0},
        {"depth": 0, "squares": [False, True]},
        {
            "data": "blank",
            "brush": "blue",
            "width": 8,
            "learning_rate": 0.316,
            "epochs": 200,
            "painted": ["", BLOB_IN_RING, CHEQUERBOARD],
        },
    ]

    def __init__(self) -> None:
        own = {
            "data": control.choice("Data", "circle", self.menu),
            "noise": control.real("Noise", 0.1, 0, 0.8, 0.05),
            "train_share": control.real("Train share", 0.5, 0.1, 0.9, 0.05),
            **{name: control.switch(f"Input: {name}") for name in FEATURES},
            "brush": control.choice("Brush", "blue", [*BRUSHES, "none"]),
            "painted": control.strokes("Painted", "x₁ x₂ class, …"),
        }
        super().__init__(own)

    @property
    def _extra(self) -> list[str]:
        chosen = self.chosen
        return [name for name in FEATURES if chosen[name]]

    def inputs(self, plane: Array) -> Array:
        return features(plane, self._extra) if self._extra else plane

    def input_names(self) -> list[str]:
        return list(named_features(np.zeros((1, 2)), self._extra))

    def data(self) -> Data:
        name, noise = self.chosen["data"], self.chosen["noise"]
        if name == "blank":
            X, y = np.zeros((0, 2)), np.zeros(0, int)
            code = ["X, y = np.zeros((0, 2)), np.zeros(0, int)"]
        else:
            X, y = points(name, noise=noise)
            code = [f"X, y = nnkit.datasets.points({name!r}, noise={noise!r})"]
        cut = round(self.chosen["train_share"] * len(y))
        kept, new, colours = self._strokes(X)
        if not kept.all():
            X, y, cut = X[kept], y[kept], int(kept[:cut].sum())
            code += [f"erased = {np.flatnonzero(~kept).tolist()}"]
            code += ["X, y = np.delete(X, erased, axis=0), np.delete(y, erased)"]
        if len(new):
            labels = HEIGHTS[colours] if name == "hills" else colours
            X, y, cut = np.r_[new, X], np.r_[labels, y], cut + len(new)
            code += [f"painted = {new.tolist()}", f"labels = {labels.tolist()}"]
            code += ["X, y = np.r_[painted, X], np.r_[labels, y]"]
        if self._extra:
            code += [f"X = nnkit.datasets.features(X, {self._extra})"]
        code += [f"X, y, X_test, y_test = X[:{cut}], y[:{cut}], X[{cut}:], y[{cut}:]"]
        X = self.inputs(X) if len(X) else np.zeros((0, len(self.input_names())))
        classes = max(y.max(initial=0) + 1, 2)
        learnable = cut > 0 and (name == "hills" or len(set(y[:cut])) == classes)
        test = (X[cut:], y[cut:]) if cut < len(y) else None
        return Data((X[:cut], y[:cut]), test, code, learnable)

    def _strokes(self, X: Array) -> tuple[Array, Array, Array]:
        """Which of the points X are not erased, and the painted ones with their classes."""
        dabs = control.rows(self.controls["painted"], 3, MOST)
        if not np.isin(dabs[:, 2], list(BRUSHES.values())).all():
            raise ValueError(f"Painted needs x₁, x₂ and one of these classes: {BRUSHES}.")
        every, erasing = np.r_[X, dabs[:, :2]], dabs[:, 2] < 0
        kept = np.r_[np.ones(len(X), bool), ~erasing]
        for n in len(X) + np.flatnonzero(erasing):
            kept[:n] &= np.hypot(*(every[:n] - every[n]).T) > ERASER
        new = dabs[kept[len(X) :]]
        return kept[: len(X)], new[:, :2], new[:, 2].astype(int)

    def _paint(self, _: int, path: Array) -> Settings:
        dabs = control.rows(self.controls["painted"], 3, MOST).tolist()
        brush = BRUSHES[self.settings["brush"]]
        for place in path.round(2):
            far = not dabs or dabs[-1][2] != brush or np.hypot(*(place - dabs[-1][:2])) >= SPACING
            if far and abs(place).max() < REACH and len(dabs) < MOST:
                dabs.append([*place, brush])
        return {"painted": dabs}

    def draw_points(self) -> None:
        for part, is_test in (self.train, False), (self.test, True):
            if part and len(part[1]):
                plots.points(self.plane, places(part[0]), part[1], test=is_test)

    def draw(self) -> str:
        chosen = self.chosen
        self.keep(self._draw_brushes, (chosen["brush"], chosen["data"], bool(chosen["painted"])))
        return super().draw()

    def _draw_brushes(self) -> None:
        """Let the plane be painted on. Only on a blank one does a mere click leave a point."""
        ax, brush, data = self.plane, self.settings["brush"], self.chosen["data"]
        if brush != "none":
            square = [(-REACH, REACH, -REACH, REACH)]
            Spots(ax, "plane", boxes=square, drag=self._paint, stroke=data != "blank")
        tools = [name for name in BRUSHES if name != "green" or data == "three"]
        tools += ["undo all"] if self.settings["painted"] else []
        spots = [(REACH + 0.55, REACH - 0.4 - 0.8 * row) for row in range(len(tools))]
        for name, place in zip(tools, spots):
            if sign := {"eraser": "⌫", "undo all": "↺"}.get(name):
                ax.text(*place, sign, ha="center", va="center", size=11)
            else:
                ax.plot(*place, "o", color=CLASSES[BRUSHES[name]], mew=0, ms=9, clip_on=False)
            if name == brush:
                ax.plot(*place, "s", mfc="none", mec=INK, mew=1.2, ms=17, clip_on=False)

        def choose(k: int) -> Settings:
            if tools[k] == "undo all":
                return {"painted": ""}
            return {"brush": "none" if tools[k] == brush else tools[k]}

        tips = [name if BRUSHES.get(name, -1) < 0 else f"{name} brush" for name in tools]
        Spots(ax, "brushes", points=spots, reach=13, tips=tips, click=choose, buttons=True)


class GroupLasso(Playground):
    main = ["strength", "width", "seed", "learning_rate", "data", "epochs"]
    more = ["silenced", *PAINT]
    usual = {"penalty": "group_lasso", "width": 16, "learning_rate": 0.316, "epochs": 100}
    recorded = {"strength": ..., "seed": ...}
    starts = [
        {"strength": [0.001, 0.00316, 0.01, 0.02]},
        {"strength": [0.02, 0.0398, 0.1]},
        {"strength": 0.02, "seed": [0, 1, 2]},
    ]


class InitialWeights(Playground):
    main = ["scale", "width", "seed", "learning_rate", "activation", "epochs"]
    more = ["silenced", *PAINT]
    recorded = {"scale": ...}
    starts = [
        {"scale": 0, "width": [4, 16], "activation": ["tanh", "sigmoid"]},
        {"scale": 0.001, "epochs": [60, 500]},
        {"scale": 100, "epoch": 0},
    ]


class Bending(Playground):
    main = ["learning_rate", "width", "seed", "data", "activation", "epochs"]
    more, menu, usual = PAINT, TWO_CLASSES, {"width": 3}
    hint = "Hover over a point to find it in the other picture. Drag to paint, or along the curve."
    starts = [{"epoch": 0}, {"width": [3, 2]}, {"data": "moons", "epochs": 300}]

    def draw_lasting(self, net: Network) -> None:
        frame(self.plane)
        self.draw_points()
        plots.mesh(self.plane)

    def draw_middle(self, net: Network) -> None:
        if self.leg.data.learnable and net.sizes[-1] == 1:
            bent = plots.bent_plane(self.middle, net, *self.train, test=self.test)
            tips = ["as the output sees it"] * len(bent)
            Spots(self.middle, "bent", points=bent, reach=6, tips=tips, links=range(len(bent)))
            self.middle.title.set_text(f"the same mesh at epoch {self.now}")


def playground(
    X: Any = None, y: Any = None, kind: str | None = None, split: Any = None, **settings: Any
) -> Plane:
    """Train a small network on points in the plane, as in `playground(data="xor", width=3)`.

    Or on your own table X and labels y, which it scales; `across` and `up` name the two columns to
    plot. `datasets.label_kind` tells whether y is a "quantity" or a "class", unless `kind` does.
    `split` is the positions of the training rows and of the test rows. Without it, the test is on
    later dates or new groups, if there are any, and on no copy of a training row.
    """
    if (X is None) != (y is None):
        raise ValueError("Pass both X and y, or neither. For built-in points, write data='xor'.")
    panel = Playground() if X is None else Table(X, y, kind, split)
    return panel.start(**settings)


def group_lasso(**settings: Any) -> Playground:
    """The playground with a penalty that kills whole neurons."""
    return GroupLasso().start(**settings)


def initial_weights(**settings: Any) -> Playground:
    """The playground with a slider for the size of the initial weights, zero included."""
    return InitialWeights().start(**settings)


def bending(**settings: Any) -> Playground:
    """Watch a hidden layer bend the plane until a straight line separates the classes."""
    return Bending().start(**settings)
