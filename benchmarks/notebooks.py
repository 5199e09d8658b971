"""Each notebook from the start of its kernel to its last cell, with an empty cache and again."""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient  # comes with JupyterLab
from nbformat.v4 import new_code_cell

from .timing import duration, timed

COLUMNS = ["Notebook (one run each)", "First run", "Second run", "Peak memory", "Must"]
ROOT = Path(__file__).parents[1]

# In KiB, on Linux. `ru_maxrss` would start at the peak of the process that began the kernel.
LAST = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def measure(path, cache):
    """Seconds and megabytes, with the package of the notebook's own checkout."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(new_code_cell(LAST))
    client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
    env = os.environ | {"NNKIT_CACHE": cache, "PYTHONPATH": str(path.parents[1])}
    seconds = timed(partial(client.execute, cwd=path.parent, env=env))
    return seconds, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


def run():
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        with TemporaryDirectory() as cache:
            times, peaks = zip(measure(path, cache), measure(path, cache))
        verdict = f"700 MB {'met' if max(peaks) <= 700 else 'missed'}"
        yield [path.stem, *map(duration, times), f"{max(peaks):.0f} MB", verdict]
