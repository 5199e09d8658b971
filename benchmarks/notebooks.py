"""Each notebook from the start of its kernel to its last cell, with an empty cache and again."""

import os
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient  # comes with JupyterLab
from nbformat.v4 import new_code_cell

from .browser import RELEASE
from .timing import duration, race, timed

COLUMNS = ["Notebook (one run each)", "First run", "Second run", "Peak memory", "Must"]
BESIDE = ["Notebooks 8 to 10 (median of 3)", "nnkit", RELEASE, "Share", "Must", "Aim"]
ROOT = Path(__file__).parents[1]

# In KiB, on Linux. `ru_maxrss` would start at the peak of the process that began the kernel.
LAST = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def measure(path, cache, **settings):
    """Seconds and megabytes, with the package of the notebook's own checkout."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(new_code_cell(LAST))
    client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
    env = os.environ | {"NNKIT_CACHE": cache, "PYTHONPATH": str(path.parents[1])} | settings
    seconds = timed(partial(client.execute, cwd=path.parent, env=env))
    return seconds, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


def run():
    for path in sorted(ROOT.glob("notebooks/*.ipynb"))[:13]:  # minilm.py has the last
        with TemporaryDirectory() as cache:
            times, peaks = zip(measure(path, cache), measure(path, cache))
        verdict = f"800 MB {'met' if max(peaks) <= 800 else 'missed'}"
        yield [path.stem, *map(duration, times), f"{max(peaks):.0f} MB", verdict]


def beside_the_release():
    with TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-xC", old], input=archive, check=True)
        for name, shared in [("one cache, empty at first", True), ("an empty cache each", False)]:
            jobs = [partial(eight_to_ten, root, shared) for root in (ROOT, Path(old))]
            ours, theirs = race(jobs, rounds=3)
            share = ours / theirs
            goals = [f"{goal:.0%} {'met' if share <= goal else 'missed'}" for goal in (1, 2 / 3)]
            yield [name, duration(ours), duration(theirs), f"**{share:.0%}**", *goals]


def eight_to_ten(root, shared):
    paths = sorted(root.glob("notebooks/*.ipynb"))[8:11]
    with TemporaryDirectory() as cache:
        for path in paths:
            measure(path, cache if shared else f"{cache}/{path.stem}")
