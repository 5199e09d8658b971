"""What ties rows together, so that a model could pass a test by memory: copies, dates, groups."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from .._support.arrays import Array
from .._support.tokens import fingerprint

MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    rf"(\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d{{4}}[-/.]\d\d?[-/.]\d|\d{{8}}T\d+|(19|20)\d\d([-/]\d\d|-?Q[1-4])"
    rf"|(\d\d?[ -])?{MONTH}[ -](\d\d?,? )?\d{{2,4}})([ T,]+\d.*)?"
)
FEWEST_GROUPS = 10  # fewer are kinds, such as species, all of which a model will meet again
RESEMBLANCE = 0.2  # the share of the variance that must lie between the groups


def copies(inputs: Any) -> Array:
    """For each row of a table, or each text, the position of the first that a model sees alike."""
    if isinstance(inputs, pd.DataFrame):
        keys = pd.util.hash_pandas_object(inputs, index=False)
    else:
        keys = pd.Series([fingerprint(text) for text in inputs], dtype=object)
    kinds = pd.factorize(keys)[0]
    return np.unique(kinds, return_index=True)[1][kinds]


def alike_by_chance(X: pd.DataFrame) -> bool:
    """Whether rows repeat only because the columns have few values: as often, if shuffled apart."""
    rng = np.random.default_rng(0)
    shuffled = pd.DataFrame({name: rng.permutation(column) for name, column in X.items()})
    return bool(shuffled.duplicated().sum() >= X.duplicated().sum() / 2)


def is_id(name: object) -> bool:
    return bool(re.search(r"(?i)(^|[_ ])id$", str(name)))


def is_dated(column: pd.Series) -> bool:
    """Dates as people write them, or numbers whose name and order say that they count time."""
    if column.dtype.kind == "M":
        return True
    if column.dtype.kind not in "iuf":
        return (
            pd.Series(column.dropna().unique()[:1000], dtype=str).str.fullmatch(DATE).mean() > 0.8
        )
    name = str(column.name).lower()
    if re.search(r"(^|_)(date|timestamp)(_|$)", name):
        return True
    if name == "year":  # which may start again for each country
        return _order(column) > 0.5
    return name in ("time", "day", "week", "month") and _order(column) == 1


def _order(values: pd.Series) -> float:
    """From 0, if the values fall as often as they rise, to 1 if they are sorted."""
    steps = np.sign(values.rank().dropna().diff().dropna())
    return abs(steps.sum()) / max(steps.abs().sum(), 1)


def in_time(column: pd.Series) -> pd.Series:
    """Each row's rank in time. If 01/02 could be either day, the order of the rows must tell."""
    if column.dtype.kind in "iufM":
        return column.rank()
    column = column.astype(object).str.replace(r"-?Q(?=\d$)", "-", regex=True)  # quarters, in order
    written = pd.Series(column.dropna().unique(), dtype=object)
    fields = written.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]").dropna().astype(int)
    possible = [first for first in (False, True) if (fields[int(first)] <= 12).all()]
    readings = []
    for day_first in possible if len(fields) else [False]:
        days = pd.to_datetime(written, "coerce", day_first, utc=True, format="mixed")
        readings.append(column.map(dict(zip(written, days.rank()))).astype(float))
    readings.sort(key=_order, reverse=True)
    if readings and (readings[0].equals(readings[-1]) or _order(readings[0]) > 0.5):
        return readings[0]
    raise ValueError(
        f"In {column.name!r}, is {written[fields.index[0]]!r} day first or month first? Write the "
        'dates as 2024-01-31, or set test_on="rows" if their order does not matter.'
    )


def guess(columns: pd.DataFrame, X: pd.DataFrame, y: pd.Series, kind: str) -> tuple[Any, Any]:
    """The column of dates and that of groups, where there are any."""
    filled = columns.loc[:, (columns.count() > len(X) / 2) & (columns.nunique() > 2)]
    date = next((name for name in filled if is_dated(filled[name])), None)
    labels = pd.get_dummies(y, dtype=float) if kind == "class" else y.rank().to_frame()
    once = ~X.duplicated() | alike_by_chance(X)  # copies would resemble each other too
    return date, _group_column(filled[once], X[once], labels[once])


def _group_column(columns: pd.DataFrame, X: pd.DataFrame, labels: pd.DataFrame) -> Any:
    """The name of the column whose rows most resemble each other, in label or inputs, or None."""
    # Ranks, so that every column has the same say, and no long tail has all of it.
    numbers = X.select_dtypes("number").iloc[:, :30].rank(pct=True).fillna(0.5)
    found = {}
    for name, column in columns.items():
        counts, measured = column.value_counts(), column.dtype.kind in "iuf" and not is_id(name)
        fewest = max(FEWEST_GROUPS // 2 if is_id(name) else FEWEST_GROUPS, 2 * labels.shape[1])
        repeating = counts[counts > 1].sum() / len(column)
        if (counts > 1).sum() < fewest or repeating < (0.9 if measured else 0.4):
            continue
        if is_dated(column) or (measured and (column % 1).any()):
            continue
        parts = labels, numbers.drop(columns=name, errors="ignore")
        strength = max(_resemblance(column, part, measured) for part in parts)
        if strength > (0 if is_id(name) else RESEMBLANCE):
            found[name] = is_id(name), strength
    return max(found, key=found.__getitem__, default=None)


def _resemblance(column: pd.Series, values: pd.DataFrame, measured: bool) -> float:
    """The share of the variance that lies between groups, or 0 if chance could explain it."""
    shared = column.duplicated(keep=False) & column.notna()
    groups = values[shared].groupby(column[shared])
    means, sizes = groups.mean().to_numpy(), groups.size().to_numpy()
    spare = sizes.sum() - len(sizes)
    within = groups.var(ddof=0).sum(axis=1) @ sizes / spare
    if measured:  # rows of one age are alike too, but hardly more than those a year apart
        weights, apart = 1 / (1 / sizes[1:] + 1 / sizes[:-1]), np.diff(means, axis=0)
    else:
        weights, apart = sizes, means - np.average(means, axis=0, weights=sizes)
    between = weights @ (apart**2).sum(axis=1) / (len(sizes) - 1)
    if fdtrc(len(sizes) - 1, spare, between / (within + 1e-12)) > 0.0001:
        return 0
    return (between - within) / sizes.mean() / values.var().sum()
