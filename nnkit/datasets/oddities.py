"""Rows that are no examples, and values that are no values."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

TOTALS = re.compile(r"(?i)((grand )?totals?|sum|average|avg\.?|mean|median):?")


def without_totals(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Without the last rows, if they sum the others up or hold only a note, such as a source."""
    end = len(cells)
    while end > 1 and cells.iloc[end - 1, 1:].eq("").all() and " " in cells.iat[end - 1, 0]:
        end -= 1
    totals = [at for at in range(max(end - 5, 1), end) if _sums_up(cells.iloc[: at + 1, :20])]
    end = totals[0] if totals and totals[-1] >= end - 2 else end
    if end < len(cells):
        notes.append(f"left out the closing notes or totals, row {cells.index[end]} on.")
    return cells.iloc[:end]


def _sums_up(cells: pd.DataFrame) -> bool:
    """Whether the last row is called a total, or all its numbers are sums or means of the rest."""
    title = next((cell for cell in cells.iloc[-1] if cell), "")
    if TOTALS.fullmatch(title):
        return cells.eq(title).to_numpy(bool).sum() == 1
    numeric = np.flatnonzero(_floats(cells.iloc[-1]).notna())
    if len(cells) < 10 or 0 in numeric or cells.iloc[:-1, 0].eq(title).any():
        return False  # it starts as any other row does
    for at in numeric:
        column = _floats(cells.iloc[:, at])
        above, last = column.iloc[:-1], column.iloc[-1]
        if not min(abs(last - above.sum()), abs(last - above.mean())) < 0.02 * above.std():
            return False
    return len(numeric) > 1


def _floats(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells.astype(object).str.replace(",", "."), errors="coerce")


def whole_rows(y: pd.Series, inputs: dict[str, pd.Series], notes: list[str]) -> pd.Index:
    """The rows that have a label, and a value in each of the `inputs`."""
    gaps = pd.DataFrame({name: column.isna() & y.notna() for name, column in inputs.items()})
    gaps[y.name] = y.isna()
    lost = gaps.any(axis=1)
    counts = ", ".join(f"{n:,} in {name!r}" for name, n in gaps.sum().nlargest(5).items() if n)
    remedy = ' Pass missing="keep", or leave_out.' if lost.sum() > gaps.iloc[:, -1].sum() else ""
    if lost.all():
        raise ValueError(f"every row lacks a value ({counts}). Fill them in.{remedy}")
    if lost.any():
        found = f"left out {lost.sum():,} row(s) without a label or a value ({counts})"
        notes.append(f"{found}, the first at row {lost.idxmax()}.{remedy}")
    return y.index[~lost]


def unknown(words: pd.Series) -> pd.Series:
    """What is no value even among words. Among codes such as EU, NA is a code."""
    found = words.isin(["NA", "N/A", "#N/A", "n/a", "NaN", "nan", "?"])
    return found & words.ne("NA") if words[~found].str.fullmatch("[A-Z]{2}").any() else found


def twins(labels: Iterable[Any]) -> list[str]:
    """Both "Good" and "good." are probably a slip, but "A" and "a" may be meant: merge neither."""
    seen: dict[str, str] = {}
    for label in (label for label in labels if isinstance(label, str)):
        twin = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if twin != label:
            return [f"{twin!r} and {label!r} count as two labels. If one, spell them alike."]
    return []


def lone_code(column: pd.Series) -> float | None:
    """A repeated lowest or highest number that stands apart, as −1 from ages, or 99 from 1 to 5."""
    if column.dtype.kind not in "iuf":
        return None
    values, counts = np.unique(column.dropna().to_numpy(float), return_counts=True)
    steps = np.diff(values)
    if len(values) < 5:
        return None
    only_negative = values[0] <= -1 and values[1] >= 0 and steps[0] > 2 * np.median(steps)
    if counts[0] > 1 and (only_negative or steps[0] > 5 * steps[1:].max()):
        return values[0]
    return values[-1] if counts[-1] > 1 and steps[-1] > 5 * steps[:-1].max() else None


def in_labels(y: pd.Series, real: list[float]) -> list[str]:
    """Notes on the labels. A code is asked about: it would flatter, and cannot be both ways."""
    code = lone_code(y)
    if code is not None and code not in real:
        found = f"the label {y.name!r} is {code:.10g} in {(y == code).sum():,} rows"
        ways = f"no_value=[{code:.10g}] if that means none, or real=[{code:.10g}] if it is real"
        raise ValueError(f"{found}, far from the rest. Add {ways}.")
    return twins(y.unique())
