"""An activation or an optimizer that a student wrote works wherever a built-in one does."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from nnkit import ACTIVATIONS, Activation, Network, NetworkClassifier, fit_seeds, interpret, widgets
from nnkit.datasets import points
from nnkit.optimizers import OPTIMIZERS, SGD

X, y = points("moons", n=60)
QUICK = {"learning_rate": 0.1, "epochs": 10, "random_state": 0}


def scaled_tanh(name):
    return Activation(name, lambda s: 1.7 * np.tanh(s / 2), lambda s: 0.85 / np.cosh(s / 2) ** 2)


def flat(model):
    return np.concatenate([W.ravel() for W in model.network_.weights])


@pytest.mark.parametrize("name", ["tanh", "sign", "mine"])
def test_a_step_follows_the_function_whatever_its_name(name):
    net = Network.random([2, 3, 1], scaled_tanh(name))
    model = NetworkClassifier((3,), net.theta, "sgd", 1, None, 1, random_state=0)
    *_, model = model.staged_fit(X, y)
    loss, W = net.loss(X, y), net.weights[0]
    step = W[1, 2] - model.network_.weights[0][1, 2]
    assert net.gradients(X, y)[0][1, 2] == pytest.approx(step)
    W[1, 2] += 1e-7
    assert (net.loss(X, y) - loss) / 1e-7 == pytest.approx(step, rel=1e-4)


def test_formulas_may_take_s_alone_or_with_alpha():
    assert Activation("sine", np.sin, np.cos).derivative([0]) == [1]
    assert Activation("times", lambda s, a: a * s, lambda s, a: a + 0 * s, 2).with_alpha(5)(3) == 15


def test_a_wrong_or_flat_derivative_is_pointed_out():
    with pytest.warns(UserWarning, match="derivative of mine is not its slope"):
        wrong = Activation("mine", np.tanh, lambda s: 1 - np.tanh(s))
        next(NetworkClassifier(activation=wrong).staged_fit(X, y))
    with pytest.raises(ValueError, match="floor is flat"):
        NetworkClassifier(activation=Activation("floor", np.floor, np.zeros_like)).fit(X, y)


@pytest.mark.parametrize("name", ["tanh", "mine"])
def test_an_activation_survives_seeds_folds_and_pickling(name):
    model = NetworkClassifier(activation=scaled_tanh(name), **QUICK)
    assert np.array_equal(flat(fit_seeds(model, X, y, [1, 0])[1]), flat(model.fit(X, y)))
    assert cross_val_score(model, X, y, cv=2).min() > 0.7
    assert np.array_equal(pickle.loads(pickle.dumps(model)).network_(X), model.network_(X))


@pytest.mark.parametrize("theta", [ACTIVATIONS["elu"], scaled_tanh("mine")], ids=repr)
def test_pickles_name_the_module_that_older_ones_name(theta):
    assert pickle.dumps(theta, 0).startswith(b"cnnkit.activations\n_by_")


def test_a_registered_activation_is_offered_and_travels_with_its_model(monkeypatch):
    monkeypatch.setitem(ACTIVATIONS, "mine", scaled_tanh("mine"))
    model = widgets.playground(activation="mine", epochs=10).model
    assert model.network_.theta(99) == 1.7
    assert "<b>0.850</b>" in widgets.activation(activation="mine", s=0).caption.value
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).network_.theta(99))"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(model))
    assert float(printed) == 1.7


@pytest.mark.parametrize("other", [scaled_tanh("tanh"), ACTIVATIONS["relu"]])
def test_replacing_a_name_changes_only_later_fits(monkeypatch, other):
    model = NetworkClassifier(2, **QUICK).fit(X, y)
    before, stored = model.network_(X), pickle.dumps(model)
    monkeypatch.setitem(ACTIVATIONS, "tanh", other)
    for net in (model.network_, pickle.loads(stored).network_, interpret.permute(model, [1, 0])):
        np.testing.assert_allclose(net(X), before)
    assert next(interpret.narrowing(model, X, y)).network_.theta(99) == 1
    later = clone(model).fit(X, y)
    monkeypatch.undo()
    assert later.network_.theta == other


def test_symmetries_go_by_the_function():
    lifted = Activation("relu", lambda s: 3 * expit(s) + 1, lambda s: 3 * expit(s) * expit(-s))
    net = Network.random([2, 3, 1], lifted)
    assert np.allclose(interpret.flip(net, [0, 2])(X), net(X))
    with pytest.raises(ValueError, match="Scaling would change"):
        interpret.rescale(net, [1, 2, 3])
    net = Network.random([2, 3, 1], Activation("tanh", np.abs, np.sign))
    assert np.allclose(interpret.rescale(net, [1, 2, 3])(X), net(X))
    with pytest.raises(ValueError, match="Flipping would change"):
        interpret.flip(net, [0])


class RMSProp(SGD):
    def __init__(self, W, eta):
        super().__init__(W, eta / 5)
        self.v = np.zeros_like(W)

    def step(self, G):
        self.v = 0.9 * self.v + 0.1 * G**2
        self.W -= self.eta * G / np.sqrt(self.v + 1e-8)


class Decaying(SGD):
    """It moves weights whose gradient is 0, and it does not work in place."""

    def step(self, G):
        self.W = 0.99 * self.W - self.eta * G


class Normalised(SGD):
    def step(self, G):
        self.W -= self.eta * G / np.linalg.norm(G)


@pytest.mark.parametrize("optimizer", [RMSProp, Decaying, Normalised])
def test_an_optimizer_gives_one_model_for_dense_input_sparse_input_and_many_seeds(optimizer):
    words = np.column_stack([X, np.eye(60)])
    model = NetworkClassifier(optimizer=optimizer, l1=1e-4, **QUICK).fit(words, y)
    assert model.score(words, y) > 0.8
    for other in (
        clone(model).fit(sparse.csr_array(words), y),
        fit_seeds(model, words, y, [1, 0])[1],
        pickle.loads(pickle.dumps(model)),
    ):
        np.testing.assert_allclose(flat(other), flat(model), atol=1e-8)


def test_a_registered_optimizer_is_offered(monkeypatch):
    monkeypatch.setitem(OPTIMIZERS, "mine", Decaying)
    panel = widgets.playground(optimizer="mine", epochs=10)
    by_class = clone(panel.model).set_params(optimizer=Decaying).fit(*panel.train)
    np.testing.assert_allclose(flat(panel.model), flat(by_class))


class Misnamed(SGD):
    def update(self, G):
        self.W -= 2 * self.eta * G


class Returning(SGD):
    def step(self, G):
        return self.W - self.eta * G


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"optimizer": Misnamed}, "step, not update"),
        ({"optimizer": Returning, "initial_scale": 0.001}, "must change self.W"),
        ({"activation": np.sin}, "derivative too"),
        ({"activation": Activation("mine", lambda s: max(0, s), np.sign)}, "whole array"),
    ],
)
def test_the_usual_slips_are_named(slip, message):
    with pytest.raises((ValueError, UserWarning), match=message):
        NetworkClassifier(**QUICK | slip).fit(X, np.arange(60) % 4 == 0)
