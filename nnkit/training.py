"""The one training loop: the CMU lecture's stochastic gradient descent, a batch at a time."""

from dataclasses import dataclass

from numpy.random import Generator
from scipy.sparse import issparse

from ._support.arrays import Array, Matrix
from ._support.sparse import sparse_epoch
from .activations import Activation
from .losses import Output
from .network import forward, gradients
from .optimizers import SGD, Penalty

__all__ = ["DivergenceError"]


class DivergenceError(ValueError):
    """The steps overshot further and further, until the loss exploded."""


@dataclass
class Trainer:
    """Trains the weights that the `optimizers` hold, one matrix W each."""

    optimizers: list[SGD]
    theta: Activation
    output: Output
    penalty: Penalty

    def epoch(self, o0: Matrix, Y: Array, rows: Array, batch_size: int, rng: Generator) -> None:
        """Learn once from each of these `rows` of the inputs o(0) and the targets Y."""
        order = rng.permutation(rows)
        if issparse(o0):  # word counts: the same updates, but absent words cost no time
            return sparse_epoch(self, o0[order], Y[order], batch_size)
        for start in range(0, order.shape[-1], batch_size):
            batch = order[..., start : start + batch_size]  # a leading axis holds many seeds
            self.update(o0.take(batch, axis=0), Y.take(batch, axis=0))  # o0[batch], but quicker
            self.penalty.shrink(self.optimizers)  # L1 and the group lasso have a kink, so act last

    def update(self, o0: Matrix, Y: Array) -> None:
        """One step down the gradient of a batch's mean loss."""
        weights = [optimizer.W for optimizer in self.optimizers]
        state = forward(weights, self.theta, self.output, o0)
        G = gradients(weights, self.theta, self.output, state, Y)  # the backward pass
        self.penalty.add_gradient(weights, G)  # L2 is smooth, so it has a gradient
        for optimizer, gradient in zip(self.optimizers, G):  # only now: each G needed the old W
            optimizer.step(gradient)
