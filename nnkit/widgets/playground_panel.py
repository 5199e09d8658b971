"""The playground: choose data and a network, and watch it learn."""

from collections.abc import Iterator
from copy import copy, deepcopy
from typing import Any, NamedTuple

import numpy as np

from .. import plots
from ..activations import ACTIVATIONS
from ..datasets import FEATURES, features, points
from ..datasets.plane import named_features
from ..estimators import NetworkClassifier, NetworkRegressor
from ..network import Network
from ..optimizers import OPTIMIZERS
from ..plots.learning import round_up
from ..plots.plane import predictions
from ..plots.style import INK, LINES
from . import controls as control
from .captions import DIVERGED, constructor, counted, verdict
from .player import Player

DATA = {
    "Blobs": "blobs",
    "XOR": "xor",
    "Circle": "circle",
    "Moons": "moons",
    "Spiral": "spiral",
    "Three classes": "three",
    "Hills (regression)": "hills",
}
SHOWN = ("hidden", "activation", "optimizer", "learning_rate", "batch_size", "epochs")


class Frame(NamedTuple):
    network: Network
    train_loss: float
    test_loss: float


class Playground(Player):
    """`model` is the estimator on show, and `train` and `test` are its (X, y)."""

    def __init__(self) -> None:
        main = {
            "learning_rate": control.learning_rate(0.1),
            "width": control.width(4),
            "seed": control.seed(),
            "data": control.choice("Data", "circle", DATA),
            "depth": control.whole("Hidden layers", 1, 0, 4),
            "activation": control.choice(
                "Activation", "tanh", [a for a in ACTIVATIONS if a != "sign"]
            ),
        }
        more = {
            "epochs": control.whole("Epochs", 60, 10, 1000, step=10),
            "optimizer": control.choice("Optimizer", "sgd", list(OPTIMIZERS)),
            "batch_size": control.batch_size(10, [1, 2, 5, 10, 20, 50]),
            "penalty": control.choice("Penalty", "none", {"none": "none", "L1": "l1", "L2": "l2"}),
            "strength": control.logarithmic("Its strength", 0.01, 1e-4, 1),
            "noise": control.real("Noise", 0.1, 0, 0.8, 0.05),
            "train_share": control.real("Train share", 0.5, 0.1, 0.9, 0.05),
            **{name: control.switch(f"Input: {name}") for name in FEATURES},
        }
        super().__init__(main, more=more, height=3.1)
        self._plane = self.add_axes(0.5, 3.0, bottom=0.45)
        self._diagram = self.add_axes(3.1, 6.6, bottom=0.05)
        self._curves = self.add_axes(7.2, 8.8, bottom=0.45)

    def history(self) -> Iterator[Frame]:
        chosen = self._chosen = self.settings
        self.controls["strength"].disabled = chosen["penalty"] == "none"
        self.controls["width"].disabled = chosen["depth"] == 0
        self._extra = [name for name in FEATURES if chosen[name]]
        X, y = points(chosen["data"], noise=chosen["noise"])
        X, cut = features(X, self._extra), round(chosen["train_share"] * len(y))
        self.train, self.test = (X[:cut], y[:cut]), (X[cut:], y[cut:])
        self._estimator = (NetworkRegressor if chosen["data"] == "hills" else NetworkClassifier)(
            hidden=(chosen["width"],) * chosen["depth"],
            activation=chosen["activation"],
            optimizer=chosen["optimizer"],
            learning_rate=chosen["learning_rate"],
            batch_size=None if chosen["batch_size"] == "all" else chosen["batch_size"],
            epochs=10**6,  # the Player decides when to stop
            random_state=chosen["seed"],
        )
        if chosen["penalty"] != "none":
            self._estimator.set_params(**{chosen["penalty"]: chosen["strength"]})
        for model in self._estimator.staged_fit(*self.train):
            net, losses = model.network_, model.history_.get("loss")
            train_loss = losses[-1] if losses else net.loss(*self.train)
            yield Frame(
                Network(net.weights, net.activation, net.output), train_loss, net.loss(*self.test)
            )

    @property
    def model(self) -> NetworkClassifier | NetworkRegressor:
        """A copy of the estimator, fitted up to the epoch on show."""
        self.wait()
        return deepcopy(self._on_show())

    def _on_show(self) -> Any:
        model = copy(self._estimator)
        model.epochs, model.network_ = max(self.now, 1), self.frames[self.now].network
        model.history_ = {name: values[: self.now] for name, values in model.history_.items()}
        return model

    def draw(self) -> str:
        net, regression = self.frames[self.now].network, self._chosen["data"] == "hills"

        def inputs(X: Any) -> Any:
            return features(X, self._extra)

        plots.regions(self._plane, lambda X: predictions(net, inputs(X)), line=not regression)
        plots.points(self._plane, self.train[0][:, :2], self.train[1])
        plots.points(self._plane, self.test[0][:, :2], self.test[1], test=True)
        names = list(named_features(np.zeros((1, 2)), self._extra))
        plots.network(self._diagram, net, names=names, maps=inputs)
        shape = "-".join(map(str, net.sizes))
        self._diagram.title.set_text(f"{shape} network, epoch {self.now}")
        losses = self._draw_curves()
        train, test = (self._score(net, *part) for part in (self.train, self.test))
        self._plane.title.set_text(f"● train {train}    ○ test {test}")
        measure = "explains {} of the variance" if regression else "gets {} right"
        status = verdict(losses) if self.now else "These are the random initial weights."
        if self.diverged and self.now == len(self.frames) - 1:
            status = DIVERGED
        return (
            f"After {counted(self.now, 'epoch')} at learning rate {self._chosen['learning_rate']:g}"
            f" from seed {self._chosen['seed']}, the {shape} network "
            f"{measure.format(f'<b>{test}</b>')} on the test points. {status}"
        )

    def _score(self, net: Network, X: Any, y: Any) -> str:
        h = net(X)
        if net.output == "identity":
            return f"{max(1 - np.mean((h[:, 0] - y) ** 2) / y.var(), 0):.0%}"
        return f"{np.mean((h[:, 0] >= 0.5 if h.shape[1] == 1 else h.argmax(axis=1)) == y):.0%}"

    def _draw_curves(self) -> list[float]:
        ax = self._curves
        _, train, test = map(list, zip(*self.frames[: self.now + 1]))
        plots.curves(ax, {"train": train, "test": test}, np.arange(len(train)), legend=None)
        ax.plot(self.now, train[-1], "o", color=INK, ms=4, clip_on=True)
        highest = max(max(frame[1:]) for frame in self.frames)
        top = round_up(max(min(highest, 10 * max(self.frames[0][1:])), self.frames[0].train_loss))
        end = max(self.scrubber.max, 1)
        ax.set(xlim=(0, end), ylim=(0, top), xticks=[0, end // 2, end], yticks=[0, top / 2, top])
        ax.set_xlabel("epoch", labelpad=0)
        ax.set_ylabel("")
        ax.title.set_text("loss")
        for y, name, value, colour in zip(
            (0.93, 0.85), ("— train", "- - test"), (train, test), LINES
        ):
            look: Any = {"ha": "right", "fontsize": 9, "color": colour, "transform": ax.transAxes}
            ax.text(1, y, f"{name} {value[-1]:.3g}", **look)
        return train

    def recipe(self) -> str:
        chosen, cut = self._chosen, len(self.train[1])
        fit = f"model.fit(X[:{cut}], y[:{cut}])"
        return "\n".join(
            [
                "import nnkit",
                f"X, y = nnkit.datasets.points({chosen['data']!r}, noise={chosen['noise']:g})",
                *[f"X = nnkit.datasets.features(X, {self._extra})"] * bool(self._extra),
                f"model = {constructor(self._on_show(), SHOWN)}",
                fit if self.now else f"next({fit.replace('fit', 'staged_fit')})  # untrained",
            ]
        )


def playground(**settings: Any) -> Playground:
    """Train a small network on points in the plane, as in `playground(data="xor", width=3)`."""
    return Playground().start(**settings)
