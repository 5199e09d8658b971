"""Each notebook from the start of its kernel to its last cell."""

import sys
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient  # comes with JupyterLab

from .timing import duration, timed

COLUMNS = ["Notebook (one run)", "Time", "Peak memory"]
FOLDER = Path(__file__).parents[1] / "notebooks"
PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
BYTES = 1 if sys.platform == "darwin" else 1024  # in a unit of ru_maxrss


def run():
    for path in sorted(FOLDER.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(last := nbformat.v4.new_code_cell(PEAK))
        seconds = timed(partial(NotebookClient(notebook).execute, cwd=FOLDER))
        peak = int(last.outputs[0].text) * BYTES / 1e6
        yield [path.stem, duration(seconds), f"{peak:.0f} MB"]
