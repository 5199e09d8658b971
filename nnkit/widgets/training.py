"""A panel whose process is an estimator's training, epoch by epoch."""

from collections.abc import Callable, Collection, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from scipy.special import entr
from sklearn.base import clone, is_classifier

from .._support import checks
from ..losses import OUTPUTS, is_right, targets
from ..network import Network, forward, with_ones
from ..plots.colours import LINES
from ..plots.learning import round_up
from ._parts.captions import DIVERGED, constructor, counted, verdict
from .animated import Animated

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


def _first_frame(leg: Leg) -> Frame:
    net, (train, test, _, learnable) = leg.model.network_, leg.data
    loss, accuracy = _judge(leg.model, train if learnable else None)(net)
    return Frame(net, loss, *_judge(leg.model, test if learnable else None)(net), accuracy)


def _shape(model: Any) -> list[Any]:
    return [model.network_.sizes, model.network_.output, list(getattr(model, "classes_", []))]


class Training(Animated):
    """A subclass has an `epochs` control, and writes `prepare` and `draw`. Its frames are `Frame`s.

    A change in mid-run goes on from the weights on show, if they fit. Any other starts again.
    """

    clock = "epoch"
    looks: Collection[str] = ()  # the controls that leave the training as it is
    held_out = "test"  # what the curves call it
    legs: list[Leg] = []

    def prepare(self) -> tuple[Any, Data]:
        """An unfitted estimator and its Data, for the settings as they stand."""
        raise NotImplementedError

    def work(self) -> Iterator[float]:
        timeline, epochs = self.timeline, self.settings["epochs"]
        others = {"epoch", "epochs", *self.looks}
        learning = {name: value for name, value in self.settings.items() if name not in others}
        changed = self.changed & learning.keys()
        if changed or ("epochs" in self.changed and not timeline.under_way):
            model, data = self.prepare()
            leg = Leg(0, _untrained(model, data), data)
            goes_on = timeline.under_way and data.learnable and not changed & STARTS
            if not goes_on or _shape(leg.model) != _shape(self.leg.model):
                self.legs = [leg]
                yield from timeline.run(self.history(), epochs, learning)
                return
            leg.start, leg.model.network_ = self.now, self.frame.network
            leg.model.set_params(warm_start=True)
            before = timeline.settings_at(self.now - 1)
            moved = [self.controls[n].description for n in learning if learning[n] != before[n]]
            leg.change = ", ".join(moved).lower() or "and changed back"
            self.legs = [*(earlier for earlier in self.legs if earlier.start < self.now), leg]
            timeline.turn(_first_frame(leg), self._epochs(leg), learning)
        yield from timeline.resize(epochs)

    def history(self) -> Iterator[Frame]:
        yield _first_frame(self.legs[0])
        if self.legs[0].data.learnable:
            yield from self._epochs(self.legs[0])

    def _epochs(self, leg: Leg) -> Iterator[Frame]:
        stages = copy(leg.model).staged_fit(*leg.data.train)
        judge = _judge(leg.model, leg.data.test)
        leg.model.history_ = next(stages).history_
        for stage in stages:
            net = Network(stage.network_.weights, stage.network_.theta, stage.network_.output)
            history = stage.history_
            yield Frame(net, history["loss"][-1], *judge(net), history.get("accuracy", [0])[-1])

    # What is on show.

    @property
    def leg(self) -> Leg:
        return [leg for leg in self.legs if leg.start <= self.now][-1]

    @property
    def train(self) -> tuple[Any, Any]:
        return self.leg.data.train

    @property
    def test(self) -> tuple[Any, Any] | None:
        return self.leg.data.test

    def _fits(self) -> Iterator[tuple[Leg, int]]:
        """The legs so far, and the epochs of each."""
        ends = [*(leg.start for leg in self.legs[1:]), self.now]
        for leg, end in zip(self.legs, ends):
            if leg.start < self.now or not leg.start:
                yield leg, min(end, self.now) - leg.start

    @property
    def model(self) -> Any:
        """A copy of the estimator, fitted up to the epoch on show."""
        self.wait()
        *_, (leg, epochs) = self._fits()
        model = copy(leg.model)
        model.epochs, model.network_ = max(epochs, 1), self.frame.network
        model.history_ = {name: values[:epochs] for name, values in model.history_.items()}
        return deepcopy(model)

    def training_code(self) -> list[str]:
        """The lines that make that `model`, and the data on show."""
        lines: list[str] = []
        params, data = None, None
        for leg, epochs in self._fits():
            model = clone(leg.model).set_params(epochs=max(epochs, 1))
            lines += leg.data.code if leg.data.code != data else []
            if params is None:
                fit = "model.fit(X, y)" if epochs else "next(model.staged_fit(X, y))  # untrained"
                lines += [f"model = {constructor(model)}", fit]
            else:
                new = [f"{k}={v!r}" for k, v in model.get_params().items() if v != params[k]]
                lines.append(f"model.set_params({', '.join(new)}).fit(X, y)")
            params, data = model.get_params(), leg.data.code
        return lines + (self.leg.data.code if self.leg.data.code != data else [])

    def draw_losses(self, ax: Axes) -> None:
        _, train, test, *_ = zip(*self.frames)
        tested = any(leg.data.test for leg in self.legs)
        series = {"train": train, self.held_out: test} if tested else {"train": train}
        losses = np.array(list(series.values()))
        top = round_up(min(losses.max(), 10 * losses[:, 0].max()) or 1)
        self.curve(ax, series, (0, top))
        self.keep(lambda: ax.set_yticks([0, top / 2, top]))
        ax.title.set_text("loss")
        look = {"ha": "right", "fontsize": 9, "transform": ax.transAxes}
        for y, dash, name, colour in zip((0.93, 0.85), ("—", "- -"), series, LINES):
            if self.leg.data.learnable:
                ax.text(1, y, f"{dash} {name} {series[name][self.now]:.3g}", color=colour, **look)

    def report(self, result: str, status: str | None = None) -> str:
        """The caption: the settings, the `result`, and what the loss curve says."""
        leg = self.leg
        if self.now == self.timeline.diverges_after:
            status = DIVERGED
        elif leg.start and leg.start == self.now:
            status = "<b>Play goes on from these weights.</b> Reset starts afresh."
        elif status is None:
            _, losses, held, *_ = zip(*self.frames[leg.start : self.now + 1])
            status = verdict(losses, leg.constant, leg.model, held)
        marks = ", ".join(f"{later.start} ({later.change})" for later in self.legs[1:][-3:])
        return (
            f"After {counted(self.now, 'epoch')}{', now' if leg.start else ''} at learning "
            f"rate {leg.model.learning_rate:g} from seed {leg.model.random_state}, the "
            f"{'-'.join(map(str, self.frame.network.sizes))} network {result}. {status}"
            + (f" Changed at epoch {marks}." if marks else "")
        )
