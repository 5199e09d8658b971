"""The bookkeeping of training: a run's settings, its examples, its history, and when it stops."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import checks
from .checks import Array
from .network import Network
from .optimizers import OPTIMIZERS

__all__ = ["DivergenceError"]

DIVERGED = 1e8  # times the initial loss
REMEDY = "Lower learning_rate, or scale the inputs (and any numeric targets) to about ±1."


class DivergenceError(ValueError):
    """The steps overshot further and further, until the loss exploded."""


@dataclass
class Recipe:
    """The settings of a training run. NetworkClassifier describes them."""

    optimizer: str
    learning_rate: float
    batch_size: int | None
    epochs: int
    l1: float
    l2: float
    group_lasso: float
    tol: float | None
    patience: int
    validation_fraction: float
    measure_every: int

    def __post_init__(self) -> None:
        checks.one_of("optimizer", self.optimizer, OPTIMIZERS)
        checks.number("learning_rate", self.learning_rate)
        if self.batch_size is not None:
            checks.whole("batch_size (None means the full batch)", self.batch_size)
        for name in ("epochs", "patience", "measure_every"):
            checks.whole(name, getattr(self, name))
        for name in ("l1", "l2", "group_lasso"):
            checks.number(name, getattr(self, name), zero=True)
        if self.tol is not None:
            checks.number("tol", self.tol, zero=True)
        checks.number("validation_fraction", self.validation_fraction, zero=True, below=1)


class Run:
    """One seed's share of training: its network, its rows, its history, and when it stops."""

    def __init__(self, network: Network, seed: int, examples: int, recipe: Recipe) -> None:
        self.network, self.seed, self.recipe = network, seed, recipe
        self.rng = np.random.default_rng([seed, 1])  # a stream apart from the initial weights'
        held = int(np.ceil(recipe.validation_fraction * examples))
        if held >= examples:
            raise ValueError("validation_fraction leaves no example to train on. Lower it.")
        order = self.rng.permutation(examples) if held else np.arange(examples)
        self.held_rows, self.rows = order[:held], order[held:]
        self.history: dict[str, list[float]] = {}
        self.best_loss, self.best_weights = np.inf, network.weights
        self.initial_loss, self.stalled, self.stopped = np.inf, 0, False

    def shuffles(self) -> Iterator[Array]:
        """The rows in a new order for each epoch. Short orders are quicker drawn many at a time."""
        copies = np.tile(self.rows, (min(max(4096 // len(self.rows), 1), self.recipe.epochs), 1))
        while True:
            yield from self.rng.permuted(copies, axis=1)

    def record(self, epoch: int, figures: dict[str, float]) -> None:
        if not figures["loss"] <= DIVERGED * max(self.initial_loss, 1):  # NaN fails this too
            when = f"{'in' if self.recipe.measure_every == 1 else 'by'} epoch {epoch}"
            raise DivergenceError(f"Training diverged {when} (seed {self.seed}). {REMEDY}")
        for name, value in figures.items():
            self.history.setdefault(name, []).append(value)
        validating, tol = len(self.held_rows) > 0, self.recipe.tol
        loss = figures["validation_loss" if validating else "loss"]
        self.stalled = 0 if loss < self.best_loss - (tol or 0) else self.stalled + 1
        if loss < self.best_loss:
            self.best_loss = loss
            if validating:
                self.best_weights = [W.copy(order="K") for W in self.network.weights]
        impatient = (validating or tol is not None) and self.stalled >= self.recipe.patience
        if impatient or epoch == self.recipe.epochs:
            # Copies, because the other seeds go on training in the array that these are part of.
            weights = self.best_weights if validating else self.network.weights
            self.network.weights, self.stopped = [W.copy(order="K") for W in weights], True
