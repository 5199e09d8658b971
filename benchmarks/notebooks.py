"""Each notebook from the start of its kernel to its last cell."""

import sys
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient  # comes with JupyterLab
from nbformat.v4 import new_code_cell

from .timing import duration, timed

COLUMNS = ["Notebook (one run)", "Time", "Peak memory", "Texts tokenised"]
FOLDER = Path(__file__).parents[1] / "notebooks"
BYTES = 1 if sys.platform == "darwin" else 1024  # in a unit of ru_maxrss

# Every vectorizer decodes a text once for each time that it tokenises it.
FIRST = """from itertools import count as _count
from sklearn.feature_extraction.text import CountVectorizer as _Vectorizer
_texts, _decode = _count(), _Vectorizer.decode
_Vectorizer.decode = lambda self, text: (next(_texts), _decode(self, text))[1]"""
LAST = """import resource
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, next(_texts))"""


def run():
    for path in sorted(FOLDER.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells = [new_code_cell(FIRST), *notebook.cells, new_code_cell(LAST)]
        client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
        seconds = timed(partial(client.execute, cwd=FOLDER))
        peak, texts = map(int, notebook.cells[-1].outputs[0].text.split())
        yield [path.stem, duration(seconds), f"{peak * BYTES / 1e6:.0f} MB", f"{texts:,}"]
