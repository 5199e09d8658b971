"""Softmax regression with C = 1, until the objective is within 1e-4 of the best, relatively.

Each side stops at the loosest `tol` of LADDER that gets there on 40,000 Yelp reviews. `solvers`
finds those by trying, and `run` checks that they still hold.
"""

from functools import cache, partial
from statistics import median

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from nnkit import SoftmaxRegression

from .reviews import counts
from .timing import comparison, duration, timed

GAP = 1e-4
LADDER = [2e-3, 1e-3, 5e-4, 2e-4, 1e-4, 5e-5, 2e-5, 1e-5, 5e-6, 2e-6, 1e-6]
OUR_TOL, PEER_TOL = 5e-4, 2e-4
SOLVERS = ["Solver (one fit each)", "Loosest tol", "Iterations", "Time", "Above the best objective"]


@cache
def data():
    (X, y), _, _ = counts()
    return X.astype(float), y


def objective(model):
    X, y = data()
    return log_loss(y, model.predict_proba(X), normalize=False) + (model.coef_**2).sum() / 2


@cache
def best():
    return objective(SoftmaxRegression(tol=1e-6).fit(*data()))


def gap(model):
    return objective(model) / best() - 1


def run():
    ours = SoftmaxRegression(tol=OUR_TOL)
    theirs = LogisticRegression(solver="newton-cg", tol=PEER_TOL)
    first, b, *later = (timed(partial(model.fit, *data())) for model in (ours, theirs, ours, ours))
    a = median([first, *later])
    gaps = [f"{g:.1e}{' (too far)' * (g > GAP)}" for g in (float(gap(ours)), float(gap(theirs)))]
    work = f"Softmax regression, C = 1, {counts()[2]}, loosest tol {OUR_TOL:g} (median of 3)"
    name = f"LogisticRegression, newton-cg, loosest tol {PEER_TOL:g}: one fit timed"
    reached = f"above the best objective by {'; '.join(gaps)}"
    yield comparison(work, a, name, b, reached, must=4, aim=10)


def solvers():
    """Newton-Cholesky's Hessian would not fit in memory, and SAG and SAGA want scaled columns."""
    models = {"nnkit": SoftmaxRegression()}
    for name in ("newton-cg", "lbfgs"):
        models[name] = LogisticRegression(solver=name, max_iter=10_000)
    for name, model in models.items():
        for tol in LADDER:
            seconds = timed(partial(model.set_params(tol=tol).fit, *data()))
            if gap(model) <= GAP:
                break
        yield [name, f"{tol:g}", f"{np.max(model.n_iter_)}", duration(seconds), f"{gap(model):.1e}"]
