"""Reading a small network as half-planes and a Boolean rule about them."""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from .._support import checks
from .._support.arrays import Array, Matrix
from ..boolean import compile_formula
from ..losses import labels_of
from ..network import Network
from .conversion import as_network, columns_of, inputs
from .sparsity import without_dead

MOST_LINES = 8  # beyond this no one could read the rule


@dataclass(frozen=True, eq=False)
class Rule:
    """`formula` is true where the network says "class 1". It speaks of h1, h2, …, which are true
    where the matching row of `half_planes` (bias first) gives a positive sum."""

    formula: str
    half_planes: Array
    network: Network  # the rule as perceptrons, from x to ±1
    columns: list[str] | None = None  # of a DataFrame, in the order of x

    def __call__(self, X: Matrix) -> Array:
        """The rule's answer for each row of X, 0 or 1."""
        return labels_of(self.network(inputs(None, X, self.columns)))

    def fidelity(self, model: Any, X: Matrix) -> float:
        """How often the rule agrees with the *model*, whether or not they are right."""
        scores = as_network(model).scores(inputs(model, X))
        return float(np.mean(self(X) == labels_of(scores, threshold=0)))

    def __repr__(self) -> str:
        return f"Rule({self.formula})"


def extract_rule(model: Any, X: Matrix) -> Rule:
    """A short rule on the first layer's half-planes that follows a two-class network on X.

    The lines cut the plane into cells. Each cell gets the network's commonest answer in it, with
    both answers weighted equally overall, so that a rare class is not outvoted. Cells that hold no
    example are left to whatever makes the rule shorter. Each line keeps its neuron's direction,
    and is then slid sideways to fit. It warns if the rule misses much of the rarer answer.
    """
    net, X = without_dead(model), inputs(model, X)
    if (net.output, net.sizes[-1]) not in [("sigmoid", 1), ("sign", 1), ("softmax", 2)]:
        raise ValueError(
            "A rule is true or false, so it needs a classifier of two classes, with its sigmoid or "
            "softmax."
        )
    if net.sizes[1] > MOST_LINES:
        raise ValueError(
            f"A rule may have {MOST_LINES} half-planes, but {net.sizes[1]} neurons are alive. "
            "Narrow the network first, with fewest_neurons."
        )
    says_yes = labels_of(net.scores(X), threshold=0)
    # Turn each half-plane towards class 1, which spares the rule most of its nots.
    turn = np.where(net.weights[1][:, 1:].sum(axis=0) < 0, -1, 1)
    planes = net.weights[0] * turn[:, None]
    planes /= np.maximum(np.linalg.norm(planes[:, 1:], axis=1, keepdims=True), 1e-12)
    sides = Network([planes], output="sign")(checks.inputs(X, net.sizes[0]))
    cells, cell_of = np.unique(sides, axis=0, return_inverse=True)
    share = np.clip(says_yes.mean(), 1e-9, 1 - 1e-9)
    votes = np.bincount(cell_of.ravel(), np.where(says_yes, 1 - share, -share))
    formula = _spell(_cover(cells, votes))
    circuit = compile_formula(formula)
    used = [int(name[1:]) - 1 for name in circuit.variables]
    planes[used, 0] += _best_shifts(circuit, Network([planes[used]]).scores(X), says_yes)
    network = Network([planes[used], *circuit.weights], "sign", "sign")
    rule = Rule(formula, planes, network, columns_of(model))
    overlap = _overlap(rule(X), says_yes)
    if overlap < 0.5:
        message = f"This rule shares only {overlap:.0%} of the network's rarer answer with it"
        warnings.warn(f"{message}, whatever its fidelity. Do not rely on it.", stacklevel=2)
    return rule


def _overlap(ours: Array, theirs: Array) -> float:
    """Of the examples where either gives the answer that is rarer in `theirs`, where do both?"""
    rarer = theirs.mean() <= 0.5
    both, either = (ours == rarer) & (theirs == rarer), (ours == rarer) | (theirs == rarer)
    return both.sum() / either.sum() if either.any() else 1


def _best_shifts(circuit: Network, distances: Array, says_yes: Array) -> Array:
    """Slide each line to where the rule is most faithful: a soft neuron has no one true edge."""
    shifts, tries = np.zeros(distances.shape[1]), np.linspace(-0.5, 0.5, 21)

    def overlap(shifts: Array) -> float:
        return _overlap(labels_of(circuit(np.where(distances + shifts >= 0, 1, -1))), says_yes)

    for step in [*np.diag(distances.std(axis=0))] * 3:
        shifts = max((shifts + t * step for t in sorted(tries, key=abs)), key=overlap)
    return shifts


def _cover(cells: Array, votes: Array) -> list[Array]:
    """Few ANDs that together cover the cells with positive votes and none with negative ones.

    An AND has +1 for h, −1 for not h and 0 for either. The greedy choice prefers short ones.
    """
    terms = np.array(sorted(product([1, -1, 0], repeat=cells.shape[1]), key=np.count_nonzero))
    covers = terms @ cells.T == abs(terms).sum(axis=1, keepdims=True)
    allowed = ~covers[:, votes < 0].any(axis=1)
    terms, covers, left, chosen = terms[allowed], covers[allowed], votes.clip(0), []
    while left.sum() > 0.01 * abs(votes).sum():  # a rare exception is not worth a longer rule
        best = (covers @ left).argmax()
        chosen.append(terms[best])
        left = left * ~covers[best]
    return chosen


def _spell(terms: list[Array]) -> str:
    ands = [[f"h{j}" if v > 0 else f"not h{j}" for j, v in enumerate(t, 1) if v] for t in terms]
    if not ands or not all(ands):  # always false, or always true
        return "h1 or not h1" if ands else "h1 and not h1"
    form = "({})" if len(ands) > 1 else "{}"
    return " or ".join(form.format(" and ".join(p)) if len(p) > 1 else p[0] for p in ands)
