"""Any file as blocks of rows, with text under named columns. A library reads each format."""

import json
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import openpyxl
import pandas as pd
from pyarrow.parquet import ParquetFile

from . import delimited, files, headers

Blocks = Iterator[pd.DataFrame]
Records = Iterator[tuple[int, dict[Any, Any]]]  # each with its number in the file


def blocks(
    path: Path, encoding: str, sheet: str | None, names: Sequence[str], header: Any, notes: list
) -> tuple[Blocks, str]:
    """The blocks and the separator. A header may have one of `names`; else columns count."""
    kind = Path(re.sub(r"\.gz(ip)?$", "", path.name.lower())).suffix
    if kind == ".parquet":
        return batched(_parquet(path)), ""
    if kind == ".arff":
        return batched(_arff(path, encoding)), ""
    if kind in (".xlsx", ".xlsm"):
        return _below_the_header(iter([_workbook(path, sheet, names)]), names, header, ",", []), ""
    if kind in (".json", ".jsonl") or next(files.lines(path, encoding), "").startswith('{"'):
        return batched(_json_lines(path, encoding)), ""
    mark, grid = delimited.layout(path, encoding)[0], delimited.blocks(path, encoding)
    return _below_the_header(grid, names, header, mark, notes), mark


def _below_the_header(grid: Blocks, names: Sequence, header: Any, mark: str, notes: list) -> Blocks:
    first = next(grid)
    (start, top), header = headers.top(headers.head(first), names, header)
    for block in chain([first.loc[start + header :]], grid):
        if (joined := delimited.joined_rows(block, mark)) and "stray quote" not in str(notes):
            notes.append(f"a stray quote may have joined rows into row {joined[0]}.")
        cells = block.fillna("").map(str.strip)
        extents = (cells.ne("") * (cells.columns + 1)).max(axis=1)
        slipped = extents.between(1, len(top) - 1) & (mark == " ")  # spaces show no empty cell
        if len(odd := extents[slipped | (extents > len(top))]):
            remedy = delimited.TOO_MANY if odd.iloc[0] > len(top) else "write ? for a gap."
            raise ValueError(f"row {odd.index[0]} has {odd.iloc[0]} cells: {remedy}")
        cells = cells.iloc[:, : len(top)]
        again = header & cells.eq(top).all(axis=1)  # files joined end to end repeat the header
        yield cells[(extents > 0) & ~again].set_axis(top if header else range(len(top)), axis=1)


def _text(value: Any) -> str:
    if isinstance(value, str | bytes):  # JSON may hold half an emoji, and parquet any bytes
        raw = value.encode(errors="replace") if isinstance(value, str) else value
        return raw.decode(errors="replace").strip()
    text = "" if value is None or value != value else str(value).removesuffix(" 00:00:00")
    # A stored 1.234 is not in doubt as the typed one is, and 1.2340 cannot be taken for 1234.
    return text + "0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text


def batched(records: Records) -> Blocks:
    while some := dict(islice(records, 5000)):
        rows = list(some.values())
        names = dict.fromkeys(chain(sorted(rows, key=len)[-1], *rows))  # in a full row's order
        yield pd.DataFrame(rows, list(some), list(names), dtype=object).map(_text)


def _json_lines(path: Path, encoding: str) -> Records:
    for number, line in enumerate(files.lines(path, encoding), 1):
        try:
            if line.strip():
                yield number, {**json.loads(line)}
        except (ValueError, RecursionError, TypeError):
            remedy = "Put one on each line, with no commas between or [ ] around them."
            raise ValueError(f"line {number} is not a JSON object. {remedy}") from None


def _parquet(path: Path) -> Records:
    # Without these settings pyarrow loads a whole row group, which can be the whole file.
    with ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        names = [name for name in file.schema_arrow.names if name != "__index_level_0__"]
        batches = file.iter_batches(1000, columns=sorted(names, key=lambda name: name not in index))
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


def _arff(path: Path, encoding: str) -> Records:
    from sklearn.externals import _arff  # SciPy's reader fails on texts, and on many quoted values

    dates = re.compile(r"(?i)^(@attribute.*)\sdate(\s+[\"'y].*)?$")  # it lacks this type
    try:
        found = _arff.load(dates.sub(r"\1 string", x.strip()) for x in files.lines(path, encoding))
    except _arff.ArffException as error:
        raise ValueError(f"{error} Mend this ARFF file, or save it as CSV.") from None
    names = [name for name, _ in found["attributes"]]
    return enumerate((dict(zip(names, row)) for row in found["data"]), 1)


def _workbook(path: Path, wanted: str | None, names: Sequence[str]) -> pd.DataFrame:
    """The sheet `wanted`, or else the only visible one with a table or with one of `names`."""
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > files.MOST_BYTES:
                raise ValueError(f"it unpacks to over {files.MOST_BYTES // 10**6} MB. Keep less.")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            named = [sheet for sheet in book if headers.key(sheet.title) == headers.key(wanted)]
            sheets = {sheet.title: _grid(sheet) for sheet in (visible if wanted is None else named)}
    except (BadZipFile, KeyError, SyntaxError):  # the last is how XML parsers fail
        raise ValueError("it is empty, cut off, locked or not a workbook. Save it again.") from None
    tables = [title for title in sheets if headers.head(sheets[title])]
    choice = [t for t in tables if headers.naming(headers.head(sheets[t]), names)] or tables
    if len(choice) != 1:
        raise ValueError(f"which of {choice or book.sheetnames} is the table? Name it in sheet=.")
    return sheets[choice[0]]


def _grid(sheet: Any) -> pd.DataFrame:
    sheet.reset_dimensions()  # which count cells that have a format and no value
    rows, width = {}, 0
    for number, row in enumerate(sheet.values, 1):
        cells = [re.sub("(_x000D_|\r)+\n?", "\n", _text(value)) for value in row]
        if any(cells):
            width = max(width, headers.extent(cells))
            rows[number] = cells[:width]
            if number * width > files.MOST_CELLS:
                raise ValueError(files.TOO_BIG)
    return pd.DataFrame(list(rows.values()), list(rows), dtype=object).fillna("")
