"""A fit that comes to nothing says so, and one that fails leaves no half of a model."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nnkit import NetworkClassifier, NetworkRegressor, SoftmaxRegression, fit_seeds
from nnkit.datasets import points
from nnkit.optimizers import SGD

X, y = points("circle", n=100)


@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_wine])
def test_unscaled_data_get_a_warning_whose_remedy_works(load):
    X, y = load(return_X_y=True)
    model = NetworkClassifier(epochs=30, random_state=0)
    with pytest.warns(ConvergenceWarning, match="no better than a constant.*StandardScaler"):
        model.fit(X, y)
    assert make_pipeline(StandardScaler(), model).fit(X, y).score(X, y) > 0.95


NORMAL = np.random.default_rng(0).normal(size=(200, 3))
TOTAL = NORMAL.sum(axis=1) / 2


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(("mean", "spread"), [(45, 15), (0, 50), (7, 1), (1.7, 0.1), (0, 0.001)])
def test_one_unscaled_column_is_named_even_if_the_fit_beats_a_constant(mean, spread, form):
    X = form(NORMAL * [1, spread, 1] + [0, mean, 0])
    for model, y in [(NetworkClassifier, TOTAL > 0), (NetworkRegressor, TOTAL)]:
        with pytest.warns(ConvergenceWarning, match=r"unscaled.*X\[:, 1\]"):
            model(optimizer="adam", batch_size=None, epochs=30, random_state=0).fit(X, y)


@pytest.mark.parametrize("size", [0.03, 500])
def test_so_are_unscaled_targets(size):
    with pytest.warns(ConvergenceWarning, match="size of y"):
        NetworkRegressor(epochs=20, random_state=0).fit(NORMAL, size * TOTAL)


def test_rare_categories_constants_pixels_and_counts_are_not_unscaled():
    rare, rng = np.arange(200) == 0, np.random.default_rng(0)
    counts = rng.poisson(15 / np.arange(1, 1001), (200, 1000))
    for more in (rare, ~rare, rare / 16, np.full(200, 0.1), counts, counts / 100):
        X = np.column_stack([NORMAL, more])
        for form in (np.float32, sparse.csr_array):
            NetworkClassifier(8, "tanh", "adam", 0.02, 50, 10, random_state=0).fit(
                form(X), TOTAL > 0
            )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"hidden": ()}, "is linear"),
        ({"activation": "identity"}, "is linear"),
        ({"initial_scale": 0}, "initial_scale=1"),
        ({"group_lasso": 1}, "Lower group_lasso"),
        ({"l2": 5}, "Lower l2"),
        ({"learning_rate": 1e-4}, "more epochs"),
    ],
    ids=str,
)
def test_the_likely_cause_is_named(settings, cause):
    with pytest.warns(ConvergenceWarning, match=f"constant.*{cause}"):
        NetworkClassifier(epochs=40, random_state=0, **settings).fit(np.r_[X, -X], np.r_[y, y])


def test_a_regressor_and_many_seeds_warn_too():
    with pytest.warns(ConvergenceWarning, match="the mean of y.*size of y"):
        NetworkRegressor(epochs=30, random_state=0).fit(*datasets.load_diabetes(return_X_y=True))
    with pytest.warns(ConvergenceWarning, match="For 3 of 3 seeds") as caught:
        fit_seeds(NetworkClassifier(epochs=5, initial_scale=0), X, y, range(3))
    assert len(caught) == 1


def test_good_probabilities_of_a_rare_class_get_no_warning():
    x = np.repeat([[-1.0], [1.0]], 200, axis=0)
    rare = np.r_[np.zeros(200), np.arange(200) % 4 == 0]
    assert not NetworkClassifier(epochs=20, random_state=0).fit(x, rare).predict(x).any()


class Interrupted(SGD):
    def step(self, G):
        raise KeyboardInterrupt


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize(
    "trouble", [{"epochs": 0}, {"learning_rate": 1e30}, {"optimizer": Interrupted}], ids=str
)
def test_a_fit_that_fails_leaves_the_model_as_it_was(trouble, staged):
    def fail(model):
        other = np.column_stack([X, X]), np.array(["b", "a"])[y]
        with pytest.raises((ValueError, KeyboardInterrupt)):
            list(model.staged_fit(*other)) if staged else model.fit(*other)
        return model

    with pytest.raises(NotFittedError):
        fail(NetworkClassifier(**trouble)).predict(X)
    model = NetworkClassifier(learning_rate=0.3, epochs=30, random_state=0).fit(X, y)
    before = model.predict(X)
    assert np.array_equal(fail(model.set_params(**trouble)).predict(X), before)
    assert len(model.history_["loss"]) == 30


def test_softmax_regression_stays_whole_too():
    model = SoftmaxRegression().fit(X, y)
    with pytest.raises(ValueError, match="only one class"):
        model.fit(X[:, :1], np.full(100, 7))
    assert set(model.predict(X)) == {0, 1}


def test_a_warm_start_goes_on_and_refuses_other_labels_or_columns():
    table = pd.DataFrame(X, columns=["a", "b"])
    model = NetworkClassifier(learning_rate=0.3, epochs=30, warm_start=True, random_state=0)
    last = model.fit(table, y).history_["loss"][-1]
    assert model.fit(table, y).history_["loss"][0] < 1.2 * last
    with pytest.raises(ValueError, match=r"labels \[0, 1\].*\[1, 2\].*warm_start=False"):
        model.fit(table, y + 1)
    with pytest.raises(ValueError, match="the columns"):
        model.fit(table[["b", "a"]], y)
    assert model.score(table, y) > 0.9


@pytest.mark.parametrize("seed", range(10))
def test_the_validation_split_takes_its_share_of_each_class_and_never_a_whole_one(seed):
    labels = np.repeat([0, 1, 2, 3], [80, 17, 2, 1])
    model = NetworkClassifier((), validation_fraction=0.5, initial_scale=0, random_state=seed)
    model.set_params(batch_size=None, learning_rate=1)
    # With no input to go by, the first step moves each bias to its class's share of the training.
    stages = model.staged_fit(np.zeros((100, 1)), labels)
    next(stages)
    counts = 50 * (next(stages).network_.weights[0][:, 0] + 0.25)
    assert np.allclose(counts[2:], 1) and abs(counts[0] - 40) < 1.01


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("C", [1, np.inf])
def test_timestamps_are_as_good_as_small_numbers(C, form):
    X, y = points("three", noise=1)
    X = np.column_stack([X, X[:, 0] > 0])
    late = form(X + [1.7e9, 1.7e9, 0])
    expected = SoftmaxRegression(C).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        SoftmaxRegression(C).fit(late, y).predict_proba(late), expected, atol=1e-4
    )
    assert late[0, 0] == X[0, 0] + 1.7e9
