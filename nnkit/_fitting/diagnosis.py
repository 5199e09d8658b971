"""Saying so when a fit has come to nothing and why, or when its data are unscaled."""

import numpy as np
from scipy import sparse
from scipy.special import entr
from sklearn.utils.sparsefuncs import mean_variance_axis

from .._support import formulas
from .._support.arrays import Array, Matrix
from .runs import REMEDY, Run, classes_of

# Beyond about these sizes, the default network begins to lose several points of its score.
LARGE, LARGE_Y, SMALL = 10, 200, 0.04
OFF_CENTRE = 5  # standard deviations from 0
MANY = 100  # columns: words, pixels or embeddings, of which some are always faint


def complaint(runs: list[Run], X: Matrix, Y: Array, warm: bool) -> str:
    """One message for all the runs, or none. After a `warm` start, a rising loss is no alarm."""
    for run in runs:
        first, last = run.initial_loss, run.result["loss"]
        if last > 2 * first and not warm and not len(run.held_rows):
            return f"Training diverges: the loss rose from {first:.3g} to {last:.3g}. {REMEDY}"
    unscaled = _unscaled(X) or _unscaled_targets(Y, runs[0].network.output)
    failed = [run for run in runs if _no_better_than_a_constant(run, Y[run.rows])]
    if len(failed) <= len(runs) / 2:  # that some seeds get stuck is what a survey is there to show
        return unscaled
    who = f"For {len(failed)} of {len(runs)} seeds, the" if len(runs) > 1 else "The"
    constant = "the mean of y" if runs[0].network.output == "identity" else "the commonest label"
    return (
        f"{who} fit ended no better than a constant: it might as well always answer {constant}. "
        + (unscaled or _cause(failed[0], Y))
    )


def _no_better_than_a_constant(run: Run, Y: Array) -> bool:
    loss = run.result["loss"]
    if run.network.output == "identity":
        return bool(loss > 0.98 * Y.var(axis=0, dtype=float).sum() > 0)
    shares = np.bincount(classes_of(Y, run.network.output)) / len(Y)
    gain = (run.result["accuracy"] - shares.max()) / (1 - shares.max())
    # With a rare class, good probabilities need not ever favour it. So the loss has a say too.
    return bool(gain < 0.1 and loss > 0.9 * entr(shares).sum())


def _unscaled(X: Matrix) -> str:
    """Judged by the data alone: a fit that beats a constant may still be far from its best."""
    rows, columns = X.shape
    if sparse.issparse(X):
        mean, variance = mean_variance_axis(X, axis=0)
    else:
        mean, variance = X.mean(axis=0, dtype=float), X.var(axis=0, dtype=float)
    spread = np.sqrt(variance)
    size = np.hypot(mean, spread)
    odd = size > max(LARGE, columns**0.5)  # the initial weights shrink by that root
    shares = sparse.issparse(X) and X.min() >= 0 and X.max() <= 1  # such as tf-idf, which is scaled
    if size.max() < SMALL / 4:
        odd = size > 0
    elif columns <= MANY and not shares:
        narrow = (spread < SMALL) | (abs(mean) > np.maximum(OFF_CENTRE * spread, 1))
        varies = spread > 1e-6 * size  # by more than rounding
        filled = np.ravel((X != 0).sum(axis=0)) > rows / 2  # unlike a rare word or category
        odd |= narrow & varies & filled
    if not odd.any():
        return ""
    k, scaler = odd.argmax(), "MaxAbsScaler" if sparse.issparse(X) else "StandardScaler"
    return (
        f"The inputs are unscaled, which hampers learning: X[:, {k}] is {mean[k]:.3g} ± "
        f"{spread[k]:.3g}, and training wants about 0 ± 1. Use make_pipeline({scaler}(), model)."
    )


def _unscaled_targets(Y: Array, output: str) -> str:
    mean, spread = Y.mean(dtype=float), Y.std(dtype=float)
    if output == "identity" and np.ptp(Y) and (spread < SMALL or np.hypot(mean, spread) > LARGE_Y):
        return f"The size of y, {mean:.3g} ± {spread:.3g}, hampers learning. Scale it to 0 ± 1."
    return ""


def _cause(run: Run, Y: Array) -> str:
    net, chosen, losses = run.network, run.settings, run.history["loss"]
    if set(losses) == {run.initial_loss} and chosen.initial_scale:
        return "The weights never moved. An optimizer's step must change self.W."
    if net.output == "identity" and not 0.05 < abs(Y).max() < 20:
        return f"The likely cause is the size of y, which reaches {abs(Y).max():.3g}. Scale it."
    penalties = [name for name in ("l1", "l2", "group_lasso") if getattr(chosen, name) > 0.002]
    if penalties and abs(net.weights[-1][:, 1:]).max() < 0.1:
        return f"The penalty holds the weights near 0. Lower {' and '.join(penalties)}."
    if np.diff(losses).clip(0).sum() > 0.02 * len(losses) * run.initial_loss:
        return "The loss jumps about, so the likely cause is too large a learning_rate."
    if len(net.weights) == 1 or formulas.is_straight(net.theta):
        return "This model is linear. It may need more epochs, or no straight line may fit."
    if not 0.1 <= chosen.initial_scale <= 10:
        return "The likely cause is the size of the initial weights. Try initial_scale=1."
    return "Try more epochs or a larger learning_rate. Or else X says little about y."
