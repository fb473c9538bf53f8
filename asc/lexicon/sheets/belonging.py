"""Refusing a sheet whose cells no longer belong to their ids, as when only some of its columns were sorted.

A rewording or a correction brings a text that the sheet did not have. Sorting brings the text of another row.
"""

import sqlite3
from collections import Counter

from asc.errors import TableError
from asc.lexicon.sheets.cells import NAMING
from asc.lexicon.sheets.filled import Row, Sheet, quoted
from asc.lexicon.sheets.stamps import digest
from asc.lexicon.sheets.stored import Stored

Known = list[tuple[Row, Stored]]

ADVICE = "To add another, leave id and stamp empty. If you sorted, were all columns selected?"
# A column has been sorted if this share of its changed cells have what others among them had.
MOVED_SHARE = 0.75
SENTENCE = "SELECT DISTINCT coalesce(nullif(original, ''), text) FROM examples WHERE original != '' OR NOT deleted"


def check_belonging(database: sqlite3.Connection, sheet: Sheet, known: Known) -> None:
    _check_copies(sheet, known)
    for column in (*NAMING, "label", "source"):
        _check_order(sheet, _edited(known, column), column)
    for row, item in _edited(_edited(known, "verb"), "construction"):
        if row["verb"] and row["construction"]:
            raise _foreign(sheet, row, item, "construction")

    reworded = _edited(known, "example")
    sentences = {text for (text,) in database.execute(SENTENCE)} if reworded else set()
    for row, item in reworded:
        if item.is_example and row["example"] in sentences and row["example"] != item.proposed["example"]:
            raise _foreign(sheet, row, item, "example")


def _edited(known: Known, column: str) -> Known:
    """Return the rows in which this cell is neither as it was written nor as the lexicon has it."""
    changed = [(row, item) for row, item in known if row.is_edited(column, item.cells.get(column, ""))]
    return [(row, item) for row, item in changed if not row.says(column, item.cells.get(column, ""))]


def _check_copies(sheet: Sheet, known: Known) -> None:
    """A row that was copied to make a new one, id and all, must not be taken for a correction of the old one."""
    first: dict[str, Row] = {}
    for row, item in known:
        other = first.setdefault(item.id, row)
        for column in NAMING:
            if other is not row and not row.says(column, other[column]):
                raise sheet.mistake(row, f"this has the id of row {other.number}, but another {column}. {ADVICE}")


def _check_order(sheet: Sheet, edited: Known, column: str) -> None:
    written = Counter(row.stamp.digests.get(column, "") for row, _ in edited)
    typed = Counter(digest(column, row[column]) for row, _ in edited)
    moved = written & typed
    if moved and moved.total() >= MOVED_SHARE * len(edited):
        raise _foreign(sheet, *edited[0], column)


def _foreign(sheet: Sheet, row: Row, item: Stored, column: str) -> TableError:
    stored = quoted(item.cells.get(column, ""))
    return sheet.mistake(row, f"the {column} is not that of its id, which is {stored}. {ADVICE}")
