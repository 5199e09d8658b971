import pytest

from nnkit import interpret, text


def test_the_linear_model_is_the_lectures_white_box(reviews):
    model = text.linear_model().fit(reviews.train.texts, reviews.train.labels)
    assert 17_000 < len(model[0].vocabulary_) <= 17_490
    assert model[-1].score(model[0].transform(reviews.train.texts), reviews.train.labels) > 0.88
    assert model.score(reviews.dev.texts, reviews.dev.labels) > 0.57


@pytest.mark.parametrize(("bigrams", "target"), [(False, 0.61), (True, 0.63)])
def test_the_networks_reach_their_targets(reviews, bigrams, target):
    model = text.network_model(bigrams).fit(reviews.train.texts, reviews.train.labels)
    assert model.score(reviews.dev.texts, reviews.dev.labels) >= target


def test_six_neurons_or_fewer_stay_within_a_point(reviews):
    words, network = text.network_model().named_steps.values()
    X, y = words.fit_transform(reviews.train.texts), reviews.train.labels
    dev = words.transform(reviews.dev.texts), reviews.dev.labels
    narrow = interpret.fewest_neurons(network, X, y)
    assert narrow.hidden[0] <= 6 and narrow.score(*dev) >= network.fit(X, y).score(*dev) - 0.01
