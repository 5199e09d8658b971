import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from nnkit import interpret, text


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
