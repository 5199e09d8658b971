from nnkit import text


def test_the_linear_model_is_the_lectures_white_box(reviews):
    model = text.linear_model().fit(reviews.train.texts, reviews.train.labels)
    assert 17_000 < len(model[0].vocabulary_) <= 17_490
    assert model[-1].score(model[0].transform(reviews.train.texts), reviews.train.labels) > 0.88
    assert model.score(reviews.dev.texts, reviews.dev.labels) > 0.57
