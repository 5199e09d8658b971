"""Boolean formulas as networks of perceptrons. True is +1 and false is −1, as CMU has it."""

from itertools import product

import numpy as np
import pandas as pd

from .._support import checks
from .._support.arrays import Array
from ..network import Network
from .formulas import MOST_VARIABLES, Gate, Wire, parse

__all__ = ["Circuit", "all_inputs", "compile_formula", "truth_table"]


class Circuit(Network):
    """A Network of sign units that knows the names of its `variables` and its `gates`."""

    def __init__(self, weights: list[Array], variables: list[str], gates: list[list[str]]) -> None:
        super().__init__(weights, "sign", "sign")
        self.variables, self.gates = variables, gates


def compile_formula(formula: str) -> Circuit:
    """The network for a formula such as "(a and not b) or c". Its inputs are ±1, alphabetically.

    Operators, tightest first: not ~ ! ¬, then and & ∧, then xor ^ ⊕, then or | ∨. Letter case
    does not matter, and true and false are constants. A formula may have 12 variables, 50 levels
    of brackets and 10,000 characters. Anything else raises a ValueError that points at the place.
    """
    output, variables = parse(formula)
    weights: list[Array] = []
    gates: list[list[str]] = []
    layer = [output.source]
    # From the output backwards, each layer is whatever the one after it listens to.
    while layer != variables or not weights:
        # A variable that is needed later is handed on by a perceptron with one input.
        units = [n if isinstance(n, Gate) else Gate(n, (Wire(1, n),)) for n in layer]
        layer = list(dict.fromkeys(wire.source for unit in units for wire in unit.inputs))
        if not any(isinstance(node, Gate) for node in layer):
            layer = [*variables]
        weights.insert(0, _weights(units, layer))
        gates.insert(0, [unit.kind if unit.inputs else "TRUE" for unit in units])
    if output.sign < 0:  # no signal is ever 0, so negating the last weights negates the answer
        weights[-1] = 0 - weights[-1]
        gates[-1] = [{"AND": "NAND", "OR": "NOR"}.get(gates[-1][0], "NOT")]
    return Circuit(weights, variables, gates)


def _weights(units: list[Gate], sources: list[str | Gate]) -> Array:
    """With n inputs the bias is ∓(n − ½): for two, the lecture's −1.5 for AND and 1.5 for OR."""
    column = {source: i for i, source in enumerate(sources, 1)}
    W = np.zeros((len(units), len(sources) + 1))
    for row, unit in zip(W, units):
        n = len(unit.inputs)
        row[0] = 0 if n == 1 else 0.5 - n if unit.kind == "AND" else n - 0.5
        for sign, source in unit.inputs:
            row[column[source]] += sign
    return W


def all_inputs(variables: int) -> Array:
    """Every row of ±1, from all false to all true: shape (2 ** variables, variables)."""
    checks.whole("variables", variables)
    if variables > MOST_VARIABLES:
        raise ValueError(f"A truth table may have {MOST_VARIABLES} variables, not {variables}.")
    return np.array(list(product([-1, 1], repeat=variables)))


def truth_table(net: Network) -> pd.DataFrame:
    """A network's output for every row of ±1 inputs."""
    X = all_inputs(net.sizes[0])
    names = getattr(net, "variables", [f"z{i + 1}" for i in range(net.sizes[0])])
    h = net(X)[:, 0]
    table = pd.DataFrame(X, columns=names)
    table.insert(len(names), "output", h.astype(int) if net.output == "sign" else h, True)
    return table
