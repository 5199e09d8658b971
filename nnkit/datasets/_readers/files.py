"""What both readers do with any file: open it, bound its size, and explain what went wrong."""

import gzip
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

LONGEST_LINE = 1_000_000  # characters; Yelp allows a review 5,000
MOST_BYTES, MOST_ROWS, MOST_CELLS = 200_000_000, 2_000_000, 50_000_000  # of a table
TOO_BIG = f"it spans over {MOST_ROWS:,} rows or {MOST_CELLS:,} cells. Keep fewer."
SAVE = (
    'Save it as UTF-8, or name its encoding, such as encoding="cp1252" or "utf-16". '
    "Save .xls or .ods as .xlsx, and unpack a .zip. The ending must tell of .gz or .parquet."
)


@contextmanager
def explained(path: Path, encoding: str) -> Iterator[list[str]]:
    """Makes any failure a ValueError that names the file, and the list of notes one warning."""
    notes: list[str] = []
    try:
        yield notes
    except (OSError, EOFError, zlib.error) as error:
        remedy = "Check the path, and that the file is complete."
        raise ValueError(f"Cannot read {path.name}: {error}. {remedy}") from None
    except (ValueError, LookupError) as error:  # the second is for an unknown encoding
        not_text = f"it is not {encoding.upper()} text. {SAVE}"
        cause = not_text if isinstance(error, UnicodeError) else error
        raise ValueError(f"Cannot read {path.name}: {cause}") from None
    if notes:
        warnings.warn("\n".join(f"{path.name}: {note}" for note in notes), stacklevel=5)


def lines(path: Path, encoding: str) -> Iterator[str]:
    with _open(path, "rt", encoding) as file:
        while line := file.readline(LONGEST_LINE + 1):
            if "\0" in line:  # UTF-16 and binary files can pass for UTF-8 otherwise
                raise ValueError(f"it has a NUL, so is not {encoding.upper()} text. {SAVE}")
            if len(line) > LONGEST_LINE:
                raise ValueError(f"a line has over {LONGEST_LINE:,} characters. Give each row one.")
            yield line.replace("\ufeff", "")


def count_lines(path: Path, most_bytes: int, remedy: str) -> int:
    """Refuses a file of over `most_bytes`. A gzip's own note of its size wraps at 4 GB."""
    count = 0
    with _open(path, "rb") as file:
        while block := file.read(2**20):
            if max(file.tell(), path.stat().st_size) > most_bytes:
                raise ValueError(f"it holds over {most_bytes // 10**6:,} MB. {remedy}")
            count += block.count(b"\n")
    return count


def _open(path: Path, mode: str, encoding: str | None = None) -> IO[Any]:
    opener: Any = gzip.open if re.search(r"(?i)(?<!parquet)\.gz$", path.name) else open
    return opener(path, mode, encoding=encoding)
