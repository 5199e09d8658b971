"""Import times, each in a new interpreter whose start is included."""

import subprocess
import sys
from functools import partial

from .timing import duration, race

COLUMNS = ["In a new Python", "Time (median of 5)"]
LINES = [
    "import nnkit",
    "from nnkit import NetworkClassifier",
    "from sklearn.neural_network import MLPClassifier",
    "import nnkit.widgets",
]


def run():
    jobs = [partial(subprocess.run, [sys.executable, "-c", line], check=True) for line in LINES]
    for line, seconds in zip(LINES, race(jobs, rounds=5)):
        yield [f"`{line}`", duration(seconds)]
