"""A sheet as it comes back from an editor: its rows, and all else in the file that a lexicon has no place for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import polars as pl

from asc.errors import AscError, TableError
from asc.files import clean, with_lines
from asc.lexicon.editing.fields import WITH_LINES
from asc.lexicon.model import ACCEPT, REJECT
from asc.lexicon.sheets.cells import COLUMNS, ERROR, Cells, is_mangled, plain
from asc.lexicon.sheets.stamps import BLANK, Stamp
from asc.parts_of_speech import DEFAULT_POS, checked_pos
from asc.progress import first_few
from asc.tables import TableSource, table_name, truth_values, whole_numbers
from asc.tables.grids import unescaped
from asc.tables.markup import Mark, marks
from asc.tables.naming import column_letters
from asc.tables.reading import Found, find_table

NEEDED = ("verb", "construction", "example", "decision", "note", "id", "stamp")
WORDS = {"accept": True, "accepted": True, "reject": False, "rejected": False}
QUOTED_LENGTH = 200
ORDINAL = r"^\(?(\d+)[.)]$"
MIDNIGHT = re.compile(r"(?<=^\d{4}-\d\d-\d\d) 00:00:00$")


@dataclass
class Row:
    """`cells` has the sheet's columns only, and `formulas` what was typed into those that a spreadsheet has run."""

    number: int
    cells: Cells
    formulas: Cells = field(default_factory=dict)
    stamp: Stamp = BLANK

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def __str__(self) -> str:
        about = f"{self['verb']} {self['construction']}".strip()
        return f"row {self.number} ({about[:80]})" if about else f"row {self.number}"

    @property
    def pos(self) -> str:
        """Its part of speech. Sheets that do not say are of verbs."""
        return checked_pos(self["pos"] or DEFAULT_POS)

    def says(self, column: str, text: str) -> bool:
        """Return whether a cell has this text, or what a spreadsheet makes of it."""
        if plain(column, text) in (plain(column, typed) for typed in self._spellings(column)):
            return True
        return column not in self.formulas and is_mangled(self[column], text)

    def is_edited(self, column: str, stored: str = "") -> bool:
        """Return whether the editor has changed a cell. The `stored` text may show what a spreadsheet has mangled."""
        if column not in self.cells or any(self.stamp.fits(column, typed) for typed in self._spellings(column)):
            return False
        return not (self.stamp.fits(column, stored) and self.says(column, stored))

    def _spellings(self, column: str) -> list[str]:
        return [self[column], self.formulas[column]] if column in self.formulas else [self[column]]


@dataclass
class Sheet:
    """`file_name` is empty for a table in memory. A sheet `hides_errors` if a cell with one looks empty."""

    name: str
    file_name: str
    rows: list[Row]
    notes: list[str]
    hides_errors: bool

    @property
    def revision(self) -> int | None:
        """The lexicon's revision when it was written, if any row tells that."""
        return max((row.stamp.revision for row in self.rows if row.stamp.revision is not None), default=None)

    def mistake(self, row: Row, text: str) -> TableError:
        return TableError(f"{self.name}, row {row.number}: {text}")

    @contextmanager
    def at(self, row: Row) -> Iterator[None]:
        """Give the row's number to any error in the block."""
        try:
            yield
        except AscError as cause:
            raise self.mistake(row, str(cause)) from None


def quoted(text: str) -> str:
    return f"'{clean(text)[:QUOTED_LENGTH]}'"


def _check_pos(row: Row, name: str) -> None:
    try:
        row.pos  # noqa: B018
    except AscError:
        raise TableError(f"{name}, row {row.number}: the pos is verb, adj or noun, not {quoted(row['pos'])}.") from None


def read_sheet(source: TableSource, name: str | None = None) -> Sheet:
    """`name` is what the editor calls the file, if that is not its path."""
    path = Path(source) if isinstance(source, str | PathLike) else None
    file_name = Path(name or path or "").name
    name = name or table_name(source)
    try:
        found = find_table(source, NEEDED, with_lines)
        marked = marks(path) if path else []
    except TableError as cause:
        raise TableError(str(cause).replace(table_name(source), name)) from None

    table = _with_decisions(found.table, name)
    known = [column for column in COLUMNS if column in table.columns]
    rows = {}
    for number, *texts in table.select("row", *known).iter_rows():
        rows[number] = Row(number, {column: _cell(column, text) for column, text in zip(known, texts, strict=True)})
        _check_pos(rows[number], name)
    own_marks = [mark for mark in marked or () if mark.worksheet == found.worksheet]
    for mark in own_marks:
        _take_formula(mark, found.header, rows)

    notes = [*_other_columns(found), *_comments_and_colours(own_marks, found.header), *_surroundings(found)]
    if marked is None:
        notes.append("any comments and colours in a workbook of this format cannot be seen. Save it as xlsx")
    filled = [row for row in rows.values() if any(row.cells.values())]
    return Sheet(name, file_name, filled, notes, hides_errors=marked is None)


def _cell(column: str, text: str) -> str:
    text = MIDNIGHT.sub("", unescaped(text if column in WITH_LINES else clean(text)))
    return text.lower() if column in ("id", "stamp") else text


def _with_decisions(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Spell each decision as the lexicon does, and each sense as a bare number: "1.", "1)" and "1.0" are "1"."""
    typed = pl.col("decision")
    is_error = typed.str.contains(f"^(?:{ERROR.pattern})$")
    accepted = truth_values(
        table.with_columns(decision=pl.when(~is_error).then(typed).fill_null("")), "decision", name, WORDS
    )
    decisions = accepted.replace_strict({True: ACCEPT, False: REJECT}, default="", return_dtype=pl.String)
    senses = whole_numbers(pl.col("^sense$")).str.replace(ORDINAL, "$1")
    return table.with_columns(pl.when(is_error).then(typed).otherwise(decisions), senses)


def _take_formula(mark: Mark, header: list[str], rows: dict[int, Row]) -> None:
    column = _column_name(mark.column, header)
    row = rows.get(mark.row)
    if row and column in row.cells and header.index(column) == mark.column:
        if mark.formula:
            row.formulas[column] = mark.formula
        if mark.error:
            row.cells[column] = mark.error if ERROR.fullmatch(mark.error) else "#VALUE!"


def _column_name(place: int, header: list[str]) -> str:
    return header[place] if place < len(header) and header[place] else f"column {column_letters(place)}"


def _other_columns(found: Found) -> Iterator[str]:
    places = {found.header.index(column) for column in COLUMNS if column in found.header}
    for row in found.worksheets[found.worksheet][len(found.above) + 1 :]:
        for place, text in enumerate(row.cells):
            if text and place not in places:
                column = _column_name(place, found.header)
                yield f"row {row.number}: {quoted(text)} under '{column}' is in no column of the lexicon's"


def _comments_and_colours(marked: list[Mark], header: list[str]) -> Iterator[str]:
    coloured = defaultdict(list)
    for mark in marked:
        column = _column_name(mark.column, header)
        if mark.comment:
            yield f"row {mark.row}: the comment {quoted(mark.comment)} on '{column}' is not kept. Write it under 'note'"
        if mark.is_coloured and mark.column < len(header):
            coloured[mark.row].append(column)
    for number, columns in coloured.items():
        yield f"row {number}: colour or striking out ({first_few(columns, 3)}) decides nothing, and is not kept"


def _surroundings(found: Found) -> Iterator[str]:
    for row in found.above:
        yield f"row {row.number}: {quoted(' '.join(row.filled))} stands above the header, and is not kept"
    for at, grid in enumerate(found.worksheets):
        if grid and at != found.worksheet:
            yield f"worksheet {at + 1}, which starts with {quoted(' '.join(grid[0].filled))}, is not read"
