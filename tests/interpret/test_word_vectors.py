import numpy as np
import pandas as pd
import pytest

from nnkit import interpret, text, widgets


def fitted(sample, labels=None, **settings):
    model = text.network_model()
    model[-1].set_params(epochs=5, learning_rate=0.1, **settings)
    return model.fit(sample.texts, sample.labels if labels is None else labels)


@pytest.mark.parametrize("hidden", [(8,), (6, 4)])
@pytest.mark.parametrize("two_labels", [False, True])
def test_integrated_gradients_sum_to_the_change_in_score(sample, hidden, two_labels):
    model = fitted(sample, sample.labels > 3 if two_labels else None, hidden=hidden)
    for review in ["", "zzyzx", "great great food, rude staff", " ".join(sample.texts[:20])]:
        parts = interpret.integrated_gradients(model, review)
        np.testing.assert_allclose(parts.shares.sum() + parts.baseline, parts.scores, atol=1e-4)


def test_in_a_linear_network_they_are_count_times_weight(sample):
    model = fitted(sample, activation="identity")
    weights = interpret.embeddings(model) @ model[-1].network_.weights[1][:, 1:].T
    shares = interpret.integrated_gradients(model, "rude, great, great").shares
    np.testing.assert_allclose(shares, [weights.loc["rude"], 2 * weights.loc["great"]], atol=1e-5)


def test_neighbours_go_by_angle_and_not_by_length():
    vectors = pd.DataFrame([[1, 0], [50, 0], [1, 1], [-1, 0], [0, 0]], list("abcde"))
    near = interpret.neighbours(vectors, "a")
    assert near.to_dict() == pytest.approx({"b": 1, "c": 0.5**0.5, "e": 0, "d": -1})
    with pytest.raises(ValueError, match="not in the vocabulary"):
        interpret.neighbours(vectors, "z")


def test_word_statistics_and_the_panel_that_shows_them(sample):
    model = fitted(sample)
    X, analyse = model[0].transform(sample.texts), model[0].build_analyzer()
    stars = [y for review, y in zip(sample.texts, sample.labels) if "rude" in analyse(review)]
    row = interpret.word_statistics(model, X, sample.labels).loc["rude"]
    assert row.tolist() == pytest.approx([len(stars), np.mean(stars)])
    panel = widgets.neighbours(model, X, sample.labels, word=" RUDE ")
    assert f"in {len(stars)} reviews" in panel.caption.value
    panel.set(word="delicous")
    assert panel.error is None and "delicious" in panel.caption.value
