"""Taking in the row of a pattern or an example that the lexicon has, cell by cell. Senses are left to `senses.py`."""

import re
from functools import partial

from asc.lexicon.editing import fields, patterns
from asc.lexicon.editing.patterns import Typed
from asc.lexicon.sheets.cells import FIGURES, NAMING, NOT_FOUND, TEXTS, is_same_figure
from asc.lexicon.sheets.filled import Row, quoted
from asc.lexicon.sheets.merging import Cell, Merge
from asc.lexicon.sheets.stamps import BLANK
from asc.lexicon.sheets.stored import Stored, construction_cell
from asc.lexicon.sheets.typed import Speller

# A correction comes first, since the label may follow from it.
OF_PATTERN = ("construction", "label", "decision", "note")
OF_EXAMPLE = ("example", "source", "decision", "note")
OF_SENSE = ("sense", "definition")
ADVICE = {
    "verb": "To give another verb this pattern, add a row",
    "construction": "A verb's pattern is corrected in its own row",
    "example": "To add an example, give it a row of its own with no id",
    "source": "Only an example has one",
    **dict.fromkeys(("label", *OF_SENSE), "It belongs in the pattern's row"),
    **dict.fromkeys(FIGURES, "It comes from the corpus"),
}


def _without_brackets(construction: str) -> list[str]:
    return sorted(re.sub("[()]", "", construction).split())


class RowMerge:
    """`corrected` is the construction in the pattern's own row, which its examples' rows may repeat."""

    def __init__(self, merge: Merge, speller: Speller, row: Row, item: Stored, corrected: str = "") -> None:
        self.merge = merge
        self.change = merge.change
        self.speller = speller
        self.row = row
        self.item = item
        self.corrected = corrected

    def run(self) -> None:
        is_added = self.row.stamp is BLANK
        for column in (*OF_PATTERN, *(column for column in TEXTS if column not in OF_PATTERN)):
            if column in self.row.cells and not (is_added and column in NAMING):
                self._text(column)
        for column in FIGURES:
            is_unknown = column in self.row.stamp.unsure and not any(map(str.isalpha, self.row[column]))
            written = self.row.stamp.figures.get(column, "")
            if column in self.row.cells and not is_unknown and not is_same_figure(self.row[column], written):
                self._name(column)

    def _text(self, column: str) -> None:
        row = self.row
        item = self.item
        if column in OF_SENSE and not item.is_example and not item.is_deleted:
            return
        if column == "source" and not item.is_example and row[column] in ("", NOT_FOUND):
            return
        now = item.cells.get(column, "")
        is_editable = column in (OF_EXAMPLE if item.is_example else OF_PATTERN)
        is_editable &= not (item.is_named and column == "construction")
        cell = Cell(row, column, item.id, now, partial(self._store, column))

        if not row.is_edited(column, now):
            if is_editable and not item.is_deleted and not row.stamp.fits(column, now) and not self._follows(column):
                self.merge.untouched(cell)
        elif row.says(column, now):
            if is_editable:
                self.merge.edited(cell, is_newer=False)
        elif not self.merge.is_readable(row, column, now):
            return
        elif item.is_deleted:
            self._name(column, "This has been deleted, or merged into another. The entry's history can restore it")
        elif column in row.stamp.unsure:
            self._name(column, "The row's stamp cannot tell it from what an earlier build had. Use a new sheet")
        elif is_editable:
            self._edit(cell)
        elif not (column == "construction" and row[column] == self.corrected):
            self._name(column)

    def _follows(self, column: str) -> bool:
        """Return whether an untouched cell's value comes of another cell, as the label of a corrected pattern does."""
        if self.row.stamp is BLANK:
            return column in ("decision", "label")
        return column == "label" and self.row.is_edited("construction")

    def _edit(self, cell: Cell) -> None:
        row = self.row
        item = self.item
        column = cell.column
        is_same = None
        if not cell.typed and column == "label":
            is_same = column not in item.own
        elif not cell.typed and column in NAMING:
            return self._name(column, "To be rid of it, reject it")
        elif column == "construction":
            typed = self.speller.pattern(row, item.entry)
            is_same = construction_cell(str(typed.construction), typed.fixed) == cell.now
            if not is_same and not self.speller.allows_slots(row, typed.construction):
                return None
        is_newer = column in item.own and not row.stamp.fits(column, cell.now)
        return self.merge.edited(cell, is_newer, self._objection(), is_same)

    def _objection(self) -> str:
        """Say what an editor has meanwhile made of the item, so that it is no longer what the row speaks of."""
        row = self.row
        item = self.item
        since = self.merge.edits_since

        def differs(column: str) -> bool:
            now = item.cells[column]
            return row.stamp is not BLANK and not row.stamp.fits(column, now) and not row.says(column, now)

        place = f"{item.cells['verb']} {item.cells['construction']}"
        has_other_entry = (item.id, "entry") in since and differs("verb")
        has_other_pattern = (item.id, "pattern") in since and (differs("verb") or differs("construction"))
        if has_other_entry or has_other_pattern:
            return f"this has been moved to {quoted(place)}"
        column = "example" if item.is_example else "construction"
        if (item.id, column) in since and differs(column) and not row.is_edited(column):
            return f"the {column} has been changed to {quoted(item.cells[column])}"
        return ""

    def _store(self, column: str) -> None:
        item = self.item
        value = self.row[column]
        if column == "construction":
            return self._correct(self.speller.pattern(self.row, item.entry))
        if column == "label" and value == item.proposed["label"] and not self.change.row(item.id)["construction"]:
            value = ""
        is_doubtful = not item.is_example and item.listed and item.listed.may_be
        if column == "decision" and is_doubtful and item.listed and not self.row.is_edited("construction"):
            patterns.settle(self.change, item.listed, [])
        if column == "decision" and not item.is_example and "construction" not in item.own:
            self._keep_brackets()
        return fields.edit(self.change, item.id, **{"text" if column == "example" else column: value})

    def _keep_brackets(self) -> None:
        """Who accepts "give sb sth" has not accepted the "give (sb) sth" that a build has made of it since."""
        shown = self.row["construction"]
        now = self.item.cells["construction"]
        has_same_slots = _without_brackets(shown) == _without_brackets(now)
        has_same_brackets = sorted(shown.split()) == sorted(now.split())
        if has_same_slots and not has_same_brackets and not self.item.is_named:
            label = self.row.cells.get("label") or self.item.proposed["label"]
            as_shown = "UPDATE proposals SET construction = ?, label = ? WHERE pattern = ?"
            self.change.database.execute(as_shown, [shown, label, self.item.id])

    def _correct(self, typed: Typed) -> None:
        """A label that an editor has written stays, as it does in the sheet."""
        own_label = self.change.row(self.item.id)["label"]
        patterns.correct_pattern(self.change, self.item.id, typed._replace(label=own_label or typed.label))

    def _name(self, column: str, advice: str = "") -> None:
        typed = self.row[column]
        what = f"the {column} {quoted(typed)}" if typed else f"the emptied {column}"
        self.merge.note(self.row, f"{what} is not applied. {advice or ADVICE[column]}")
