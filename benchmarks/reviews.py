"""Word counts of the reviews that `load_reviews` finds, counted once for all benchmarks."""

from functools import cache

from nnkit.datasets import load_reviews
from nnkit.text import bag_of_words


@cache
def counts():
    """(X, y) to train on, (X, y) to score on, and a few words that say which reviews these are."""
    corpus, words = load_reviews(), bag_of_words()
    train = words.fit_transform(corpus.train.texts), corpus.train.labels
    dev = words.transform(corpus.dev.texts), corpus.dev.labels
    kind = "made-up sample reviews" if corpus.source == "sample" else "reviews"
    return train, dev, f"{len(corpus.train):,} {kind}"
