"""Tests that cannot flatter: which rows to train on, and which to hold out."""

from typing import Any

import numpy as np
import pandas as pd

from .._support import checks
from .._support.arrays import Array
from . import structure
from ._readers.headers import find

Folds = list[tuple[Array, Array]]  # the positions of the training rows, and of the test rows
EARLIER = 0.7  # the share of dated rows that is trained on


@checks.briefly()
def fair_tests(
    X: Any, y: Any, kind: str, others: pd.DataFrame | None = None, test_on: Any = None
) -> dict[str, Folds]:
    """The folds of each test, by a name in plain words. The strictest comes last.

    X holds the inputs, or is a list of texts; `others` holds the columns that are not inputs.
    Rows with the same inputs share a fold. Dated rows are also tested on later dates, and rows
    that a column gathers into groups, on new groups. `test_on` overrules those two guesses: it is
    "rows", or one or both of "later <column>" and "new <column>".
    """
    y = pd.Series(np.asarray(y))
    classes, originals = (y if kind == "class" else None), structure.copies(X)
    different = len(np.unique(originals))
    handful = different <= max(4, 2 * y.nunique() if kind == "class" else 0)  # too few to hold out
    if not isinstance(X, pd.DataFrame):
        name, units = ("known texts", np.arange(len(y))) if handful else ("new texts", originals)
        return _checked({name: _cross(units, classes)}, y)
    X = X.reset_index(drop=True)
    aside = {} if others is None else _with_numbers(others.reset_index(drop=True))
    columns = pd.DataFrame(aside | dict(X.items()))
    if test_on is None:
        date, group = structure.guess(columns, X, y, kind)
    else:
        date, group = _asked(columns, test_on)

    by_chance, tests = structure.alike_by_chance(X), {}
    if by_chance and different < len(X) / 2:  # then the inputs to come are mostly known ones too
        tests["known inputs"] = _cross(np.arange(len(X)), classes)
    if not handful or not tests:
        tests["new rows"] = _cross(originals, classes)
    if date is None and group is None:
        return _checked(tests, y)

    shuffled = next(iter(tests.values()))
    tests = {"dates in between" if date else f"a known {group}": shuffled}
    for name, folds in _stricter(columns, date, group, classes).items():
        # A copy may stand on the other side under another date or id. It is not trained on.
        tests[name] = [
            (train if by_chance else train[~np.isin(originals[train], originals[test])], test)
            for train, test in folds
        ]
    return _checked(tests, y)


def _stricter(columns: pd.DataFrame, date: Any, group: Any, classes: Any) -> dict[str, Folds]:
    """The tests on later dates, on new groups, or on both at once."""
    groups = [] if group is None else _cross(structure.copies(columns[[group]]), classes)
    if date is None:
        return {f"a new {group}": groups}
    time = structure.in_time(columns[date])
    last = min(time.quantile(EARLIER), time[time < time.max()].max())
    early, late = np.flatnonzero(time <= last), np.flatnonzero(time > last)
    if group is None:
        return {f"a later {date}": [(early, late)]}
    both = [(np.intersect1d(train, early), np.intersect1d(test, late)) for train, test in groups]
    return {f"a later {date}, known {group}": [(early, late)], f"a later {date}, new {group}": both}


def _with_numbers(texts: pd.DataFrame) -> dict[str, pd.Series]:
    """Columns that were not read as values, with NaN for gaps and as numbers where all are."""
    columns = {}
    for name, column in texts.items():
        column = column.mask(column.eq(""))
        numbers = pd.to_numeric(column, errors="coerce") if column.dtype.kind == "O" else column
        columns[name or "row name"] = numbers if numbers.count() > 0.9 * column.count() else column
    return columns


def _asked(columns: pd.DataFrame, test_on: Any) -> tuple[Any, Any]:
    asked, wishes = {}, checks.listed(test_on)
    for wish in [] if wishes in (["rows"], ["new rows"]) else wishes:
        way, _, name = str(wish).strip().removeprefix("a ").partition(" ")
        at = find(list(columns), [name if way in ("later", "new") else str(wish)])
        if at is None:
            raise ValueError(
                f'test_on={wish!r} names no column. Write "rows", "new <column>" or '
                f'"later <column>", with one of {list(columns)!s:.600}.'
            )
        if way not in ("later", "new"):
            way = "later" if structure.is_dated(columns.iloc[:, at]) else "new"
        asked[way] = columns.columns[at]
    return asked.get("later"), asked.get("new")


def _cross(units: Array, classes: pd.Series | None) -> Folds:
    """Five folds that part no unit, with even classes if there are enough. Of many units, one."""
    from sklearn.model_selection import KFold, StratifiedKFold  # slow, and `points` needs none

    firsts = np.unique(units)
    if len(firsts) < 2:
        return []
    labels = None if classes is None else pd.factorize(classes)[0][firsts]
    even = labels is not None and np.unique_counts(labels).counts.min() >= 5
    kind = StratifiedKFold if even else KFold
    cutter, folds = kind(min(5, len(firsts)), shuffle=True, random_state=0), []
    for _, held in cutter.split(firsts, labels):
        tested = np.isin(units, firsts[held])
        folds.append((np.flatnonzero(~tested), np.flatnonzero(tested)))
    return folds[:1] if len(units) >= 5000 and len(firsts) >= 1000 else folds


def _checked(tests: dict[str, Folds], y: pd.Series) -> dict[str, Folds]:
    """Without the folds that leave nothing to learn, or nothing to test."""
    for name, folds in tests.items():
        tests[name] = [(a, b) for a, b in folds if len(b) and len(a) > 4 and y[a].nunique() > 1]
        if not tests[name]:
            raise ValueError(
                f"A test on {name} leaves too little to learn from: too few different rows, or "
                'only one label. Add rows, or choose another test, such as test_on="rows".'
            )
    return tests
