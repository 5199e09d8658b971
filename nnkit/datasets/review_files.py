"""Reading a file of reviews: JSON lines (gzipped too) or parquet."""

import gzip
import json
import re
import warnings
import zlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks
from ..checks import Array

TEXT_NAMES = ("text", "review", "review_text")
LABEL_NAMES = ("stars", "rating", "label")
LONGEST_LINE = 1_000_000  # characters; Yelp allows a review 5,000
ESCAPES = re.compile(r'(?:\\(?:["\\/nrt]|u[0-9a-fA-F]{4}))+')

Records = Generator[tuple[str, dict[str, Any]], None, None]  # each with its place in the file


@dataclass(frozen=True, repr=False, eq=False)
class Reviews:
    """Texts, and a label for each."""

    texts: list[str]
    labels: Array

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Array) -> "Reviews":
        """The reviews with these indices."""
        return Reviews([self.texts[row] for row in rows], self.labels[rows])

    def __repr__(self) -> str:
        return f"<{len(self):,} reviews>"


def read_reviews(path: str | PathLike[str], *, limit: int | None = None) -> Reviews:
    """The first `limit` reviews of a file, or all. Raises a ValueError that names what is wrong.

    The text is in a field called text, review or review_text, and the label in stars, rating or
    label, in any letter case. Rows that lack either are counted in a warning. A field called
    label that runs from 0 to 4 marks Hugging Face's copy of Yelp: its labels become 1 to 5 stars
    and its literal escapes, such as \\n, are undone.
    """
    path = Path(path).expanduser()
    if limit is not None:
        checks.whole("limit", limit)
    texts, labels, fields, skipped = [], [], set(), []
    try:
        reader = _parquet if path.suffix.lower() == ".parquet" else _json_lines
        with closing(reader(path)) as records:
            for place, record in records:
                text, label = _find(record, TEXT_NAMES), _find(record, LABEL_NAMES)
                if text is None or label is None or _blank(record[text]) or _blank(record[label]):
                    skipped.append((place, list(record)))
                    continue
                texts.append(_text(record[text], place))
                labels.append(_label(record[label], place))
                fields.add(label.strip().lower())
                if len(texts) == limit:
                    break
        _check_rows(labels, skipped)
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text. Save it as UTF-8; a gzipped file's name must end in .gz."
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        problem = f"{reason}. Check the path, and that the file is complete."
    except ValueError as error:
        problem = str(error)
    else:
        if skipped:
            message = f"{path.name}: left out {len(skipped):,} row(s) without a text or a label"
            warnings.warn(f"{message}, the first at {skipped[0][0]}.", stacklevel=2)
        if fields == {"label"} and (min(labels), max(labels)) == (0, 4):
            return Reviews([_unescape(text) for text in texts], np.array(labels) + 1)
        return Reviews(texts, np.array(labels))
    raise ValueError(f"Cannot read {path}: {problem}")


def _json_lines(path: Path) -> Records:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        for number in count(1):
            if not (line := file.readline(LONGEST_LINE + 1)):
                return
            if len(line) > LONGEST_LINE:
                raise ValueError(
                    f"line {number} has over {LONGEST_LINE:,} characters. Put one review on a line."
                )
            if not line.strip():
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise ValueError(
                    f"line {number} is not a JSON object. Use a .parquet file, or JSON lines with "
                    'one review a line, such as {"stars": 4, "text": "Good soup."}'
                )
            yield f"line {number}", record


def _parquet(path: Path) -> Records:
    from pyarrow import ArrowInvalid, parquet

    try:
        with path.open("rb") as file:
            batches = parquet.ParquetFile(file).iter_batches(2048)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield f"row {number}", row
    except ArrowInvalid:
        raise ValueError("it is cut off, or is not parquet. Fetch or export it again.") from None


def _find(record: dict[str, Any], names: tuple[str, ...]) -> str | None:
    """The record's own spelling of the first of `names` that it has."""
    keys = {key.strip().lower().replace(" ", "_"): key for key in record}
    return next((keys[name] for name in names if name in keys), None)


def _blank(value: Any) -> bool:
    return value is None or value != value or (isinstance(value, str) and not value.strip())


def _text(value: Any, place: str) -> str:
    if isinstance(value, dict | list | bytes):
        raise ValueError(f"the text at {place} is a {type(value).__name__}. Make it a string.")
    return str(value)


def _label(value: Any, place: str) -> int | float | str:
    """5, 5.0 and "5" are one label. Words stay words."""
    if isinstance(value, dict | list):
        raise ValueError(f"the label at {place} is a {type(value).__name__}. Give one value.")
    word = str(value).strip()
    if not re.fullmatch(r"[-+]?\d{1,15}([.,]\d+)?", word):
        return word
    number = float(word.replace(",", "."))
    return int(number) if number.is_integer() else number


def _check_rows(labels: list[Any], skipped: list[tuple[str, list[str]]]) -> None:
    if not labels and not skipped:
        raise ValueError("it is empty. Choose a file that holds reviews.")
    if not labels:
        raise ValueError(
            f"no row has both a text (in a field named {' or '.join(TEXT_NAMES)}) and a label "
            f"({' or '.join(LABEL_NAMES)}). Its fields are {skipped[0][1]}: rename or fill them."
        )
    kinds = {isinstance(label, str): label for label in labels}
    if len(kinds) > 1:
        raise ValueError(
            f"its labels mix numbers, such as {kinds[False]}, with words, such as "
            f"{kinds[True][:40]!r}. Use one kind."
        )


def _unescape(text: str) -> str:
    return ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
