"""Many seeds in one Trainer: they are a leading axis on every array. One seed does without it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .._support.arrays import Array, Matrix
from .._support.formulas import check_slope
from ..activations import BUILT_IN
from ..losses import OUTPUTS
from ..network import with_ones
from ..optimizers import SGD, Penalty
from ..training import Trainer
from .measuring import Meter
from .runs import Run

NUMBERS_AT_ONCE = 2**15  # a bound on one step's signals and weights, so that they stay in the cache
INPUTS_AT_ONCE = 2**20  # and on the data times the seeds, as each has its own orders and outputs
ONE, TWO = np.array(1.0), np.array(2.0)  # NumPy would convert plain numbers anew at every step


def seeds_at_once(run: Run, X: Matrix, Y: Array) -> int:
    # A sparse matrix has no third axis. And a user's optimizer may expect a matrix: by taking the
    # length of G, say, it would mix the seeds.
    if sparse.issparse(X) or run.settings.optimizer.__module__ != SGD.__module__:
        return 1
    signals = min(run.settings.batch_size or len(Y), len(Y)) * sum(run.network.sizes)
    weights = sum(W.size for W in run.network.weights)
    return max(min(NUMBERS_AT_ONCE // (signals + weights), INPUTS_AT_ONCE // (X.size + Y.size)), 1)


def train_together(runs: list[Run], X: Matrix, Y: Array) -> Iterator[int]:
    """Train the runs' networks in place, yielding 0 at the start and then each finished epoch."""
    net, chosen = runs[0].network, runs[0].settings
    check_slope(net.theta)
    is_tanh = net.theta == BUILT_IN["tanh"]
    weights, o0 = _pool_weights(runs, X), with_ones(X)
    optimizers = [chosen.optimizer(W, float(chosen.learning_rate)) for W in weights]
    penalty = Penalty(float(chosen.l1), float(chosen.l2), float(chosen.group_lasso))
    theta: Any = _RememberingTanh() if is_tanh else net.theta
    trainer = Trainer(optimizers, theta, OUTPUTS[net.output], penalty)
    meter = Meter(runs, _quick_tanh if is_tanh else net.theta, o0, Y)
    rows = _stack([run.rows for run in runs])
    rng: Any = _Generators(runs) if len(runs) > 1 else runs[0].rng
    with np.errstate(all="ignore"):
        for run, figures in zip(runs, meter.read(weights)):
            run.initial_loss = figures["loss"]
    yield 0
    for epoch in range(1, chosen.epochs + 1):
        with np.errstate(all="ignore"):  # `Run.record` reports divergence instead
            trainer.epoch(o0, Y, rows, chosen.batch_size or len(Y), rng)
            for W, optimizer in zip(weights, optimizers):
                W[...] = optimizer.W  # free, unless a user's optimizer wrote self.W = self.W − …
            if epoch % chosen.measure_every == 0 or epoch == chosen.epochs:
                for run, figures in zip(runs, meter.read(weights)):
                    if not run.stopped:
                        run.record(epoch, figures)
        yield epoch
        if all(run.stopped for run in runs):
            return


class _Generators:
    """Shuffles as a NumPy Generator does, but each seed's rows with that seed's own."""

    def __init__(self, runs: list[Run]) -> None:
        self._each = [run.rng for run in runs]

    def permutation(self, rows: Array) -> Array:
        orders = rows.copy()
        for rng, order in zip(self._each, orders):
            rng.shuffle(order)
        return orders


def _stack(arrays: Sequence[Array]) -> Array:
    return np.array(arrays) if len(arrays) > 1 else arrays[0]


def _pool_weights(runs: list[Run], X: Matrix) -> list[Array]:
    """Move the runs' weights into one array a layer; each network keeps a view of its own."""
    by_layer = zip(*(run.network.weights for run in runs))
    weights = [_stack(matrices).astype(X.dtype) for matrices in by_layer]
    if sparse.issparse(X):
        weights[0] = np.asfortranarray(weights[0])  # each word's weights side by side in memory
    for i, run in enumerate(runs):
        run.network.weights = [W[i] if len(runs) > 1 else W for W in weights]
    return weights


def _quick_tanh(s: Array) -> Array:
    """1 − 2 / (1 + exp(2s)), within 1e-15. If exp overflows, that still comes to 1.

    In float64 this takes half the time of tanh on many seeds' signals. One seed uses it too,
    because a long run can blow a last digit up into another model.
    """
    if s.itemsize < 8:
        return np.tanh(s)
    e = np.exp(s + s)
    e += ONE
    return np.subtract(ONE, np.divide(TWO, e, e), e)


class _RememberingTanh(list[Array]):
    """A stack of the layers' outputs, so that θ′ = 1 − θ² needs no second tanh.

    `backward` asks for the slopes in the reverse of the order of `forward`'s calls.
    """

    def __call__(self, s: Array) -> Array:
        self.append(_quick_tanh(s))
        return self[-1]

    def derivative(self, _: Array) -> Array:
        return 1.0 - np.square(self.pop())
