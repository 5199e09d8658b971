"""Cells from text that tabs, semicolons, commas, bars or spaces separate. pandas parses it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from . import files

MOST_COLUMNS = 20_000  # a spreadsheet has 16,384
QUOTING = 'Put quotes around a cell that holds the separator, and write a quote in it as "".'
TOO_MANY = f"too many cells. Name every column, or pass header=False if none is named. {QUOTING}"


def layout(path: Path, encoding: str) -> tuple[str, int]:
    """The separator, and the most cells in a row, going by the first lines."""
    start = "".join(islice(files.lines(path, encoding), 1000))
    unquoted = re.sub(r'(?<![^\s,;|])"[^"]*(""[^"]*)*("|\Z)', "text", start)
    lines = [line for line in unquoted.split("\n") if line.strip()] or [""]
    runs = {mark: _longest_run(lines, mark) for mark in "\t;,|"}
    longest = max(map(len, runs.values()))
    # A mark inside the cells, such as a decimal comma, starts later: the header lacks it.
    likely = [mark for mark in runs if len(runs[mark]) >= 0.8 * longest]
    mark = "\t" if "\t" in likely else min(likely, key=lambda mark: runs[mark].start)
    words = {len(line.split()) for line in lines}
    aligned = mark == "\t" and len(words) == 1 and re.search(r"\d\.?(  +|\t\t)[-.\d]", unquoted)
    if aligned or (longest < len(lines) / 4 and re.search(r"\d +\S| \d", lines[-1])):
        return " ", max(words)
    return mark, max(line.count(mark) + 1 for line in unquoted.split("\n"))


def _longest_run(lines: list[str], mark: str) -> range:
    """The longest stretch of lines that all hold the mark."""
    has = "".join("x" if mark in line else " " for line in lines)
    return max((range(*run.span()) for run in re.finditer("x+", has)), key=len, default=range(0))


class _Lines(io.TextIOBase):
    """`files.lines` as the file that pandas wants. `number` is that of the last line read."""

    def __init__(self, path: Path, encoding: str, aligned: bool) -> None:
        self.lines, self.aligned, self.number = files.lines(path, encoding), aligned, 0

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        line = next(self.lines, "")
        self.number += bool(line)
        return " ".join(line.split()) + "\n" if line and self.aligned else line


def blocks(path: Path, encoding: str, trial: bool = False) -> Iterator[pd.DataFrame]:
    """Some rows at a time, numbered from 1. A short row ends in None."""
    mark, width = layout(path, encoding)
    if width > MOST_COLUMNS:
        raise ValueError(f"it has over {MOST_COLUMNS:,} columns. Keep fewer.")
    quoted = trial or mark != "\t" or _quotes_hold(path, encoding)
    lines = _Lines(path, encoding, aligned=mark == " ")
    csv.field_size_limit(max(csv.field_size_limit(), files.LONGEST_LINE))
    try:
        for block in pd.read_csv(
            lines,
            sep=mark,
            engine="python",  # the C engine passes over stray quotes, and over some surplus cells
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            names=range(width + 1),  # a later row may end in a separator
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            chunksize=min(10_000, 4_000_000 // width),
        ):
            yield block.set_axis(block.index + 1)
    except (csv.Error, pd.errors.ParserError) as error:
        if surplus := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise ValueError(f"row {surplus[1]} has {surplus[2]} cells: {TOO_MANY}") from None
        raise ValueError(f"a stray quote is in line {lines.number} or above. {QUOTING}") from None


def _quotes_hold(path: Path, encoding: str) -> bool:
    """Between tabs, some programs quote and others never do, so a quote may be plain text."""
    try:
        return not any(joined_rows(block, "\t") for block in blocks(path, encoding, trial=True))
    except ValueError:
        return False


def joined_rows(block: pd.DataFrame, mark: str) -> list[int]:
    """Rows with a cell in which every line break stands beside a short cell, as between rows."""
    beside = r"\t.*\n+|\n+.*\t" if mark == "\t" else rf"[{mark}][\w.-]*\w\n+|\n+[\w.-]+[{mark}]\S"
    rows = zip(block.index, block.to_numpy().tolist())
    broken = [(row, cell) for row, cells in rows for cell in cells if cell and "\n" in cell]
    return [row for row, cell in broken if "\n" not in re.sub(beside, "", cell)]
