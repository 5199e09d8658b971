"""One seed's share of training: its examples, its history, and when it stops."""

from collections.abc import Iterator

import numpy as np

from .._support.arrays import Array
from ..losses import labels_of
from ..network import Network
from ..training import DivergenceError
from .settings import Settings

DIVERGED = 1e8  # times the initial loss
REMEDY = "Lower learning_rate, or scale the inputs (and any numeric targets) to about ±1."


def classes_of(Y: Array, output: str) -> Array:
    """Each example's class as an index. Numbers to predict count as one class."""
    return np.zeros(len(Y), int) if output == "identity" else labels_of(Y)


class Run:
    """`result` holds the figures of the epoch whose weights the network keeps."""

    def __init__(self, network: Network, seed: int, Y: Array, settings: Settings) -> None:
        self.network, self.seed, self.settings = network, seed, settings
        self.rng = np.random.default_rng([seed, 1])  # a stream apart from the initial weights'
        held = int(np.ceil(settings.validation_fraction * len(Y)))
        order = self._dealt(classes_of(Y, network.output), held) if held else np.arange(len(Y))
        self.held_rows, self.rows = order[:held], order[held:]
        self.history: dict[str, list[float]] = {}
        self.result: dict[str, float] = {}
        self.best_loss = np.inf
        self.best_weights: list[Array] = []  # kept only when there is a validation set
        self.initial_loss, self.stalled, self.stopped = np.inf, 0, False

    def _dealt(self, classes: Array, held: int) -> Array:
        """The rows, shuffled so that the first `held` have each class's share, and never all."""
        counts = np.bincount(classes)
        if held > len(classes) - len(counts):
            raise ValueError("validation_fraction leaves too few examples to train on. Lower it.")
        order = self.rng.permutation(len(classes))
        place = np.empty(len(order))  # how far through its class each row comes
        by_class = np.argsort(classes[order], kind="stable")
        place[by_class] = np.concatenate([[*(np.arange(n - 1) + 0.5) / n, 1] for n in counts])
        return order[np.argsort(place, kind="stable")]

    def shuffles(self) -> Iterator[Array]:
        """The rows in a new order for each epoch. Short orders are quicker drawn many at a time."""
        at_once = min(max(4096 // len(self.rows), 1), self.settings.epochs)
        copies = np.tile(self.rows, (at_once, 1))
        while True:
            yield from self.rng.permuted(copies, axis=1)

    def record(self, epoch: int, figures: dict[str, float]) -> None:
        if not figures["loss"] <= DIVERGED * max(self.initial_loss, 1):  # NaN fails this too
            when = f"{'in' if self.settings.measure_every == 1 else 'by'} epoch {epoch}"
            raise DivergenceError(f"Training diverged {when} (seed {self.seed}). {REMEDY}")
        for name, value in figures.items():
            self.history.setdefault(name, []).append(value)
        validating, tol = len(self.held_rows) > 0, self.settings.tol
        loss = figures["validation_loss" if validating else "loss"]
        self.stalled = 0 if loss < self.best_loss - (tol or 0) else self.stalled + 1
        if not validating:
            self.result = figures
        elif loss < self.best_loss:
            self.result, self.best_weights = figures, []  # freed first, as they may be large
            self.best_weights = [W.copy(order="K") for W in self.network.weights]
        self.best_loss = min(self.best_loss, loss)
        impatient = (validating or tol is not None) and self.stalled >= self.settings.patience
        if impatient or epoch == self.settings.epochs:
            # Copies, because the other seeds go on training in the array that these are part of.
            last = (W.copy(order="K") for W in self.network.weights)
            self.network.weights = self.best_weights or list(last)
            self.stopped = True
