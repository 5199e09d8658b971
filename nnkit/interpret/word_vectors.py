"""Reading a text network: its embeddings, and each word's share of one prediction."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.pipeline import Pipeline

from .._support import checks
from .._support.arrays import Matrix
from .._support.tokens import plain
from ..network import Network
from .inputs import along_the_way
from .neurons import network_of
from .words import WordShares, collect_shares, label_rows, term_inputs, term_names, text_pipeline


def embeddings(model: Pipeline) -> pd.DataFrame:
    """A row for each word: its column of W(1), with an entry for each hidden neuron."""
    model = text_pipeline(model)
    return pd.DataFrame(network_of(model[-1]).weights[0][:, 1:].T, term_names(model))


def neighbours(vectors: pd.DataFrame, word: str, n: int = 10) -> pd.Series:
    """The `n` other rows of `vectors` with the largest cosine to this word's, and those cosines."""
    checks.whole("n", n)
    word = word if word in vectors.index else plain(word)
    if word not in vectors.index:
        raise ValueError(f"{word!r} is not in the vocabulary. Try a commoner word, in lower case.")
    unit = vectors.div(np.maximum(np.linalg.norm(vectors, axis=1), 1e-30), axis=0)
    return (unit @ unit.loc[word]).drop(word).nlargest(n)


def word_statistics(model: Pipeline, X: Matrix, y: ArrayLike) -> pd.DataFrame:
    """For each word, how many "reviews" use it, and their mean "rating".

    X holds the vectorizer's counts, or the classifier's inputs if a selector stands between.
    """
    model = text_pipeline(model)
    words = model[0].get_feature_names_out()
    present = sparse.csr_array(X > 0).astype(float)
    reviews = present.sum(axis=0)
    columns = {"reviews": reviews.astype(int), "rating": y @ present / np.maximum(reviews, 1)}
    return pd.DataFrame(columns, words if len(words) == len(reviews) else term_names(model))


def integrated_gradients(model: Pipeline, text: str, steps: int = 200) -> WordShares:
    """Each word's share of the change in each score, from an empty text to this one.

    All the words are faded in together, and a word's share is its count times the mean slope of
    the score for that word along the way. For a smooth activation the shares sum to the change
    within rounding; with ReLU's kinks, more `steps` bring them closer.
    """
    checks.whole("steps", steps)
    model = text_pipeline(model)
    whole, x = network_of(model[-1]), term_inputs(model, text)
    # Words that are absent stay at 0 all the way, so their columns can go.
    first = whole.weights[0][:, np.r_[0, 1 + x.indices]].astype(float)
    net = Network([first, *whole.weights[1:]], whole.theta, whole.output)
    shares = along_the_way(net, x.data[None], np.zeros((1, x.nnz)), steps)[0].T
    empty = net.scores(np.zeros((1, x.nnz)))[0]
    return collect_shares(model, text, x, label_rows(shares).T, label_rows(empty))
