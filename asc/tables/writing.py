"""Writing a table in the format that its file's ending names. Corpus text stays inert: `=SUM(A1)` is a word."""

import codecs
import io
import json
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from asc.errors import OutputError
from asc.outputs import Output
from asc.tables.grids import FORMULA

XLSX_ROWS = 1_048_575
XLSX_CELL = 32_767


def table_writer(path: Path) -> Callable[[pl.DataFrame, Path], None]:
    """Return the writer that the file's ending asks for."""
    writers: dict[str, Callable[[pl.DataFrame, Path], None]] = {
        ".csv": partial(_write_delimited, separator=","),
        ".tsv": partial(_write_delimited, separator="\t"),
        ".xlsx": _write_xlsx,
        ".json": _write_json,
        ".parquet": _write_parquet,
    }
    if path.suffix.lower() not in writers:
        raise OutputError(f"Cannot tell which format to write {path} in. End its name with {', '.join(writers)}.")
    return writers[path.suffix.lower()]


def write_table(table: pl.DataFrame, output: Output, for_excel: bool = False) -> None:
    """Write a table whole or not at all.

    Excel takes a .csv file for UTF-8 only if it begins with a byte order mark. Python's `csv` takes that mark for a
    part of the first column's name, so only a table that is meant `for_excel` gets it.
    """
    write = table_writer(output.path)
    with output.writing() as draft:
        write(_finite(table), draft)
        if for_excel and output.path.suffix.lower() == ".csv":
            draft.write_bytes(codecs.BOM_UTF8 + draft.read_bytes())


def _finite(table: pl.DataFrame) -> pl.DataFrame:
    """Leave a cell empty where it has NaN or infinity, which neither a spreadsheet nor JSON can hold."""
    return table.with_columns(pl.when(cs.float().is_finite()).then(cs.float()))


def delimited(table: pl.DataFrame, separator: str = "\t") -> bytes:
    """Return a table as UTF-8 text with the usual CSV quoting and its cells unaltered."""
    return table.with_columns(cs.string().replace("", None)).write_csv(separator=separator).encode()


def _write_delimited(table: pl.DataFrame, path: Path, separator: str) -> None:
    path.write_bytes(delimited(table.with_columns(cs.string().str.replace(f"^({FORMULA})", "'$1")), separator))


def _write_json(table: pl.DataFrame, path: Path) -> None:
    rows = ",\n".join(json.dumps(row, ensure_ascii=False) for row in table.iter_rows(named=True))
    path.write_text(f"[\n{rows}\n]\n", encoding="utf-8")


def _write_parquet(table: pl.DataFrame, path: Path) -> None:
    table.write_parquet(buffer := io.BytesIO())  # Polars would wrap a full disk in an error of its own.
    path.write_bytes(buffer.getvalue())


def _write_xlsx(table: pl.DataFrame, path: Path) -> None:
    import xlsxwriter

    too_wide = any((column.str.len_chars() > XLSX_CELL).any() for column in table.select(cs.string()))
    if len(table) > XLSX_ROWS or too_wide:
        raise OutputError(
            f"An xlsx sheet holds {XLSX_ROWS:,} rows and {XLSX_CELL:,} characters in a cell, and this table has "
            "more. Write .csv or .parquet instead."
        )
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # A fixed date makes every run's file the same.
        sheet = book.add_worksheet()
        # XlsxWriter would otherwise guess formulas and links from the text.
        sheet.add_write_handler(str, partial(_write_text, book.add_format({"text_wrap": True})))
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        for number, row in enumerate(table.iter_rows(), 1):
            sheet.write_row(number, 0, row)
        for at, dtype in enumerate(table.dtypes):
            if isinstance(dtype, pl.Enum):  # A drop-down list that allows other spellings too.
                choices = {"validate": "list", "source": dtype.categories.to_list(), "show_error": False}
                sheet.data_validation(1, at, XLSX_ROWS, at, choices)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        sheet.autofit(500)
    path.write_bytes(buffer.getvalue())


def _write_text(wrapped: object, sheet: Any, row: int, column: int, text: str, style: object = None) -> int:
    """A spreadsheet shows a cell's line breaks only if it is `wrapped`."""
    return sheet.write_string(row, column, text, wrapped if "\n" in text else style)
