"""Runs an answer on the cases, and says what is wrong: only what holds on every one of them."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from io import StringIO
from traceback import extract_tb
from typing import Any, NamedTuple

import numpy as np

from ._comparing import brief, difference, same

Function = Callable[..., Any]
Case = tuple[Any, ...]
ONE_NUMBER = r"arrays can be converted to Python scalars|truth value of an array with more"


@dataclass(frozen=True)
class Exercise:
    solution: Function
    cases: list[Case]
    mistakes: Mapping[str, Function | Sequence[Function]]
    hint: str

    @cached_property
    def expected(self) -> list[Any]:
        with np.errstate(all="ignore"):
            return [self.solution(*deepcopy(case)) for case in self.cases]


class Run(NamedTuple):
    case: Case
    expected: Any
    answer: Any  # the result, or the exception that was raised
    after: Case  # the arguments as the function left them


def attempt(function: Function, case: Case, quiet: bool = True) -> tuple[Any, Case]:
    """The result or exception, and the copy of the arguments that the function was given."""
    arguments = deepcopy(case)
    output = redirect_stdout(StringIO()) if quiet else nullcontext()
    with output, np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        try:
            return function(*arguments), arguments
        except Exception as error:
            return error, arguments


class Trial:
    """A function's `Run` on each case. Each is made once, and only when somebody asks for it."""

    def __init__(self, task: Exercise, function: Function) -> None:
        self.task, self.function = task, function
        self._runs: list[Run] = []

    def __iter__(self) -> Iterator[Run]:
        for i, (case, expected) in enumerate(zip(self.task.cases, self.task.expected)):
            if i == len(self._runs):
                # A student who debugs with print wants to see one case, not thirty.
                self._runs.append(Run(case, expected, *attempt(self.function, case, quiet=i > 0)))
            yield self._runs[i]

    def is_blank(self) -> bool:
        """Whether it is still a stub: ours return `...`, and nbgrader's raise."""
        return all(run.answer is ... or isinstance(run.answer, NotImplementedError) for run in self)

    def names(self, case: Case) -> list[str]:
        """What the student calls the arguments, or else what the solution does."""
        for function in self.function, self.task.solution:
            try:
                names = list(signature(function).bind(*case).arguments)
            except (TypeError, ValueError):
                continue
            if len(names) == len(case):
                return names
        return [f"argument {i + 1}" for i in range(len(case))]


def fault(trial: Trial) -> str | None:
    """What is wrong, or None if the answer is right."""
    failed = next((run for run in trial if not same(run.answer, run.expected)), None)
    if failed is None:
        return _changed_argument(trial)
    return f"{_known_mistake(trial) or _describe(trial, failed)}\n  Hint: {trial.task.hint}"


def _changed_argument(trial: Trial) -> str | None:
    for run in trial:
        for i, (before, after) in enumerate(zip(run.case, run.after)):
            comparable = isinstance(before, list | dict | set) or hasattr(before, "__array__")
            if comparable and not same(after, before):
                name = trial.names(run.case)[i]
                return (
                    f"the result is right, but it changes the {name} that it was given, which the "
                    f"notebook still needs.\n  Hint: work on a copy, such as {name}.copy()."
                )
    return None


def _known_mistake(trial: Trial) -> str | None:
    for diagnosis, ways in trial.task.mistakes.items():
        if any(_makes(trial, way) for way in ([ways] if callable(ways) else ways)):
            return diagnosis
    return None


def _makes(trial: Trial, mistake: Function) -> bool:
    """Whether the answer does what `mistake` does, on every case."""
    same_wrong_value, same_words = False, True
    for run in trial:
        result, _ = attempt(mistake, run.case)
        if isinstance(result, Exception):
            if type(run.answer) is not type(result):
                return False
            same_words &= str(run.answer) == str(result)
        elif same(run.answer, result):
            same_wrong_value |= not same(result, run.expected)
        else:
            return False
    # np.dot and @ word one error differently, but an error's type alone proves nothing.
    return same_wrong_value or same_words


def _describe(trial: Trial, run: Run) -> str:
    names = trial.names(run.case)
    given = ", ".join(f"{name} = {brief(value)}" for name, value in zip(names, run.case))
    if isinstance(run.answer, Exception):
        return f"{_error(trial, run)}\n  It was given {given}."
    if run.answer is None:
        return f"given {given}, it returns nothing. Is `return` missing?"
    message = f"given {given}, {difference(run.answer, run.expected)}."
    solution = Trial(trial.task, trial.task.solution)
    unused = [n for i, n in enumerate(names) if _ignores(trial, i) and not _ignores(solution, i)]
    if unused:
        return f"the result does not depend on {' or '.join(unused)}, but should:\n  {message}"
    if all(same(other.answer, other.expected, tolerance=0.05) for other in trial):
        return f"{message}\n  It is close every time. No rounding is needed here, nor a guard."
    return message


class _Untouchable:
    """Raises however it is used. With None instead, `while i != steps` would never end."""

    def __eq__(self, _: object) -> bool:
        raise TypeError

    def __bool__(self) -> bool:
        raise TypeError


def _ignores(trial: Trial, i: int) -> bool:
    """Whether every result comes about without argument i."""
    for run in trial:
        result, _ = attempt(trial.function, (*run.case[:i], _Untouchable(), *run.case[i + 1 :]))
        with suppress(TypeError):  # the result may hold the stand-in, and comparing touches it
            if not isinstance(result, Exception) and same(result, run.answer):
                continue
        return False
    return True


def _error(trial: Trial, run: Run) -> str:
    error, text = run.answer, str(run.answer).strip()
    file = getattr(getattr(trial.function, "__code__", None), "co_filename", None)
    lines = [frame.line for frame in extract_tb(error.__traceback__) if frame.filename == file]
    where = f"\n  The line: {lines[-1]}" if lines and lines[-1] else ""
    arrays = [n for n, a in zip(trial.names(run.case), run.case) if isinstance(a, np.ndarray)]
    if arrays and re.search(ONE_NUMBER, text):
        fact = "is an array" if len(arrays) == 1 else "are arrays"
        return (
            f"{', '.join(arrays)} {fact}, and a whole array stands where only one number fits. "
            f"NumPy's own functions and operators work entry by entry.{where}"
        )
    if re.search(r"'bitwise_xor'|for \^", text):
        text += "\n  In Python a power is **, not ^."
    if isinstance(error, NotImplementedError) or re.search(r"\bellipsis'?( object| and|$)", text):
        text += "\n  A blank is still to be filled in, here or in a function that this one calls."
    return f"it raised {type(error).__name__}: {text}{where}"
