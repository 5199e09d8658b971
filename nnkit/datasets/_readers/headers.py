"""Finding a header among a file's first rows, and a column in it, however it was typed."""

import re
from collections.abc import Sequence
from itertools import islice, zip_longest
from statistics import multimode
from typing import Any

import pandas as pd

from .numerals import is_gap, is_number, number

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


def head(grid: pd.DataFrame) -> list[Row]:
    """The first rows with two cells or more, which titles seldom have. They decide the layout."""
    rows = ([cell.strip() for cell in row if cell is not None] for row in grid.to_numpy())
    return list(islice((row for row in zip(grid.index, rows) if sum(map(bool, row[1])) > 1), 200))


def extent(cells: list[str]) -> int:
    return max((count for count, cell in enumerate(cells, 1) if cell), default=0)


def key(name: object) -> str:
    """One name for "Review Text", "review_text" and "reviewText"."""
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


def find(header: Sequence[Any], names: Sequence[Any]) -> int | None:
    """The position of the first of `names` that the header has. A number may be that position."""
    keys = [key(cell) for cell in header]
    for name in names:
        if not isinstance(name, bool) and name in range(-len(keys), len(keys)):
            return int(name) % len(keys)
        if keys.count(key(name)) > 1:
            raise ValueError(f"two columns are named {name!r}. Rename one, or give its position.")
        if key(name) in keys:
            return keys.index(key(name))
    return None


def position(names: list[str], setting: str, wanted: Any) -> int:
    if (found := find(names, [wanted])) is None:
        ways = f"one of {names!s:.600}, or a position from 0 to {len(names) - 1}"
        raise ValueError(f"it has no column {wanted!r}. Give {setting} {ways}.")
    return found


def naming(rows: list[Row], names: Sequence[str]) -> Row | None:
    return next((row for row in rows if {*map(key, names)} & {*map(key, row[1])}), None)


def is_header(rows: list[Row]) -> bool | None:
    """Whether the first row names the columns below it. None if it could be either."""
    first = rows[0][1]
    numbers = [number(cell) or 0 for cell in first if is_number(cell)]
    values = words = names = 0
    for cell, *column in zip_longest(first, *(r for _, r in rows if r != first), fillvalue=""):
        column = [other for other in column if not is_gap(other)]
        if cell and not is_number(cell):
            recurs = cell in column or (is_gap(cell) and cell != "#")
            values += recurs
            words += not recurs
            names += not recurs and sum(map(is_number, column)) > len(column) / 2
    # Years, wavelengths and the 0, 1, 2 that pandas writes are names too.
    counted = all(isinstance(value, int) for value in numbers) or len(numbers) > 5
    rising = counted and numbers == sorted(set(numbers)) and not values
    if names:  # words above numbers, but one may be a slip
        return True if names > len(numbers) or rising else None
    if numbers:
        return None if rising else False
    return None if words == values else words > values


def top(rows: list[Row], names: Sequence[str], header: Any) -> tuple[Row, bool]:
    """The row at which a table starts, below any title, and whether it is a header.

    `header` is True, False, None to ask if in doubt, or "unlikely" to take a doubtful row for data.
    """
    if not rows:
        raise ValueError("it is empty, or has one column. Separate columns by commas or tabs.")
    usual = max(multimode(extent(cells) for _, cells in rows))
    at = next(at for at, (_, cells) in enumerate(rows) if extent(cells) >= usual)
    while rows[at + 2 :] and _set_off(*rows[at : at + 3]) and is_header(rows[at + 1 :]):
        at += 1
    prose = header == "unlikely" and any(len(cell.split()) > 3 for cell in rows[at][1])
    verdict = header if isinstance(header, bool) else not prose and is_header(rows[at:])
    named = None if header is False else naming(rows[at:], names)
    if named and (is_header(rows[rows.index(named) :]) or (named == rows[at] and verdict is None)):
        return named, True
    if verdict is None and header is None:
        raise ValueError(
            f"row {rows[at][0]}, {rows[at][1]!s:.300}, may be data and no header. "
            "Pass header=True if it is a row of column names, or else header=False."
        )
    if verdict or (verdict is None and "".join(rows[at][1]).isdecimal()):  # pandas' 0, 1, 2
        return rows[at], True
    if at and header is not False and is_header(rows[at - 1 :]):
        return rows[at - 1], True  # it seemed a title, but may be a header that lacks a name
    return next(row for row in rows if len(row[1]) >= usual), False  # it may end in gaps


def _set_off(row: Row, second: Row, third: Row) -> bool:
    """Whether a # or a blank line marks the row as a title, although it is as wide as the table."""
    apart = second[0] - row[0] > third[0] - second[0]
    return bool(re.match("#.", row[1][0])) or (apart and any(map(is_number, third[1])))
