import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from nnkit import ACTIVATIONS, Network
from nnkit.losses import labels_of

rng = np.random.default_rng(0)
X = rng.normal(size=(7, 3)) * (rng.random((7, 3)) < 0.7)
LABELS = {
    "identity": (2, rng.normal(size=(7, 2))),
    "sigmoid": (1, np.arange(7) % 2),
    "softmax": (4, np.arange(7) % 4),
}


@pytest.mark.parametrize("hidden", [[], [4, 3, 2]])
@pytest.mark.parametrize("output", LABELS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_agree_with_finite_differences(activation, output, hidden):
    width, y = LABELS[output]
    net = Network.random([3, *hidden, width], activation, output, seed=1)
    for W, G, from_sparse in zip(
        net.weights, net.gradients(X, y), net.gradients(sparse.coo_matrix(X), y), strict=True
    ):
        measured = np.empty_like(W)
        for index, w in np.ndenumerate(W.copy()):
            W[index] = w + 1e-6
            up = net.loss(X, y)
            W[index] = w - 1e-6
            measured[index] = (up - net.loss(X, y)) / 2e-6
            W[index] = w
        np.testing.assert_allclose(G, measured, atol=1e-7)
        np.testing.assert_allclose(from_sparse, G, atol=1e-12)


def test_forward_by_hand():
    net = Network([[[1, 2, 0], [0, 1, -1]], [[0.5, 1, 3]]], "relu", "identity")
    s, o = net.forward([[1, 2]])
    assert [a.tolist() for a in s] == [[[3, -1]], [[3.5]]]
    assert [a.tolist() for a in o] == [[[1, 1, 2]], [[1, 3, 0]], [[3.5]]]
    assert net.loss([[1, 2], [1, 2]], [1.5, 3.5]) == 2
    assert repr(net) == "Network(2-2-1, relu, identity output)"


@pytest.mark.parametrize(
    ("W", "output", "expected"),
    [
        ([[0, 1]], "sigmoid", 1000),
        ([[0, 0], [0, 1]], "softmax", 1000),
        ([[0, 1]], "identity", 1001000.5),
    ],
)
def test_signals_of_a_thousand_give_the_exact_loss(W, output, expected):
    net, X, y = Network([W], output=output), [[1000], [-1000]], [0, 1]
    assert net.loss(X, y) == expected
    assert np.isfinite(net.gradients(X, y)[0]).all()


def test_a_network_owns_its_weights():
    W = np.ones((1, 3))
    Network([W]).weights[0][:] = 0
    assert W.all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net: net([[1, np.nan, 2]]), "X contains NaN"),
        (lambda net: net([1, 2, 3]), r"shape \(3,\).*pass \[x\]"),
        (lambda net: net([[1, 2]]), r"needs \(examples, 3\)"),
        (lambda net: net([["a", "b", "c"]]), "must hold numbers"),
        (lambda net: net.loss(X, [0, 1]), r"y has shape \(2,\) but needs \(7,\)"),
        (lambda net: net.loss(X, -np.ones(7)), r"y holds -1.*\[0, 1\]"),
        (lambda _: Network.random([3, 2], output="softmax").loss(X, np.arange(7)), "y holds 2"),
        (
            lambda _: Network([[[0, 1, 1, 1]]], output="sign").gradients(X, np.ones(7)),
            "no gradient",
        ),
        (lambda _: Network([np.ones((4, 3)), np.ones((1, 4))]), r"W\(2\).*needs 5 columns"),
        (lambda _: Network([[1, 2, 3]]), "list of matrices"),
        (lambda _: Network.random([2, 1], "Tanh"), "Choose one of: sigmoid, tanh"),
        (lambda _: Network.random([2, 0, 1]), "layer sizes"),
        (lambda _: Network.random([2]), "from inputs to outputs"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call(Network.random([3, 2, 1]))


def test_importing_loads_no_drawing_library():
    code = "import sys, nnkit; nnkit.text; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_scikit_learn_is_loaded_with_the_first_estimator():
    code = """import sys, nnkit
print("sklearn" in sys.modules)
from nnkit import *
print("sklearn" in sys.modules, fit_seeds is nnkit.estimators.fit_seeds)"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["False", "True", "True"]


def test_a_perceptrons_loss_is_its_share_of_mistakes():
    assert Network([[[0, 1]]], output="sign").loss([[-1], [0], [1], [2]], [-1, 1, 1, -1]) == 0.25


@pytest.mark.parametrize(
    ("W", "output"), [([[0, 1]], "sigmoid"), ([[0, 1]], "sign"), ([[0, 0], [0.1, 1]], "softmax")]
)
def test_outputs_and_signals_of_every_kind_give_class_numbers(W, output):
    net, X = Network([W], output=output), [[-0.3], [0], [0.3]]
    assert labels_of(net(X)).tolist() == [0, 1, 1]
    assert labels_of(net.scores(X), threshold=0).tolist() == [0, 1, 1]
