"""What the playgrounds share: a network that learns points in a plane, beside its loss curves."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from ... import interpret
from ..._support.arrays import Array
from ..._support.formulas import is_flat
from ...activations import ACTIVATIONS
from ...estimators import NetworkClassifier, NetworkRegressor
from ...losses import labels_of
from ...network import Network
from ...optimizers import OPTIMIZERS
from ...plots.labels import percent
from ...plots.plane import REACH, frame, predictions, shade
from .. import controls as control
from ..spots import Spots
from ..state import Settings
from ..training import Data, Training
from .captions import PENALTIES, listing
from .diagram import Diagram

TRAINING = ["epochs", "optimizer", "batch_size", "penalty", "strength"]
WIDTHS = ["width2", "width3", "width4"]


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
        "batch_size": control.batch_size(10, [1, 2, 5, 10, 20, 50]),
        "penalty": control.choice("Penalty", "none", {"none": "none"} | PENALTIES),
        "strength": control.logarithmic("Strength", 0.01, 1e-4, 1),
        "scale": control.steps("Initial scale", 1, [0, 0.001, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100]),
        **{f"width{l}": control.steps(f"Layer {l} width", "same", widths) for l in (2, 3, 4)},
        "silenced": control.numbers("Silenced", "0, 2"),
    }


def places(X: Array) -> Array:
    """Where examples are drawn: at their first two inputs, or else at the plane's edge."""
    return X[:, :2].clip(0.05 - REACH, REACH - 0.05)


class Plane(Training):
    """A subclass supplies the points: `data`, `inputs`, `input_names` and `draw_points`."""

    main: Sequence[str]  # the names of the controls on show
    more: Sequence[str]
    usual: Settings = {}  # values that differ from the playground's
    below = 0.0  # inches that are left free under the pictures
    looks = ("brush", "silenced")
    recorded: Settings = {"learning_rate": ..., "seed": ..., "width": ...}
    class_names: list[Any]

    def __init__(self, own: dict[str, Any]) -> None:
        self._all = _controls() | own
        for name, value in self.usual.items():
            self._all[name].value = value
        main, more = ({name: self._all[name] for name in names} for names in (self.main, self.more))
        super().__init__(main, more=more, height=3.0 + self.below)
        self.clears = {"silenced": self.controls.keys() - self.looks, "painted": ["data"]}
        self._fixed = {name: widget.value for name, widget in self._all.items()}
        self.plane = self.add_axes(0.5, 2.9, 0.42 + self.below, 0.26)
        self.middle = self.add_axes(3.3, 6.85, 0.23 + self.below, 0.26)
        self._curves = self.add_axes(7.35, 8.8, 0.42 + self.below, 0.26)
        self._diagram = Diagram(self.middle, self.plane)

    @property
    def chosen(self) -> Settings:
        """The settings, and the values of the controls that are not on show."""
        return self._fixed | self.settings

    def data(self) -> Data:
        raise NotImplementedError

    def inputs(self, plane: Array) -> Array:
        """The network's inputs for points of the plane, which are their first two columns."""
        raise NotImplementedError

    def input_names(self) -> list[str]:
        raise NotImplementedError

    def draw_points(self) -> None:
        raise NotImplementedError

    def prepare(self) -> tuple[NetworkClassifier | NetworkRegressor, Data]:
        chosen, data, names = self.chosen, self.data(), ["width", *WIDTHS]
        self._all["strength"].disabled = chosen["penalty"] == "none"
        for l, name in enumerate(names):
            self._all[name].disabled = l >= chosen["depth"]
        widths = [chosen["width"] if chosen[name] == "same" else chosen[name] for name in names]
        penalty = {} if chosen["penalty"] == "none" else {chosen["penalty"]: chosen["strength"]}
        estimator = NetworkRegressor if data.train[1].dtype.kind == "f" else NetworkClassifier
        return estimator(
            hidden=tuple(widths[: chosen["depth"]]),
            activation=chosen["activation"],
            optimizer=chosen["optimizer"],
            learning_rate=chosen["learning_rate"],
            batch_size=None if chosen["batch_size"] == "all" else chosen["batch_size"],
            random_state=chosen["seed"],
            initial_scale=chosen["scale"],
            **penalty,
        ), data

    def _silenced(self) -> dict[int, tuple[int, int]]:
        """The layer and place of each. They are numbered from 0, down one layer after another."""
        widths = self.frame.network.sizes[1:-1]
        neurons = [(l, j) for l, width in enumerate(widths, 1) for j in range(width)]
        numbers = control.rows(self._all["silenced"])[:, 0]
        for n in numbers:
            if n not in range(len(neurons)):
                raise ValueError(f"Silenced has {n:g}. The {len(neurons)} neurons count from 0.")
        return {int(n): neurons[int(n)] for n in numbers}

    def _network(self) -> Network:
        net = self.frame.network
        for l, j in self._silenced().values():
            net = interpret.ablate(net, [j], layer=l)
        return net

    @property
    def model(self) -> Any:
        """A copy of the estimator, fitted up to the epoch on show."""
        model = super().model
        if self._silenced():
            model.network_ = self._network()
        return model

    def draw(self) -> str:
        net, data = self._network(), self.leg.data
        lasting = net.sizes, self.input_names(), data.code, data.train[0][:, :2].tobytes()
        self.keep(lambda: self.draw_lasting(net), until=lasting)
        self.draw_losses(self._curves)
        self.draw_middle(net)
        if not data.learnable:
            return "<b>Paint points of each colour</b> on the plane, for the network to learn."
        regression = net.output == "identity"
        shade(self.plane, lambda X: predictions(net, self.inputs(X)), line=not regression)
        name, self._score = "training", self._judge(net, "training", *self.train)
        title = f"● train {self._score}"
        if self.test:
            name, self._score = "test", self._judge(net, "test", *self.test, len(self.train[1]))
            title += f"    ○ test {self._score}"
        self.plane.title.set_text(title)
        result = f"gets <b>{self._score}</b> of the {name} points right"
        if regression:
            result = f"explains <b>{self._score}</b> of the {name} variance"
            result += ", which is worse than guessing the mean" if "−" in self._score else ""
        if off := self.chosen["silenced"].strip():
            result += f" without neuron {escape(off)} (the curves are the whole network's)"
        return self.report(result)

    def draw_lasting(self, net: Network) -> None:
        """What stays until the data or the network's shape changes."""
        frame(self.plane)
        self.draw_points()
        self._diagram.draw_lasting(net, self.input_names())

    def draw_middle(self, net: Network) -> None:
        self._diagram.draw(net, self.inputs, set(self._silenced()))
        title, neurons = f"the network at epoch {self.now}", sum(net.sizes[1:-1])
        if self.leg.model.group_lasso and neurons:
            alive = sum(map(len, interpret.live_neurons(self.frame.network)))
            title = f"{alive} of {neurons} neurons alive"
        self.middle.title.set_text(title)

    def _judge(self, net: Network, name: str, X: Array, y: Array, first: int = 0) -> str:
        """Give each point its prediction as a tip and its number as a link; return their score."""
        h = net(X)
        if net.output == "identity":
            score = 1 - np.mean((h[:, 0] - y) ** 2) / max(y.var(), 1e-12)
            tips = [f"{said:z.2f}, and it is {true:z.2f}" for said, true in zip(h[:, 0], y)]
        else:
            said, P = labels_of(h), h if h.shape[1] > 1 else np.c_[1 - h, h]
            score, sure = np.mean(said == y), (100 * P.max(axis=1)).round().astype(int).tolist()
            sure = [p if p < 100 else "over 99" for p in sure]
            tips = [f"{self.class_names[k]}, {p}%" for k, p in zip(said.tolist(), sure)]
        facts: Any = {"heading": f"A {name} point. The network says ", "tips": tips, "reach": 5}
        Spots(self.plane, name, points=places(X), links=range(first, first + len(y)), **facts)
        return percent(score)

    def recipe(self) -> str:
        if not self.leg.data.learnable:
            return ""
        lines = self.training_code()
        for l, j in self._silenced().values():
            lines.append(f"model.network_ = nnkit.interpret.ablate(model, [{j}], layer={l})")
        score = f"model.score({'X_test, y_test' if self.test else 'X, y'})"
        return listing(lines, score, self._score)
