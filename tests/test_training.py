import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, Ridge

from nnkit import DivergenceError, Network, NetworkClassifier, NetworkRegressor, fit_seeds
from nnkit.datasets import points
from nnkit.losses import OUTPUTS
from nnkit.network import with_ones
from nnkit.optimizers import SGD, Penalty
from nnkit.training import Trainer

OPTIMIZERS = ["sgd", "momentum", "adagrad", "adam"]
X, y = points("moons", n=60, noise=0.5)
pytestmark = pytest.mark.filterwarnings("ignore:.*no better than a constant")  # few steps suffice


def flat(model):
    return np.concatenate([W.ravel() for W in model.network_.weights])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_steps_follow_the_textbook_rule(optimizer):
    net = Network.random([2, 1], seed=3)
    W, m, v = net.weights[0], 0, 0
    for t in range(1, 6):
        G = net.gradients(X, y)[0]
        if optimizer == "sgd":
            W -= 0.1 * G
        elif optimizer == "momentum":
            W -= 0.1 * (m := 0.9 * m + G)
        elif optimizer == "adagrad":
            W -= 0.1 * G / np.sqrt(v := v + G**2)
        else:
            m, v = 0.9 * m + 0.1 * G, 0.999 * v + 0.001 * G**2
            W -= 0.1 * m / (1 - 0.9**t) / np.sqrt(v / (1 - 0.999**t))
    model = NetworkClassifier((), "tanh", optimizer, 0.1, None, 5, random_state=3).fit(X, y)
    np.testing.assert_allclose(flat(model), W.ravel(), atol=1e-5)
    assert model.history_["loss"][-1] == pytest.approx(model.network_.loss(X, y))


@pytest.mark.parametrize("batch_size", [1, 7, 1000, None])
def test_a_seed_reproduces_a_run_at_any_batch_size(batch_size):
    model = NetworkClassifier(epochs=5, batch_size=batch_size)
    a, b, c = (flat(clone(model).set_params(random_state=seed).fit(X, y)) for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.allclose(a, c)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_an_epoch_takes_every_row_once_in_shuffled_batches(form):
    net, order = Network.random([2, 3, 1]), np.random.default_rng(0).permutation(60)
    optimizers = [SGD(np.array(W, order="F"), 0.1) for W in net.weights]
    trainer = Trainer(optimizers, net.theta, OUTPUTS["sigmoid"], Penalty(0, 0, 0))
    trainer.epoch(with_ones(form(X)), y[:, None], np.arange(60), 25, np.random.default_rng(0))
    for batch in np.split(order, [25, 50]):
        for W, G in zip(net.weights, net.gradients(X[batch], y[batch])):
            W -= 0.1 * G
    for W, optimizer in zip(net.weights, optimizers):
        np.testing.assert_allclose(optimizer.W, W)


def test_shuffling_undoes_data_sorted_by_class():
    X, y = points("overlap")
    model = NetworkClassifier((), learning_rate=0.1, batch_size=1, epochs=1, random_state=0)
    assert 0.25 < model.fit(X[y.argsort()], np.sort(y)).predict(X).mean() < 0.75


@pytest.mark.parametrize("penalty", [{}, {"l2": 0.01}, {"l1": 0.01}, {"group_lasso": 0.01}])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_sparse_input_gives_the_dense_result(optimizer, penalty):
    words = sparse.random(60, 40, density=0.05, random_state=0)
    model = NetworkClassifier((4, 3), optimizer=optimizer, epochs=3, random_state=0, **penalty)
    dense = flat(model.fit(words.toarray(), np.arange(60) % 3))
    np.testing.assert_allclose(flat(model.fit(words, np.arange(60) % 3)), dense, atol=1e-8)


def test_sparse_input_is_never_made_dense_and_float32_stays():
    words = sparse.eye(20_000, 300_000, dtype=np.float32, format="csr")  # 24 GB if it were
    model = NetworkClassifier((2,), batch_size=1000, epochs=1).fit(words, np.arange(20_000) % 2)
    assert model.predict_proba(words).dtype == np.float32


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("name", "peer"), [("l1", Lasso(0.15)), ("l2", Ridge(0.15 * 80))])
def test_penalties_reach_scikit_learns_optimum(optimizer, name, peer):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 4))
    y = X @ [1, -0.5, 0.02, 0] + 2
    rate = 0.5 if optimizer == "adagrad" else 0.05
    model = NetworkRegressor((), "tanh", optimizer, rate, None, 400, random_state=0, **{name: 0.3})
    expected = np.r_[peer.fit(X, y).intercept_, peer.coef_]
    np.testing.assert_allclose(flat(model.fit(X, y)), expected, atol=2e-3)
    assert np.array_equal(flat(model) == 0, expected == 0)


def test_group_lasso_kills_whole_neurons_exactly_at_a_stationary_point():
    X, y = points("blobs", n=60)
    model = NetworkClassifier((6,), learning_rate=2, batch_size=None, epochs=2000, random_state=0)
    net = model.set_params(group_lasso=0.05).fit(X, y).network_
    w, g = (np.column_stack([a, b[0, 1:]]) for a, b in (net.weights, net.gradients(X, y)))
    alive = w.any(axis=1)
    assert 0 < alive.sum() < 6 and model.score(X, y) == 1
    pull = 0.05 * w[alive] / np.linalg.norm(w[alive], axis=1, keepdims=True)
    np.testing.assert_allclose(g[alive], -pull, atol=1e-3)


def test_tolerance_stops_once_the_loss_has_stalled():
    losses = NetworkClassifier(tol=0.01, patience=3, random_state=0).fit(X, y).history_["loss"]
    assert 3 < len(losses) < 100 and max(-np.diff(losses)[-3:]) <= 0.01


def test_validation_stops_and_restores_the_best_epoch():
    model = NetworkClassifier((16,), optimizer="adam", validation_fraction=0.3, random_state=0)
    history, kept = model.fit(X, y).history_, flat(model)
    best = np.argmin(history["validation_loss"]) + 1
    assert len(history["loss"]) == best + model.patience < model.epochs
    assert np.array_equal(flat(model.set_params(epochs=best).fit(X, y)), kept)


@pytest.mark.parametrize(
    "model",
    [
        NetworkClassifier((5, 3), epochs=8, batch_size=7),
        NetworkClassifier(optimizer="adam", epochs=60, validation_fraction=0.3, patience=2),
        NetworkClassifier(optimizer="adagrad", epochs=8, group_lasso=0.02, l1=0.01, l2=0.01),
        NetworkRegressor(optimizer="momentum", learning_rate=0.01, tol=0.01, patience=2),
    ],
)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_seeds_together_equal_seeds_alone(model, form, monkeypatch):
    monkeypatch.setattr(
        "nnkit._fitting.together.INPUTS_AT_ONCE", 3 * (X.size + y.size)
    )  # 3 seeds, then 1
    for seed, together in zip(
        [4, 0, 9, 2], fit_seeds(model, form(X), y, [4, 0, 9, 2]), strict=True
    ):
        alone = clone(model).set_params(random_state=seed).fit(form(X), y)
        np.testing.assert_allclose(flat(together), flat(alone), atol=1e-9)
        np.testing.assert_allclose(together.history_["loss"], alone.history_["loss"])
        np.testing.assert_allclose(together.predict(X), alone.predict(X))
    assert not hasattr(model, "network_")


def test_staged_fit_starts_from_the_seeds_random_network_and_ends_as_fit():
    model = NetworkClassifier((3,), epochs=4, random_state=5)
    stages = [flat(stage) for stage in model.staged_fit(X, y)]
    assert len(stages) == 5 and np.array_equal(stages[-1], flat(clone(model).fit(X, y)))
    assert np.array_equal(stages[0][:9], Network.random([2, 3, 1], seed=5).weights[0].ravel())


def test_divergence_names_the_remedy():
    with pytest.raises(DivergenceError, match="diverged in epoch 1.*Lower learning_rate"):
        NetworkRegressor(learning_rate=1e3, random_state=0).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="diverges.*Lower learning_rate"):
        NetworkClassifier(learning_rate=1e3, epochs=5, random_state=0).fit(X, y)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_history_covers_every_example_when_measured_in_blocks(form, monkeypatch):
    monkeypatch.setattr("nnkit._fitting.measuring.MEASURED_AT_ONCE", 50)
    for model in fit_seeds(NetworkClassifier((1,), epochs=2), form(X), y, [0, 1]):
        assert model.history_["loss"][-1] == pytest.approx(model.network_.loss(X, y))
        assert model.history_["accuracy"][-1] == pytest.approx(model.score(X, y))


def test_memory_does_not_grow_with_examples_times_words():
    def peak(size):
        words = sparse.eye(size, 10 * size, dtype=np.float32, format="csr")
        tracemalloc.start()
        NetworkClassifier((2,), batch_size=None, epochs=1).fit(words, np.arange(size) % 2)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(100_000) < 12 * peak(10_000)


def test_seeds_together_round_exactly_as_seeds_alone():
    """A long run can blow the last digit up into another model."""
    model = NetworkClassifier((8, 8), optimizer="adam", epochs=20, random_state=1)
    assert np.array_equal(flat(fit_seeds(model, X, y, range(40))[1]), flat(model.fit(X, y)))


@pytest.mark.parametrize("size", [1e-9, 1, 1e4])
def test_a_step_of_a_tanh_network_is_its_exact_gradient_at_any_size_of_signal(size):
    model = NetworkClassifier((5, 3), "tanh", "sgd", 0.5, None, 1, random_state=0)
    net = Network.random([2, 5, 3, 1], seed=0, scale=size)
    assert model.set_params(initial_scale=size).fit(X, y).network_.activation == "tanh"
    for W, G, after in zip(net.weights, net.gradients(X, y), model.network_.weights, strict=True):
        np.testing.assert_allclose(after, W - 0.5 * G, rtol=1e-11, atol=1e-15)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_measuring_less_often_thins_the_history_and_changes_no_step(form):
    often = NetworkClassifier(epochs=10, random_state=0).fit(form(X), y)
    seldom = clone(often).set_params(measure_every=4).fit(form(X), y)
    assert np.array_equal(flat(seldom), flat(often))
    assert seldom.history_ == {name: [v[3], v[7], v[9]] for name, v in often.history_.items()}


@pytest.mark.parametrize("stop", [{"tol": 0.01}, {"validation_fraction": 0.3}], ids=str)
def test_measuring_less_often_stops_at_the_same_epoch(stop):
    often = NetworkClassifier(learning_rate=0.5, patience=2, random_state=0, **stop).fit(X, y)
    seldom = clone(often).set_params(measure_every=7).fit(X, y)
    assert np.array_equal(flat(seldom), flat(often)) and seldom.history_ == often.history_


def test_measuring_less_often_still_reports_divergence():
    with pytest.raises(DivergenceError, match="diverged by epoch 7"):
        NetworkRegressor(learning_rate=1e3, measure_every=7, random_state=0).fit(X, y)
    with pytest.raises(ValueError, match="measure_every must be a whole number, 1 or more"):
        NetworkClassifier(measure_every=0).fit(X, y)


def test_a_model_pickled_without_measure_every_opens_and_trains_on():
    model = NetworkClassifier(epochs=3, random_state=0).fit(X, y)
    del model.measure_every
    opened = pickle.loads(pickle.dumps(model))
    assert opened.get_params()["measure_every"] == 1
    assert np.array_equal(flat(clone(opened).fit(X, y)), flat(model))
