"""`nnkit book`: the notebooks are run, their panels recorded, and Sphinx makes a site of them."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from .._support.progress import progress

MARK = ".nnkit-book"  # lists the files of the last build, which alone may be replaced
EXTRA = ("myst_nb", "furo", "ziamath")
INDEX = """# nnkit

A short course on neural networks, from softmax regression to what a hidden neuron means. It
accompanies two lectures, by Yangfeng Ji (University of Virginia) and by Henry Chai and Zack Lipton
(Carnegie Mellon University).

Each lesson is a Jupyter notebook, with its experiments recorded: press a **Try** button, move a
slider, press **Play**, or hover over a picture. **Copy link** gives the address of the picture on
show. The exercises need Python: install nnkit from the file or the repository that your instructor
names, and run `nnkit lab`. The two meetings are for a projector.

```{{toctree}}
:maxdepth: 1

{pages}
```
"""


def build(folder: Path, lessons: Sequence[Path]) -> None:
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise ValueError(
            f"The book needs {missing[0]}. Install nnkit with its extra: in a clone, "
            'pip install ".[book]"; or pip install "the-wheel.whl[book]".'
        )
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MARK).is_file():
        raise ValueError(f"{folder} holds files that nnkit did not make. Name a new folder.")
    with TemporaryDirectory() as work:
        sources, site = Path(work, "sources"), Path(work, "site")
        (static := sources / "_static").mkdir(parents=True)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            runs = pool.map(lambda lesson: _run(lesson, sources), lessons)
            notebooks = list(progress(runs, "Running the notebooks", total=len(lessons)))
        from ..widgets._view import saving
        from .pages import write_lesson, write_meetings

        for lesson, notebook in zip(lessons, notebooks):
            write_lesson(notebook, sources / lesson.name)
        numbers = [int(lesson.name[:2]) for lesson in lessons]
        meetings = write_meetings(dict(zip(numbers, notebooks)), sources)
        pages = "\n".join([lesson.stem for lesson in lessons] + meetings)
        (sources / "index.md").write_text(INDEX.format(pages=pages), "utf-8")
        (sources / "conf.py").write_text(f"from {__name__}.conf import *", "utf-8")
        (static / "nnkit.js").write_text(saving.script(), "utf-8")
        css = saving.css() + files(__name__).joinpath("book.css").read_text("utf-8")
        (static / "nnkit.css").write_text(css, "utf-8")
        _sphinx(sources, site, Path(work, "trees"))
        _publish(site, folder)


def _run(lesson: Path, sources: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(lesson, as_version=4)
    folder = str(sources / "_static" / lesson.stem)
    hook = f"from {__name__}.panels import record_into\nrecord_into({folder!r})"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(hook))
    client = NotebookClient(notebook, store_widget_state=False, coalesce_streams=True)
    client.extra_arguments = ["--log-level=ERROR"]
    try:
        client.execute(env=os.environ | {"OMP_NUM_THREADS": "1"})
    except CellExecutionError as error:
        if error.ename != "MissingModel":
            raise ValueError(f"{lesson.name} stopped. {error}") from None
        print(f"{lesson.name} is shown as it was saved. {error.evalue}")
        notebook.cells[1:] = nbformat.read(lesson, as_version=4).cells
    del notebook.cells[0]
    return notebook


def _sphinx(sources: Path, site: Path, trees: Path) -> None:
    from sphinx.cmd.build import build_main

    if build_main(["-q", "-W", "-d", str(trees), str(sources), str(site)]):
        raise ValueError("Sphinx could not build the site. Its reasons stand above.")
    (site / ".nojekyll").touch()  # or GitHub Pages would hide the folders that begin with _


def _publish(site: Path, folder: Path) -> None:
    """Replace the last build, and leave all else in the folder alone, such as .git or CNAME."""
    mark = folder / MARK
    old = set(mark.read_text("utf-8").splitlines()) if mark.exists() else set()
    new = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    if taken := [name for name in sorted(new - old) if (folder / name).exists()]:
        raise ValueError(f"nnkit did not make {folder / taken[0]}, and needs its name. Move it.")
    mark.write_text("\n".join(sorted(old | new)), "utf-8")  # first, in case the disk fills
    for path in list(folder.rglob("*")):
        if path.relative_to(folder).as_posix() in old - new:
            path.unlink()
    shutil.copytree(site, folder, dirs_exist_ok=True)
    mark.write_text("\n".join(sorted(new)), "utf-8")
