"""Numbers as people write them. Each column is judged by its own cells alone."""

import re

import numpy as np
import pandas as pd

SPACES = " \xa0\u202f'’"  # these set off thousands, as does whichever mark is not the decimal one
OTHER = {".": ",", ",": "."}
NUMBER = {
    mark: re.compile(
        f"[-+−]?(([0-9]+|[1-9][0-9]?[0-9]?([{other}{SPACES}][0-9]{{3}})+)([{mark}][0-9]*)?"
        f"|[{mark}][0-9]+)([eE]([-−][0-9]+|[+]?[0-2]?[0-9]?[0-9]))?"
    )
    for mark, other in OTHER.items()
}
PLAIN = {mark: str.maketrans(mark + "−", ".-", other + SPACES) for mark, other in OTHER.items()}
SIGN = "[$€£¥%]"


def _meanings(cell: str) -> list[float]:
    """Its value with "." and with "," as the decimal mark; NaN where that makes no number."""
    return [float(cell.translate(PLAIN[m])) if NUMBER[m].fullmatch(cell) else np.nan for m in OTHER]


def number(cell: str) -> float | None:
    """One cell by itself, such as a rating: 5.0 and 5.000 are both the whole number 5."""
    value = min((value for value in _meanings(cell) if not np.isnan(value)), key=abs, default=None)
    return int(value) if value is not None and value.is_integer() and abs(value) < 2**53 else value


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBER.values())


def is_gap(cell: str) -> bool:
    """Whether it is no value among numbers: NA, a sheet's error, or no letter, digit or plus."""
    return bool(re.fullmatch(r"(?i)[^\w+]*|_+|#?n[./]?a\.?|nan|null|none|#[a-z/0]+[!?]", cell))


def where(cells: pd.Series) -> str:
    return f"row {cells.index[0]} has {cells.iloc[0][:40]!r} under {cells.name!r}"


def read(column: pd.Series, decimal: str | None, usual: str, notes: list[str]) -> pd.Series | None:
    """The numbers, with NaN for gaps, or None for text. `usual` is the decimal mark to expect."""
    cells = column.drop_duplicates()
    bare = cells.str.replace(f"[{SPACES}]?{SIGN}[{SPACES}]?", "", regex=True)
    bare = bare.str.replace(r"^\((.*)\)$", r"-\1", regex=True).tolist()  # as accountants write
    meanings = pd.DataFrame(np.fromiter(map(_meanings, bare), (float, 2)), cells.index, list(OTHER))
    fits = meanings.notna().any(axis=1)
    words = cells[~fits].loc[[not is_gap(cell) for cell in cells[~fits].tolist()]]
    if fits.sum() < max(4 * len(words), 1):  # as among the codes 2, 3, 4 and "more"
        if fits.sum() >= max(len(words), 1):
            notes.append(f"{where(words)} among numbers, so the column stays text.")
        return None
    if len(words):  # a slip must not turn every number into a category
        ways = f"no_value=[{words.iloc[0][:40]!r}] if it means none, or leave_out=[{column.name!r}]"
        raise ValueError(f"{where(words)}, among numbers. Write a plain number, or add {ways}.")
    for sign in sorted(set(re.findall(SIGN, "".join(cells[fits].tolist())))):
        if not (signed := cells[fits].str.contains(sign, regex=False)).all():
            raise ValueError(f"{where(cells[fits][~signed])}. Write the column without a unit.")
        notes.append(f"read {column.name!r} as plain numbers, without its {sign}.")
    mark = decimal or _decimal_mark(cells[fits], meanings[fits], usual)
    values = meanings[mark].fillna(meanings[OTHER[mark]])
    return pd.Series(values.to_numpy()[column.factorize()[0]], column.index, name=column.name)


def _decimal_mark(cells: pd.Series, meanings: pd.DataFrame, usual: str) -> str:
    """Only a cell such as 1,234 is in doubt. Where its column and `usual` disagree, this asks."""
    doubtful = cells[(meanings["."] - meanings[","]).abs() > 0]
    if doubtful.empty:
        return usual
    mark = "." if "." in doubtful.iloc[0] else ","
    decimals, thousands = meanings[OTHER[mark]].isna(), meanings[mark].isna()  # beside 1,5; or 1.5
    hinted = thousands.any() or cells.str.fullmatch("[0-9]{3}|[$£].*,.*").any()  # as 980 or $ do
    if not thousands.any() and (decimals.any() or (mark == usual and not hinted)):
        return mark
    if not decimals.any() and (thousands.mean() >= 0.5 or (mark != usual and hinted)):
        return OTHER[mark]
    ways = f'decimal="{mark}" for decimals, or decimal="{OTHER[mark]}" for thousands'
    raise ValueError(f"{where(doubtful)}. What does its {mark!r} set off? Pass {ways}.")
