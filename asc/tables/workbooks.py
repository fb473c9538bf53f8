"""Reading a spreadsheet's worksheets.

The reader sets memory aside for every cell up to the last filled row and column. One stray space in the far corner
would take 550 GB, so a sheet is measured first.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree

import fastexcel
import polars as pl

from asc.errors import TableError
from asc.tables.naming import column_letters, unreadable

# A sheet may span so many cells, and more if at least one in FILLED_ONE_IN has something in it.
MAX_SPAN = 12_000_000
FILLED_ONE_IN = 10
# Real workbooks unpack to some ten times their size.
MAX_UNPACKED = 50 << 20
MAX_PACKING = 100
BLOCK = 1 << 24
# The start of an xlsx cell that has content, with its column and row. An empty one ends in />.
FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>(?!</)""")
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Extent(NamedTuple):
    rows: int
    columns: int
    filled: int


def worksheets(data: bytes, path: Path) -> Iterator[pl.DataFrame]:
    """Yield each sheet's rows that are not empty: the row's number, and then its cells as text."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), len(data), path)
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            sheet = loaded.to_polars()
            if sheet.width:
                filled = sheet.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
                # The reader leaves out the empty columns on the left, which would give the others wrong letters.
                margin = [pl.lit(None).alias(str(at)) for at in range(loaded.selected_columns[0].absolute_index)]
                sheet = sheet.select(*margin, pl.all()).with_row_index("number", 1).filter(filled)
            yield sheet
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, SyntaxError, ValueError, RuntimeError) as cause:
        raise unreadable(path, cause) from None


def _check_size(archive: zipfile.ZipFile, size: int, path: Path) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > max(MAX_UNPACKED, MAX_PACKING * size):
        raise TableError(f"{path} unpacks to {unpacked >> 20:,} MB. Copy the table itself to a new workbook.")
    for name in archive.namelist():
        if name.lower().endswith(".xml"):
            with archive.open(name) as file:
                extents = list(_ods_extents(file)) if name == "content.xml" else [_xlsx_extent(file)]
            for rows, columns, filled in extents:
                if rows * columns > max(MAX_SPAN, FILLED_ONE_IN * filled):
                    raise TableError(
                        f"{path} has a stray cell far from its table: its cells reach row {rows:,} and column "
                        f"{column_letters(columns - 1)}. Delete it (Ctrl+End leads there), or save the sheet as CSV."
                    )


def _xlsx_extent(file: IO[bytes]) -> Extent:
    last_row = filled = 0
    letters: set[bytes] = set()
    rest = b""
    while block := file.read(BLOCK):
        text = rest + block
        if cells := FILLED_CELL.findall(text):
            columns, rows = zip(*cells, strict=True)
            letters.update(columns)
            last_row = max(last_row, max(map(int, rows)))
            filled += len(cells)
        rest = text[-1000:]  # A cell may be cut in two. Counting a few twice does no harm.
    return Extent(last_row, max(map(_column_number, letters), default=0), filled)


def _column_number(letters: bytes) -> int:
    """Return 1 for A, and 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_extents(file: IO[bytes]) -> Iterator[Extent]:
    """OpenDocument writes a run of like rows or cells once, with its length."""
    row = last_row = last_column = filled = 0
    for _, element in ElementTree.iterparse(file):
        if element.tag == f"{ODS_TABLE}table-row":
            row += int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
            column = 0
            for cell in element:
                column += int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1))
                if len(cell) or any("value" in name for name in cell.attrib):
                    last_row = row
                    last_column = max(last_column, column)
                    filled += 1
            element.clear()
        elif element.tag == f"{ODS_TABLE}table":
            yield Extent(last_row, last_column, filled)
            row = last_row = last_column = filled = 0
