"""How contenders are timed, and how a comparison is written."""

import warnings
from statistics import median
from time import perf_counter

from sklearn.exceptions import ConvergenceWarning

PEERS = ["Work", "nnkit", "Peer", "Peer's time", "Ratio", "Must", "Aim", "Reached: nnkit; peer"]


def timed(job):
    """The seconds that `job()` takes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the number of epochs is fixed
        start = perf_counter()
        job()
        return perf_counter() - start


def race(jobs, rounds):
    """Each job's median time. They take turns, so a slow spell of the machine hits them all."""
    times = [[timed(job) for job in jobs] for _ in range(rounds)]
    return [median(column) for column in zip(*times)]


def duration(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.3g} s"


def comparison(work, ours, peer, theirs, reached, must=None, aim=None):
    """A row under PEERS, from the two times in seconds."""
    ratio = theirs / ours
    goals = [
        f"{goal}× {'met' if ratio >= goal else 'missed'}" if goal else "" for goal in (must, aim)
    ]
    return [work, duration(ours), peer, duration(theirs), f"**{ratio:.1f}×**", *goals, reached]
