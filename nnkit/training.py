"""The one training loop: shuffle, take a step for each batch, measure, decide whether to go on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from . import checks
from .checks import Array, Matrix
from .columns import only_columns, present_columns
from .losses import OUTPUTS, is_right
from .network import Network, forward, gradients, with_ones
from .optimizers import OPTIMIZERS, SGD, Penalty

__all__ = ["DivergenceError"]

DIVERGED = 1e8  # times the initial loss
MEASURED_AT_ONCE = 2048  # examples times seeds: few enough for their signals to stay in the cache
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

    def __post_init__(self) -> None:
        checks.one_of("optimizer", self.optimizer, OPTIMIZERS)
        checks.number("learning_rate", self.learning_rate)
        if self.batch_size is not None:
            checks.whole("batch_size (None means the full batch)", self.batch_size)
        checks.whole("epochs", self.epochs)
        checks.whole("patience", self.patience)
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

    def record(self, epoch: int, figures: dict[str, float]) -> None:
        if not figures["loss"] <= DIVERGED * max(self.initial_loss, 1):  # NaN fails this too
            raise DivergenceError(
                f"Training diverged in epoch {epoch} (seed {self.seed}). {REMEDY}"
            )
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


def train(runs: list[Run], X: Matrix, Y: Array) -> Iterator[int]:
    """Train the runs' networks in place, yielding 0 at the start and then each finished epoch."""
    net, recipe = runs[0].network, runs[0].recipe
    theta, output, o0 = net.theta, OUTPUTS[net.output], with_ones(X)
    weights = _pool_weights(runs, X)
    layers = [OPTIMIZERS[recipe.optimizer](W, float(recipe.learning_rate)) for W in weights]
    penalty = Penalty(float(recipe.l1), float(recipe.l2), float(recipe.group_lasso))
    splits = {"": np.array([run.rows for run in runs])}
    if recipe.validation_fraction:
        splits["validation_"] = np.array([run.held_rows for run in runs])
    for rows in splits.values():
        rows += len(Y) * np.arange(len(runs))[:, None]  # places in a flat (runs, examples) array
    size = max(MEASURED_AT_ONCE // len(runs), 32)

    def measure() -> list[dict[str, float]]:
        blocks = (o0[start : start + size] for start in range(0, len(Y), size))
        scores = [forward(weights, theta, output, block).signals[-1] for block in blocks]
        s = np.concatenate(scores, axis=-2).reshape(len(runs), *Y.shape)
        each = {"loss": output.loss(s, Y)}
        if net.output != "identity":
            each["accuracy"] = is_right(s, Y)
        means = {
            prefix + name: (values.take(rows).sum(axis=1) / rows.shape[1]).tolist()
            for prefix, rows in splits.items()
            for name, values in each.items()
        }
        return [dict(zip(means, figures)) for figures in zip(*means.values())]

    for run, figures in zip(runs, measure()):
        run.initial_loss = figures["loss"]
    yield 0
    for epoch in range(1, recipe.epochs + 1):
        order = _stack([run.rng.permutation(run.rows) for run in runs])
        with np.errstate(over="ignore", invalid="ignore"):  # `record` reports divergence instead
            run_epoch(net, layers, penalty, _take(o0, order), _take(Y, order), recipe.batch_size)
            measured = measure()
        for run, figures in zip(runs, measured):
            if not run.stopped:
                run.record(epoch, figures)
        yield epoch
        if all(run.stopped for run in runs):
            return


def run_epoch(
    net: Network, layers: list[SGD], penalty: Penalty, o0: Matrix, Y: Array, batch_size: int | None
) -> None:
    """One step for each batch of the shuffled examples: all gradients first, then the updates."""
    theta, output, examples = net.theta, OUTPUTS[net.output], Y.shape[-2]
    size, dense, penalised = batch_size or examples, isinstance(o0, np.ndarray), bool(penalty)
    skip_absent = not dense and layers[0].skippable and not penalty.l2

    def descend(layers: list[SGD], batch: Matrix, Y: Array) -> None:
        weights = [layer.W for layer in layers]
        G = gradients(weights, theta, output, forward(weights, theta, output, batch), Y)
        if penalised:
            penalty.add_gradient(weights, G)
        for layer, gradient in zip(layers, G):
            layer.step(gradient)

    for start in range(0, examples, size):
        rows = slice(start, start + size)
        if skip_absent:  # a word that is not in the batch has the gradient 0
            batch, words = present_columns(o0, rows)
            with only_columns(layers[0], words) as first:
                descend([first, *layers[1:]], batch, Y[rows])
        else:
            descend(layers, o0[..., rows, :] if dense else o0[rows], Y[..., rows, :])
        if penalised:
            penalty.shrink(layers)


def _take(A: Matrix, order: Array) -> Matrix:
    """A[order], by the quicker way for each kind of matrix."""
    return A.take(order, axis=0) if isinstance(A, np.ndarray) else A[order]


def _stack(arrays: list[Array]) -> Array:
    """One array with a leading axis for the seeds. A single seed is quicker without that axis."""
    return np.array(arrays) if len(arrays) > 1 else arrays[0]


def _pool_weights(runs: list[Run], X: Matrix) -> list[Array]:
    """Move the runs' weights into one array a layer; each network keeps a view of its own."""
    by_layer = zip(*(run.network.weights for run in runs))
    weights = [_stack(list(matrices)).astype(X.dtype) for matrices in by_layer]
    if sparse.issparse(X):
        weights[0] = np.asfortranarray(weights[0])  # each word's weights side by side in memory
    for i, run in enumerate(runs):
        run.network.weights = [W[i] if len(runs) > 1 else W for W in weights]
    return weights
