"""Type a formula, and get its network, its truth table and the signals for chosen inputs."""

from html import escape
from typing import Any

import numpy as np

from ... import plots
from ...boolean import Circuit, all_inputs, compile_formula
from ...boolean.formulas import MOST_VARIABLES
from ...plots.labels import number, short, shorten
from .. import controls as control
from .._parts.captions import counted, listing
from ..panel import Panel
from ..spots import Spots

ROWS = 16  # of a longer truth table, the block with the chosen row is shown
MOST_NODES = 150


def _ticked(row: Any) -> dict[str, bool]:
    return {f"input{i}": bool(value > 0) for i, value in enumerate(row, 1)}


def _flipped(count: int) -> dict[str, list[bool]]:
    """Both stops of so many inputs. Only the first input starts as true."""
    return {f"input{i + 1}": [i == 0, i > 0] for i in range(count)}


class Formula(Panel):
    """`model` is the circuit of the last formula that could be read."""

    model: Circuit
    hint = "Click an input to flip it, or a row of the table."
    caption_lines = 3
    starts = [
        {"formula": ["a and b", "a and b and c"]} | _flipped(3),
        {"formula": ["not (a and b)", "not a or not b"]} | _flipped(2),
        {"formula": ["a xor b", "a xor b xor c xor d"]} | _flipped(4),
    ]

    def __init__(self) -> None:
        self._boxes = [control.tick("", i == 0) for i in range(MOST_VARIABLES)]
        ticks = "True inputs", {f"input{i}": box for i, box in enumerate(self._boxes, 1)}
        typed = control.text("Formula", "(a and not b) or c")
        super().__init__({"formula": typed}, ticks=ticks, height=3.6)
        self._diagram = self.add_axes(0.05, 6.7, 0.05, 0.1)
        self._table = self.add_axes(6.9, 8.95, 0.1)
        self._read()

    def _read(self) -> None:
        try:  # half-typed formulas come with every key, so keep the last good picture meanwhile
            self.model = compile_formula(self.settings["formula"])
            self._text, self._typo = self.settings["formula"], ""
        except ValueError as error:
            self._typo = f'<pre class="nnkit-error">{escape(str(error))}</pre>'

    def follow(self, changed: set[str]) -> dict[str, Any]:
        """A variable keeps its tick when the formula changes. A new one takes over its box's."""
        ticks = dict(zip(self.model.variables, (box.value for box in self._boxes)))
        self._read()
        for box, name in zip(self._boxes, [*self.model.variables, *[""] * MOST_VARIABLES]):
            control.offer(box, bool(name))
            box.description = shorten(name, 24)
        names = enumerate(self.model.variables, 1)
        moved = {f"input{i}": ticks[name] for i, name in names if name in ticks}
        return moved if "formula" in changed else {}

    def draw(self) -> str:
        net = self.model
        x = np.array([1 if box.value else -1 for box in self._boxes[: net.sizes[0]]])
        self._draw_signals(net, x)
        X = all_inputs(len(x))
        row = int(np.flatnonzero((x == X).all(axis=1))[0])
        block = X[row - row % ROWS :][:ROWS]
        table = np.column_stack([block, net(block)])
        plots.truth_table(self._table, table, [*net.variables, "out"], row % ROWS)
        rows = [(*self._table.get_xlim(), k - 0.5, k + 0.5) for k in range(len(block))]
        Spots(self._table, "rows", boxes=rows, click=lambda k: _ticked(block[k]))
        self._table.set_title("truth table" if len(X) <= ROWS else f"{ROWS} of {len(X):,} rows")
        self._x, self._answer = x, number(table[row % ROWS, -1], "+.0f")
        answer = "true (+1)" if table[row % ROWS, -1] > 0 else "false (−1)"
        perceptrons = counted(sum(net.sizes[1:]), "perceptron")
        size = f"{perceptrons} in {counted(len(net.weights), 'layer')}"
        return self._typo or f"For these inputs it is <b>{answer}</b>, says a network of {size}."

    def _draw_signals(self, net: Circuit, x: Any) -> None:
        if sum(net.sizes) > MOST_NODES:
            self._diagram.set_axis_off()
            note = f"{sum(net.sizes)} nodes are too many to draw"
            self._diagram.text(0.5, 0.5, note, ha="center", transform=self._diagram.transAxes)
            return
        signals = [s[0] for s in net.forward([x]).signals]
        roomy = max(net.sizes) <= 3 and len(net.weights) <= 4
        inside = [[number(value, "+.0f") for value in x]]
        for gates, layer in zip(net.gates, signals):
            sums = [f"\ns = {short(s)}" if roomy else "" for s in layer]
            inside.append([shorten(gate, 8) + written for gate, written in zip(gates, sums)])
        values = [x, *map(net.theta, signals)]
        layout = plots.worked(self._diagram, net, names=net.variables, inside=inside, values=values)
        boxes, gates = layout.boxes, [gate for layer in net.gates for gate in layer]
        tips = [f"{gate}: s = {short(s)}" for gate, s in zip(gates, np.concatenate(signals))]
        Spots(self._diagram, "gates", boxes=boxes[len(x) :], tips=tips)

        def flip(k: int) -> dict[str, bool]:
            return {f"input{k + 1}": not self._boxes[k].value}

        Spots(self._diagram, "inputs", boxes=boxes[: len(x)], tips=net.variables, click=flip)

    def recipe(self) -> str:
        lines = [f"model = nnkit.boolean.compile_formula({self._text!r})"]
        return listing(lines, f"model([{self._x.tolist()}])[0, 0]", self._answer)


def formula(**settings: Any) -> Formula:
    """Compile any Boolean formula into perceptrons, as in `formula(formula="a xor b")`."""
    return Formula().start(**settings)
