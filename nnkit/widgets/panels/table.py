"""A table of the user's own, in the playground."""

from html import escape
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import PatchCollection
from matplotlib.patches import Wedge
from scipy.special import entr
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from ..._support import checks
from ..._support.arrays import Array
from ...datasets import fair_tests, label_kind, plan, structure
from ...plots.colours import CLASSES, GREY, class_colours, signed
from ...plots.labels import literal, shorten
from .. import controls as control
from .._parts.plane import TRAINING, WIDTHS, Plane, places
from ..training import Data

MOST_ROWS = 1000  # more would hide each other and slow the sliders, so a sample stands in
MOST_COLUMNS = 20_000
LEAST_SHARE = 0.3  # of the rows is trained on, wherever the slider stands
HANDFUL = 20  # of spots, or of different rows


def _checked(X: Any) -> pd.DataFrame:
    table = pd.DataFrame(X).infer_objects().rename(columns=str).reset_index(drop=True)
    if not isinstance(X, pd.DataFrame):
        table = table.add_prefix("column ")
    if table.isna().any(axis=None):
        raise ValueError("X has missing values. Fill them in, or drop those rows: X.dropna().")
    if not table.columns.is_unique:
        raise ValueError("Two columns of X have the same name. Rename one.")
    return table


def _ids(table: pd.DataFrame) -> list[str]:
    """The columns that only tell rows apart: ids, names and dates."""
    varied = table.loc[:, table.nunique() > 2]  # `plan` is slow on thousands of 0/1 columns
    try:
        uses = plan(varied)["use"]
    except ValueError:  # it leaves out every one
        return list(varied)
    numbers = varied.select_dtypes("number").columns
    return [name for name in varied if uses[name] != ("number" if name in numbers else "category")]


def _sides(split: Any, rows: int) -> pd.Series:
    """0 for each row to train on, and 1 for each to test on."""
    sides = pd.concat([pd.Series(side, list(part)) for side, part in enumerate(split)])
    if len(split) != 2 or not sides.index.is_unique or not sides.index.isin(range(rows)).all():
        raise ValueError("split needs the positions of the training rows, and of other test rows.")
    return sides


def _sample(classes: Array) -> Array:
    """Shuffled row numbers, with the classes dealt out evenly: any first rows hold all of them."""
    shuffled = pd.Series(classes).sample(frac=1, random_state=0)
    place = shuffled.groupby(shuffled).cumcount() / shuffled.map(shuffled.value_counts())
    return place.sort_values(kind="stable").index[:MOST_ROWS].to_numpy()


def _alike(X: Array) -> Array:
    """A number for each row, the same for equal rows, counting up as new ones appear."""
    return pd.factorize(np.unique(X, axis=0, return_inverse=True)[1].ravel())[0]


def _scaled(values: Array, by: Array) -> Array:
    """With the mean 0 and the standard deviation 1 in the rows `by`."""
    return (values - by.mean(axis=0)) / np.where(np.ptp(by, axis=0) > 0, by.std(axis=0), 1)


class Table(Plane):
    """Its Data hold the scaled inputs, the two plotted columns first.

    It keeps its rows sorted, so that the first are trained on and the last tested on.
    """

    main = ["learning_rate", "width", "seed", "across", "up", "learn_from"]
    more = ["depth", "activation", *TRAINING, "train_share", *WIDTHS, "silenced"]
    usual = {"learning_rate": 0.0316, "width": 8, "optimizer": "adam", "batch_size": 20}
    recorded = {"learn_from": ..., "up": ...}
    below, caption_lines = 0.32, 3
    hint = "Hover over anything. Click a neuron to silence it. Drag along the loss curve."

    def __init__(self, X: Any, y: Any, kind: str | None, split: Any) -> None:
        table, labels = _checked(X), pd.Series(np.ravel(y)).infer_objects()
        if len(labels) != len(table) or labels.isna().any():
            raise ValueError("y needs one label for each row of X.")
        kind = label_kind(labels, kind, "y")
        self._quantity, self._ids, self._test = kind == "quantity", _ids(table), ""
        if split is None and any(structure.guess(table, table, labels, kind)):
            used = table.drop(columns=self._ids)
            self._test, folds = fair_tests(used, labels, kind, table[self._ids]).popitem()
            split = folds[0]
        sides = pd.Series(0, table.index) if split is None else _sides(split, len(table))
        classes = np.zeros(len(labels)) if self._quantity else pd.factorize(labels)[0]
        rows, self._rows = sides.index[_sample(classes[sides.index])], len(sides)

        words = table[self._ids].select_dtypes(exclude="number").columns  # no axis can show them
        table = pd.get_dummies(table.iloc[rows].drop(columns=words), prefix_sep=" = ")
        if not 2 <= table.shape[1] <= MOST_COLUMNS:
            raise ValueError(f"X needs 2 to {MOST_COLUMNS:,} columns, not counting names or dates.")
        self._columns, X = list(table.columns), checks.finite("X", table)
        self._inputs = np.flatnonzero(~table.columns.isin(self._ids))

        alike = _alike(X[:, self._inputs] if len(self._inputs) else X)
        # So few rows, so often, are alike by chance, and to hold one out would hide a whole case.
        self._handful = split is None and alike.max() < min(HANDFUL, len(rows) // 5)
        ranks = np.arange(len(rows)) if self._handful else alike
        ranks = ranks if split is None else sides[rows].to_numpy()
        by_rank = ranks.argsort(kind="stable")
        self._X, self._ranks = X[by_rank], ranks[by_rank]
        self._take_labels(labels.iloc[rows[by_rank]])

        across, up = self._most_telling()
        learn_from = {"these two": "two", "all columns": "all"}
        epochs = int(np.clip(round(35_000 / len(labels), -1), 60, 300))  # few rows, few steps
        own = {
            "across": control.choice("Across", across, self._columns),
            "up": control.choice("Up", up, self._columns),
            "learn_from": control.choice("Learn from", "two", learn_from),
            "train_share": control.real("Train share", 0.7, LEAST_SHARE, 0.9, 0.05),
            "epochs": control.whole("Epochs", epochs, 10, 1000, step=10),
        }
        if split is not None:  # the slider only shows it, at its nearest stop
            own["train_share"].value = round(20 * (1 - sides.mean())) / 20
            own["train_share"].disabled = True
        super().__init__(own)
        self._draw_key()

    def _take_labels(self, labels: pd.Series) -> None:
        """Classes that may not be trained on are numbered last, so that the others have no gap."""
        self._y = checks.finite("y", labels) if self._quantity else pd.factorize(labels)[0]
        self.class_names = []
        if not self._quantity:
            always = pd.factorize(labels.iloc[: self._cut(LEAST_SHARE)], sort=True)[1]
            self.class_names = list(dict.fromkeys([*always, *labels]))
            self._y = np.array([self.class_names.index(label) for label in labels])

    def _cut(self, share: float) -> int:
        """How many rows to train on: it parts no equal ranks, and takes in two different labels."""
        cuts = np.flatnonzero(np.diff(self._ranks)) + 1
        cuts = cuts[cuts > np.argmax(self._y != self._y[0])]
        wanted = round(share * len(self._y))
        return int(min(cuts, key=lambda cut: abs(cut - wanted), default=len(self._y)))

    def _most_telling(self) -> list[str]:
        """Two columns, in the table's order, chosen on rows that are never tested on."""
        rows = slice(self._cut(LEAST_SHARE))
        columns = self._inputs
        if len(columns) <= 2:  # no choice; only ids can fill up the pair
            columns = pd.unique(np.r_[columns, 0, 1])[:2]
            return [self._columns[i] for i in sorted(columns)]
        X, y = self._X[rows, columns], self._y[rows]
        forest = (ExtraTreesRegressor if self._quantity else ExtraTreesClassifier)(
            30, min_samples_leaf=3, max_features=min(len(columns), 40), random_state=0
        )
        # A column of few values shows little, however much it tells.
        entropy = np.array([entr(np.unique_counts(column).counts / len(X)).sum() for column in X.T])
        entropy[entropy < 0.5] *= 1e-6  # one value in most rows, as in the 0/1 column of an id
        worth = (forest.fit(X, y).feature_importances_ + 1e-6) * entropy
        X = _scaled(X, X)

        def merit(pair: list[int]) -> tuple[bool, bool, float]:
            plane = X[:, pair]
            on_a_line = np.linalg.det(plane.T @ plane / len(X)) < 0.04  # twins, or a constant
            return not on_a_line, _alike(plane).max() >= HANDFUL, worth[pair].sum()

        pairs = combinations(sorted(worth.argsort()[-20:]), 2)
        return [self._columns[i] for i in columns[max(map(list, pairs), key=merit)]]

    @property
    def _used(self) -> list[int]:
        shown = [self._columns.index(self.settings[axis]) for axis in ("across", "up")]
        others = [i for i in self._inputs.tolist() if i not in shown]
        return shown + others if self.settings["learn_from"] == "all" else shown

    def data(self) -> Data:
        cut = self._cut(self.settings["train_share"])
        X = _scaled(self._X[:, self._used], self._X[:cut, self._used])
        y = _scaled(self._y, self._y[:cut]) / 2 if self._quantity else self._y
        code = ["X, y = panel.train  # scaled; for these lines, keep the panel in a variable"]
        code += ["X_test, y_test = panel.test"]
        return Data((X[:cut], y[:cut]), (X[cut:], y[cut:]) if cut < len(y) else None, code)

    def inputs(self, plane: Array) -> Array:
        return np.pad(plane, [(0, 0), (0, len(self._used) - 2)])  # the others at their means

    def input_names(self) -> list[str]:
        return [shorten(self._columns[i], 14) for i in self._used]

    def draw_points(self) -> None:
        """A dot for each row, or a pie where labels share a spot. Test rows, the last, are hollow.

        `plots.points` draws class after class, so that in a crowd the last would hide the others.
        """
        across, up = (literal(shorten(self._columns[i], 30)) for i in self._used[:2])
        self.plane.set(xlabel=across, ylabel=up)
        X, y = map(np.concatenate, zip(self.train, *filter(None, [self.test])))
        plane, xy, trained = self.plane, places(X), len(self.train[1])
        colours = signed(y) if self._quantity else class_colours(y.max() + 1)[y]
        edge = GREY if self._quantity else "white"
        train, test = slice(trained), slice(trained, None)
        plane.scatter(*xy[test].T, 12, fc="white", ec=0.85 * colours[test], lw=0.9, zorder=2.5)
        plane.scatter(*xy[train].T, 22, fc=colours[train], ec=edge, lw=0.5, zorder=3)
        spots, slices = _alike(xy), []
        for spot in np.unique(spots):
            pile = np.flatnonzero(spots == spot)
            _, firsts, counts = np.unique(y[pile], return_index=True, return_counts=True)
            if len(counts) == 1:
                continue
            radius = min(0.055 * len(pile) ** 0.5, 0.35)
            width = radius / 2 if pile[0] >= trained else None
            angles = 90 + 360 * np.r_[0, counts.cumsum()] / len(pile)
            for row, start, end in zip(pile[firsts], angles, angles[1:]):
                slices.append(Wedge(xy[row], radius, start, end, width=width, fc=colours[row]))
        faces = [piece.get_facecolor() for piece in slices]
        plane.add_collection(PatchCollection(slices, fc=faces, ec=faces, lw=0.3, zorder=3.5))

    def _draw_key(self) -> None:
        """In the picture, since a still that is saved without a browser has a grey caption."""
        ax = self.add_axes(0.5, 8.8, 0, 3.0)
        ax.set(xlim=(0, 5), ylim=(1.5, -0.5))
        ax.set_axis_off()
        for k, (name, colour) in enumerate(zip(self.class_names or ["low", "high"], CLASSES)):
            row, column = divmod(k, 5)
            ax.plot(column, row, "o", color=colour, mew=0, ms=7, clip_on=False)
            ax.text(column + 0.06, row, literal(shorten(name, 21)), va="center", size=9)

    def draw(self) -> str:
        notes = ["Axes are in standard deviations."]
        if len(self.class_names) > len(CLASSES):
            notes.append(f"Only {len(CLASSES)} classes have a colour of their own.")
        if len(self._used) > 2:
            notes.append("The shading is a slice, with every other column at its mean.")
        if self._rows > MOST_ROWS:
            notes.append(f"This is a sample of {MOST_ROWS:,} of the {self._rows:,} rows.")
        plotted = [self._columns[i] for i in self._used[:2]]
        ids = ", ".join(name for name in self._ids if name not in plotted)
        if ids:
            notes.append(f"Left out, as ids, names or dates: {escape(shorten(ids, 40))}.")
        if self._test:
            notes.append(f"The test is on {escape(shorten(self._test, 60))}.")
        if self._handful:
            notes.append("So few rows differ that the test repeats those trained on.")
        if not self._quantity and self.test and max(self.test[1]) > max(self.train[1]):
            strangers = np.sum(self.test[1] > max(self.train[1]))
            notes.append(f"Wrong, as their class was never trained on: {strangers:,}.")
        return f"{super().draw()}<br>{' '.join(notes)}"
