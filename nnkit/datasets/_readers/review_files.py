"""Reading a file of reviews, whatever its form, into texts and labels."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..._support import checks
from ..reviews import MOST_BYTES, TOO_MUCH, Reviews, Row, fair_part, unescaped
from . import delimited, files, formats, headers
from .numerals import is_gap, is_number, number

TEXTS = ["text", "review", "reviewtext", "reviewbody", "sentence", "comment", "content", "message"]
LABELS = ["stars", "rating", "label", "star_rating", "overall", "sentiment", "score", "category"]


@checks.briefly()
def read_reviews(
    path: str | Path,
    *,
    limit: int | None = None,
    text: str | int | None = None,
    label: str | int | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Reviews:
    """All the reviews, or the first `limit`, or a seeded sample if those would be no fair one.

    `text` and `label` name the columns, or count them from 0; usual names need neither. One
    warning lists what was dropped or guessed; a ValueError names what is wrong.
    """
    path = Path(path).expanduser()
    checks.whole("limit", 1 if limit is None else limit)
    texts = TEXTS if text is None else [str(text), text]  # as a name first, which a number can be
    labels = LABELS if label is None else [str(label), label]
    with files.explained(path, encoding) as notes:
        if limit is None:
            files.count_lines(path, MOST_BYTES, TOO_MUCH)
        names = [name for name in [*texts, *labels] if not str(name).isdecimal()]
        blocks = _two_files(path, encoding)
        blocks = blocks or formats.blocks(path, encoding, sheet, names, "unlikely", notes)[0]
        first = next(blocks, pd.DataFrame())
        columns = _columns(first, texts, labels)
        rows, every = fair_part(_rows(chain([first], blocks), columns), limit, notes)
    found, values = [row.text for row in rows], np.array([row.label for row in rows])
    # Two public copies of Yelp hold literal escapes, and Hugging Face's counts stars from 0.
    hugging_faces = ".parquet" in path.suffixes and list(first)[:2] == ["label", "text"]
    if hugging_faces and {0, 4} <= every <= {0, 1, 2, 3, 4}:
        return Reviews(unescaped(found), values + 1, columns)
    zhangs = columns == (1, 0) and first[1].str.contains(r'\\n\\n|\\"').any()
    return Reviews(unescaped(found) if zhangs else found, values, columns)


def _two_files(path: Path, encoding: str) -> formats.Blocks | None:
    """A text a line in trn-reviews.txt, if trn-labels.txt stands beside it."""
    name = "label".join(path.name.lower().rsplit("review", 1))
    beside = [file for file in path.parent.glob("*.[tT][xX][tT]*") if file.name.lower() == name]
    if beside in ([], [path]):
        return None
    texts, labels = ([*map(str.strip, files.lines(file, encoding))] for file in (path, beside[0]))
    if headers.extent(texts) != headers.extent(labels):  # then blank lines stand for nothing
        texts, labels = list(filter(None, texts)), list(filter(None, labels))
        if len(texts) != len(labels):
            raise ValueError(f"it has {len(texts):,} texts, but {len(labels):,} labels beside it.")
    lines = enumerate(({"text": text, "label": label} for text, label in zip(texts, labels)), 1)
    return formats.batched(((at, line) for at, line in lines if any(line.values())))


def _columns(block: pd.DataFrame, texts: list[Any], labels: list[Any]) -> tuple[Any, Any]:
    """By their names or places. Of just two columns, the label has numbers or fewer values."""
    header = list(block)
    text, label = headers.find(header, texts), headers.find(header, labels)
    used = np.flatnonzero(block.ne("").mean() > 0.3).tolist()
    if None in (text, label) and len(used) == 2 and (texts, labels) == (TEXTS, LABELS):
        values = {at: {cell for cell in block.iloc[:, at] if not is_gap(cell)} for at in used}
        worded = {at: not all(map(is_number, values[at])) for at in used}
        few, many = sorted(used, key=lambda at: (worded[at], len(values[at])))
        repeats = len(values[few]) < len(values[many]) or not worded[few]
        if worded[many] and repeats and len(values[few]) <= max(10, len(block) / 2):
            label, text = few, many
    if text is None or label is None or text == label:
        found = f"no column of {header!s:.600} is the {'text' if text is None else 'label'}"
        raise ValueError(f"{found}, or it is empty. Give text= and label= a name or place each.")
    return header[text], header[label]


def _rows(blocks: formats.Blocks, columns: tuple[Any, Any]) -> Iterator[Row]:
    """The label is None for a gap. Among words, NA is a word."""
    kinds: dict[bool, str] = {}
    for block in blocks:
        texts, words = (block.get(name, pd.Series("", block.index)) for name in columns)
        spills = block.iloc[:, headers.extent([str(name) for name in block]) :].ne("").any(axis=1)
        if spills.any() and block.columns.get_loc(columns[0]) < block.columns.get_loc(columns[1]):
            raise ValueError(f"row {spills.idxmax()} has {delimited.TOO_MANY}")
        kinds |= {is_number(word): word for word in words.unique() if not is_gap(word)}
        if len(kinds) > 1:
            raise ValueError(f"its labels mix numbers with words: {kinds[False][:40]!r}. Use one.")
        labels = {word: number(word) if True in kinds else word or None for word in words.unique()}
        yield from map(Row, block.index, texts, map(labels.get, words), spills)
