import os
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from nnkit import ACTIVATIONS, Activation, NetworkClassifier, cached, text
from nnkit.datasets import points
from nnkit.optimizers import OPTIMIZERS, SGD, Adam

X, y = points("blobs", n=40)


@pytest.fixture
def fits(monkeypatch):
    """The fits that really ran."""
    ran, fit = [], NetworkClassifier.fit
    monkeypatch.setattr(NetworkClassifier, "fit", lambda *args: ran.append(1) or fit(*args))
    return ran


def network(**settings):
    return NetworkClassifier(**{"epochs": 9, "random_state": 0} | settings)


def fit(X=X, y=y, **settings):
    model = network(**settings)
    assert cached(model).fit(X, y) is model
    return model.predict_proba(X)


def test_only_the_same_fit_is_loaded(fits):
    assert np.array_equal(fit(), fit()) and len(fits) == 1
    fit(X=X + 1e-9), fit(y=1 - y), fit(random_state=1), fit(warm_start=True), fit(warm_start=True)
    for k in (1, 2):
        fit(activation=Activation("mine", lambda s, k=k: k * s, lambda s, k=k: k + 0 * s))
    assert len(fits) == 8


def tanh(k):
    return Activation("mine", lambda s: np.tanh(k * s), lambda s: k / np.cosh(k * s) ** 2)


class Mine(SGD):
    def step(self, G):
        self.W -= self.eta * G / 2


@pytest.mark.parametrize(
    ("setting", "name", "versions"),
    [
        ("activation", "mine", [tanh(1), tanh(2)]),
        ("activation", "tanh", [ACTIVATIONS["tanh"], ACTIVATIONS["relu"], tanh(2)]),
        ("optimizer", "sgd", [SGD, Adam, Mine]),
    ],
)
def test_a_name_means_what_it_means_now(fits, monkeypatch, setting, name, versions):
    for version in versions:
        monkeypatch.setitem(ACTIVATIONS if setting == "activation" else OPTIMIZERS, name, version)
        expected = network(**{setting: version}).fit(X, y).predict_proba(X)
        assert np.array_equal(fit(**{setting: name}), expected)


def test_a_mended_class_in_a_module_is_used(fits, monkeypatch):
    fit(optimizer=Mine)
    monkeypatch.setattr(Mine, "step", SGD.step)
    assert np.array_equal(fit(optimizer=Mine), fit())


def test_no_seed_is_a_new_seed_each_time(fits):
    assert not np.array_equal(fit(random_state=None), fit(random_state=None))


def test_whatever_may_not_repeat_is_simply_fitted(fits, tmp_path):
    class Local(NetworkClassifier):
        pass

    for model in [
        Local(epochs=9, random_state=0),
        make_pipeline(FunctionTransformer(lambda X: X), network()),
        make_pipeline(SelectKBest(mutual_info_classif, k=2), network()),
        GridSearchCV(network(), {"optimizer": [Mine]}, cv=2),
        GridSearchCV(network(), {}, cv=KFold(2, shuffle=True)),
    ]:
        assert cached(model).fit(X, y).score(X, y) > 0.9
    assert not list(tmp_path.rglob("output.pkl"))


def test_a_hit_fits_the_pipelines_own_steps_and_forgets_their_last_fit(fits):
    first = cached(make_pipeline(StandardScaler(), network())).fit(X, y)
    scaler, last = StandardScaler().fit(X + 5), network()
    scaler.feature_names_in_ = np.array(["a", "b"], object)
    assert cached(make_pipeline(scaler, last)).fit(X, y)[-1] is last and len(fits) == 1
    assert np.array_equal(last.predict_proba(scaler.transform(X)), first.predict_proba(X))


def test_a_search_leaves_the_model_that_it_was_given_alone(fits):
    given = network().fit(X, 1 - y)
    for _ in range(2):
        assert cached(GridSearchCV(given, {}, cv=2)).fit(X, y).score(X, y) > 0.9
    assert given.score(X, y) < 0.1 and len(fits) == 1 + 3


def test_a_hit_repeats_the_warnings_even_if_they_were_hidden(fits):
    with warnings.catch_warnings(action="ignore"):
        fit(initial_scale=0)
    with pytest.warns(ConvergenceWarning, match="no better than a constant"):
        fit(initial_scale=0)
    assert len(fits) == 1


@pytest.mark.parametrize("model", [text.network_model(True), text.two_neuron_model()])
def test_the_lessons_text_models_are_kept(fits, sample, model):
    for _ in range(2):
        cached(clone(model)).fit(sample.texts[::4], sample.labels[::4])
    assert len(fits) == 1


def test_counts_come_back_with_their_vocabulary(fits, sample, monkeypatch):
    first = cached(text.bag_of_words()).fit_transform(sample.texts)
    monkeypatch.setattr(text.WordCounts, "fit_transform", None)
    again = cached(words := text.bag_of_words()).fit_transform(sample.texts)
    assert (first != again).nnz == 0 == (words.transform(sample.texts) != first).nnz


@pytest.mark.parametrize("damage", [lambda b: b[:200], lambda b: b[:-300] + b"x" + b[-299:]])
def test_a_damaged_file_costs_only_time(fits, tmp_path, damage, caplog):
    expected, (file,) = fit(), tmp_path.rglob("output.pkl")
    file.write_bytes(damage(file.read_bytes()))
    assert np.array_equal(fit(), expected) and np.array_equal(fit(), expected) and len(fits) == 2
    assert not caplog.text


def test_so_does_a_folder_that_cannot_be_written(fits, monkeypatch):
    monkeypatch.setenv("NNKIT_CACHE", os.devnull)
    assert np.array_equal(fit(), fit()) and len(fits) == 2


def test_the_oldest_files_make_room(fits, tmp_path, monkeypatch):
    fit()
    (old,) = tmp_path.rglob("output.pkl")
    os.utime(old, (0, 0))
    monkeypatch.setattr("nnkit._support.cache.ROOM", {"bytes_limit": 1.7 * old.stat().st_size})
    fit(random_state=1)
    assert len(list(tmp_path.rglob("output.pkl"))) == 1 and not old.exists()
