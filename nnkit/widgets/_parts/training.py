"""A Timeline whose history is an estimator's training, epoch by epoch."""

from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr
from sklearn.base import clone, is_classifier

from ..._support import checks
from ...losses import OUTPUTS, is_right, targets
from ...network import Network, forward, with_ones
from .captions import DIVERGED, constructor, counted, verdict
from .timeline import Timeline

STARTS = {"seed", "scale"}  # these controls choose nothing but the start


class Frame(NamedTuple):
    network: Network
    train_loss: float
    test_loss: float
    test_accuracy: float
    train_accuracy: float


class Data(NamedTuple):
    """`train` and `test` are each (X, y). `code` defines X and y, and any X_test and y_test."""

    train: tuple[Any, Any]
    test: tuple[Any, Any] | None
    code: list[str]
    learnable: bool = True


@dataclass(eq=False)
class Leg:
    """A stretch of training with one set of settings, from the epoch `start` on."""

    start: int
    model: Any
    data: Data
    change: str = ""  # the controls that began it

    @cached_property
    def constant(self) -> float:
        """The loss of ignoring the inputs."""
        y = self.data.train[1]
        if is_classifier(self.model):
            return entr(np.unique_counts(y).counts / len(y)).sum()
        return y.var()


def _untrained(model: Any, data: Data) -> Any:
    """The model with its initial weights. An example of each class is enough to get them."""
    X, y = data.train if data.learnable else (np.zeros((2, data.train[0].shape[1])), np.arange(2))
    few = np.unique(y, return_index=True)[1] if is_classifier(model) else [0]
    few = np.repeat(few, 2)  # scikit-learn suspects labels that each occur once
    return next(model.set_params(epochs=10**6, measure_every=1).staged_fit(X[few], y[few]))


def _judge(model: Any, data: tuple[Any, Any] | None) -> Callable[[Network], tuple[float, float]]:
    """A network's loss and accuracy on the data, which `Network.loss` would check each time.

    A class that was never trained on counts as wrong. The loss, which is infinite, leaves it out.
    """
    if data is None:
        return lambda _: (0, 0)
    (X, y), first = data, model.network_
    known = np.flatnonzero(np.isin(y, getattr(model, "classes_", y)))
    if not len(known):
        return lambda _: (0, 0)
    X, y, total = X[known], y[known], len(y)
    o0 = with_ones(checks.inputs(X, first.sizes[0]))
    y = model.classes_.searchsorted(y) if is_classifier(model) else y
    Y = targets(y, first.output, o0.shape[0], first.sizes[-1])

    def judge(net: Network) -> tuple[float, float]:
        s = forward(net.weights, net.theta, OUTPUTS["identity"], o0).signals[-1]
        return float(OUTPUTS[net.output].loss(s, Y).mean()), float(is_right(s, Y).sum() / total)

    return judge


def _shape(model: Any) -> list[Any]:
    return [model.network_.sizes, model.network_.output, list(getattr(model, "classes_", []))]


class Training:
    """`prepare` returns an unfitted estimator and its Data, for the controls as they stand."""

    def __init__(
        self, prepare: Callable[[], tuple[Any, Data]], epochs: Any, pace: float = 1 / 60
    ) -> None:
        self._prepare = prepare
        self.timeline = Timeline("epoch", self._from_the_start, lambda: epochs.value, pace)
        self.legs: list[Leg] = []

    def work(self, changed: set[str]) -> Iterator[float]:
        """During Play, go on from the weights on show if they fit. Otherwise start again."""
        timeline = self.timeline
        if timeline.playing and changed == {"epochs"}:
            yield from timeline.seek(timeline.length(), follow=False)
            return
        model, data = self._prepare()
        leg = Leg(0, _untrained(model, data), data)
        fits = self.legs and data.learnable and _shape(leg.model) == _shape(self.legs[0].model)
        if timeline.playing and timeline.now and fits and not changed & STARTS:
            leg.start, leg.model.network_ = timeline.now, self.frame.network
            leg.model.set_params(warm_start=True)
            leg.change = ", ".join(sorted(changed)).replace("_", " ").replace("painted", "paint")
            self.legs = [*(earlier for earlier in self.legs if earlier.start < leg.start), leg]
            yield from timeline.branch(self._epochs(leg))
        else:
            self.legs = [leg]
            yield from timeline.restart()

    def _from_the_start(self) -> Iterator[Frame]:
        model, data = self.legs[0].model, self.legs[0].data
        net, (train, test) = model.network_, data[:2] if data.learnable else (None, None)
        loss, accuracy = _judge(model, train)(net)
        yield Frame(net, loss, *_judge(model, test)(net), accuracy)
        if data.learnable:
            yield from self._epochs(self.legs[0])

    def _epochs(self, leg: Leg) -> Iterator[Frame]:
        stages, judge = (
            copy(leg.model).staged_fit(*leg.data.train),
            _judge(leg.model, leg.data.test),
        )
        leg.model.history_ = next(stages).history_
        for stage in stages:
            net = Network(stage.network_.weights, stage.network_.theta, stage.network_.output)
            history = stage.history_
            yield Frame(net, history["loss"][-1], *judge(net), history.get("accuracy", [0])[-1])

    # What is on show.

    @property
    def frame(self) -> Frame:
        return self.timeline.frames[self.timeline.now]

    @property
    def leg(self) -> Leg:
        return [leg for leg in self.legs if leg.start <= self.timeline.now][-1]

    def _fits(self) -> Iterator[tuple[Leg, int]]:
        """The legs so far, and the epochs of each."""
        ends = [*(leg.start for leg in self.legs[1:]), np.inf]
        for leg, end in zip(self.legs, ends):
            if leg.start <= self.timeline.now:
                yield leg, int(min(end, self.timeline.now)) - leg.start

    def model(self) -> Any:
        """A copy of the estimator, fitted up to the epoch on show."""
        leg, epochs = [fit for fit in self._fits() if fit[1] or not fit[0].start][-1]
        model = copy(leg.model)
        model.epochs, model.network_ = max(epochs, 1), self.frame.network
        model.history_ = {name: values[:epochs] for name, values in model.history_.items()}
        return deepcopy(model)

    def code(self) -> list[str]:
        """The lines that make that `model`."""
        lines: list[str] = []
        before = None
        for leg, epochs in self._fits():
            model = clone(leg.model).set_params(epochs=max(epochs, 1))
            if not before or leg.data.code != before[1]:
                lines += leg.data.code
            if not before:
                fit = "model.fit(X, y)" if epochs else "next(model.staged_fit(X, y))  # untrained"
                lines += [f"model = {constructor(model)}", fit]
            elif epochs:
                new = [f"{k}={v!r}" for k, v in model.get_params().items() if v != before[0][k]]
                lines.append(f"model.set_params({', '.join(new)}).fit(X, y)")
            before = model.get_params(), leg.data.code
        return lines

    def report(self, result: str, status: str | None = None) -> str:
        """The caption: the settings, the `result`, and what the loss curve says."""
        timeline, leg = self.timeline, self.leg
        if timeline.diverged and timeline.now == timeline.end:
            status = DIVERGED
        elif status is None:
            _, losses, held, *_ = zip(*timeline.frames[leg.start : timeline.now + 1])
            status = verdict(losses, leg.constant, leg.model, held)
        marks = ", ".join(f"{later.start} ({later.change})" for later in self.legs[1:][-3:])
        return (
            f"After {counted(timeline.now, 'epoch')}{', now' if leg.start else ''} at learning "
            f"rate {leg.model.learning_rate:g} from seed {leg.model.random_state}, the "
            f"{'-'.join(map(str, self.frame.network.sizes))} network {result}. {status}"
            + (f" Changed at epoch {marks}." if marks else "")
        )
