"""Reading a Boolean formula as people type it. `compile_formula` makes a network of it."""

import re
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

MOST_VARIABLES, DEEPEST, LONGEST = 12, 50, 10_000
SPELLINGS = {
    "not": ["not", "~", "!", "¬"],
    "and": ["and", "&", "&&", "∧"],
    "xor": ["xor", "^", "⊕"],
    "or": ["or", "|", "||", "∨"],
}
OPERATORS = {spelling: name for name, spellings in SPELLINGS.items() for spelling in spellings}
BRACKETS = {"(": ")", "[": "]", "{": "}"}
CONSTANTS = {"true": 1, "false": -1}


@dataclass(frozen=True, eq=False)
class Gate:
    """AND is true if all of its inputs are, and OR if any is. An AND of nothing is true."""

    kind: str
    inputs: tuple["Wire", ...]


class Wire(NamedTuple):
    """A variable or a gate's output, negated if `sign` is −1."""

    sign: int
    source: str | Gate

    def __neg__(self) -> "Wire":
        return Wire(-self.sign, self.source)


def _gate(kind: str, *inputs: Wire) -> Wire:
    return Wire(1, Gate(kind, inputs)) if len(inputs) != 1 else inputs[0]


def _xor(*inputs: Wire) -> Wire:
    """The CMU lecture's construction. Halving a long chain keeps the network shallow."""
    if len(inputs) == 1:
        return inputs[0]
    a, b = _xor(*inputs[: len(inputs) // 2]), _xor(*inputs[len(inputs) // 2 :])
    return _gate("OR", _gate("AND", a, -b), _gate("AND", -a, b))


def parse(formula: str) -> tuple[Wire, list[str]]:
    """The formula's output wire, and its variables in alphabetical order."""
    if not isinstance(formula, str) or not formula.strip():
        raise ValueError("Type a formula, such as: a and not b")
    if len(formula) > LONGEST:
        raise ValueError(f"The formula has over {LONGEST:,} characters. Shorten it.")
    parser = _Parser(formula)
    wire = parser.expression()
    if parser.next:
        closes = parser.next in BRACKETS.values()
        parser.fail("this bracket was never opened" if closes else "expected and, or or xor")
    if not parser.variables:
        raise ValueError("The formula has no variable. Use at least one, such as a.")
    return wire, sorted(parser.variables)


class _Parser:
    """Recursive descent: not binds tightest, then and, then xor, then or."""

    def __init__(self, formula: str) -> None:
        self.formula, self.depth = formula, 0
        self.variables: set[str] = set()
        self.tokens = re.finditer(r"\w+|&&|\|\||\S", formula)
        self.advance()

    def advance(self) -> None:
        match = next(self.tokens, None)
        self.span = match.span() if match else (len(self.formula), len(self.formula) + 1)
        word = match[0].lower() if match else ""
        self.next = OPERATORS.get(word, word)

    def fail(self, problem: str) -> NoReturn:
        start, end = self.span
        left = max(start - 30, 0)
        excerpt = re.sub(r"\s", " ", self.formula[left : start + 30])
        pointer = " " * (start - left) + "^" * min(end - start, 30)
        where = f"At {self.formula[start:end][:30]!r}" if self.next else "At the end"
        raise ValueError(f"{where} (character {start + 1}): {problem}.\n{excerpt}\n{pointer}")

    def expression(self, operators: tuple[str, ...] = ("or", "xor", "and")) -> Wire:
        """Operands joined by the first of the operators, each an expression in the others."""
        if not operators:
            return self.negated()
        operator, tighter = operators[0], operators[1:]
        wires = [self.expression(tighter)]
        while self.next == operator:
            self.advance()
            wires.append(self.expression(tighter))
        return _xor(*wires) if operator == "xor" else _gate(operator.upper(), *wires)

    def negated(self) -> Wire:
        flip = False
        while self.next == "not":
            flip = not flip
            self.advance()
        wire = self.bracketed() if self.next in BRACKETS else self.name()
        self.advance()
        return -wire if flip else wire

    def bracketed(self) -> Wire:
        closer, self.depth = BRACKETS[self.next], self.depth + 1
        if self.depth > DEEPEST:
            self.fail(f"brackets are nested more than {DEEPEST} deep; simplify the formula")
        self.advance()
        wire = self.expression()
        if self.next != closer:
            self.fail(f"expected and, or, xor or the closing bracket {closer}")
        self.depth -= 1
        return wire

    def name(self) -> Wire:
        if self.next in CONSTANTS:
            return Wire(CONSTANTS[self.next], Gate("AND", ()))
        if not self.next[:1].isalpha() or self.next in SPELLINGS:
            self.fail("expected a variable (a name that starts with a letter), not, or a bracket")
        self.variables.add(self.next)
        if len(self.variables) > MOST_VARIABLES:
            self.fail(f"that is more than {MOST_VARIABLES} variables; use fewer")
        return Wire(1, self.next)
