"""scikit-learn estimators around `Network`: they take any labels and work in pipelines."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from numbers import Integral
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._fitting import lbfgs
from ._fitting.diagnosis import complaint
from ._fitting.runs import Run, Settings
from ._fitting.together import seeds_at_once, train_together
from ._support import checks
from ._support.arrays import Array, Matrix
from ._support.progress import progress
from .losses import labels_of, targets
from .network import Network, Pass

__all__ = ["NetworkClassifier", "NetworkRegressor", "SoftmaxRegression", "fit_seeds"]

FLOATS = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}


class _Estimator(BaseEstimator):
    network_: Network

    @contextmanager
    def _all_or_nothing(self) -> Iterator[dict[str, Any]]:
        """If a fit is refused, diverges or is interrupted, the model is again what it was."""
        before = dict(vars(self))
        try:
            yield before
        except (Exception, KeyboardInterrupt):
            self.__dict__ = before
            raise

    def _forward(self, X: Matrix) -> Pass:
        check_is_fitted(self, "network_")
        return self.network_.forward(validate_data(self, X, reset=False, **FLOATS))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class _Classifier(ClassifierMixin, _Estimator):
    def _prepare(self, X: Matrix, y: ArrayLike) -> tuple[Matrix, Array, str]:
        """The checked X, the target matrix Y, and the name of the output that suits them."""
        X, y = validate_data(self, X, y, **FLOATS)
        check_classification_targets(y)
        self.classes_, index = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"y has only one class, {self.classes_[0]}. Give examples of two or more classes."
            )
        output, width = ("sigmoid", 1) if len(self.classes_) == 2 else ("softmax", index.max() + 1)
        return X, targets(index, output, len(index), width).astype(X.dtype), output

    def decision_function(self, X: Matrix) -> Array:
        """The scores, (examples, classes); with two classes, the one score of `classes_[1]`."""
        s = self._forward(X).signals[-1]
        return s[:, 0] if s.shape[1] == 1 else s

    def predict_proba(self, X: Matrix) -> Array:
        """P(y | x), with a column for each of `classes_`."""
        h = self._forward(X).outputs[-1]
        return np.hstack([1 - h, h]) if h.shape[1] == 1 else h

    def predict(self, X: Matrix) -> Array:
        """The most probable label. Between two classes, a tie goes to the second."""
        s = self._forward(X).signals[-1]
        return self.classes_[labels_of(s, threshold=0)]


class SoftmaxRegression(_Classifier):
    """The linear classifier: a network with no hidden layer, trained until it has converged.

    It minimises scikit-learn's objective, NLL + Σw² / (2C), in which biases go free. A smaller C
    holds the weights closer to 0, and C=np.inf removes the penalty. Two classes share one row of
    weights and a sigmoid. It stops when no entry of the rescaled gradient exceeds `tol`.

    Once fitted, it has `coef_`, `intercept_`, `classes_`, `n_iter_`, `network_`, and `history_`:
    for each iteration, the mean "loss" and the "objective" above.
    """

    def __init__(self, C: float = 1.0, *, tol: float = 1e-6, max_iter: int = 2000) -> None:
        self.C = C
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        if np.inf != self.C:
            checks.number("C", self.C)
        checks.number("tol", self.tol)
        checks.whole("max_iter", self.max_iter)
        with self._all_or_nothing():
            X, Y, output = self._prepare(X, y)
            W, self.history_ = lbfgs.solve(X, Y, output, self.C, self.tol, self.max_iter)
            self.network_ = Network([W], "identity", output)
            self.n_iter_ = len(self.history_["loss"])
        return self

    @property
    def coef_(self) -> Array:
        return self.network_.weights[0][:, 1:]

    @property
    def intercept_(self) -> Array:
        return self.network_.weights[0][:, 0]


class _NetworkEstimator(Settings, _Estimator):
    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        with self._all_or_nothing() as before:
            X, Y, output = self._prepare(X, y)
            _fit([[self]], X, Y, output, before)
        return self

    def staged_fit(self, X: Matrix, y: ArrayLike) -> Iterator[Self]:
        """Fit an epoch at a time: yield this model untrained, then again after every epoch.

        It is the same object each time, so copy whatever you want to keep.
        """
        with self._all_or_nothing() as before:
            X, Y, output = self._prepare(X, y)
            for _ in train_together([self._start(X, Y, output, before)], X, Y):
                yield self

    def _start(self, X: Matrix, Y: Array, output: str, before: dict[str, Any]) -> Run:
        """`before` holds the attributes from before this fit, for a warm start."""
        settings = self._settings(len(Y))
        hidden: list[Any] = list(self.hidden) if np.iterable(self.hidden) else [self.hidden]
        for width in hidden:
            checks.whole("Each width in hidden", width)
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31 - 1)
        checks.whole("random_state", seed, least=0)
        sizes = [X.shape[1], *hidden, Y.shape[1]]
        network = self._initial(X, Y, sizes, output, seed)
        if self.warm_start and "network_" in before:
            self._check_warm_start(before, sizes)
            network = Network(before["network_"].weights, self.activation, output)
        run = Run(network, seed, Y, settings)
        self.network_, self.history_ = network, run.history
        return run

    def _initial(self, X: Matrix, Y: Array, sizes: list[int], output: str, seed: int) -> Network:
        return Network.random(sizes, self.activation, output, seed, self.initial_scale)

    def _check_warm_start(self, before: dict[str, Any], sizes: list[int]) -> None:
        changes = {"layers of": (before["network_"].sizes, sizes)}
        for what, name in [("the labels", "classes_"), ("the columns", "feature_names_in_")]:
            if name in before and hasattr(self, name):
                changes[what] = before[name].tolist(), getattr(self, name).tolist()
        for what, (old, new) in reversed(changes.items()):
            if old != new:
                raise ValueError(
                    f"warm_start goes on from {what} {old}, but these data and settings need "
                    f"{new}. Set warm_start=False."
                )


class NetworkClassifier(_Classifier, _NetworkEstimator):
    """A network that learns labels by stochastic gradient descent on the cross-entropy.

    hidden: the width of each hidden layer; () gives a linear model.
    activation: a key of `ACTIVATIONS`, or an `Activation`.
    optimizer: "sgd", "momentum", "adagrad" or "adam", or a subclass of `optimizers.SGD`.
    learning_rate: η, for the gradient of the *mean* loss of a batch.
    batch_size: examples for each step; None means all of them.
    epochs: the most passes through the examples.
    l1, l2, group_lasso: add l1 Σ|w| + ½ l2 Σw² + group_lasso Σ‖neuron‖ to the mean loss.
    tol, patience: with a `tol`, stop after `patience` epochs that beat the best loss by no more.
    validation_fraction: set this share of each class aside, stop by its loss, and keep the best
        epoch's weights.
    initial_scale: the size of the initial weights, as in `Network.random`.
    warm_start: fit again from the present weights, on the same labels and columns.
    measure_every: measure only after every so many epochs, and after the last, which saves time.
        The steps stay the same. With `tol` or `validation_fraction`, every epoch is measured.
    random_state: the seed of the initial weights, the shuffles and the validation split.

    Once fitted, it has `classes_`, `network_`, and `history_`: the "loss" (without penalties) and
    "accuracy" at each measurement, and with a split "validation_loss" and "validation_accuracy".
    It is an empty dict until the first measurement.

    A fit that ends no better than a constant gives a ConvergenceWarning with the likely cause, and
    so does any fit on unscaled data. One that is refused, diverges or is interrupted leaves the
    model as it was.
    """


class NetworkRegressor(MultiOutputMixin, RegressorMixin, _NetworkEstimator):
    """A network that learns one or more numbers by their squared error.

    Its settings are those of `NetworkClassifier`. Scale the targets to about ±1.
    """

    def _prepare(self, X: Matrix, y: ArrayLike) -> tuple[Matrix, Array, str]:
        X, Y = validate_data(self, X, y, multi_output=True, y_numeric=True, **FLOATS)
        return X, checks.finite("y", Y).reshape(X.shape[0], -1).astype(X.dtype), "identity"

    def predict(self, X: Matrix) -> Array:
        h = self._forward(X).outputs[-1]
        return h[:, 0] if h.shape[1] == 1 else h


Model = TypeVar("Model", bound=_NetworkEstimator)


def fit_seeds(estimator: Model, X: Matrix, y: ArrayLike, seeds: Iterable[int]) -> list[Model]:
    """A fitted clone of `estimator` for each seed: as if fitted one by one, but much sooner."""
    if not isinstance(estimator, _NetworkEstimator):
        raise ValueError("fit_seeds needs a NetworkClassifier or a NetworkRegressor.")
    if isinstance(seeds, Integral):
        raise ValueError(f"seeds must list the seeds: for {seeds} of them, pass range({seeds}).")
    template = clone(estimator)
    X, Y, output = template._prepare(X, y)
    size = seeds_at_once(template._start(X, Y, output, {}), X, Y)
    models = [copy(template).set_params(random_state=seed) for seed in seeds]
    if models:
        _fit([models[at : at + size] for at in range(0, len(models), size)], X, Y, output, {})
    return models


def _fit(
    chunks: list[list[Model]], X: Matrix, Y: Array, output: str, before: dict[str, Any]
) -> None:
    """Fit chunk after chunk, the models of each chunk together."""
    finished = []
    with progress(label="Training", unit=" epochs") as bar:
        for models in chunks:
            runs = [model._start(X, Y, output, before) for model in models]
            bar.total = len(chunks) * runs[0].settings.epochs
            for epoch in train_together(runs, X, Y):
                bar.update(epoch > 0)
            finished += runs
    if message := complaint(finished, X, Y, warm=chunks[0][0].warm_start):
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
