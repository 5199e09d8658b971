"""`interpret` takes other libraries' models, with the inputs and labels that they take."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import preprocessing as scalers
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge, SGDClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from nnkit import Network, NetworkClassifier, interpret, plots, text, widgets
from nnkit.datasets import points

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
PLANE, THREE = points("three", n=90)
X = pd.DataFrame(PLANE * [100, 0.1] + [500, 3], columns=["mass", "length"])
y = THREE + 1


def mlp(kind=MLPClassifier, hidden=(4,), **settings):
    return kind(
        hidden_layer_sizes=hidden, learning_rate_init=0.05, max_iter=40, random_state=0, **settings
    )


@pytest.fixture(scope="module")
def model():
    return make_pipeline(scalers.StandardScaler(), mlp()).fit(X, y)


@pytest.mark.parametrize("labels", [y, y > 1], ids=["three", "two"])
@pytest.mark.parametrize(
    "steps",
    [
        [scalers.StandardScaler(), NetworkClassifier(epochs=3)],
        [scalers.StandardScaler(with_mean=False), mlp(hidden=(4, 3), activation="logistic")],
        [scalers.MinMaxScaler(), "passthrough", scalers.RobustScaler(), mlp()],
        [scalers.MaxAbsScaler(), make_pipeline(LogisticRegression())],
        [scalers.StandardScaler(with_std=False), mlp(MLPRegressor, activation="tanh")],
        [Ridge()],
    ],
)
def test_the_network_gives_the_models_outputs_on_raw_inputs(steps, labels):
    model = make_pipeline(*steps).fit(X, labels)
    h = interpret.as_network(model)(X)
    theirs = getattr(model, "predict_proba", model.predict)(X).reshape(len(X), -1)
    np.testing.assert_allclose(h, theirs[:, -h.shape[1] :], atol=1e-9)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (RandomForestClassifier(2), "RandomForestClassifier"),
        (make_pipeline(scalers.StandardScaler(), SGDClassifier("log_loss")), "SGDClassifier"),
        (make_pipeline(scalers.StandardScaler(), PoissonRegressor()), "PoissonRegressor"),
        (LinearSVC(), "LinearSVC"),
        (make_pipeline(scalers.PolynomialFeatures(), mlp()), "PolynomialFeatures"),
        (make_pipeline(scalers.MinMaxScaler(clip=True), mlp()), "MinMaxScaler"),
    ],
)
def test_what_cannot_be_converted_exactly_is_refused_by_name(model, name):
    with pytest.raises(ValueError, match=f"^{name} cannot"):
        interpret.as_network(model.fit(X, y))
    with pytest.raises(ValueError, match="not fitted"):
        interpret.as_network(mlp())


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_is_no_reason_to_refuse(dtype):
    X, y = load_iris(return_X_y=True)
    for iterations in (100, 1000):
        model = LogisticRegression(max_iter=iterations).fit(X.astype(dtype), y)
        np.testing.assert_allclose(interpret.as_network(model)(X), model.predict_proba(X))
    for steps in ([Ridge()], [scalers.RobustScaler(), Ridge()], [scalers.MinMaxScaler(), Ridge()]):
        model = make_pipeline(*steps).fit(X.astype(dtype), 1e13 * (y + 50))
        np.testing.assert_allclose(interpret.as_network(model)(X)[:, 0], model.predict(X))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (LogisticRegression, {}),
        (MLPClassifier, {"max_iter": 5, "random_state": 0}),
        (NetworkClassifier, {"epochs": 2, "random_state": 0}),
        (Pipeline, {"steps": [("last", LogisticRegression())]}),
    ],
)
def test_a_subclass_is_taken_only_if_it_answers_as_its_weights_do(kind, settings):
    class Smoothed(kind):
        share = 0

        def predict_proba(self, X):
            return (1 - self.share) * super().predict_proba(X) + self.share / 3

    model = Smoothed(**settings).fit(PLANE, y)
    np.testing.assert_allclose(interpret.as_network(model)(PLANE), model.predict_proba(PLANE))
    model.share = 0.001
    with pytest.raises(ValueError, match="^Smoothed cannot"):
        interpret.as_network(model)


def test_columns_go_by_name_and_labels_by_value(model):
    expected = interpret.shapley(interpret.as_network(model), X.to_numpy(), THREE)
    turned = X[["length", "mass"]]
    np.testing.assert_allclose(interpret.shapley(model, turned, y), expected)
    for f in (interpret.contributions, interpret.attributions, interpret.hidden_outputs):
        np.testing.assert_array_equal(f(model, turned), f(model, X.to_numpy()))
    disguised = interpret.match(model, model, turned)
    assert np.array_equal(disguised.weights[0], interpret.as_network(model).weights[0])
    with pytest.raises(ValueError, match="the model needs \\['mass', 'length'\\]"):
        interpret.hidden_outputs(model, X.rename(columns={"mass": "weight"}))
    with pytest.raises(ValueError, match=r"y holds 4.*\[1, 2, 3\]"):
        interpret.shapley(model, X, y + 1)
    two = make_pipeline(scalers.StandardScaler(), mlp()).fit(X, y > 1)
    assert interpret.extract_rule(two, X).fidelity(two, turned) > 0.9


def test_a_mask_is_a_mask(model):
    for mask in ([False, False, True, True], np.arange(4) > 1):
        assert interpret.live_neurons(interpret.ablate(model, mask))[0].tolist() == [0, 1]
    with pytest.raises(ValueError, match="needs 4 entries"):
        interpret.ablate(model, [True, False])


def test_narrowing_pictures_and_the_panel_take_it_too(model):
    narrow = next(m for m in interpret.narrowing(model, X, y) if m[-1].hidden[0] <= 3)
    assert narrow.score(X, y) > 0.9 < interpret.fewest_neurons(model, X, y, 0.2).score(X, y) + 0.2
    plots.network(ax := Figure().add_subplot(), model)
    assert {"mass", "length"} <= {label.get_text() for label in ax.texts}
    panel = widgets.ablation(model, X, y, neuron1=False)
    loss = interpret.ablate(model, [1], X, by="mean").loss(X, THREE)
    assert f"With neuron 1 off, the loss is <b>{loss:.3f}" in panel.caption.value
    assert widgets.ablation(mlp(MLPRegressor, (40,)).fit(PLANE, y), PLANE, y).error is None


def test_words_take_another_librarys_network(sample):
    model = make_pipeline(text.bag_of_words(), mlp(activation="tanh")).fit(
        sample.texts, sample.labels
    )
    parts = interpret.integrated_gradients(model, "great food")
    np.testing.assert_allclose(parts.shares.sum() + parts.baseline, parts.scores, atol=1e-6)
    assert interpret.embeddings(model).shape[1] == 4 and widgets.review(model).error is None


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("sizes", [[2, 1], [2, 4, 1], [2, 5, 4, 3]])
def test_attributions_are_slopes_and_add_up(sizes, activation):
    net, baseline = Network.random(sizes, activation, scale=2), np.array([0.5, -1])
    slopes = interpret.attributions(net, PLANE, "gradient")
    assert slopes.shape == ((90, 2) if sizes[-1] == 1 else (90, 2, 3))
    nudged = (net.scores(PLANE + [0, 1e-7]) - net.scores(PLANE)) / 1e-7
    np.testing.assert_allclose(slopes[:, 1], nudged.squeeze(), atol=1e-4)
    total = interpret.attributions(net, PLANE, baseline=baseline).sum(axis=1)
    change = (net.scores(PLANE) - net.scores([baseline])).squeeze()
    np.testing.assert_allclose(total, change, atol=0.003 * abs(change).max())


@pytest.mark.parametrize("sizes", [[2, 200], [2, 3, 200]])
def test_attributions_of_many_outputs_need_little_more_room_than_the_result(sizes):
    tracemalloc.start()
    slopes = interpret.attributions(Network.random(sizes), PLANE, "gradient")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert slopes.shape == (90, 2, 200) and peak < 10 * slopes.nbytes


def test_attributions_say_when_they_cannot_add_up():
    with pytest.warns(UserWarning, match="nearer to the data"):
        interpret.attributions(Network([[[-1e7, 3e7]], [[0, 1]]]), [[1]])


def test_a_probe_reads_what_is_there_and_on_held_out_examples():
    net = Network([[[0, 1, 0]], [[0, 1]]])  # its one neuron sees x₁ alone
    assert interpret.probe(net, PLANE, PLANE[:, 0] > 0) > 0.9
    assert interpret.probe(net, PLANE, THREE) < interpret.probe(net, PLANE, THREE, layer=0)
    noise = np.random.default_rng(0).normal(size=(90, 200))
    assert interpret.probe(Network.random([200, 200, 1]), noise, THREE) < 0.5
