"""One activation function, its derivative, and a tangent to slide along it."""

from html import escape
from typing import Any

import numpy as np

from ... import plots
from ...activations import ACTIVATIONS, BUILT_IN
from ...plots.colours import LINES, POSITIVE
from ...plots.labels import literal, number
from .. import controls as control
from ..panel import Panel
from ..spots import Spots

FACTS = {
    "sigmoid": "1 / (1 + e⁻ˢ), between 0 and 1",
    "tanh": "(eˢ − e⁻ˢ) / (eˢ + e⁻ˢ), between −1 and 1",
    "relu": "max(0, s), from 0 up",
    "gelu": "s Φ(s), from about −0.17 up",
    "softplus": "ln(1 + eˢ), above 0",
    "elu": "s if s > 0, else α (eˢ − 1), above −α",
    "leaky_relu": "s if s > 0, else 0.01 s, unbounded",
    "prelu": "s if s > 0, else α s, unbounded",
}
SIGNALS = [-4, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4]  # a recording's stops


class Activation(Panel):
    hint = "Drag the point along the curve."
    recorded = {"alpha": [0.25, 1], "activation": ..., "s": ...}
    starts = [
        {"activation": ["sigmoid", "tanh"], "s": [-3, *SIGNALS]},
        {"activation": ["softplus", ...], "s": [1, *SIGNALS], "alpha": 0.25},
        {"activation": ["elu", "prelu"], "alpha": [0.25, 0.5, 1, 1.5, 2], "s": [-1, 0, 1]},
    ]

    def __init__(self) -> None:
        offered = [name for name in ACTIVATIONS if name not in ("identity", "sign")]
        controls = {
            "activation": control.choice("Activation", "elu", offered),
            "s": control.real("Tangent at s", -1, -4, 4, 0.1),
            "alpha": control.real("α", 1, 0.05, 2, 0.05),
        }
        super().__init__(controls, height=3.3)
        self._ax = self.add_axes(2, 7)

    def follow(self, changed: set[str]) -> dict[str, Any]:
        theta = ACTIVATIONS[self.settings["activation"]]
        self.controls["alpha"].disabled = theta.alpha is None or theta is BUILT_IN["leaky_relu"]
        own = "activation" in changed and not self.controls["alpha"].disabled
        return {"alpha": theta.alpha} if own else {}

    def draw(self) -> str:
        name, s, alpha = self.settings.values()
        theta = ACTIVATIONS[name]
        fact = FACTS[name] if theta is BUILT_IN.get(name) else f"{name}(s)"
        theta = theta if self.controls["alpha"].disabled else theta.with_alpha(alpha)
        value, slope, ax = float(theta(s)), float(theta.derivative(s)), self._ax
        self.keep(lambda: self._draw_curves(theta), until=theta)
        reach = np.array([-1.2, 1.2])
        ax.plot(s + reach, value + slope * reach, color=POSITIVE, linewidth=1.3)
        ax.plot(s, value, "o", color=POSITIVE, mec="white", ms=11)
        ax.plot(s, slope, "o", color=LINES[1])
        ax.title.set_text(literal(theta))
        return (
            f"θ(s) = {escape(fact)}. At s = {number(s, '.1f')} it is "
            f"{number(value, '.3f')} and its slope is <b>{number(slope, '.3f')}</b>."
        )

    def _draw_curves(self, theta: Any) -> None:
        ax = self._ax
        plots.activation(ax, theta)
        ax.plot([], color=POSITIVE, linewidth=1.3, label="tangent")
        ax.set_ylim(-2.2, 4.2)
        ax.legend(loc="upper left", frameon=False)
        Spots(ax, "curve", boxes=[(-4, 4, -2.2, 4.2)], drag=lambda _, xy: {"s": xy[-1, 0]})


def activation(**settings: Any) -> Activation:
    """Slide a tangent along any of the CMU lecture's eight activation functions."""
    return Activation().start(**settings)
