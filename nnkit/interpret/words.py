"""Reading a text model: its words' weights or vectors, and their shares of one prediction."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.validation import check_is_fitted

from .._support import checks
from .._support.arrays import Array, Matrix
from .._support.formulas import is_straight
from .._support.tokens import APOSTROPHES, LONGEST, WORD, plain
from ..network import Network
from .conversion import as_network, steps_of
from .inputs import along_the_way
from .neurons import network_of


@dataclass(frozen=True, eq=False)
class WordShares:
    """One text's scores, taken apart: `shares.sum() + baseline` is `scores`."""

    shares: pd.DataFrame  # a row for each known word of the text, a column for each label
    baseline: pd.Series  # the scores of an empty text; for a linear model, the biases
    scores: pd.Series
    probabilities: pd.Series  # NaN if the classifier gives none, as with LinearSVC
    unknown: list[str]  # words of the text that the classifier does not get


def label_rows(rows: Array) -> Array:
    """A row for each label. Two labels share one row w, which is the same model as −w/2 and w/2."""
    return np.concatenate([-rows / 2, rows / 2]) if len(rows) == 1 else rows


def text_pipeline(model: Any) -> Pipeline:
    """A fitted vectorizer, any further steps and a classifier, out of any search or nesting."""
    steps = steps_of(model)
    if not hasattr(steps[0], "build_analyzer") or not is_classifier(steps[-1]):
        raise ValueError("model must be a Pipeline of words and a classifier, as in nnkit.text.")
    if not hasattr(steps[0], "get_feature_names_out"):
        raise ValueError(f"{type(steps[0]).__name__} keeps no words. Use text.bag_of_words().")
    check_is_fitted(steps[0], "vocabulary_")
    return model if isinstance(model, Pipeline) and steps == list(model) else make_pipeline(*steps)


def _vocabulary(model: Pipeline) -> dict[str, int]:
    """Each term's place among the classifier's inputs. A step between may drop or rescale terms."""
    places = model[0].vocabulary_
    for step in list(model)[1:-1]:
        if hasattr(step, "get_feature_names_out"):
            terms = step.get_feature_names_out(sorted(places, key=places.get))
            if not places.keys() >= set(terms):
                raise ValueError(f"{type(step).__name__} mixes the words, so none has a weight.")
            places = {term: place for place, term in enumerate(terms)}
    return places


def _terms(model: Pipeline) -> list[str]:
    """The classifier's inputs, in their order."""
    places = _vocabulary(model)
    return sorted(places, key=places.__getitem__)


def _inputs(model: Pipeline, text: str) -> Matrix:
    """What the classifier gets for one text, as a sparse row."""
    rows = sparse.csr_matrix(model[:-1].transform([text, ""]))
    if rows[1].count_nonzero():
        raise ValueError("A step gives absent words a value. Scale without centring.")
    return rows[0]


def words_of(vectorizer: Any, text: str) -> list[str]:
    """A text as the vectorizer cuts it, before it drops stop words or forms pairs."""
    return vectorizer.build_tokenizer()(vectorizer.build_preprocessor()(vectorizer.decode(text)))


def is_linear(net: Network) -> bool:
    return len(net.weights) == 1 or is_straight(net.theta)


def _weights(classifier: Any) -> Array:
    """W, a row for each label, biases in column 0. Layers without a bend multiply into one."""
    if hasattr(classifier, "support_") and len(classifier.classes_) > 2:
        raise ValueError("An SVC has weights for pairs of labels, not for each. Use LinearSVC.")
    if hasattr(classifier, "coef_"):
        coef = classifier.coef_
        coef = coef.toarray() if sparse.issparse(coef) else np.atleast_2d(coef)
        biases = np.broadcast_to(classifier.intercept_, len(coef))
        return label_rows(np.column_stack([biases, coef]).astype(float))
    net = as_network(classifier)
    if not is_linear(net):
        raise ValueError("Only a linear model has one weight a word. Use integrated_gradients.")
    W, slope = net.weights[0].astype(float), float(net.theta(np.ones(1))[0])
    for after in net.weights[1:]:
        W = after @ np.vstack([np.eye(1, W.shape[1]), slope * W])
    return label_rows(W)


def top_words(model: Pipeline, n: int = 10) -> dict[object, pd.Series]:
    """For each label, the `n` largest weights in falling order, indexed by their words."""
    checks.whole("n", n)
    model = text_pipeline(model)
    weights = pd.DataFrame(_weights(model[-1])[:, 1:].T, _terms(model))
    return {label: weights[k].nlargest(n) for k, label in enumerate(model.classes_.tolist())}


def word_shares(model: Pipeline, text: str) -> WordShares:
    """Each word's share of each label's score: its count times its weight."""
    model = text_pipeline(model)
    W, x = _weights(model[-1]), _inputs(model, text)
    return _named(model, text, x, (W[:, 1 + x.indices] * x.data).T, W[:, 0])


def walk(model: Pipeline, text: str) -> pd.DataFrame:
    """A text's steps through the first hidden layer: a row for each word, a column for each neuron.

    A word's step is its own arrow plus that of any pair that it ends, each times its input. A term
    that is repeated shares that among its places. The steps and the biases add up to the signals.
    `.attrs["terms"]` names the word or pair that makes up most of each step.
    """
    model = text_pipeline(model)
    net, words = as_network(model[-1]), model[0]
    if words.analyzer != "word":
        raise ValueError(
            f'A walk goes word by word: analyzer must be "word", not {words.analyzer!r}.'
        )
    if len(net.weights) != 2 or net.sizes[1] > 2 or not is_linear(net):
        raise ValueError("A walk needs one or two neurons without a bend: text.two_neuron_model().")
    x, columns, tokens = _inputs(model, text), _vocabulary(model), words_of(words, text)
    stop_words = words.get_stop_words() or ()
    counted = [i for i, token in enumerate(tokens) if token not in stop_words]
    known = []
    for size in range(words.ngram_range[0], words.ngram_range[1] + 1):
        for start in range(len(counted) - size + 1):
            places = counted[start : start + size]  # a pair reaches across stop words
            term = " ".join(tokens[i] for i in places)
            if term in columns:
                known.append((places[-1], term, columns[term]))
    value, repeats = dict(zip(x.indices, x.data)), Counter(column for *_, column in known)
    steps = np.zeros((len(tokens), net.sizes[1]))
    terms, longest = list(tokens), np.zeros(len(tokens))
    for i, term, column in known:
        arrow = net.weights[0][:, 1 + column] * value.get(column, 0) / repeats[column]
        steps[i] += arrow
        if (length := np.linalg.norm(arrow)) > longest[i]:
            terms[i], longest[i] = term, length
    table = pd.DataFrame(steps, tokens)
    table.attrs["terms"] = terms
    return table


def _named(model: Pipeline, text: str, x: Matrix, shares: Array, base: Array) -> WordShares:
    """Name the `shares`, which have a row for each stored entry of the sparse row x."""
    classifier, labels, columns = model[-1], model.classes_, _vocabulary(model)
    terms = list(dict.fromkeys(model[0].build_analyzer()(text)))
    known = [term for term in terms if term in columns]  # in the order of the text
    table = pd.DataFrame(shares, x.indices, labels)
    table = table.reindex([columns[term] for term in known], fill_value=0.0).set_axis(known)
    own = getattr(classifier, "decision_function", None) or as_network(classifier).scores
    chances = classifier.predict_proba(x)[0] if hasattr(classifier, "predict_proba") else np.nan
    return WordShares(
        table,
        pd.Series(base, labels),
        pd.Series(label_rows(np.atleast_1d(own(x)[0])), labels),
        pd.Series(chances, labels),
        [term for term in terms if term not in columns],
    )


def embeddings(model: Pipeline) -> pd.DataFrame:
    """A row for each word: its column of W(1), with an entry for each hidden neuron."""
    model = text_pipeline(model)
    return pd.DataFrame(network_of(model[-1]).weights[0][:, 1:].T, _terms(model))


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
    return pd.DataFrame(columns, words if len(words) == len(reviews) else _terms(model))


def integrated_gradients(model: Pipeline, text: str) -> WordShares:
    """Each word's share of the change in each score, from an empty text to this one.

    All the words are faded in together, and a word's share is its count times the mean slope of
    the score for that word along the way. For a smooth activation the shares sum to the change
    within rounding; with ReLU's kinks, only nearly.
    """
    model = text_pipeline(model)
    whole, x = network_of(model[-1]), _inputs(model, text)
    # Words that are absent stay at 0 all the way, so their columns can go.
    first = whole.weights[0][:, np.r_[0, 1 + x.indices]].astype(float)
    net = Network([first, *whole.weights[1:]], whole.theta, whole.output)
    shares = along_the_way(net, x.data[None], np.zeros((1, x.nnz)), steps=200)[0].T
    empty = net.scores(np.zeros((1, x.nnz)))[0]
    return _named(model, text, x, label_rows(shares).T, label_rows(empty))


def occlusion(predict: Callable[[list[str]], Any], text: str) -> pd.Series | pd.DataFrame:
    """A row for each word in turn: what `predict([text])` loses without it. If that is several
    numbers, each has a column. Words act together, so the rows need not add up to anything."""
    if not isinstance(text, str) or len(text) > LONGEST:
        raise ValueError(f"text must be one string, of up to {LONGEST:,} characters.")
    spans = [word.span() for word in re.finditer(WORD, re.sub(f"[{APOSTROPHES}]", "'", text))]
    shorter = [f"{text[:a].rstrip(' ')} {text[b:].lstrip(' ')}".strip(" ") for a, b in spans]
    said = predict([text, *shorter])
    P = np.asarray(said)
    if P.dtype.kind not in "biuf" or P.shape[:1] != (1 + len(spans),):
        raise ValueError("predict must give numbers for each text of a list, like predict_proba.")
    words, lost = [text[a:b] for a, b in spans], P[0] - P[1:].astype(float)
    columns = getattr(said, "columns", None)
    return pd.Series(lost, words) if P.ndim == 1 else pd.DataFrame(lost, words, columns)
