import math
import pickle

import numpy as np
import pytest

from nnkit import ACTIVATIONS

LECTURE = {
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "tanh": lambda x: math.sinh(x) / math.cosh(x),
    "relu": lambda x: max(0, x),
    "gelu": lambda x: x / 2 * (1 + math.erf(x / math.sqrt(2))),
    "softplus": lambda x: math.log(1 + math.exp(x)),
    "elu": lambda x: x if x > 0 else math.exp(x) - 1,
    "leaky_relu": lambda x: x if x >= 0 else 0.01 * x,
    "prelu": lambda x: x if x >= 0 else 0.25 * x,
    "identity": lambda x: x,
    "sign": lambda x: 1 if x >= 0 else -1,
}


@pytest.mark.parametrize("name", LECTURE)
def test_is_the_lectures_formula_with_its_slope(name):
    theta, s = ACTIVATIONS[name], np.linspace(-4, 4, 40)
    assert np.allclose(theta(range(-3, 4)), [LECTURE[name](x) for x in range(-3, 4)])
    assert np.allclose(theta.derivative(s), (theta(s + 1e-6) - theta(s - 1e-6)) / 2e-6, atol=1e-7)


@pytest.mark.parametrize("theta", ACTIVATIONS.values(), ids=repr)
def test_huge_signals_stay_finite_and_keep_their_type(theta):
    s = np.float32([-1000, 0, 1000])
    for values in theta(s), theta.derivative(s):
        assert np.isfinite(values).all() and values.dtype == np.float32


def test_alpha_makes_a_new_activation_that_pickles():
    theta = pickle.loads(pickle.dumps(ACTIVATIONS["prelu"].with_alpha(0.5)))
    assert (theta(-2), theta.derivative(-2), ACTIVATIONS["prelu"](-2)) == (-1, 0.5, -0.5)
    with pytest.raises(ValueError, match="tanh has no α"):
        ACTIVATIONS["tanh"].with_alpha(1)
