"""`nnkit figures`: run the lessons, and save the picture of each cell with "figure" metadata."""

import ast
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
from matplotlib import pyplot

from ._support.progress import progress
from .widgets import Panel

STYLE = ["default", {"svg.hashsalt": "nnkit"}]  # so that the same picture is the same file


def draw(lessons: Sequence[Path], folder: Path) -> None:
    """Write every marked picture into the folder, and an index that shows them."""
    pyplot.switch_backend("agg")
    index = ["# Figures\n\nDrawn from the notebooks by `nnkit figures`.\n"]
    for lesson in progress(lessons, "Drawing"):
        cells = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
        while cells and "figure" not in cells[-1].metadata:
            cells.pop()
        names: dict[str, Any] = {"display": print}
        for cell in cells:
            with pyplot.style.context(STYLE), redirect_stdout(None):
                value = _run(cell.source, names)
                if mark := cell.metadata.get("figure"):
                    _save(value, mark, names, folder)
                    links = ", ".join(f"[{name}]({name})" for name in mark.files)
                    index.append(f"{mark.caption} {links}\n\n![{mark.caption}]({mark.files[0]})\n")
            pyplot.close("all")
    (folder / "README.md").write_text("\n".join(index), "utf-8")


def _run(source: str, names: dict[str, Any]) -> Any:
    """A cell's value. Its asserts are skipped, as the claims may not hold on a user's reviews."""
    cell = ast.parse(source)
    has_value = cell.body and isinstance(cell.body[-1], ast.Expr)
    last = cell.body.pop() if has_value else ast.Constant(None)
    exec(compile(cell, "<cell>", "exec", optimize=1), names)
    return eval(ast.unparse(last), names)


def _save(value: Any, mark: Any, names: dict[str, Any], folder: Path) -> None:
    figure = value.figure if isinstance(value, Panel) else pyplot.gcf()
    if mark.get("on_reviews"):
        source = f"{len(names['reviews'].train):,} reviews"
        if names["reviews"].source == "sample":
            source = "the made-up sample"
        figure.text(0.99, 0, f"trained on {source}", ha="right", va="top", fontsize=8)
    for name in mark.files:
        if name.endswith(".gif"):
            value.save(folder / name)
        else:
            figure.savefig(folder / name, dpi=200, bbox_inches="tight", metadata={"Date": None})
