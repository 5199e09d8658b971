"""Exercises of 04_boolean_perceptrons."""

from ..activations import ACTIVATIONS
from ..boolean import all_inputs
from .checking import exercise

sign = ACTIVATIONS["sign"]


def _rows(variables: int) -> list[tuple[int, ...]]:
    return [tuple(row) for row in all_inputs(variables).tolist()]


@exercise(
    cases=_rows(2),
    mistakes={
        "that is AND. Negate the weights and the bias.": lambda a, b: sign(a + b - 1.5),
        "that is NOR, true only if both are false. Change the bias.": lambda a, b: sign(
            -a - b - 1.5
        ),
        "that is OR.": lambda a, b: sign(a + b + 1.5),
        "return +1 or −1, rather than True or False.": lambda a, b: a + b < 1.5,
        "that is the signal. Take its sign.": lambda a, b: 1.5 - a - b,
    },
    hint="NOT multiplies by −1, and that can be done to every weight inside the sign.",
)
def nand(z1: int, z2: int) -> int:
    return int(sign(1.5 - z1 - z2))


@exercise(
    cases=_rows(4),
    mistakes={
        "a tie of two against two comes out true. Lower the bias.": lambda *z: sign(sum(z)),
        "that needs all four. Three true and one false sum to 2.": lambda *z: sign(sum(z) - 3),
        "return +1 or −1, rather than True or False.": lambda *z: sum(z) > 1,
        "one true input is enough for that. Lower the bias.": lambda *z: sign(sum(z) + 2),
    },
    hint="write down the sum of the inputs for 0, 1, 2, 3 and 4 true ones. Where must the cut go?",
)
def at_least_three(z1: int, z2: int, z3: int, z4: int) -> int:
    return int(sign(z1 + z2 + z3 + z4 - 1))
