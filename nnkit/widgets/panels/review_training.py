"""The lecture's network on reviews, epoch by epoch."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ... import text
from ..._support.arrays import Matrix
from ..._support.sparse import some_rows
from ...estimators import NetworkClassifier
from ...plots.labels import percent
from .. import controls as control
from .._parts.captions import listing
from ..training import Data, Training
from .neighbours import counted_reviews

LOADING = [
    "train = nnkit.datasets.load_reviews().train",
    "X, y = nnkit.text.network_model()[0].fit_transform(train.texts), train.labels",
]


class ReviewTraining(Training):
    """Trains on nine tenths of the reviews that it is given, and validates on the rest."""

    hint = "Hover over the curves for their values, and drag along them."
    starts = [{"learning_rate": [0.01, 0.1]}, {"width": [32, 8, 1]}, {"seed": [0, 1, 2]}]
    held_out, seconds = "validation", 0.2
    patience = 0  # an epoch is slow, so show the start at once

    def __init__(self, X: Matrix, y: ArrayLike, loading: list[str]) -> None:
        X, y = X.tocsr() if sparse.issparse(X) else np.asarray(X), np.asarray(y)
        controls = {
            "learning_rate": control.learning_rate(0.01, low=0.001, high=1),
            "width": control.width(32, high=64),
            "seed": control.seed(),
            "epochs": control.whole("Epochs", 6 if len(y) > 5000 else 30, 1, 30),
        }
        super().__init__(controls, height=3.0)
        cut, self._given = len(y) * 9 // 10, "" if loading else "X, y"
        view = type(X)(some_rows(X, slice(0, cut))) if sparse.issparse(X) else X[:cut]  # no copy
        split = f"X, y, X_test, y_test = X[:{cut}], y[:{cut}], X[{cut}:], y[{cut}:]"
        self._data = Data((view, y[:cut]), (X[cut:], y[cut:]), [*loading, split])
        self._curves, self._accuracy = self.add_axes(0.7, 4.2), self.add_axes(5.2, 8.7)

    def prepare(self) -> tuple[NetworkClassifier, Data]:
        chosen = self.settings
        return text.network_model()[-1].set_params(
            hidden=(chosen["width"],),
            learning_rate=chosen["learning_rate"],
            random_state=chosen["seed"],
            validation_fraction=0.0,
        ), self._data

    def draw(self) -> str:
        self.draw_losses(self._curves)
        now, (_, _, losses, held, train) = self.now, zip(*self.frames)
        series = {"train": train, "validation": held}
        floor = np.floor(10 * min(held[1:] or held)) / 10  # epoch 0 would squash the rest
        self.curve(self._accuracy, series, (floor, 1), ".1%")
        self._score, best = percent(held[now], 1), int(np.argmax(held[: now + 1]))
        self._accuracy.title.set_text(f"accuracy: {self._score} on validation")
        risen = losses[now] > 1.02 * min(losses[: now + 1])
        return self.report(
            f"gets <b>{self._score}</b> of the validation reviews right (its best was "
            f"{percent(held[best], 1)}, at epoch {best})",
            "The validation loss is above its lowest." if risen else "",
        )

    def recipe(self) -> str:
        lines = self.training_code()
        if self._given:
            lines.insert(0, "# X and y are those that the panel was given.")
        return listing(lines, "model.score(X_test, y_test)", self._score, self._given)


def review_training(X: Matrix = None, y: Any = None, **settings: Any) -> ReviewTraining:
    """Train the lecture's network on word counts X and ratings y, or else on `load_reviews()`."""
    if X is None:
        return ReviewTraining(*counted_reviews()[1:], LOADING).start(**settings)
    return ReviewTraining(X, y, []).start(**settings)
