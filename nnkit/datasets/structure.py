"""What ties rows together, so that a model could pass a test by memory: copies, dates, groups."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from .._support.arrays import Array
from .._support.tokens import fingerprint

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# pandas would make a date of "3" or "May" too, so a cell must show a year.
YEAR = re.compile(rf"(?i)(19|20)\d\d|\b\d\d?[-/.](\d\d?[-/.]|{MONTH}-)\d\d\b|{MONTH}-\d\d$")
RESPELT = {  # forms that pandas lacks or misreads
    r"((?<=^\d{4})[ -]?[MQ]|[年月])(?=\d)": "-",  # 2020M01 and 2020 Q1, in the right order
    r"[月日]$|(?<=\d{4}) \d\d?\.\d\d(\.\d\d)?$": "",  # and a time such as 14.30
    rf"(?i)^(?={MONTH}-\d\d$)": "1-",  # a spreadsheet's Jan-19 is a month
}
TIME = re.compile(r"(?i)(^|_)(date|datetime|timestamp|time|hour|day|week|month|year|period)(_|$)")
WHO = "patient|subject|participant|person|student|user|customer"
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
    return bool(re.search(rf"(?i)(^|[_ ])id$|^({WHO})_?(id|no|nr|number)?$", str(name)))


def is_dated(column: pd.Series) -> bool:
    """Dates as people write them, or numbers whose name and order say that they count time."""
    name = str(column.name).lower()
    if column.dtype.kind == "M":
        return True
    if column.dtype.kind not in "iuf":
        some = pd.Series(column.dropna().unique()[:200], dtype=object).map(str)
        dates = some[[bool(YEAR.search(cell)) and not cell.isdecimal() for cell in some]]
        return _days(dates, False).count() > 0.8 * len(some)
    if name == "year":  # which may start again for each country
        return column.is_unique or _order(column) > 0.5
    if name in ("date", "datetime", "timestamp"):
        return True
    return bool(TIME.search(name)) and _order(column) == 1


def _days(written: pd.Series, day_first: bool) -> pd.Series:
    respelt = written.astype(object).replace(RESPELT, regex=True)
    with warnings.catch_warnings(action="ignore"):  # about words that might be time zones
        return pd.to_datetime(respelt, "coerce", day_first, utc=True, format="mixed")


def _order(values: pd.Series) -> float:
    """From 0, if the values fall as often as they rise, to 1 if they are sorted."""
    steps = np.sign(values.rank().dropna().diff().dropna())
    return abs(steps.sum()) / max(steps.abs().sum(), 1)


def in_time(column: pd.Series) -> pd.Series:
    """Each row's rank in time. If 01/02 could be either day, the order of the rows must tell."""
    if column.dtype.kind in "iufM":
        return column.rank()
    column = column.astype(str).where(column.notna())
    written = pd.Series(column.dropna().unique(), dtype=object)
    fields = written.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]").dropna().astype(int)
    possible = [first for first in (False, True) if (fields[int(first)] <= 12).all()]
    readings = []
    for day_first in possible if len(fields) else [False]:
        ranks = _days(written, day_first).rank()
        readings.append(column.map(dict(zip(written, ranks))).astype(float))
    readings.sort(key=_order, reverse=True)
    if readings and (readings[0].equals(readings[-1]) or _order(readings[0]) > 0.5):
        return readings[0]
    raise ValueError(
        f"In {column.name!r}, is {written[fields.index[0]]!r} day first or month first? Write the "
        'dates as 2024-01-31, or set test_on="rows" if their order does not matter.'
    )


def guess(columns: pd.DataFrame, X: pd.DataFrame, y: pd.Series, kind: str) -> tuple[Any, Any]:
    """The column of dates and that of groups, where there are any."""
    filled = columns.loc[:, (columns.count() > len(X) / 2) & (columns.nunique() > 1)]
    born = re.compile("(?i)birth|born|^dob$")  # which dates the person, and not the row
    dates = [name for name in filled if is_dated(filled[name]) and not born.search(str(name))]
    date = max(dates, key=lambda name: filled[name].nunique(), default=None)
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
        fewest = max(FEWEST_GROUPS // 2 if is_id(name) else FEWEST_GROUPS, labels.shape[1] + 1)
        repeating = counts[counts > 1].sum() / len(column)
        if (counts > 1).sum() < fewest or repeating < (0.9 if measured else 0.4):
            continue
        if TIME.search(str(name)) or is_dated(column) or (measured and (column % 1).any()):
            continue
        parts = labels, numbers.drop(columns=name, errors="ignore")
        strength = max(_resemblance(column, part, measured) for part in parts)
        if strength > (0 if is_id(name) else RESEMBLANCE):
            found[name] = strength + RESEMBLANCE * is_id(name)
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
