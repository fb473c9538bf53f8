"""The one door for tables: CSV, TSV, xlsx, JSON and Parquet, chosen by the file's ending.

Reading forgives what spreadsheets do: any of three separators, a title above the header, empty rows, stray
spaces and any letter case in the header. Writing keeps corpus text inert, so that `=SUM(A1)` stays a word.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl
import polars.selectors as cs

from asc.errors import OutputError, TableError
from asc.files import StrPath, clean, read_text, replacing
from asc.progress import first_few

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "StrPath | pd.DataFrame | pl.DataFrame"
Grid = Sequence[Sequence[Any]]

YES, NO = ("yes", "y", "true", "t", "1", "+"), ("no", "n", "false", "f", "0", "-")
TYPED = (".xlsx", ".xls", ".ods", ".json", ".parquet")
HEADER_WITHIN = 50
XLSX_ROWS = 1_048_575
XLSX_CELL = 32_767
# Text that already has apostrophes before such a character gets one more, so that reading undoes writing.
FORMULA = r"'*[=+\-@\t\r]"
ESCAPED = re.compile(f"^'(?={FORMULA})")


def table_name(source: TableSource) -> str:
    """Return what messages call this table."""
    return str(source) if isinstance(source, str | PathLike) else "the table"


def read_table(
    source: TableSource, required: Sequence[str], sparse: Sequence[str | tuple[str, ...]] = ()
) -> pl.DataFrame:
    """Return a table's cells as trimmed text under lower-case headers, with each row's number in `row`.

    The header is the first row that has every `required` and `sparse` name. Only `required` cells must be filled.
    A tuple is a column's name and others that it may go by.
    """
    names = [*required, *(name if isinstance(name, str) else name[0] for name in sparse)]
    synonyms = {other: name[0] for name in sparse if not isinstance(name, str) for other in name[1:]}
    synonyms |= dict.fromkeys(("sent id", "sent-id", "sentid"), "sent_id")
    seen: list[list[str]] = [[]]

    def bodies() -> Iterator[pl.DataFrame]:
        for grid in _grids(source):
            for number, cells in enumerate(islice(grid, HEADER_WITHIN), 1):
                header = [_cell(cell).lower() for cell in cells]
                header = [
                    synonyms[name] if name in synonyms and synonyms[name] not in header else name for name in header
                ]
                if set(names) <= set(header):
                    yield _body(grid, number, header, names, required, table_name(source))
                    break
                seen.append([name for name in header if name])

    # A workbook's grids are different sheets. Those of a text are readings of one, of which the first that fits counts.
    tables = list(islice(bodies(), None if Path(table_name(source)).suffix.lower() in TYPED else 1))
    if len(filled := [table for table in tables if len(table)]) > 1:
        raise TableError(
            f"{table_name(source)} has {len(filled)} worksheets with the columns {', '.join(names)}. "
            "Put all the rows in one, or save the one that you mean by itself."
        )
    if tables:
        return (filled or tables)[0]
    widest = max(seen, key=len)
    found = f"Its widest row has: {', '.join(widest)[:200]}." if widest else "It is empty."
    wanted = ", ".join(name if isinstance(name, str) else " or ".join(name) for name in (*required, *sparse))
    raise TableError(f"{table_name(source)} needs a header row with the columns {wanted}. {found}")


def whole_numbers(texts: pl.Expr) -> pl.Expr:
    """Return each text without the decimal zeros that a spreadsheet gives a whole number."""
    return texts.str.replace(r"^(\d+)[.,]0+$", "$1")


def truth_values(table: pl.DataFrame, column: str, name: str, words: dict[str, bool]) -> pl.Series:
    """Return a column of marks as true, false, or null where empty. Besides `words`, the usual yeses and noes serve."""
    meanings = {"": None, **dict.fromkeys(YES, True), **dict.fromkeys(NO, False), **words}
    marks = table.select(whole_numbers(pl.col(column).str.to_lowercase())).to_series()
    if len(unknown := table.filter(~marks.is_in(list(meanings)))):
        row, mark = unknown.select("row", column).row(0)
        others = f" Look at these rows too: {first_few(unknown['row'][1:])}." * (len(unknown) > 1)
        raise TableError(
            f"{name}, row {row}: '{mark}' is no {column}. Write one of: {', '.join([*words, 'yes', 'no'])}.{others}"
        )
    return marks.replace_strict(meanings, return_dtype=pl.Boolean)


def read_list(path: Path, column: str) -> list[str]:
    """Return the words of a list with one on each line, or of a table's `column`."""
    grids = list(_grids(path))
    rows = [row for cells in grids[0] if (row := [text for cell in cells if (text := _cell(cell))])]
    if any(_cell(cell).lower() == column for grid in grids for cells in grid[:HEADER_WITHIN] for cell in cells):
        words = read_table(path, [column])[column].to_list()
    elif any(len(row) > 1 for row in rows):
        raise TableError(f"{path} has several columns. Head the one to use with '{column}'.")
    else:
        words = [word for (line,) in rows if not line.startswith("#") and (word := line.strip(",; "))]
    if not words:
        raise TableError(f"{path} is empty. Write one {column} on each line.")
    return words


def holds_only(path: Path, columns: Collection[str]) -> bool:
    """Return whether a file is a single table, with its header first and every filled cell under one of these names."""
    grids = [rows for grid in _grids(path) if (rows := [list(map(_cell, row)) for row in grid if any(map(_cell, row))])]
    headers = [{at for at, name in enumerate(rows[0]) if name.lower() in columns} for rows in grids]
    fits = any(
        all(at in known for row in rows for at, cell in enumerate(row) if cell)
        for rows, known in zip(grids, headers, strict=True)
    )
    return fits and (len(grids) == 1 or path.suffix.lower() not in TYPED)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None or value != value else clean(str(value))


def _grids(source: TableSource, most: int | None = None) -> Iterator[Grid]:
    """Yield each way to see the source as rows of cells: a grid for each sheet, or for each separator.

    A spreadsheet or a text is read as far as the `most` rows.
    """
    if isinstance(source, pl.DataFrame):
        yield [source.columns, *source.rows()]
    elif not isinstance(source, str | PathLike):
        yield [list(source.columns), *source.itertuples(index=False)]
    elif (path := Path(source)).suffix.lower() in TYPED:
        yield from _typed_grids(path, most)
    else:
        text = read_text(path, TableError)
        for separator in "\t,;":
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            try:
                yield [
                    [ESCAPED.sub("", cell) if cell[:1] == "'" else cell for cell in row] for row in islice(reader, most)
                ]
            except csv.Error:
                raise TableError(f"{path}, line {reader.line_num}: a cell is too long. Is a quote left open?") from None


def _typed_grids(path: Path, most: int | None) -> list[Grid]:
    import fastexcel

    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".parquet":
            return list(_grids(pl.read_parquet(data)))
        if path.suffix.lower() == ".json":
            return list(_grids(pl.read_json(data, infer_schema_length=None)))
        book = fastexcel.read_excel(data)
        sheets = (
            book.load_sheet(name, header_row=None, skip_rows=0, n_rows=most, dtypes="string")
            for name in book.sheet_names
        )
        return [sheet.to_polars().rows() for sheet in sheets]
    except OSError as cause:
        raise TableError(f"Cannot read {path}: {cause.strerror}.") from None
    except (pl.exceptions.PolarsError, fastexcel.FastExcelError) as cause:
        raise TableError(f"Cannot read {path} as a {path.suffix} table: {str(cause).splitlines()[0]}") from None


def _body(
    grid: Grid, header_row: int, header: list[str], names: list[str], required: Sequence[str], name: str
) -> pl.DataFrame:
    if repeated := [column for column in names if header.count(column) > 1]:
        raise TableError(f"{name} has two columns called '{repeated[0]}'. Remove or rename one.")
    _check_quotes(grid, header_row, name)
    places = {column: header.index(column) for column in header if column not in {"", "row"}}
    rows = grid[header_row:]
    cells = {column: [_cell(row[at]) if at < len(row) else "" for row in rows] for column, at in places.items()}
    table = (
        pl.DataFrame(cells, schema=dict.fromkeys(places, pl.String))
        .with_row_index("row", header_row + 1)
        .filter(pl.any_horizontal(cs.string() != ""))
        # Files that were joined repeat their header.
        .remove(pl.all_horizontal(pl.col(column).str.to_lowercase() == column for column in names))
    )
    for column in required:
        if len(gaps := table.filter(pl.col(column) == "")):
            raise TableError(f"{name}, row {gaps['row'][0]}: the '{column}' cell is empty.")
    return table


def _check_quotes(grid: Grid, header_row: int, name: str) -> None:
    """Refuse a cell that has swallowed the rows below it, as one does whose opening quote is never closed."""
    gaps = len(grid[header_row - 1]) - 1
    for number, cells in enumerate(grid[header_row:], header_row + 1):
        for cell in cells:
            below = cell.split("\n")[1:] if isinstance(cell, str) else []
            unclosed = number == len(grid) and below[-1:] == [""] and len(below) > 1
            if unclosed or (gaps and any(line.count("\t") == gaps for line in below)):
                raise TableError(f"{name}, row {number}: a quote is left open, so the next rows are part of this cell.")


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


def check_table_output(path: Path) -> None:
    """Refuse to replace a table that is out for someone to fill in: a review sheet, a judge's, or labelled hits."""
    if path.suffix.lower() not in {".csv", ".tsv", ".xlsx"} or not path.exists():
        return
    with suppress(TableError):
        rows = [{_cell(cell).lower() for cell in row} for grid in _grids(path, HEADER_WITHIN) for row in grid]
        if any(row >= {"decision", "stamp"} or row >= {"pattern", "7 comments"} for row in rows):
            raise OutputError(f"{path} is a review sheet, and may have work in it. Choose another name, or remove it.")
        named = (row for row in rows if any(name.endswith(("sent_id", ".id", ".lemma", ".form")) for name in row))
        has_hits = any("label" in row and "id" not in row for row in named)
        if has_hits and (read_table(path, [], ["label"])["label"] != "").any():
            raise OutputError(f"{path} exists, and has labelled hits. Choose another name, or remove it.")


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write a table whole or not at all."""
    write = table_writer(path)
    with replacing(path) as scratch:
        write(table, scratch)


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
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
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
