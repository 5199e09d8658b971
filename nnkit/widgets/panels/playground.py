"""The playground: choose data and a network, and watch it learn. Three lessons vary it."""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import plots
from ..._support.arrays import Array
from ..._support.formulas import is_flat
from ...activations import ACTIVATIONS
from ...datasets import FEATURES
from ...estimators import NetworkClassifier, NetworkRegressor
from ...network import Network
from ...optimizers import OPTIMIZERS
from ...plots.labels import number
from ...plots.plane import REACH, frame, predictions, shade
from .. import controls as control
from .._parts import curves
from .._parts.captions import PENALTIES, listing
from .._parts.middles import BentPlane, Diagram, silence, silencing_code
from .._parts.painting import TWO_CLASSES, Painting
from .._parts.table import Table
from .._parts.training import Data, Training
from .._view.touch import Spots
from ..panel import Panel

TRAINING = ["epochs", "optimizer", "batch_size", "penalty", "strength"]
NEURONS = ["width2", "width3", "width4", "silenced"]
BATCHES = [1, 2, 5, 10, 20, 50]
KEY = 0.32  # inches below the pictures, for the colours of a table's labels
PAINT = ["brush", "painted"]
LOOKS = {"brush", "silenced"}  # these controls leave the training as it is


def _controls() -> dict[str, Any]:
    trainable = [name for name, theta in ACTIVATIONS.items() if not is_flat(theta)]
    widths = ["same", *range(1, 17)]
    return {
        "learning_rate": control.learning_rate(0.1),
        "width": control.width(4),
        "seed": control.seed(),
        "depth": control.whole("Hidden layers", 1, 0, 4),
        "activation": control.choice("Activation", "tanh", trainable),
        "epochs": control.whole("Epochs", 60, 10, 1000, step=10),
        "optimizer": control.choice("Optimizer", "sgd", list(OPTIMIZERS)),
        "batch_size": control.batch_size(10, BATCHES),
        "penalty": control.choice("Penalty", "none", {"none": "none"} | PENALTIES),
        "strength": control.logarithmic("Its strength", 0.01, 1e-4, 1),
        "scale": control.steps("Initial scale", 1, [0, 0.001, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100]),
        **{f"width{l}": control.steps(f"Layer {l} width", "same", widths) for l in (2, 3, 4)},
        "silenced": control.numbers("Silenced", "0, 2"),
    }


class Playground(Panel):
    """`model` is the estimator on show, and `train` and `test` are its (X, y)."""

    def __init__(
        self,
        source: Painting | Table,
        main: Sequence[str],
        more: Sequence[str],
        middle: type[Diagram | BentPlane] = Diagram,
        **own: Any,
    ) -> None:
        """Show the controls named in `main` and `more`; `own` replaces some."""
        self._source, self._all = source, _controls() | source.controls | own
        shown, folded = ({name: self._all[name] for name in names} for names in (main, more))
        self._below = KEY if isinstance(source, Table) else 0
        super().__init__(shown, more=folded, height=3.0 + self._below)
        self._plane = self.add_axes(0.5, 2.9, 0.42, 0.26)
        self._middle = middle(self, self._plane, source)
        self._curves = self.add_axes(7.35, 8.8, 0.42, 0.26)
        if isinstance(source, Table):
            self._key = super().add_axes(0.5, 8.8, 0, 3.0)
            self._key.set_axis_off()
        self._training = Training(self._prepare, self._all["epochs"])
        self._timeline = self._training.timeline
        self.hint = f"{middle.hint}{source.hint} Drag along the loss curve."
        self.caption_lines = 2 if isinstance(source, Painting) else 3

    def add_axes(self, left: float, right: float, bottom: float = 0.5, top: float = 0.35) -> Axes:
        return super().add_axes(left, right, bottom + self._below, top)

    def follow(self, changed: set[str]) -> dict[str, Any]:
        resets = {"silenced": changed - LOOKS, "painted": "data" in changed}
        return {name: "" for name, due in resets.items() if due and name in self.controls}

    def work(self) -> Iterator[float]:
        if not self._changed or self._changed - LOOKS:
            yield from self._training.work(self._changed - LOOKS)

    def _prepare(self) -> tuple[NetworkClassifier | NetworkRegressor, Data]:
        chosen = {name: control.read(widget) for name, widget in self._all.items()}
        self._all["strength"].disabled = chosen["penalty"] == "none"
        names = ["width", *NEURONS[:3]]
        for l, name in enumerate(names):
            self._all[name].disabled = l >= chosen["depth"]
        widths = [chosen["width"] if chosen[name] == "same" else chosen[name] for name in names]
        data = self._source.data(chosen)
        penalty = {} if chosen["penalty"] == "none" else {chosen["penalty"]: chosen["strength"]}
        return (NetworkRegressor if data.train[1].dtype.kind == "f" else NetworkClassifier)(
            hidden=tuple(widths[: chosen["depth"]]),
            activation=chosen["activation"],
            optimizer=chosen["optimizer"],
            learning_rate=chosen["learning_rate"],
            batch_size=None if chosen["batch_size"] == "all" else chosen["batch_size"],
            random_state=chosen["seed"],
            initial_scale=chosen["scale"],
            **penalty,
        ), data

    @property
    def train(self) -> tuple[Array, Array]:
        return self._training.leg.data.train

    @property
    def test(self) -> tuple[Array, Array] | None:
        return self._training.leg.data.test

    @property
    def model(self) -> Any:
        """A copy of the estimator, fitted up to the epoch on show."""
        self.wait()
        model = self._training.model()
        model.network_ = silence(model.network_, self._all["silenced"])
        return model

    def draw(self) -> str:
        training, source = self._training, self._source
        net = silence(training.frame.network, self._all["silenced"])
        chosen = [widget.value for widget in source.controls.values()]
        points = training.leg.data.code, self.train[0][:, :2].tobytes()
        self._screen.keep((net.sizes, chosen, points), self._draw_lasting)
        whole = partial(curves.whole_training, self._curves, training)
        self._screen.keep((self._link.run, training.leg), whole, "curves")
        curves.training_so_far(self._curves, training)
        self._middle.draw(net, training)
        if not training.leg.data.learnable:
            return (
                "<b>Paint points of each colour</b> on the plane, and the network will learn them."
            )
        regression = net.output == "identity"
        shade(self._plane, lambda X: predictions(net, source.inputs(X)), line=not regression)
        scores = {
            name: self._judge(net, name, *part)
            for name, part in [("test", self.test), ("training", self.train)]
            if part
        }
        title = f"● train {scores['training']}"
        self._plane.title.set_text(f"{title}    ○ test {scores['test']}" if self.test else title)
        name, self._score = next(iter(scores.items()))
        result = f"gets <b>{self._score}</b> of the {name} points right"
        if regression:
            result = f"explains <b>{self._score}</b> of the {name} variance"
            if self._score.startswith("−"):
                result += ", which is worse than guessing the mean"
        if off := self._all["silenced"].value.strip():
            result += f" without neuron {escape(off)} (the curves are the whole network's)"
        return training.report(result) + source.notes()

    def _draw_lasting(self) -> None:
        """What stays until the data or the network's shape changes."""
        frame(self._plane)
        parts = [part for part in (self.train, self.test) if part]
        if isinstance(self._source, Table):
            X, y = map(np.concatenate, zip(*parts))
            self._source.draw_rows(self._plane, self._places(X), y, len(self.train[1]))
            self._source.draw_key(self._key)
        else:
            for (X, y), test in zip(parts, (False, True)):
                if len(y):
                    plots.points(self._plane, self._places(X), y, test=test)
        self._middle.draw_lasting(self._training.frame.network)
        self._source.decorate(self._plane)

    def _places(self, X: Array) -> Array:
        return X[:, :2].clip(0.05 - REACH, REACH - 0.05)

    def _judge(self, net: Network, name: str, X: Array, y: Array) -> str:
        """Give each point its prediction as a tip, and return their score."""
        h, classes = net(X), self._source.names_of_classes
        if net.output == "identity":
            score = 1 - np.mean((h[:, 0] - y) ** 2) / max(y.var(), 1e-12)
            tips = [
                f"{said:z.2f}, and it is {true:z.2f}" for said, true in zip(h[:, 0].tolist(), y)
            ]
        else:
            P = np.hstack([1 - h, h]) if h.shape[1] == 1 else h
            said = h[:, 0] >= 0.5 if h.shape[1] == 1 else h.argmax(axis=1)
            score, sure = np.mean(said == y), (100 * P.max(axis=1)).round().astype(int).tolist()
            tips = [f"{classes[k]}, {p}%" for k, p in zip(said.astype(int).tolist(), sure)]
        links = range(len(y)) if name == "training" and isinstance(self._middle, BentPlane) else ()
        heading = f"A {name} point. The network says "
        Spots(
            self._plane,
            name,
            points=self._places(X),
            reach=5,
            heading=heading,
            tips=tips,
            links=links,
        )
        return number(score, ".0%") if score > -10 else "−999%"

    def recipe(self) -> str:
        if not self._training.leg.data.learnable:
            return ""
        lines = self._training.code() + silencing_code(
            self._training.frame.network, self._all["silenced"]
        )
        return listing(
            lines, f"model.score({'X_test, y_test' if self.test else 'X, y'})", self._score
        )


def playground(
    X: Any = None, y: Any = None, kind: str | None = None, split: Any = None, **settings: Any
) -> Playground:
    """Train a small network on points in the plane, as in `playground(data="xor", width=3)`.

    Or on your own table X and labels y, which it scales; `across` and `up` name the two columns to
    plot. `datasets.label_kind` tells whether y is a "quantity" or a "class", unless `kind` does.
    `split` is the positions of the training rows and of the test rows. Without it, the test is on
    later dates or new groups, if there are any, and on no copy of a training row.
    """
    if (X is None) != (y is None):
        raise ValueError("Pass both X and y, or neither. For built-in points, write data='xor'.")
    if X is not None:
        main = ["learning_rate", "width", "seed", "across", "up", "learn_from"]
        more = ["depth", "activation", *TRAINING, "train_share", *NEURONS]
        own = {"learning_rate": control.learning_rate(0.0316), "width": control.width(8)}
        own["optimizer"] = control.choice("Optimizer", "adam", list(OPTIMIZERS))
        epochs = int(np.clip(round(35_000 / max(len(y), 1), -1), 60, 300))  # few rows, few steps
        own["epochs"] = control.whole("Epochs", epochs, 10, 1000, step=10)
        own["batch_size"] = control.batch_size(20, BATCHES)
        return Playground(Table(X, y, kind, split), main, more, **own).start(**settings)
    main = ["learning_rate", "width", "seed", "data", "depth", "activation"]
    more = [*TRAINING, "noise", "train_share", *FEATURES, *NEURONS, *PAINT]
    panel = Playground(Painting(), main, more)
    panel.starts = [
        {"epoch": 0},
        {"width": [1, 2, 3, 4]},
        {"seed": [0, 1, 2]},
        {"learning_rate": [0.001, 1, 10], "epochs": 600, "epoch": 0},
        {"depth": 0, "squares": [False, True]},
        {"data": "blank", "brush": "blue", "width": 8, "learning_rate": 0.316, "epochs": 200},
    ]
    return panel.start(**settings)


def group_lasso(**settings: Any) -> Playground:
    """The playground with a penalty that kills whole neurons."""
    panel = Playground(
        Painting(),
        ["strength", "width", "seed", "learning_rate", "data", "epochs"],
        ["silenced", *PAINT],
        strength=control.logarithmic("Strength", 0.01, 1e-4, 1),
        penalty=control.choice("Penalty", "group_lasso", PENALTIES),
        width=control.width(16),
        learning_rate=control.learning_rate(0.316),
        epochs=control.whole("Epochs", 100, 10, 500, step=10),
    )
    panel.starts = [
        {"strength": [0.001, 0.00316, 0.01, 0.02]},
        {"strength": [0.02, 0.0398, 0.1]},
        {"strength": 0.02, "seed": [0, 1, 2]},
    ]
    return panel.start(**settings)


def initial_weights(**settings: Any) -> Playground:
    """The playground with a slider for the size of the initial weights, zero included."""
    main = ["scale", "width", "seed", "learning_rate", "activation", "epochs"]
    panel = Playground(Painting(), main, ["silenced", *PAINT])
    panel.starts = [
        {"scale": 0, "width": [4, 16], "activation": ["tanh", "sigmoid"]},
        {"scale": 0.001, "epochs": [60, 500]},
        {"scale": 100, "epoch": 0},
    ]
    return panel.start(**settings)


def bending(**settings: Any) -> Playground:
    """Watch a hidden layer bend the plane until a straight line separates the classes."""
    main = ["learning_rate", "width", "seed", "data", "activation", "epochs"]
    panel = Playground(Painting(TWO_CLASSES), main, PAINT, BentPlane, width=control.width(3))
    panel.starts = [{"epoch": 0}, {"width": [3, 2]}, {"data": "moons", "epochs": 300}]
    return panel.start(**settings)
