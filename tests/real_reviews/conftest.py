import os

import pytest

import nnkit

PATH = os.environ.get("NNKIT_REVIEWS")


@pytest.fixture(scope="session")
def reviews():
    """The figures in these tests are for 45,000 Yelp reviews in their natural mix of ratings."""
    if not PATH:
        pytest.skip("NNKIT_REVIEWS names no file of real reviews")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NNKIT_REVIEWS", PATH)
        corpus = nnkit.datasets.load_reviews()
    if len(corpus.train) < 40_000 or (corpus.train.labels == 5).mean() < 0.3:
        pytest.skip("NNKIT_REVIEWS is not 45,000 reviews in Yelp's natural mix")
    return corpus
