"""Forward and backward propagation through a 2-2-1 network, a step at a time, with every number."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.special import expit

from ...network import Network, backward
from ...plots.diagram import segments
from ...plots.labels import number, short
from ...plots.numbered import worked
from .. import controls as control
from ..animated import Animated
from ..spots import Spots

# The steps, in order. The first six are the forward pass.
INPUT, S1, O1, S2, O2, LOSS, DELTA2, G2, DELTA1, G1 = range(10)
HEADINGS = [
    "<b>Inputs.</b> o⁽⁰⁾ is x, with a 1 in front for the biases.",
    "<b>Hidden signals,</b> s⁽¹⁾ = W⁽¹⁾ o⁽⁰⁾:",
    "<b>Hidden outputs,</b> o⁽¹⁾ = [1, θ(s⁽¹⁾)]:",
    "<b>Last signal,</b> s⁽²⁾ = W⁽²⁾ o⁽¹⁾:",
    "<b>Output,</b> h = σ(s⁽²⁾), the probability of y = 1:",
    "<b>Loss,</b> −ln of the probability given to the true label, y = {y}:",
    "<b>The output's δ,</b> prediction − truth:",
    "<b>Gradients of W⁽²⁾</b> (in red), δ at a line's end × o at its start:",
    "<b>Hidden δs,</b> θ′(s) × outgoing weight × the δ at its end:",
    "<b>Gradients of W⁽¹⁾</b> (in red), again δ at a line's end × o at its start:",
]


def _sum(form: str, f: Callable[..., Any], *operands: float) -> str:
    """An equation, its operands written with as many decimals as make it come out right."""
    result = short(f(*operands))
    for digits in range(3, 16):
        rounded = [round(value, digits) for value in operands]
        with np.errstate(all="ignore"):
            if short(f(*rounded)) == result:
                break
    terms = [number(value, f".{digits}f").rstrip("0").rstrip(".") for value in rounded]
    written = form.format(*(f"({term})" if term[0] == "−" else term for term in terms))
    return f"{written.replace('((', '(').replace('))', ')')} = {result}"


def _dot(w: Any, o: Any) -> str:
    form = " + ".join(["{} × {}"] * len(w))
    return _sum(form, lambda *v: np.dot(v[::2], v[1::2]), *np.column_stack([w, o]).flat)


def _product(*factors: float) -> str:
    return _sum(" × ".join(["{}"] * len(factors)), lambda *v: np.prod(v), *factors)


class Backprop(Animated):
    """`model` is the network; seed 0 is the one in the notebook."""

    hint = "Hover over a node or a line for its arithmetic."
    caption_lines, length, seconds = 3, G1, 1.5
    recorded = {"x1": [-1, 0, 1], "y": ..., "activation": ...}
    starts = [{}, {"x1": [1, 0, -1]}, {"activation": "relu", "x1": [1, 0, -1]}]

    def __init__(self) -> None:
        controls = {
            "x1": control.real("x₁", 1, -3, 3, 0.5),
            "x2": control.real("x₂", 2, -3, 3, 0.5),
            "y": control.choice("True label y", 1, [0, 1]),
            "activation": control.choice("Activation", "tanh", ["tanh", "sigmoid", "relu"]),
            "seed": control.seed(),
        }
        super().__init__(controls, height=3.5)
        self._ax = self.add_axes(0.05, 8.5, 0.05, 0.05)

    @property
    def model(self) -> Network:
        chosen = self.settings
        weights: Any = [[[0.1, 0.6, -0.2], [-0.3, 0.4, 0.5]], [[0.2, 0.7, -0.9]]]
        if chosen["seed"]:
            drawn = Network.random([2, 2, 1], seed=chosen["seed"])
            weights = [W.round(1) + 0 for W in drawn.weights]
        return Network(weights, chosen["activation"])

    def work(self) -> Iterator[float]:
        """A change of the numbers leaves the step where it is."""
        step = self.now
        yield from super().work()
        self.timeline.now = step

    def history(self) -> Iterator[str]:
        """Each step's arithmetic, in words and numbers."""
        net, chosen = self.model, self.settings
        o0, y, (W1, W2) = np.array([1, chosen["x1"], chosen["x2"]]), chosen["y"], net.weights
        s1 = (W1 @ o0).round(12)  # or a 0 that came out as 1e-17 would switch a ReLU on
        o1 = np.r_[1, net.theta(s1)]
        h = expit(s2 := W2 @ o1)
        d1, d2 = backward(net.weights, net.theta, [s1, s2], h - y)
        self._numbers = (s1, s2), (o0, o1, h), (d1, d2)
        self._gradients = np.outer(d1, o0), np.outer(d2, o1)
        self._loss, slopes = -np.log(h[0] if y else 1 - h[0]), net.theta.derivative(s1)
        loss = ("−ln({})", lambda p: -np.log(p)) if y else ("−ln(1 − {})", lambda p: -np.log1p(-p))
        self._sums = sums = {
            INPUT: [],
            S1: [_dot(w, o0) for w in W1],
            O1: [_sum(chosen["activation"] + "({})", lambda s: float(net.theta(s)), s) for s in s1],
            S2: [_dot(W2[0], o1)],
            O2: [_sum("σ({})", expit, s2[0])],
            LOSS: [_sum(*loss, h[0])],
            DELTA2: [_sum("{} − {}", np.subtract, h[0], y)],
            G2: [_product(d2[0], o) for o in o1],
            DELTA1: [_product(slope, w, d2[0]) for slope, w in zip(slopes, W2[0, 1:])],
            G1: [_product(d, o) for d in d1 for o in o0],
        }
        for step, heading in enumerate(HEADINGS[: self.length + 1]):
            rows = sums[step]
            if step in (G1, G2):  # three to a line
                rows = [", &ensp;".join(rows[at : at + 3]) for at in range(0, len(rows), 3)]
            yield "<br>".join([heading.replace("{y}", str(y)), *rows])

    def _touch(self, layout: Any) -> None:
        """Tips with the arithmetic that has been done so far."""
        outputs = self._numbers[1]

        def done(k: int, **steps: int) -> list[str]:
            return [
                f"{name}: {self._sums[step][k]}" for name, step in steps.items() if step <= self.now
            ]

        lines, tips = [], []
        for l, (W, known, gradient) in enumerate(zip(self.model.weights, (INPUT, O1), (G1, G2))):
            for k, ((_, i), w) in enumerate(np.ndenumerate(W)):
                if i:
                    carried = [f"w × o: {_product(w, outputs[l][i])}"] if known <= self.now else []
                    lines.append(segments(layout, l)[k])
                    tips.append("\n".join([*carried, *done(k, G=gradient)]) or f"w = {short(w)}")
        Spots(self._ax, "weights", lines=lines, tips=tips)
        nodes = [[f"x{'₁₂'[k]} = {short(x)}"] for k, x in enumerate(outputs[0][1:])]
        nodes += [done(k, s=S1, o=O1, δ=DELTA1) for k in (0, 1)]
        nodes += [done(0, s=S2, h=O2, loss=LOSS, δ=DELTA2)]
        tips = ["\n".join(node) or "Not yet known. Press Step." for node in nodes]
        Spots(self._ax, "nodes", boxes=layout.boxes, tips=tips)

    def draw(self) -> str:
        (s1, s2), (o0, o1, h), (d1, d2) = self._numbers

        def known(label: str, value: float, step: int) -> str:
            return f"{label} = {short(value) if self.now >= step else '?'}"

        inside = [
            [short(x) for x in o0[1:]],
            [f"{known('s', s, S1)}\n{known('o', o, O1)}" for s, o in zip(s1, o1[1:])],
            [f"{known('s', s2[0], S2)}\n{known('h', h[0], O2)}"],
        ]
        below: list[list[str]] = [[], [], []]
        if self.now >= LOSS:
            below[2] = [f"loss = {short(self._loss)}"]
        for l, deltas, step in [(1, d1, DELTA1), (2, d2, DELTA2)]:
            if self.now >= step:
                below[l] = [f"δ = {short(d)}" for d in deltas]
        gradients = [G if self.now >= step else None for G, step in zip(self._gradients, (G1, G2))]
        values = [o0[1:], o1[1:], 2 * h - 1][: 1 + (self.now >= O1) + (self.now >= O2)]
        numbers: Any = {"inside": inside, "values": values, "below": below, "gradients": gradients}
        self._touch(worked(self._ax, self.model, names=["x₁", "x₂"], **numbers))
        return self.frame


class Forward(Backprop):
    length, starts = LOSS, [{"step": 0}]


def forward(**settings: Any) -> Forward:
    """Step through forward propagation, from the inputs to the loss."""
    return Forward().start(**settings)


def backprop(**settings: Any) -> Backprop:
    """Step through the forward pass and then back again, to every weight's gradient."""
    return Backprop().start(**settings)
