"""The three-way merge of a cell: as it was written, as the editor has left it, and as the lexicon has it now.

A cell that the editor left alone changes nothing. One that they changed is applied, unless someone has changed it in
the lexicon too: that is a *clash*. A cell may also be *taken back*: it is as it was written, usually empty, though an
earlier apply had changed it. Then this is that sheet with the cell cleared, or a colleague's copy that never had it.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from asc.caching import cached_property
from asc.lexicon.editing.changes import Change
from asc.lexicon.sheets.cells import FORMULA_STARTS, is_error, plain
from asc.lexicon.sheets.filled import Row, Sheet, quoted
from asc.progress import counted

# A colleague's copy may have the same file name, and must not wipe out what the first one brought.
CLEARED_UNASKED = 3
CONFLICTS = ("stop", "keep", "overwrite")
# The column of each field that a sheet can set.
COLUMN_OF = {name: name for name in ("construction", "label", "decision", "note", "sense", "definition", "source")}
COLUMN_OF["text"] = "example"
# Undoing and redoing bring no value of their own.
EDITS_SINCE = """SELECT item, field, before, after, editor, sheet, sheet_revision
FROM edits JOIN changes ON id = change WHERE change > ? AND kind = 'edit' ORDER BY change"""


class Cell(NamedTuple):
    """A cell of a row, with the `item` that it speaks of, what that has `now`, and how to `store` the cell's text."""

    row: Row
    column: str
    item: str
    now: str
    store: Callable[[], object]

    @property
    def key(self) -> tuple[str, str]:
        return self.item, self.column

    @property
    def typed(self) -> str:
        return self.row[self.column]


class Apply(NamedTuple):
    """A file that an editor has applied, once or several times."""

    sheet: str
    editor: str

    def __str__(self) -> str:
        return f"{self.sheet or 'a table'}, which {self.editor} applied"


class Merge:
    """A sheet on its way into a `change`. `clashes` and `notes` say in words what did not simply go in."""

    def __init__(self, change: Change, sheet: Sheet, conflicts: str) -> None:
        self.change = change
        self.database = change.database
        self.sheet = sheet
        self.conflicts = conflicts
        self.clashes: list[str] = []
        self.notes: list[str] = []
        # The cells in which the sheet says what the lexicon has already.
        self.agreed: set[tuple[str, str]] = set()
        self._edited: dict[tuple[str, str], Cell] = {}
        self._taken_back: defaultdict[Apply, dict[tuple[str, str], Cell]] = defaultdict(dict)

    @cached_property
    def edits_since(self) -> dict[tuple[str, str], sqlite3.Row]:
        """The last edit of each item's field since the sheet was written. Fields go by their columns' names."""
        stamped = [row.stamp.revision for row in self.sheet.rows if row.stamp.revision is not None]
        edits = self.database.execute(EDITS_SINCE, [min(stamped, default=0)])
        return {(edit["item"], COLUMN_OF.get(edit["field"], edit["field"])): edit for edit in edits}

    def note(self, row: Row, text: str) -> None:
        self.notes.append(f"{row}: {text}")

    def clash(self, row: Row, text: str) -> bool:
        """Record a clash, and return whether the sheet wins it."""
        self.clashes.append(f"{row}: {text}")
        return self.conflicts == "overwrite"

    def is_readable(self, row: Row, column: str, now: str = "") -> bool:
        """Return whether a cell has an editor's text. If it has a spreadsheet's error, name it."""
        if is_error(row[column]):
            fault = f"the {column} {quoted(row.formulas.get(column, row[column]))} is"
        elif self.sheet.hides_errors and not row[column] and now.startswith(FORMULA_STARTS):
            fault = f"the emptied {column} may be"
        else:
            return True
        self.note(row, f"{fault} a formula's error, and is not applied. Start a text with an apostrophe")
        return False

    def edited(self, cell: Cell, is_newer: bool, objection: str = "", is_same: bool | None = None) -> None:
        """Take in a cell that the editor has changed.

        It clashes if the lexicon's value `is_newer` than the sheet, or if there is another `objection`.
        """
        row = cell.row
        column = cell.column
        first = self._edited.setdefault(cell.key, cell)
        if first is not cell:
            if plain(column, first.typed) != plain(column, cell.typed):
                raise self.sheet.mistake(
                    row, f"this has another {column} than row {first.row.number} for the same thing."
                )
            return
        if row.says(column, cell.now) if is_same is None else is_same:
            self.agreed.add(cell.key)
            return
        if is_newer:
            objection = f"the {column} is now {quoted(cell.now)}, and here {quoted(cell.typed)}"
        elif objection:
            objection += f", and here the {column} is {quoted(cell.typed)}"
        if not objection or self.clash(row, objection):
            self._store(cell)

    def untouched(self, cell: Cell) -> None:
        """Take in a cell that is as it was written, while the lexicon has something else."""
        edit = self.edits_since.get(cell.key)
        earlier = self.apply_of(edit) if edit else None
        if edit and earlier and self._stands(edit):
            self._taken_back[earlier].setdefault(cell.key, cell)

    def settle_taken_back(self) -> None:
        """Clear what the same sheet no longer has, leave what a colleague's copy lacks, and ask if it may be either."""
        has_new_work = bool(self.change.edited or self.clashes)
        spoken_for = self._edited.keys() | self.agreed
        for earlier, cells in self._taken_back.items():
            lacking = [cell for key, cell in cells.items() if key not in spoken_for]
            has_same_name = bool(earlier.sheet) and earlier.sheet == self.sheet.file_name
            has_same_editor = earlier.editor == self.change.author.editor
            is_later_save = has_same_name and has_same_editor and (self._has_most_of(earlier) or not has_new_work)
            if is_later_save and len(lacking) <= CLEARED_UNASKED:
                self._clear(lacking)
            elif has_same_name or not has_new_work:
                self._ask_about(lacking, earlier)
            elif lacking:
                self.note(
                    lacking[0].row,
                    f"this sheet lacks {counted(len(lacking), 'cell')} from {earlier}. It is taken for a colleague's "
                    "copy, which clears nothing. To clear a cell, empty it in a new sheet",
                )

    def _has_most_of(self, earlier: Apply) -> bool:
        edits = self.edits_since.items()
        filled = {key for key, edit in edits if key[1] in COLUMN_OF.values() and self.apply_of(edit) == earlier}
        return 2 * len(filled & self.agreed) >= len(filled)

    def _clear(self, cells: list[Cell]) -> None:
        for cell in cells:
            self._store(cell)
            self.note(cell.row, f"the {cell.column} {quoted(cell.now)} is taken back, since the sheet no longer has it")

    def _ask_about(self, cells: list[Cell], earlier: Apply) -> None:
        for cell in cells:
            here = quoted(cell.typed) if cell.typed else "it is empty"
            if self.clash(cell.row, f"the {cell.column} is now {quoted(cell.now)} from {earlier}, and here {here}"):
                self._store(cell)

    def apply_of(self, edit: sqlite3.Row) -> Apply | None:
        """Return where an edit came from, if that was a sheet written from the same state as this one."""
        return Apply(edit["sheet"], edit["editor"]) if edit["sheet_revision"] == self._revision else None

    @cached_property
    def _revision(self) -> int:
        return self.sheet.revision or 0

    def _stands(self, edit: sqlite3.Row) -> bool:
        return self.change.row(edit["item"])[edit["field"]] == edit["after"]

    def _store(self, cell: Cell) -> None:
        with self.sheet.at(cell.row):
            cell.store()
