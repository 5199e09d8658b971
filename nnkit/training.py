"""The one training loop: shuffle, take a step for each batch, measure, decide whether to go on."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .activations import for_training
from .checks import Array, Matrix
from .columns import only_columns, present_columns, row_blocks, some_rows
from .losses import OUTPUTS, is_right
from .network import Network, forward, gradients, with_ones
from .optimizers import OPTIMIZERS, SGD, Penalty
from .runs import DivergenceError, Run

__all__ = ["DivergenceError"]

MEASURED_AT_ONCE = 4096  # examples times seeds: few enough for their signals to stay in the cache


def train(runs: list[Run], X: Matrix, Y: Array) -> Iterator[int]:
    """Train the runs' networks in place, yielding 0 at the start and then each finished epoch."""
    net, recipe, o0 = runs[0].network, runs[0].recipe, with_ones(X)
    weights = _pool_weights(runs, X)
    layers = [OPTIMIZERS[recipe.optimizer](W, float(recipe.learning_rate)) for W in weights]
    penalty = Penalty(float(recipe.l1), float(recipe.l2), float(recipe.group_lasso))
    shuffles = [run.shuffles() for run in runs]
    blocks = row_blocks(o0, max(MEASURED_AT_ONCE // len(runs), 32))
    splits = {"": np.array([run.rows for run in runs])}
    if recipe.validation_fraction:
        splits["validation_"] = np.array([run.held_rows for run in runs])
    for rows in splits.values():
        rows += len(Y) * np.arange(len(runs))[:, None]  # places in a flat (runs, examples) array

    for run, figures in zip(runs, measure(net, weights, blocks, Y, splits)):
        run.initial_loss = figures["loss"]
    yield 0
    for epoch in range(1, recipe.epochs + 1):
        order = _stack([next(orders) for orders in shuffles])
        run_epoch(net, layers, penalty, _take(o0, order), _take(Y, order), recipe.batch_size)
        if epoch % recipe.measure_every == 0 or epoch == recipe.epochs:
            for run, figures in zip(runs, measure(net, weights, blocks, Y, splits)):
                if not run.stopped:
                    run.record(epoch, figures)
        yield epoch
        if all(run.stopped for run in runs):
            return


@np.errstate(all="ignore")  # `Run.record` reports divergence instead
def run_epoch(
    net: Network, layers: list[SGD], penalty: Penalty, o0: Matrix, Y: Array, batch_size: int | None
) -> None:
    """One step for each batch of the shuffled examples: all gradients first, then the updates."""
    theta, output, examples = for_training(net.theta, Y.dtype), OUTPUTS[net.output], Y.shape[-2]
    size, penalised = batch_size or examples, bool(penalty)
    skip_absent = sparse.issparse(o0) and layers[0].skippable and not penalty.l2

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
            descend(layers, some_rows(o0, rows), Y[..., rows, :])
        if penalised:
            penalty.shrink(layers)


@np.errstate(all="ignore")
def measure(
    net: Network, weights: list[Array], blocks: list[Matrix], Y: Array, splits: dict[str, Array]
) -> list[dict[str, float]]:
    """For each seed, the mean loss and accuracy on each split. `blocks` together are o(0)."""
    theta, seeds = for_training(net.theta, Y.dtype), len(splits[""])
    scores = [forward(weights, theta, OUTPUTS["identity"], block).signals[-1] for block in blocks]
    s = np.concatenate(scores, axis=-2).reshape(seeds, *Y.shape)
    each = {"loss": OUTPUTS[net.output].loss(s, Y)}
    if net.output != "identity":
        each["accuracy"] = is_right(s, Y)
    means = {
        prefix + name: (values.take(rows).sum(axis=1) / rows.shape[1]).tolist()
        for prefix, rows in splits.items()
        for name, values in each.items()
    }
    return [dict(zip(means, figures)) for figures in zip(*means.values())]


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
