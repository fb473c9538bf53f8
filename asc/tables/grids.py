"""A table file as grids of text, before anything is known about its header.

A workbook has a grid for each sheet. A text has one for each separator that it might be using.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import polars as pl

from asc.errors import TableError
from asc.files import StrPath, clean, read_text
from asc.tables.naming import unreadable

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "StrPath | pd.DataFrame | pl.DataFrame"

WORKBOOKS = (".xlsx", ".xls", ".ods")
TYPED = (*WORKBOOKS, ".json", ".parquet")
SEPARATORS = "\t,;"
# Text that already has apostrophes before such a character gets one more, so that reading undoes writing.
FORMULA = r"'*[=+\-@\t\r]"
ESCAPED = re.compile(f"^'(?={FORMULA})")


class Row(NamedTuple):
    """A row that is not empty. Its `number` is the one that a spreadsheet shows.

    It has `swallowed` the rows below it if it has a quote that is never closed.
    """

    number: int
    cells: list[str]
    swallowed: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


Grid = list[Row]
Tidy = Callable[[str], str]


def table_name(source: TableSource) -> str:
    """Return what messages call this table."""
    return str(source) if isinstance(source, str | PathLike) else "the table"


def same_table(one: TableSource, other: TableSource) -> bool:
    """Return whether two tables that have been read are one file, under whatever names, or one object."""
    if isinstance(one, str | PathLike) and isinstance(other, str | PathLike):
        return Path(one).samefile(other)
    return one is other


def is_text(source: TableSource) -> bool:
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() not in TYPED


def grids(source: TableSource, tidy: Tidy = clean) -> Iterator[Grid]:
    """Yield each way to see the source as rows of cells, which `tidy` trims."""
    if isinstance(source, pl.DataFrame):
        yield _grid(enumerate([source.columns, *source.rows()], 1), tidy)
    elif not isinstance(source, str | PathLike):
        rows = source.astype(object).where(source.notna(), None).itertuples(index=False)
        yield _grid(enumerate([list(source.columns), *rows], 1), tidy)
    elif is_text(source):
        text = read_text(Path(source), TableError)
        for separator in SEPARATORS:
            yield _text_grid(text, separator, str(source), tidy)
    else:
        yield from _typed_grids(Path(source), tidy)


def as_cell(value: object, tidy: Tidy = clean) -> str:
    """Return a cell's trimmed text. A spreadsheet's 3.0 is 3, and NaN is empty."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return tidy(str(value))


def unescaped(cell: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running a cell."""
    return ESCAPED.sub("", cell) if cell.startswith("'") else cell


def _grid(rows: Iterable[tuple[int, Iterable[object]]], tidy: Tidy) -> Grid:
    every = (Row(number, [as_cell(value, tidy) for value in values]) for number, values in rows)
    return [row for row in every if any(row.cells)]


def _text_grid(text: str, separator: str, name: str, tidy: Tidy) -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        records = list(reader)
    except csv.Error:
        raise TableError(f"{name}, line {reader.line_num}: a cell is too long. Is a quote left open?") from None
    grid = []
    for number, record in enumerate(records, 1):
        cells = [as_cell(unescaped(cell), tidy) for cell in record]
        if any(cells):
            grid.append(Row(number, cells, _has_swallowed(record, separator, is_last=number == len(records))))
    return grid


def _has_swallowed(record: list[str], separator: str, is_last: bool) -> bool:
    """A quote that is left open runs to the end of the file, or over the tabs of the next rows to another quote."""
    for cell in record:
        if "\n" in cell:
            below = cell.split("\n")[1:]
            runs_to_the_end = is_last and len(below) > 1 and below[-1] == ""
            has_rows = separator == "\t" and any("\t" in line.lstrip() for line in below)
            if runs_to_the_end or has_rows:
                return True
    return False


def _typed_grids(path: Path, tidy: Tidy) -> Iterator[Grid]:
    try:
        data = path.read_bytes()
    except OSError as cause:
        raise TableError(f"Cannot read {path}: {cause.strerror}.") from None
    ending = path.suffix.lower()
    if ending in WORKBOOKS:
        from asc.tables.workbooks import worksheets  # Its libraries are slow to import.

        for sheet in worksheets(data, path):
            yield _grid(((number, cells) for number, *cells in sheet.iter_rows()), tidy)
        return
    try:
        table = pl.read_parquet(data) if ending == ".parquet" else pl.read_json(data, infer_schema_length=None)
    except pl.exceptions.PolarsError as cause:
        raise unreadable(path, cause) from None
    yield from grids(table, tidy)
