"""Time and memory at ten times the usual size. Linear growth is a ratio of 10."""

import tracemalloc
from functools import partial

import numpy as np
from scipy import sparse

from nnkit import fit_seeds
from nnkit.datasets import points

from . import small_network, sparse_epoch
from .reviews import counts
from .timing import duration, race

COLUMNS = ["Work (median of 3)", "Time", "At ten times", "Ratio", "Memory", "At ten times", "Ratio"]


def more_points(times):
    return partial(small_network.network().fit, *points("circle", 250 * times))


def more_seeds(times):
    model = small_network.network().set_params(epochs=30)
    return partial(fit_seeds, model, *small_network.TRAIN, range(64 * times))


def more_reviews(times):
    X, y = counts()[0]
    X = sparse.vstack([X.astype(np.float32)] * times)
    return partial(sparse_epoch.network(epochs=1).fit, X, np.tile(y, times))


def peak(job):
    """The most megabytes that the job holds at once, its input aside."""
    tracemalloc.start()
    job()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 1e6


def run():
    for work, make in {
        "250 points, 300 epochs": more_points,
        "64 seeds, 30 epochs": more_seeds,
        f"{counts()[2]} (then ten copies), a fit of one epoch": more_reviews,
    }.items():
        jobs = [make(1), make(10)]
        (a, b), (small, large) = race(jobs, rounds=3), map(peak, jobs)
        memory = [f"{small:.3g} MB", f"{large:.3g} MB", f"{large / small:.1f}"]
        yield [work, duration(a), duration(b), f"{b / a:.1f}", *memory]
