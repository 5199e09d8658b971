"""Reading a table of examples from a file."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ..._support import checks
from .. import oddities
from . import files, formats, headers, numerals


@checks.briefly()
def read_table(
    path: str | Path,
    target: str | int | None = None,
    header: bool | None = None,
    missing: str = "drop",
    *,
    leave_out: Iterable[str | int] = (),
    no_value: Iterable[str | float] = (),
    real: Iterable[float] = (),
    encoding: str = "utf-8",
    sheet: str | None = None,
    decimal: str | None = None,
    return_left_out: bool = False,
) -> tuple[Any, ...]:
    """X and y, where y is the column `target`, or else the last one that is not left out.

    `target` and `leave_out` take names, or positions from 0 (-1 is the last). Rows with a gap go;
    with missing="keep" gaps are NaN, and only rows without a label go. `no_value` lists further
    marks for a gap, such as [-200, "n.d."]. One warning lists what was dropped or guessed.
    `header`, `real`, `sheet` and `decimal` are needed only where a ValueError asks. With
    `return_left_out`, the columns that were left out come third, as text.
    """
    path, keep = Path(path).expanduser(), missing == "keep"
    checks.one_of("missing", missing, ("drop", "keep"))
    checks.one_of("decimal", decimal or ".", numerals.OTHER)
    if not isinstance(header, bool | None):  # pandas' header=0 means the opposite of False
        raise ValueError(f"header must be True, False or None; got {header!r}.")
    with files.explained(path, encoding) as notes:
        lines = files.count_lines(path, files.MOST_BYTES, "Keep fewer rows.")
        wanted = [] if target in (None, *range(-99, 99)) else [str(target)]  # a year is a name
        blocks, mark = formats.blocks(path, encoding, sheet, wanted, header, notes)
        table = oddities.without_totals(_joined(blocks, lines if mark else 0), notes)
        table, left_out = _chosen(table, target, checks.listed(leave_out), notes)
        gaps = [str(gap).strip().lower() for gap in checks.listed(no_value)]
        read = partial(_values, gaps, decimal, "," if mark == ";" else ".", notes)
        y = read(table.pop(table.columns[-1]), strict=True)
        notes += oddities.in_labels(y, checks.listed(real))
        # A row without a label may be a heading, so its cells are not judged.
        inputs = {name: read(table.pop(name).mask(y.isna(), ""), keep) for name in list(table)}
        rows = oddities.whole_rows(y, {} if keep else inputs, notes)
    X = pd.DataFrame({name: _plain(inputs.pop(name)[rows]) for name in list(inputs)}, copy=False)
    found = X, _plain(y[rows]), left_out.loc[rows].astype(str).reset_index(drop=True)
    return found if return_left_out else found[:2]


def _plain(column: pd.Series) -> pd.Series:
    """5 and 5.0 give one result, because a workbook does not tell them apart."""
    whole = column.dtype == float and ((column % 1 == 0) & (abs(column) < 2**53)).all()
    return column.astype("int64" if whole else column.dtype).reset_index(drop=True)


def _joined(blocks: formats.Blocks, lines: int) -> pd.DataFrame:
    """All the rows, under clean names. The count of `lines` lets a long file be refused early."""
    kept, columns = [], set()
    for block in blocks:
        kept.append(block.astype("utf8[pyarrow]"))
        columns |= set(block)
        rows = max(sum(map(len, kept)), lines - 1)
        if rows > files.MOST_ROWS or rows * len(columns) > files.MOST_CELLS:
            raise ValueError(files.TOO_BIG)
    if not any(map(len, kept)):
        raise ValueError("it is empty below its header. Add rows of data.")
    cells = pd.concat(kept).fillna("")
    filled = cells.ne("").any().to_numpy(bool)
    if isinstance(cells.columns[0], int):  # there is no header
        return cells.loc[:, filled].set_axis([f"column_{n}" for n in range(filled.sum())], axis=1)
    cells = cells.rename(columns=lambda name: "_".join(name.lower().split()))
    return cells.loc[:, filled | (cells.columns != "")]


def _chosen(cells: pd.DataFrame, target: Any, leave_out: list, notes: list[str]) -> tuple[Any, Any]:
    """The inputs followed by the label, and the columns that are left out."""
    names = list(cells)
    unused = {headers.position(names, "leave_out", name) for name in leave_out}
    if not names[0] and cells.iloc[:, 0].is_unique:
        unused.add(0)  # pandas and R save the rows' names so
    used = [at for at in range(len(names)) if at not in unused]
    label = max(used, default=0) if target is None else headers.position(names, "target", target)
    if label in unused:
        raise ValueError(f"the target {names[label]!r} is left out. Take it out of leave_out.")
    if bare := [at for at in used if not names[at]]:
        raise ValueError(f"column {bare[0] + 1} has no name. Name it, or pass leave_out={bare}.")
    if twice := [name for name, count in Counter(names[at] for at in used).items() if count > 1]:
        raise ValueError(f"two columns are named {twice[0]!r}. Rename one, or leave_out its place.")
    filled = cells.ne("").any().tolist()
    if empty := [names[at] for at in used if not filled[at] and at != label]:
        notes.append(f"left out the empty column(s) {empty!s:.300}.")
    if not (inputs := [at for at in used if filled[at] and at != label]):
        raise ValueError(f"no column but {names[label]!r} is left. Keep one to predict it from.")
    return cells.iloc[:, [*inputs, label]], cells.iloc[:, sorted(unused)]


def _values(marks: list, decimal: Any, usual: str, notes: list, cells: Any, strict: bool) -> Any:
    """Numbers or texts, with NaN for gaps and `marks`. If `strict`, NA among words is a gap too."""
    cells = cells.mask(cells.str.lower().isin(marks), "")
    if (numbers := numerals.read(cells, decimal, usual, notes)) is not None:
        return numbers.mask(numbers.isin([numerals.number(mark) for mark in marks]))
    unknown = oddities.unknown(cells) & strict
    if unknown.any():
        notes.append(f"{numerals.where(cells[unknown])}, which counts as no value.")
    return cells.astype(str).mask(unknown | cells.eq(""))
