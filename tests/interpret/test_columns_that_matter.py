import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from nnkit import NetworkClassifier, NetworkRegressor, interpret

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(400, 2)), columns=["age", "size"])
X["shop"] = [f"s{k}" for k in rng.integers(30, size=400)]
FOLDS = [(np.arange(200), np.arange(200, 400))]


def fit(network, y):
    words = OneHotEncoder(sparse_output=False, feature_name_combiner="{} = {}".format)
    prepare = make_column_transformer(
        (words, ["shop"]), remainder="passthrough", verbose_feature_names_out=False
    )
    network.set_params(optimizer="adam", epochs=30, random_state=0)
    return make_pipeline(prepare, network).fit(X[:200], y[:200])


def test_noise_gets_nothing_and_the_parts_add_up_to_what_is_explained():
    y = X["age"] + rng.normal(0, 0.4, 400)
    model = fit(NetworkRegressor(), y)
    parts = interpret.importances([model], X, y, FOLDS)
    assert parts.sum() == pytest.approx(model.score(X[200:], y[200:]))
    assert parts["age"] > 0.5 and parts[["shop", "size"]].max() < 0.02


def test_a_memorised_coin_has_no_column_that_matters():
    y = rng.integers(2, size=400)
    model = fit(NetworkClassifier(), y)
    assert model.score(X[:200], y[:200]) > 0.7
    assert not interpret.importances([model], X, y, FOLDS).any()


def test_an_input_that_adds_the_same_to_every_score_does_not_matter():
    y = np.array(list("pqr"))[np.digitize(X["age"], [-0.5, 0.5])]
    model = fit(NetworkClassifier(()), y)
    model[-1].network_.weights[0][:, -1] = 5
    parts = interpret.importances([model], X, y, FOLDS)
    assert parts["size"] == pytest.approx(0, abs=1e-9) and parts["age"] > 0.5
