"""One seed's share of training: its settings, its examples, its history, and when it stops."""

from collections.abc import Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from .._support import checks
from .._support.arrays import Array
from ..activations import Activation
from ..losses import labels_of
from ..network import Network
from ..optimizers import OPTIMIZERS, SGD
from ..training import DivergenceError

DIVERGED = 1e8  # times the initial loss
REMEDY = "Lower learning_rate, or scale the inputs (and any numeric targets) to about ±1."


@dataclass(eq=False, repr=False)
class Settings:
    """The arguments of both network estimators. NetworkClassifier describes them."""

    hidden: int | Sequence[int] = (8,)
    activation: str | Activation = "tanh"
    optimizer: Any = "sgd"
    learning_rate: float = 0.03
    batch_size: int | None = 10
    epochs: int = 300
    group_lasso: float = 0.0
    random_state: Any = None
    _: KW_ONLY
    l1: float = 0.0
    l2: float = 0.0
    tol: float | None = None
    patience: int = 10
    validation_fraction: float = 0.0
    initial_scale: float = 1.0
    warm_start: bool = False
    measure_every: int = 1

    def _settings(self, examples: int) -> Self:
        """A checked copy for one run, with the optimizer as a class."""
        checks.number("learning_rate", self.learning_rate)
        if self.batch_size is not None:
            checks.whole("batch_size (None means the full batch)", self.batch_size)
        for name in ("epochs", "patience", "measure_every"):
            checks.whole(name, getattr(self, name))
        for name in ("l1", "l2", "group_lasso", "initial_scale"):
            checks.number(name, getattr(self, name), zero=True)
        if self.tol is not None:
            checks.number("tol", self.tol, zero=True)
        checks.number("validation_fraction", self.validation_fraction, zero=True, below=1)
        chosen = copy(self)
        chosen.optimizer = _optimizer_class(self.optimizer)
        if self.tol is not None or self.validation_fraction:
            chosen.measure_every = 1  # or the best epoch could be missed, and patience stretch
        return chosen


def _optimizer_class(optimizer: Any) -> type:
    if not isinstance(optimizer, type):
        if hasattr(optimizer, "step"):
            raise ValueError("optimizer needs the class itself: Mine, not Mine(W, eta).")
        checks.one_of("optimizer", optimizer, OPTIMIZERS)
        optimizer = OPTIMIZERS[optimizer]
    if hasattr(optimizer, "update") and getattr(optimizer, "step", SGD.step) is SGD.step:
        raise ValueError("An optimizer's method must be called step, not update.")
    return optimizer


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
        self.initial_loss = np.inf
        self.stalled, self.stopped = 0, False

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
