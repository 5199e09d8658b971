"""Keeping slow fits on disk, so that a notebook is quick the second time."""

import os
import pickle
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from inspect import isfunction, signature
from io import BytesIO
from numbers import Integral
from pathlib import Path
from typing import Any
from zlib import crc32

import joblib
import numpy as np
import pooch
from sklearn import clone, get_config
from sklearn.base import BaseEstimator

from ..activations import ACTIVATIONS, Activation
from ..optimizers import OPTIMIZERS
from .formulas import is_built_in

ROOM = {"bytes_limit": 10**9, "items_limit": 1000}  # beyond that, what was used longest ago goes
LIBRARIES = ("nnkit", "sklearn", "numpy", "scipy", "builtins")
# With these, a fit depends on more than its settings and data.
OPEN_ENDED = [("warm_start", True), ("prefit", True), ("cv", "prefit"), ("input", "filename")]


class cached:
    """`cached(model).fit(X, y)` does what `model.fit(X, y)` does, or loads what it did last time.

    So does `fit_transform`. Only a model made wholly of nnkit's and scikit-learn's parts, with a
    number for every `random_state`, is kept. Any other is simply fitted.

    The files are in the folder that NNKIT_CACHE names, or else in the user's cache. If they cannot
    be read or written, that costs only time.
    """

    def __init__(self, model: Any) -> None:
        self._model = model

    def fit(self, X: Any, y: Any = None) -> Any:
        self._call("fit", X, y)
        return self._model

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self._call("fit_transform", X, y)

    def _call(self, method: str, X: Any, y: Any) -> Any:
        key = None
        with suppress(Exception):  # what cannot be cloned or pickled can raise anything
            key = joblib.hash([_recipe(self._model), method, _content(X), _content(y)], "sha1")
        if key is None:
            return getattr(self._model, method)(X, y)
        fitted, result, messages = recall(key, lambda: _fit(clone(self._model), method, X, y))
        for message in messages:
            warnings.warn(message, stacklevel=3)
        _take_over(self._model, fitted)
        return result


def recall(causes: Any, job: Callable[[], Any]) -> Any:
    """`job()`, or what it gave last time. `causes` holds all that the result depends on."""
    key = joblib.hash([_makers(), causes], "sha1")
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        # A plain call would print a traceback for a damaged file. A new key gives no parts.
        parts, checksums = _memory().cache(_entry, ["parts"]).call_and_shelve(key, []).get()
        if parts and [*map(crc32, parts)] == checksums:
            return pickle.loads(parts[0], buffers=parts[1:])
    outcome = job()
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        arrays: list[pickle.PickleBuffer] = []  # apart from the pickle, or each would be copied
        parts = [pickle.dumps(outcome, 5, buffer_callback=arrays.append)]
        parts += [np.asarray(array.raw()) for array in arrays]
        _memory().cache(_entry, ["parts"]).call(key, parts)
        _memory().reduce_size(**ROOM)
    return outcome


@cache
def _makers() -> str:
    """A result is good only for the code that made it."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    libraries = [version(name) for name in ("numpy", "scipy", "scikit-learn")]
    return joblib.hash([libraries, [file.read_bytes() for file in files]])


def _recipe(model: Any) -> list[Any]:
    """The unfitted model and what its names mean now. A ValueError if the fit may not repeat."""
    blank, parts = clone(model), []

    class Collector(pickle.Pickler):  # pickle meets every part, however deeply it lies
        def persistent_id(self, part: Any) -> None:
            parts.append(part)

    Collector(BytesIO()).dump(blank)
    names = {part for part in parts if isinstance(part, str)}
    meanings = [table.get(name) for name in sorted(names) for table in (ACTIVATIONS, OPTIMIZERS)]
    if not all(map(_repeats, parts + meanings)):
        raise ValueError("This model is unseeded, or has a part whose code may change.")
    return [blank, meanings, get_config()]


def _repeats(part: Any) -> bool:
    if isinstance(part, Activation):
        return is_built_in(part)
    if isinstance(part, dict):  # an object's settings, or a grid of them
        seeds = [value for name, value in part.items() if str(name).endswith("random_state")]
        seeded = all(isinstance(seed, Integral) for seed in seeds)
        return seeded and not any(setting in OPEN_ENDED for setting in part.items())
    if isfunction(part) and "random_state" in signature(part).parameters:
        return False
    return getattr(part, "__module__", "builtins").partition(".")[0] in LIBRARIES


def _content(data: Any) -> Any:
    """What decides the fit, without the flags that SciPy notes on a matrix as it is used."""
    if hasattr(data, "tocsr"):
        rows = data.tocsr()
        return type(data), rows.shape, rows.data, rows.indices, rows.indptr
    return data


def _memory() -> joblib.Memory:
    folder = os.environ.get("NNKIT_CACHE") or pooch.os_cache("nnkit")
    return joblib.Memory(Path(folder, "fits"), verbose=0)


def _entry(key: str, parts: list[Any]) -> tuple[list[Any], list[int]]:
    """What joblib keeps for a key. It has no checksum of its own."""
    return parts, [*map(crc32, parts)]


def _fit(model: Any, method: str, X: Any, y: Any) -> tuple[Any, Any, list[Any]]:
    """The fitted model, the method's result and its warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = getattr(model, method)(X, y)
    return model, result, [warning.message for warning in caught]


def _take_over(model: Any, fitted: Any) -> None:
    """Give the model, and each of its own steps, what its counterpart has learnt."""
    counterparts = {"": fitted} | fitted.get_params()
    for path, own in ({"": model} | model.get_params()).items():
        learnt = vars(counterparts[path]) if isinstance(own, BaseEstimator) else {}
        if any(name.endswith("_") for name in learnt):  # a search, say, fits only copies of its own
            kept = {name: value for name, value in vars(own).items() if not name.endswith("_")}
            own.__dict__ = kept | learnt | own.get_params(deep=False)
