import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC, LinearSVC

from nnkit import NetworkClassifier, interpret, text


@pytest.mark.parametrize("review", ["Great, GREAT food; zzyzx service", "", "🙂 $x$"])
def test_shares_and_bias_sum_to_the_score(linear, review):
    parts = interpret.word_shares(linear, review)
    np.testing.assert_allclose(parts.shares.sum() + parts.baseline, parts.scores, atol=1e-12)
    np.testing.assert_allclose(parts.scores, linear.decision_function([review])[0])


def test_a_share_is_count_times_weight(linear):
    parts = interpret.word_shares(linear, "Great, GREAT food; zzyzx service")
    weights = linear[-1].coef_[:, linear[0].vocabulary_["great"]]
    assert list(parts.shares.index) == ["great", "food", "service"] and parts.unknown == ["zzyzx"]
    np.testing.assert_allclose(parts.shares.loc["great"], 2 * weights)


def test_two_labels_get_a_list_and_a_score_each():
    model = text.linear_model().fit(["yummy soup", "nasty soup"] * 5, ["up", "down"] * 5)
    top = {label: list(words.index) for label, words in interpret.top_words(model, 1).items()}
    assert top == {"up": ["yummy"], "down": ["nasty"]}
    parts = interpret.word_shares(model, "yummy soup")
    np.testing.assert_allclose(parts.shares.sum() + parts.baseline, parts.scores)
    np.testing.assert_allclose(
        np.exp(parts.scores) / np.exp(parts.scores).sum(), parts.probabilities
    )


def test_an_unfitted_model_is_refused():
    with pytest.raises(NotFittedError):
        interpret.top_words(text.linear_model())


TEXTS = ["the soup was yummy", "the soup was nasty", "the soup was okay"] * 6
LABELS = ["up", "down", "level"] * 6
BETWEEN = {
    "selector": [SelectKBest(chi2, k=3)],
    "tf-idf and selector": [TfidfTransformer(), "passthrough", SelectKBest(chi2, k=3)],
    "dense": [FunctionTransformer(lambda X: X.toarray(), accept_sparse=True)],
}


def fitted(*steps):
    return make_pipeline(text.bag_of_words(), *steps).fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    "steps",
    [
        *([*between, LogisticRegression()] for between in BETWEEN.values()),
        [LinearSVC()],
        [LinearSVC(fit_intercept=False)],
        [GridSearchCV(LinearSVC(), {"C": [1]}, cv=2)],
        [
            GridSearchCV(
                make_pipeline(SelectKBest(chi2), LinearSVC()), {"selectkbest__k": [3]}, cv=2
            )
        ],
    ],
)
def test_other_linear_pipelines_have_top_words_and_shares(steps):
    model, review = fitted(*steps), "nasty nasty soup, yummy"
    top = {label: words.index[0] for label, words in interpret.top_words(model).items()}
    assert top == {"up": "yummy", "down": "nasty", "level": "okay"}
    parts = interpret.word_shares(model, review)
    scores = model.decision_function([review])[0]
    np.testing.assert_allclose([parts.shares.sum() + parts.baseline, parts.scores], [scores] * 2)
    assert parts.shares.idxmax()[["down", "up"]].tolist() == ["nasty", "yummy"]
    assert parts.probabilities.notna().all() == hasattr(model, "predict_proba")


def test_an_svc_of_two_labels_is_linear():
    model = make_pipeline(text.bag_of_words(), SVC(kernel="linear"))
    model.fit(TEXTS, [label == "up" for label in LABELS])
    assert interpret.top_words(model)[True].index[0] == "yummy"


@pytest.mark.parametrize("between", BETWEEN)
def test_a_networks_words_keep_their_names_behind_other_steps(between):
    network = NetworkClassifier((3,), learning_rate=0.3, epochs=20, random_state=0)
    model = fitted(*BETWEEN[between], GridSearchCV(network, {}, cv=2))
    weights = model[-1].best_estimator_.network_.weights[0][:, 1:]
    column = model[:-1].transform(["yummy"]).argmax()
    assert interpret.embeddings(model).loc["yummy"].tolist() == weights[:, column].tolist()
    parts = interpret.integrated_gradients(model, "yummy, not nasty")
    assert list(parts.shares.index) == ["yummy", "nasty"]
    np.testing.assert_allclose(parts.shares.sum() + parts.baseline, parts.scores, atol=1e-4)


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([TruncatedSVD(2), LinearSVC()], "TruncatedSVD mixes the words"),
        ([*BETWEEN["dense"], StandardScaler(), LinearSVC()], "without centring"),
        ([SVC(kernel="linear")], "pairs of labels"),
    ],
)
def test_what_has_no_share_for_each_word_is_refused(steps, why):
    with pytest.raises(ValueError, match=why):
        interpret.word_shares(fitted(*steps), "yummy")


@pytest.mark.parametrize(
    "settings",
    [
        {"stop_words": ["was"]},
        {"stop_words": "english", "ngram_range": (2, 3)},
        {"binary": True, "lowercase": False, "token_pattern": r"\S+"},
    ],
)
@pytest.mark.parametrize("between", [[], [SelectKBest(chi2, k=3)]])
def test_a_walk_adds_up_whatever_the_settings(settings, between):
    words, classifier = text.two_neuron_model()
    model = make_pipeline(words.set_params(**settings), *between, classifier).fit(TEXTS, LABELS)
    review = "The soup was yummy and the soup was nasty"
    steps, W = interpret.walk(model, review), classifier.network_.weights[0]
    assert len(steps) == 9 and steps.to_numpy().any()
    signals = model[:-1].transform([review]) @ W[:, 1:].T
    np.testing.assert_allclose(steps.sum(), signals[0], atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_walk_by_letters_is_refused():
    model = text.two_neuron_model().set_params(words__analyzer="char").fit(TEXTS, LABELS)
    with pytest.raises(ValueError, match='analyzer must be "word"'):
        interpret.walk(model, "yummy")
