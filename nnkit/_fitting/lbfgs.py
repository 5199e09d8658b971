"""The best weights of a network without hidden layers, found by SciPy's L-BFGS.

This loss is convex, so every method ends at the same weights, and gradient descent is merely the
slow way there. On word counts, most of the speed comes from a change of variables: centring
uncouples the weights from the bias, and scaling makes rare and frequent words equally steep.
"""

import warnings

import numpy as np
from scipy import optimize, sparse
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from .._support.arrays import Array, Matrix
from .._support.progress import progress
from ..activations import BUILT_IN
from ..losses import OUTPUTS
from ..network import forward, gradients, with_ones

CURVATURE = 0.05  # a typical p(1 − p) near the optimum; it sways the speed, not the answer


def solve(
    X: Matrix, Y: Array, output: str, C: float, tol: float, max_iter: int
) -> tuple[Array, dict[str, list[float]]]:
    """Minimise NLL + Σw² / (2C). Returns W, and each iteration's mean loss and that objective."""
    last, theta = OUTPUTS[output], BUILT_IN["identity"]
    o0 = with_ones(X).astype(float, copy=False)
    origin = _move_to_origin(o0)
    each = np.full(len(Y), 1 / len(Y))  # SciPy's own mean would copy a sparse matrix
    mean = each @ o0
    variance = np.maximum(each @ o0**2 - mean**2, 0)
    mean[0], variance[0] = 0, 1  # the column of ones is left as it is
    penalty = np.r_[0, np.full(X.shape[1], 1 / (C * len(Y)))]
    steepness = CURVATURE * variance + penalty  # an estimate of the Hessian's diagonal
    scale = np.where(steepness > 0, steepness, np.inf) ** -0.5
    loss = np.inf
    history: dict[str, list[float]] = {"loss": [], "objective": []}

    def weights(u: Array) -> Array:
        W = u.reshape(len(scale), -1).T * scale
        W[:, 0] -= W @ mean
        return W

    def objective(u: Array) -> tuple[float, Array]:
        nonlocal loss
        W = weights(u)
        state = forward([W], theta, last, o0)
        loss = float(last.loss(state.signals[0], Y).mean())
        G = gradients([W], theta, last, state, Y)[0] + penalty * W
        return loss + (penalty * W**2).sum() / 2, ((G - G[:, :1] * mean) * scale).T.ravel()

    def callback(intermediate_result: optimize.OptimizeResult) -> None:
        history["loss"].append(loss)
        history["objective"].append(float(intermediate_result.fun) * len(Y))
        bar.update()

    start = np.zeros(len(scale) * Y.shape[1])
    options = {"maxiter": max_iter, "gtol": tol, "ftol": 0}
    # One thread, as NumPy's and SciPy's would fight over the cores.
    with threadpool_limits(1, "blas"), progress(label="Fitting", unit=" iterations") as bar:
        result = optimize.minimize(
            objective, start, jac=True, method="L-BFGS-B", callback=callback, options=options
        )
    if result.status == 1:
        message = f"Not converged after {max_iter} iterations. Raise max_iter or lower C."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    W = weights(result.x)
    W[:, 0] -= W @ origin
    if output == "softmax":
        W[:, 0] -= W[:, 0].mean()  # a common shift changes nothing; this is scikit-learn's
    return W, history


def _move_to_origin(o0: Matrix) -> Array:
    """Subtract the first example from the others, in place, and return it.

    In columns far from 0, such as timestamps, the variance would be lost in rounding. A sparse
    column with any 0 in it is not far from 0, and stays as it is.
    """
    if not sparse.issparse(o0):
        origin = np.r_[0, o0[0, 1:]]
        o0 -= origin
        return origin
    o0.sum_duplicates()
    full = np.bincount(o0.indices, minlength=o0.shape[1]) == o0.shape[0]
    origin = np.r_[0, (o0[:1].toarray()[0] * full)[1:]]
    o0.data -= origin[o0.indices]
    return origin
