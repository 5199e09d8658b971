"""What to do with each column of a table of one's own, judged by what is in it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .._support import checks
from ._readers.headers import find
from .oddities import lone_code
from .structure import is_dated, is_id

RARE, MOST_CATEGORIES, MOST_CLASSES = 3, 100, 100  # a category in fewer than RARE rows is pooled
WITH_UNIT = r"[-+]?[\d.,]+ ?[^\d\s]{1,8}(?: [a-z]{1,4}|[23])?"


def _is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _why_not(column: pd.Series) -> str:
    """Why a model can learn nothing lasting from this column, if so."""
    values = column.dropna()
    counts = values.value_counts()
    if column.nunique(dropna=False) < 2:
        return "it never varies"
    if _is_number(values) and not is_id(column.name):
        if (values % 1).any() or len(counts) < 0.98 * len(values) or len(values) < 20:
            return ""
        low, high = values.min(), values.max()
        # Measured numbers crowd around a usual value, and seldom all have as many digits.
        evenly = np.histogram(values, 4)[0].min() > len(values) / 10
        serial = low >= 10**5 and len(str(int(low))) == len(str(int(high))) and evenly
        counting = high - low < 1.1 * len(values) or (values.is_monotonic_increasing and evenly)
        like_id = serial or counting or str(column.name).endswith("_no")
        return "all different, like an id: if a measurement, name it in keep" if like_id else ""
    if is_dated(column):
        return "dates"
    if counts[counts < RARE].sum() <= 0.7 * len(values) or len(counts) <= 10:
        return ""
    words = counts.index.astype(str)
    units = words.str.replace(r"[-+\d.,]+ ?", "", regex=True).nunique()  # an id's letters vary
    if not _is_number(values) and words.str.fullmatch(WITH_UNIT).mean() > 0.8 and units < 10:
        return f"numbers with a unit, such as {values.iloc[0]!r}: take the unit out in the file"
    return "most values occur once or twice, like ids, names or free text"


def _odd_values(column: pd.Series) -> list[str]:
    """A note on a code for a gap, or on numbers that may be slips, if there are any."""
    if (code := lone_code(column)) is not None:
        return [
            f"{code:.10g} stands apart in {(column == code).sum():,} rows, like a code for a gap"
        ]
    # The spread of the different values, since a column of mostly zeros has none of its own.
    low, middle, high = column.drop_duplicates().quantile([0.25, 0.5, 0.75])
    odd = (column - middle).abs() > 20 * (high - low)
    if not odd.any():
        return []
    found = f"such as {column[odd].iloc[0]:.10g}, in {odd.sum():,} row(s)"
    return [f"odd values, {found}: if they mean no value, name them in no_value"]


def flag_codes(X: pd.DataFrame) -> pd.DataFrame:
    """With each code that stands apart, such as an age of −1, as a gap and a 0/1 column.

    If the value was real after all, the new column, "age = -1", still tells a model so.
    """
    changes = {}
    for name, column in X.items():
        if (code := lone_code(column)) is not None:
            changes[name] = column.mask(column == code)
            changes[f"{name} = {code:.10g}"] = (column == code).astype(int)
    return pd.DataFrame(dict(X.items()) | changes, X.index)


def _named(X: pd.DataFrame, setting: str, wanted: Iterable[str]) -> set[str]:
    found = set()
    for name in checks.listed(wanted):
        if (at := find(list(X), [str(name)])) is None:
            raise ValueError(f"{setting} names {name!r}. It takes these: {list(X)[:30]}.")
        found.add(X.columns[at])
    return found


@checks.briefly()
def plan(
    X: pd.DataFrame, keep: Iterable[str] = (), codes: Iterable[str] = (), y: pd.Series | None = None
) -> pd.DataFrame:
    """For each column its "use", which is "number", "category" or "left out", and a "note".

    Ids, names, dates, constants and a copy of the labels `y` are left out, unless `keep` names
    them. The note says why, or tells of gaps to fill, rare categories to pool and odd values.
    `codes` names numbers that stand for categories. `y` gets a last row, whose use is "label".
    """
    coded, rows = _named(X, "codes", codes), {}
    kept = _named(X, "keep", keep) | coded
    labels = None if y is None else y.to_numpy(object)
    for name, column in X.items():
        leaks = labels is not None and np.array_equal(column.to_numpy(object), labels)
        why = "it equals the label, and would give the answer away" if leaks else _why_not(column)
        if why and name not in kept:
            rows[name] = "left out", why
            continue
        notes, gaps, counts = [], column.isna().sum(), column.value_counts()
        ticks = gaps and len(counts) == 1  # a median would fill the gaps with the tick
        coded_so = name in coded or (is_id(name) and name not in kept)
        number = _is_number(column) and not coded_so and not ticks
        if gaps:
            filling = "the median" if number else "a category for gaps"
            notes.append(f"{gaps:,} {'gap gets' if gaps == 1 else 'gaps get'} {filling}")
        pooled = max((counts < RARE).sum(), len(counts) - MOST_CATEGORIES + 1)
        if pooled > 1 and not number:
            notes.append(f"{pooled:,} rare values of {len(counts):,} are pooled")
        if not rows and name not in kept and column.dtype.kind == "i" and counts.max() == 1:
            notes.append("all different: if this is an id, name it in leave_out")
        if number:
            notes += _odd_values(column)
        rows[name] = "number" if number else "category", "; ".join(notes)
    table = pd.DataFrame(list(rows.values()), list(rows), ["use", "note"])
    if (table["use"] == "left out").all():
        reasons = "; ".join(f"{name}: {note}" for name, note in table["note"].head(5).items())
        raise ValueError(
            f"No column is left to learn from ({reasons}). Name one in keep, or choose another "
            "target. For free text, use read_reviews, as the second half of notebook 11 does."
        )
    if y is not None:
        table.loc[y.name or "y"] = ["label", "".join(_odd_values(y)) if _is_number(y) else ""]
    return table


@checks.briefly()
def label_kind(y: pd.Series, kind: str | None = None, setting: str = "target") -> str:
    """Whether y is a "quantity" or a "class": `kind` if that is given and can be, or else a guess.

    Whole numbers count as classes if there are at most 10 different ones, in 5 rows each on
    average. A message for a y that is neither names the `setting` that chose it.
    """
    y, remedy = pd.Series(y), f"Set {setting} to the column that you want to predict."
    name, different = "The label" if y.name is None else repr(y.name), y.nunique()
    if kind is not None:
        checks.one_of("kind", kind, ["quantity", "class"])
    if len(y) < 10:
        raise ValueError(f"There are only {len(y)} rows with a label, and it takes 10. {remedy}")
    if different < 2:
        raise ValueError(f"{name} is the same in every row. {remedy}")
    if kind is None:
        few = different <= max(min(10, len(y) / 5), 2)
        kind = "quantity" if _is_number(y) and ((y % 1).any() or not few) else "class"
    if kind == "quantity" and not _is_number(y):
        raise ValueError(f"{name} holds words, so kind cannot be 'quantity'. {remedy}")
    dated = not _is_number(y) and is_dated(y)
    if kind == "class" and (different > min(MOST_CLASSES, len(y) / 2) or dated):
        what = f"{different:,} different values in {len(y):,} rows, such as {str(y.iloc[0])[:30]!r}"
        raise ValueError(f"{name} has {what}: those are no classes. {remedy}")
    counts = y.value_counts()
    if kind == "class" and len(y) - counts.iloc[0] < 3:
        raise ValueError(
            f"{name} is {str(counts.index[0])[:30]!r} in all but {len(y) - counts.iloc[0]} of the "
            f"rows. That is too few to learn from and to test on. Add rows, or set {setting}."
        )
    return kind
