"""Every printed solution, and the usual wrong answers, go through `check`."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from nnkit import ACTIVATIONS
from nnkit.exercises import check
from nnkit.exercises.checking import EXERCISES

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
SOLUTION = re.compile(r"<summary>Solution</summary>\s*```python\n(def (\w+).*?)```", re.DOTALL)


def source(path):
    return "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])


@pytest.fixture
def verdict(capsys):
    def run(name, function):
        def answer(*arguments):
            return function(*arguments)

        answer.__name__ = name
        check(answer)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_printed_solutions_pass(path, verdict):
    solutions = SOLUTION.findall(source(path))
    assert len(solutions) >= 2
    assert [name for _, name in solutions] == re.findall(r"^check\((\w+)\)", source(path), re.M)
    for code, name in solutions:
        exec(
            code,
            scope := {"np": np, "sigmoid": expit} | {k: ACTIVATIONS[k] for k in ("sign", "relu")},
        )
        assert verdict(name, scope[name]) == f"✓ {name}: correct.\n"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_known_mistake_gets_its_own_diagnosis(name, verdict):
    for diagnosis, mistake in EXERCISES[name].mistakes.items():
        assert verdict(name, mistake) == f"✗ {name}: {diagnosis}\n  Hint: {EXERCISES[name].hint}\n"


@pytest.mark.parametrize("name", EXERCISES)
def test_stubs_and_nonsense_never_stop_the_notebook(name, verdict):
    assert "not attempted yet" in verdict(name, lambda *_: ...)
    assert "`return` missing" in verdict(name, lambda *_: None)
    assert "ZeroDivisionError" in verdict(name, lambda *_: 1 / 0)
    for nonsense in ["text", 12345, [[1], [2, 3]], np.zeros((9, 9)), {}]:
        assert verdict(name, lambda *_, value=nonsense: value).startswith("✗")


def test_the_wrong_axis_is_recognised_however_it_is_written(verdict):
    assert "which axis" in verdict("softmax_rows", lambda S: np.e**S / sum(np.e**S))


def test_an_answer_cannot_spoil_the_cases(verdict):
    verdict("squared_distance", lambda X: X.fill(0))
    assert verdict("squared_distance", lambda X: [25, 5, 0.25]).startswith("✓")


def test_a_right_answer_that_changes_its_argument_is_sent_back(verdict):
    assert "changes an array" in verdict("squared_distance", lambda X: np.square(X, out=X).sum(1))


def test_a_result_in_place_of_the_function_is_explained():
    with pytest.raises(ValueError, match=r"check\(f\), not"):
        check(3)
