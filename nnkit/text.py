"""Models from raw texts to labels, as unfitted scikit-learn Pipelines."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import normalize

from ._support import checks, tokens
from ._support.arrays import Array, Matrix
from .estimators import NetworkClassifier, SoftmaxRegression
from .network import Network
from .optimizers import Adagrad

__all__ = ["bag_of_words", "linear_model", "network_model", "two_neuron_model"]

# 1 + log(count) for each word and pair in 5 or more texts, scaled to length 1 in each text. The
# lecture's words would lack "!" and the "2" of "2 stars". Adagrad stands in for the usual idf.
PAIRS: dict[str, Any] = {"tokenizer": tokens.words_and_stops, "token_pattern": None}
PAIRS |= {"ngram_range": (1, 2), "min_df": 5, "sublinear_tf": True}
TOKENIZERS = tokens.words, tokens.words_and_stops


class WordCounts(CountVectorizer):
    """A CountVectorizer that breaks ties between words alphabetically.

    scikit-learn's choice at the `max_features` cut depends on the processor. With one of nnkit's
    tokenizers, a text is first spelt plainly, and a `token_pattern` can still overrule the cuts.
    """

    def decode(self, doc: str | bytes) -> str:
        text = super().decode(doc)
        return tokens.plain(text) if self.tokenizer in TOKENIZERS else text

    def build_tokenizer(self) -> Callable[[str], list[str]]:
        if self.token_pattern and self.tokenizer in TOKENIZERS:
            return re.compile(self.token_pattern).findall
        return super().build_tokenizer()

    @checks.briefly()
    def fit_transform(self, raw_documents: Iterable[str], y: Any = None) -> Matrix:
        if self.vocabulary is not None:
            return super().fit_transform(raw_documents)
        shared = {name: getattr(self, name) for name in ("min_df", "max_df", "binary", "dtype")}
        uncut = CountVectorizer(analyzer=self.build_analyzer(), **shared)
        try:
            X = uncut.fit_transform(raw_documents)
        except ValueError as error:
            if not re.search("empty vocabulary|no terms remain|than min_df", str(error)):
                raise
            raise ValueError(
                "No word occurs in enough of these texts. Lower min_df, the number of texts that a "
                "word needs, or check that this is the column of the texts."
            ) from None
        totals = np.bincount(X.indices, X.data)
        kept = np.sort(np.argsort(-totals, kind="stable")[: self.max_features])
        words = uncut.get_feature_names_out()[kept]
        self.vocabulary_ = {word: column for column, word in enumerate(words)}
        self.fixed_vocabulary_ = False
        return X[:, kept].sorted_indices()


class ScaledCounts(TfidfVectorizer, WordCounts):
    """A TfidfVectorizer that counts as WordCounts does."""

    def fit(self, raw_documents: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(raw_documents, y)
        return self


def bag_of_words() -> CountVectorizer:
    """Counts the words found in 4 or more texts: at most the lecture's 17,490, commonest first."""
    return WordCounts(tokenizer=tokens.words, token_pattern=None, min_df=4, max_features=17_490)


def linear_model(C: float = 1.0) -> Pipeline:
    """The UVA lecture's white box: softmax regression ("classifier") on word counts ("words")."""
    # On 40,000 reviews this tol ends within 0.01% of the best objective, in half the time.
    return Pipeline([("words", bag_of_words()), ("classifier", SoftmaxRegression(C, tol=5e-4))])


def network_model(bigrams: bool = False) -> Pipeline:
    """A network of 32 tanh units ("classifier") that stops when held-out texts stop improving.

    Its inputs ("words") are the counts of `bag_of_words`, which makes it the UVA lecture's
    17K-32-5 network. With `bigrams` they are the scaled counts of words and of word pairs such as
    "not good", which is slower and more accurate.
    """
    words = ScaledCounts(use_idf=False, **PAIRS) if bigrams else bag_of_words()
    classifier = NetworkClassifier(
        hidden=(32,),
        activation="tanh",
        optimizer="adagrad",  # rare words keep large steps, and absent words cost no time
        learning_rate=0.015 if bigrams else 0.007,  # scaled counts are smaller than plain ones
        batch_size=128,
        epochs=100,  # 40,000 reviews are learnt in about 4 epochs, but 500 need about 30
        validation_fraction=0.05,
        patience=2,
        initial_scale=0.1,  # about half a point more accurate than 1, on held-out reviews
        random_state=0,
    )
    return Pipeline([("words", words.set_params(dtype=np.float32)), ("classifier", classifier)])


class TellingTerms(ScaledCounts):
    """Weights a term by how much its use differs between the classes, in place of its idf."""

    idf_: Array

    def fit_transform(self, raw_documents: Iterable[str], y: Any = None) -> Matrix:
        if y is None:
            raise ValueError("These weights need the labels too: fit(texts, labels).")
        X, y = super().fit_transform(raw_documents), np.asarray(y)
        if len(y) != X.shape[0]:
            raise ValueError(f"There are {X.shape[0]:,} texts but {len(y):,} labels.")
        used = 1 + np.array(
            [np.bincount(X[y == k].indices, None, X.shape[1]) for k in np.unique(y)]
        )
        weights = np.log(used / used.sum(axis=1, keepdims=True)).std(axis=0).astype(X.dtype)
        X.data *= (weights / self.idf_)[X.indices]
        self.idf_ = weights
        return normalize(X, copy=False)


class DampedAdagrad(Adagrad):
    start = 1e-6  # or a word's first text would move it by a whole step, however well predicted


class HorseshoeClassifier(NetworkClassifier):
    """Starts with the words at 0 and the classes in order along a horseshoe, 2 (a, 2a² − 1).

    From random weights, what each neuron comes to mean would depend on the seed. With few texts,
    it makes as many passes as STEPS take.
    """

    STEPS = 20

    def _settings(self, examples: int) -> Self:
        chosen = super()._settings(examples)
        passes = round(self.STEPS * (chosen.batch_size or examples) / examples)
        chosen.epochs = max(chosen.epochs, passes)
        return chosen

    def _initial(self, X: Matrix, Y: Array, sizes: list[int], output: str, seed: int) -> Network:
        if sizes[1:-1] not in ([1], [2]):
            raise ValueError(f"hidden must be (1,) or (2,) on a horseshoe; got {self.hidden}.")
        a = np.linspace(-1, 1, len(self.classes_))
        if output == "softmax" and self.classes_.dtype.kind not in "iuf":
            # Words have no order, so put those side by side whose texts are most alike.
            typical = Y.T @ X / Y.sum(axis=0)[:, None]
            along = np.linalg.svd(typical - typical.mean(axis=0), full_matrices=False)[0][:, 0]
            a = a[np.argsort(np.argsort(along * np.copysign(1, along[-1] - along[0])))]
        last = np.column_stack([0 * a, 2 * a, 2 * (2 * a**2 - 1)])[:, : 1 + sizes[1]]
        last = last if output == "softmax" else last[1:] - last[:1]
        return Network([np.zeros((sizes[1], sizes[0] + 1)), last], self.activation, output)


def two_neuron_model() -> Pipeline:
    """Two hidden neurons without a bend ("classifier"), on weighted words and pairs ("words").

    Each term is an arrow in the neurons' plane, each class a region, and a text a walk: see
    `interpret.walk`. With two classes, the first neuron does it all. The settings were chosen on
    three slices of 40,000 training reviews.
    """
    classifier = HorseshoeClassifier((2,), "identity", DampedAdagrad, 0.1, 128, 1, random_state=0)
    return Pipeline(
        [("words", TellingTerms(dtype=np.float32, **PAIRS)), ("classifier", classifier)]
    )
