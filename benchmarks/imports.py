"""Import times, each in a new interpreter whose start is included."""

import subprocess
import sys
from functools import partial

from .timing import duration, race

COLUMNS = ["In a new Python", "Time (median of 3)"]
MODULES = ["nnkit", "sklearn.neural_network", "nnkit.widgets"]


def run():
    commands = [[sys.executable, "-c", f"import {name}"] for name in MODULES]
    times = race([partial(subprocess.run, command, check=True) for command in commands], rounds=3)
    for name, seconds in zip(MODULES, times):
        yield [f"`import {name}`", duration(seconds)]
