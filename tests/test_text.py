import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score

from nnkit import interpret, text, widgets

both_inputs = pytest.mark.parametrize("bigrams", [False, True])


@both_inputs
def test_a_network_model_is_two_unfitted_steps(bigrams):
    model = text.network_model(bigrams)
    assert list(model.named_steps) == ["words", "classifier"]
    with pytest.raises(NotFittedError):
        model.predict(["Good soup."])


@both_inputs
def test_it_fits_32_tanh_units_in_float32_and_stops_by_itself(sample, bigrams):
    words, classifier = text.network_model(bigrams).fit(sample.texts, sample.labels)
    assert words.transform(sample.texts).dtype == np.float32
    assert list(classifier.network_.sizes) == [len(words.vocabulary_), 32, 5]
    assert classifier.activation == "tanh"
    assert classifier.patience + 1 < len(classifier.history_["validation_loss"]) < classifier.epochs


@both_inputs
def test_it_beats_the_majority_on_a_small_corpus(sample, bigrams):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    scores = cross_val_score(text.network_model(bigrams), sample.texts, sample.labels, cv=folds)
    majority = np.bincount(sample.labels).max() / len(sample)
    assert scores.mean() > majority + 0.1


def test_the_lectures_network_sees_the_same_counts_as_the_linear_model(sample, linear):
    counts = text.network_model()["words"].fit_transform(sample.texts)
    assert (counts != linear["words"].transform(sample.texts)).nnz == 0


def test_the_bigram_model_keeps_pairs_contractions_digits_and_exclamations():
    terms = text.network_model(bigrams=True)["words"].build_analyzer()("Wasn't good! 2 stars")
    assert {"good", "wasn't good", "!", "2 stars"} <= set(terms)


def test_ties_at_the_cut_go_alphabetically_on_any_processor():
    words = [f"w{i:04}" for i in range(3000)]
    texts = [" ".join([*words[::-1], "zebra", "zebra"])] * 4
    counter = text.bag_of_words().set_params(max_features=1000)
    X = counter.fit_transform(texts)
    assert list(counter.get_feature_names_out()) == [*words[:999], "zebra"]
    assert (counter.transform(texts) != X).nnz == 0 and X[0, 999] == 2


def test_a_word_needs_four_texts_and_repeats_count_less_among_pairs():
    texts = ["soup soup soup bread"] * 5 + ["tea"] * 4 + ["pie"] * 3
    assert sorted(text.bag_of_words().fit(texts).vocabulary_) == ["bread", "soup", "tea"]
    pairs = text.network_model(bigrams=True)["words"]
    x, column = pairs.fit_transform(texts).toarray()[0], pairs.vocabulary_
    assert x[column["soup"]] / x[column["bread"]] == pytest.approx(1 + np.log(3))


LABELS = {
    "stars": lambda stars: stars,
    "two": lambda stars: stars > 3,
    "words": lambda stars: np.array(["", "bad", "bad", "so-so", "good", "good"])[stars],
}


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("kind", LABELS)
def test_two_neurons_learn_any_labels_and_a_walk_ends_at_the_prediction(sample, kind, width):
    y, model = LABELS[kind](sample.labels), text.two_neuron_model()
    model.set_params(classifier__hidden=(width,)).fit(sample.texts[:450], y[:450])
    majority = np.unique(y, return_counts=True)[1].max() / len(y)
    assert model.score(sample.texts[450:], y[450:]) > majority + 0.05
    W1, W2 = model[-1].network_.weights
    for review in ["", "zzyzx", "Not good, not good! Great great food.", sample.texts[500]]:
        end, parts = (
            W1[:, 0] + interpret.walk(model, review).sum(),
            interpret.word_shares(model, review),
        )
        assert W2 @ [1, *end] == pytest.approx(
            np.ravel(model.decision_function([review])), abs=1e-5
        )
        np.testing.assert_allclose(parts.shares.sum() + parts.baseline, parts.scores, atol=1e-5)
    panel = widgets.walk(model, review="great but rude")
    assert panel.error is None and len(panel.steps) == 3


def test_words_for_labels_are_put_in_the_order_of_their_texts():
    chain = {"cold": "ice frost dew", "mild": "frost dew sun", "warm": "dew sun sand"}
    chain |= {"hot": "sun sand fire"}
    model, y = text.two_neuron_model(), [*chain] * 5
    X = model[0].fit_transform([*chain.values()] * 5, y)
    along = next(model[-1].staged_fit(X, y)).network_.weights[1][:, 1]
    assert model.classes_[along.argsort()].tolist() == [*chain]


def test_a_term_weighs_by_how_its_use_differs_between_the_classes():
    words = text.two_neuron_model()[0].set_params(ngram_range=(1, 1))
    X = words.fit_transform(["the good"] * 5 + ["the bad"] * 5, [1] * 5 + [0] * 5)
    assert dict(zip(words.get_feature_names_out(), words.idf_)) == pytest.approx(
        {"bad": np.log(6) / 2, "good": np.log(6) / 2, "the": 0}
    )
    assert (
        X[0].toarray().tolist() == [[0, 1, 0]] == words.transform(["good the"]).toarray().tolist()
    )


@pytest.mark.parametrize(
    "settings",
    [{}, {"min_df": 3, "ngram_range": (1, 2)}, {"min_df": 0.01, "max_df": 0.2, "binary": True}],
)
def test_counts_are_scikit_learns(settings, sample):
    texts = [""] * 50 + [*sample.texts, "Éclair éclair, zürich 寿司"]
    ours, theirs = text.WordCounts(**settings), CountVectorizer(**settings)
    X, right = ours.fit_transform(iter(texts)), theirs.fit_transform(texts)
    assert ours.vocabulary_ == theirs.vocabulary_ and X.dtype == right.dtype
    assert (right != X).nnz == 0 == (ours.transform(texts) != X).nnz
    assert X.has_sorted_indices  # the order of a sum decides its last digit


@pytest.mark.parametrize("texts", [["soup", "tea"], ["a", "b"] * 5, [*map(str, range(10, 30))]])
@pytest.mark.parametrize("model", [text.linear_model, text.two_neuron_model])
def test_too_high_a_min_df_is_one_line_with_its_remedy(model, texts):
    with pytest.raises(ValueError, match="No word occurs.*Lower min_df") as caught:
        model().set_params(words__min_df=6).fit(texts, np.arange(len(texts)) % 2)
    assert len(caught.value._render_traceback_()) == 1


def test_another_fault_in_the_texts_is_not_blamed_on_min_df():
    with pytest.raises(ValueError, match="np.nan is an invalid document"):
        text.bag_of_words().fit(["good soup", np.nan])
