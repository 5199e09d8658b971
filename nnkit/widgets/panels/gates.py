"""Two perceptrons in the plane, joined by a gate."""

from functools import partial
from typing import Any

import numpy as np

from ... import plots
from ..._support.arrays import Array
from ...boolean import compile_formula
from ...network import Network
from ...plots.labels import percent
from ...plots.plane import frame, grid
from .. import controls as control
from .._parts.captions import listing
from .._parts.handles import cells, line_and_arrow
from ..panel import Panel

GATES = {
    "AND": "h1 and h2",
    "OR": "h1 or h2",
    "h₁ AND NOT h₂": "h1 and not h2",
    "NOT h₁ AND h₂": "not h1 and h2",
    "XOR": "h1 xor h2",
}
TURNS = list(range(-180, 180, 45))  # a recording's stops


def _moved(n: int, turn: float, shift: float) -> dict[str, Any]:
    return {f"turn{n}": (np.degrees(turn) + 182.5) % 360 - 182.5, f"shift{n}": shift}


class Gates(Panel):
    """`model` is the network from a point x, through h₁ and h₂, to the gate's answer."""

    hint = "On the left, drag a line to shift it, and an arrow's ring to turn it."
    recorded = {"gate": ..., "turn1": TURNS}
    starts = [
        {"turn1": [60, 0, 90], "shift1": [0.5, 0, -1], "turn2": [150, 0, 90], "shift2": [0, 1, -1]},
        {"turn1": 0, "shift1": -1, "turn2": [90, 0, -90, -180], "shift2": [1, 0, -1], "gate": ...},
        {"gate": "h1 and h2", "turn1": [60, *TURNS], "turn2": [150, *TURNS]},
    ]

    def __init__(self) -> None:
        controls = {
            "turn1": control.whole("Turn h₁ (°)", 60, -180, 175, step=5),
            "shift1": control.real("Shift h₁", 0.5, -3, 3, 0.1),
            "gate": control.choice("Gate", "h1 xor h2", GATES),
            "turn2": control.whole("Turn h₂ (°)", 150, -180, 175, step=5),
            "shift2": control.real("Shift h₂", 0, -3, 3, 0.1),
        }
        super().__init__(controls, height=3.4)
        self._inputs = self.add_axes(0.05, 1.5, 1.75, 0.22), self.add_axes(0.05, 1.5, 0.05, 1.92)
        self._diagram, self._result = self.add_axes(1.5, 6.6, 0.05, 0.05), self.add_axes(6.95, 8.95)
        for ax in (*self._inputs, self._result):
            frame(ax)
        for ax in self._inputs:
            ax.set_axis_off()
            ax.set_title("", y=1, pad=2, size=11)

    @property
    def model(self) -> Network:
        chosen = self.settings
        turns, shifts = np.radians([chosen["turn1"], chosen["turn2"]]), ("shift1", "shift2")
        lines = np.column_stack([[-chosen[name] for name in shifts], np.cos(turns), np.sin(turns)])
        gate = compile_formula(chosen["gate"]).weights
        return Network([lines.round(2) + 0, *gate], "sign", "sign")

    def draw(self) -> str:
        chosen, net = self.settings, self.model
        gate = compile_formula(chosen["gate"])
        for n, w in enumerate(net.weights[0], 1):
            turn, shift = chosen[f"turn{n}"], chosen[f"shift{n}"]
            self.keep(partial(self._draw_input, n, w, turn, shift), until=(turn, shift))
            self._inputs[n - 1].title.set_text(f"h{'₁₂'[n - 1]}")
        plots.worked(self._diagram, net, inside=[["x₁", "x₂"], ["h₁", "h₂"], *gate.gates])
        cells(self._result, net.weights[0], net)
        self._result.title.set_text(self.controls["gate"].label)
        self._blue = percent((net(grid(50)) > 0).mean())
        return (
            f"Blue is +1, and covers <b>{self._blue}</b> of the square. One layer draws the two "
            f"lines, and the gate takes {len(gate.weights)} more."
        )

    def _draw_input(self, n: int, w: Array, turn: float, shift: float) -> None:
        ax = self._inputs[n - 1]
        cells(ax, w[None], Network([[w]], output="sign"))
        line_and_arrow(ax, f"h{n}", np.radians(turn), shift, partial(_moved, n))

    def recipe(self) -> str:
        rows = "".join(f"    {W.tolist()},\n" for W in self.model.weights)
        lines = [f"model = nnkit.Network([\n{rows}], activation='sign', output='sign')"]
        lines += ["square = (np.indices((50, 50)).reshape(2, -1).T + 0.5) * 6.6 / 50 - 3.3"]
        return listing(lines, "np.mean(model(square) > 0)", self._blue)


def gates(**settings: Any) -> Gates:
    """Turn and shift two perceptrons, and choose the gate that joins them."""
    return Gates().start(**settings)
