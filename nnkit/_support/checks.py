"""Checks of users' settings and arrays, kept apart so that the mathematics reads unbroken."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from .arrays import Array, Matrix


@contextmanager
def briefly() -> Iterator[None]:
    """Have IPython show a ValueError without its traceback, where the fault is in a user's data."""
    try:
        yield
    except ValueError as error:
        vars(error)["_render_traceback_"] = partial(list, [f"ValueError: {error}"])
        raise


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} is unknown. Choose one of: {', '.join(choices)}.")


def listed(setting: Any) -> list[Any]:
    """A setting that takes a list may be given as its one item, or as None."""
    if np.iterable(setting) and not isinstance(setting, str):
        return list(setting)
    return [] if setting is None else [setting]


def whole(name: str, value: Any, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")


def number(name: str, value: Any, *, zero: bool = False, below: float = np.inf) -> None:
    """Require a finite number above 0, or from 0 on if `zero`."""
    if not isinstance(value, Real) or not 0 <= float(value) < below or (value == 0 and not zero):
        bounds = "0 or more" if zero else "above 0"
        if below < np.inf:
            bounds += f" and below {below}"
        raise ValueError(f"{name} must be a finite number, {bounds}; got {value!r}.")


def finite(name: str, values: Any) -> Matrix:
    """`values` as floats (float32 stays float32, sparse stays sparse), free of NaN and infinity."""
    try:
        array = sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)
        array = array if array.dtype == np.float32 else array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, in rows of equal length: {error}") from None
    if not np.isfinite(array.data if sparse.issparse(array) else array).all():
        raise ValueError(f"{name} contains NaN or infinity. Remove or replace those values.")
    return array


def texts(given: Any) -> list[str]:
    listed, is_one = list(given), isinstance(given, str) or hasattr(given, "columns")
    if is_one or not all(isinstance(text, str) for text in listed):
        raise ValueError("texts must be a list of strings, with no gaps. For one, pass [text].")
    return listed


def inputs(X: Any, features: int) -> Matrix:
    X = finite("X", X)
    if X.ndim != 2 or X.shape[1] != features or X.shape[0] == 0:
        raise ValueError(
            f"X has shape {X.shape}, but this network needs (examples, {features}): "
            f"one row of {features} features for each example. For a single example x, pass [x]."
        )
    return X


def layers(weights: Any) -> list[Array]:
    """Copies of the weight matrices, once their shapes are seen to chain."""
    matrices = [finite(f"W({l})", W).copy(order="K") for l, W in enumerate(weights, 1)]
    if not matrices or any(W.ndim != 2 or W.size == 0 for W in matrices):
        raise ValueError(
            "weights must be a list of matrices, one for each layer, such as [[[-1.5, 1, 1]]]; "
            f"got the shapes {[W.shape for W in matrices]}."
        )
    for l, (before, W) in enumerate(zip(matrices, matrices[1:]), 2):
        if W.shape[1] != len(before) + 1:
            raise ValueError(
                f"W({l}) has shape {W.shape} but needs {len(before) + 1} columns: the bias, "
                f"then one for each of the {len(before)} neurons of layer {l - 1}."
            )
    return matrices
