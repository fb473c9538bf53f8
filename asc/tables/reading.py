"""Finding a table's header and reading the rows below it.

Reading forgives what spreadsheets do: any of three separators, a title above the header, empty rows, stray spaces
and any letter case in the header.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from asc.errors import TableError
from asc.files import clean
from asc.progress import first_few, log
from asc.tables.grids import Grid, Row, TableSource, Tidy, grids, is_text, table_name
from asc.tables.naming import column_letters

YES = ("yes", "y", "true", "t", "1", "+")
NO = ("no", "n", "false", "f", "0", "-")
HEADER_WITHIN = 50
MAX_COLUMNS = 1000
SENT_ID = dict.fromkeys(("sent id", "sent-id", "sentid"), "sent_id")


class NoHeader(TableError):
    """No row of a table has the names that are needed."""


class Found(NamedTuple):
    """A `table` as `read_table` returns it, and the rows `above` its header. It is in `worksheets[worksheet]`."""

    table: pl.DataFrame
    header: list[str]
    above: Grid
    worksheet: int
    worksheets: list[Grid]


def read_table(
    source: TableSource, required: Sequence[str], sparse: Sequence[str | tuple[str, ...]] = (), tidy: Tidy = clean
) -> pl.DataFrame:
    """Return a table's cells as trimmed text under lower-case headers, with each row's number in `row`.

    The header is the first row that has every `required` and `sparse` name. Only `required` cells must be filled.
    A tuple is a column's name and others that it may go by. A column with no name, or with one that is taken, is
    called `column C` after its place.
    """
    name = table_name(source)
    found = find_table(source, [*required, *sparse], tidy)
    _name_rows_above(found.above, found.header, name)
    _name_cells_without_header(found.table, name)
    for column in required:
        if len(gaps := found.table.filter(pl.col(column) == "")):
            raise TableError(f"{name}, row {gaps['row'][0]}: the '{column}' cell is empty.")
    return found.table


def find_table(source: TableSource, columns: Sequence[str | tuple[str, ...]], tidy: Tidy = clean) -> Found:
    """Return the table that has these columns, with all that stands around it."""
    name = table_name(source)
    spellings = [(one,) if isinstance(one, str) else one for one in columns]
    needed = [first for first, *_ in spellings]
    synonyms = SENT_ID | {other: first for first, *others in spellings for other in others}
    tables = []
    worksheets: list[Grid] = []
    seen: list[list[str]] = [[]]
    for grid in grids(source, tidy):
        if is_text(source):  # Its other grids are other readings of the same text.
            worksheets.clear()
        worksheets.append(grid)
        headers = [_as_header(row, synonyms) for row in grid[:HEADER_WITHIN]]
        seen += [list(filter(None, header)) for header in headers]
        at = next((at for at, header in enumerate(headers) if set(needed) <= set(header)), None)
        if at is not None:
            table = _body(grid[at + 1 :], headers[at], needed, name)
            tables.append(Found(table, headers[at], grid[:at], len(worksheets) - 1, worksheets))
            if is_text(source):
                break
    if not tables:
        raise _no_header(name, spellings, max(seen, key=len))
    filled = [found for found in tables if len(found.table)]
    if len(filled) > 1:
        raise TableError(
            f"{name} has {len(filled)} worksheets with the columns {', '.join(needed)}. "
            "Put all the rows in one, or save the one that you mean by itself."
        )
    return (filled or tables)[0]


def read_only_column(source: TableSource, name: str, fault: NoHeader, tidy: Tidy = clean) -> pl.DataFrame:
    """Return row and `name` for a table that has one column under some other header. For any other, raise `fault`."""
    filled = [grid for grid in grids(source, tidy) if grid]
    rows = filled[0] if filled else []
    if len(rows) < 2 or any(len(row.filled) > 1 for row in rows):
        raise fault
    log.warning("Took '%s' for the header of %s.", rows[0].filled[0][:80], table_name(source))
    return pl.DataFrame([(row.number, row.filled[0]) for row in rows[1:]], ["row", name], orient="row")


def _as_header(row: Row, synonyms: dict[str, str]) -> list[str]:
    names = [cell.lower() for cell in row.cells]
    return [synonyms[name] if name in synonyms and synonyms[name] not in names else name for name in names]


def _no_header(name: str, spellings: list[tuple[str, ...]], widest: list[str]) -> NoHeader:
    wanted = ", ".join(" or ".join(names) for names in spellings)
    found = f"Its widest row has: {', '.join(widest)[:200]}." if widest else "It is empty."
    return NoHeader(f"{name} needs a header row with the columns {wanted}. {found}")


def _name_rows_above(rows: Grid, header: list[str], name: str) -> None:
    """A title is passed over. Rows as full as the header are likelier data, as when the header was sorted in."""
    width = len(list(filter(None, header)))
    if full := [row for row in rows if len(row.filled) >= width and not row.filled[0].startswith("#")]:
        listed = first_few((f"row {row.number} ({', '.join(row.filled)[:60]})" for row in full), 5)
        log.warning("Left out what stands above the header of %s: %s", name, listed)


def _name_cells_without_header(table: pl.DataFrame, name: str) -> None:
    """A comma inside a cell of a hand-typed file pushes the rest of that cell past the last header."""
    unnamed = table.select("row", cs.matches("^column [A-Z]+$"))
    stray = [f"row {row} ('{cell[:40]}')" for row, *cells in unnamed.iter_rows() for cell in cells if cell]
    if stray:
        listed = first_few(stray, 5)
        log.warning("Left out what stands under no header of its own in %s: %s", name, listed)


def _body(rows: Grid, header: list[str], needed: list[str], name: str) -> pl.DataFrame:
    if repeated := [column for column in needed if header.count(column) > 1]:
        raise TableError(f"{name} has two columns called '{repeated[0]}'. Remove or rename one.")
    if swallowing := [row for row in rows if row.swallowed]:
        number = swallowing[0].number
        raise TableError(f"{name}, row {number}: a quote is left open, so the next rows are part of this cell.")
    places = _column_places(rows, header)
    if len(places) > MAX_COLUMNS:
        raise TableError(f"{name} has {len(places):,} columns, and a table can have {MAX_COLUMNS:,}.")
    cells = {column: [row.cells[at] if at < len(row.cells) else "" for row in rows] for column, at in places.items()}
    table = pl.DataFrame(cells, schema=dict.fromkeys(places, pl.String))
    table.insert_column(0, pl.Series("row", [row.number for row in rows], pl.UInt32))
    # Files that were joined repeat their header.
    is_header = pl.all_horizontal(pl.col(column).str.to_lowercase() == column for column in needed)
    return table.filter(pl.any_horizontal(cs.string() != ""), ~is_header)


def _column_places(rows: Grid, header: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, column in enumerate(header):
        if column and column != "row":
            places.setdefault(column, at)
    named = {*places.values(), *(at for at, column in enumerate(header) if column == "row")}
    unnamed = {at for row in rows for at, cell in enumerate(row.cells) if at not in named and cell}
    return places | {f"column {column_letters(at)}": at for at in sorted(unnamed)}


def whole_numbers(texts: pl.Expr) -> pl.Expr:
    """Return each text without the decimal zeros that a spreadsheet gives a whole number."""
    return texts.str.replace(r"^(\d+)[.,]0+$", "$1")


def truth_values(table: pl.DataFrame, column: str, name: str, words: dict[str, bool]) -> pl.Series:
    """Return a column of marks as true, false, or null where empty. Besides `words`, the usual yeses and noes serve."""
    meanings = {"": None, **dict.fromkeys(YES, True), **dict.fromkeys(NO, False), **words}
    marks = table.select(whole_numbers(pl.col(column).str.to_lowercase())).to_series()
    if len(unknown := table.filter(~marks.is_in(list(meanings)))):
        row, mark = unknown.select("row", column).row(0)
        others = f" Look at these rows too: {first_few(unknown['row'][1:])}." if len(unknown) > 1 else ""
        raise TableError(
            f"{name}, row {row}: '{mark}' is no {column}. Write one of: {', '.join([*words, 'yes', 'no'])}.{others}"
        )
    return marks.replace_strict(meanings, return_dtype=pl.Boolean)
