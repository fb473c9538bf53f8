"""The columns `sense` and `definition`, by which a sheet sorts an entry's patterns into senses and defines them.

A definition stands in each row of its sense, and can be changed in any of them.
"""

import re
from collections import defaultdict
from functools import partial

from asc.lexicon.editing import entries, fields
from asc.lexicon.sheets.belonging import Known
from asc.lexicon.sheets.filled import Row, quoted
from asc.lexicon.sheets.merging import Cell, Merge
from asc.lexicon.sheets.numbering import UNSORTED, Numbering, Placed, senses_in_order
from asc.lexicon.sheets.stamps import BLANK

EMPTIED = """SELECT DISTINCT definition, headword
FROM edits JOIN senses s ON s.id = before JOIN full_entries e ON e.id = s.entry
WHERE change = ? AND field = 'sense' AND definition != '' AND NOT s.deleted
AND NOT EXISTS (SELECT 1 FROM patterns WHERE entry = s.entry AND sense = s.id AND NOT deleted)"""
NUMBER_OR_EMPTY = re.compile(r"(0*[1-9][0-9]{0,3})?")


def merge_senses(merge: Merge, rows: Known) -> None:
    """Take in these two columns of the patterns' rows."""
    sheet_revision = merge.sheet.revision
    groups = defaultdict(list)
    for row, item in rows:
        if item.is_example or item.is_deleted or not _has_number(merge, row):
            continue
        revision = sheet_revision if row.stamp.revision is None else row.stamp.revision
        groups[item.entry, revision].append((row, item))
    for (entry, revision), own in groups.items():
        numbering = Numbering(merge.database, entry, revision, own)
        _EntrySenses(merge, entry, numbering).run()


def _has_number(merge: Merge, row: Row) -> bool:
    """Return whether a row says which sense it is in, or that it is in none. If not, name what is lost."""
    if not NUMBER_OR_EMPTY.fullmatch(row["sense"]):
        merge.note(row, f"the sense {quoted(row['sense'])} is not applied. Write a number, such as 1")
    elif "sense" in row.cells:
        return True
    if row.is_edited("definition"):
        _name_definition(merge, row)
    return False


def _name_definition(merge: Merge, row: Row) -> None:
    merge.note(row, f"the definition {quoted(row['definition'])} is not applied. Give its sense a number")


def name_emptied_senses(merge: Merge) -> None:
    """No sheet will show such a sense again, and exports will."""
    for definition, headword in merge.database.execute(EMPTIED, [merge.change.id]):
        merge.notes.append(f"the sense {quoted(definition)} stays in the entry '{headword}', but has no pattern left")


class _EntrySenses:
    def __init__(self, merge: Merge, entry: str, numbering: Numbering) -> None:
        self.merge = merge
        self.change = merge.change
        self.entry = entry
        self.numbering = numbering
        self.senses = numbering.senses
        self.added: list[int] = []

    def run(self) -> None:
        for number in self.numbering.numbers:
            for placed in self.numbering.under(number):
                self._place(placed)
            self._define(number)
        if self.numbering.renumbered:
            self._reorder()
        for number in self.added:
            self._name_other_number(number)

    def _place(self, placed: Placed) -> None:
        row, item, number, was_in, is_in = placed
        meant = None if number == UNSORTED else self.senses.get(number, "a new one")
        now = str(self.numbering.now.index(is_in) + 1) if is_in else ""
        cell = Cell(row, "sense", item.id, now, partial(self._store_place, placed))
        if meant == was_in:
            if is_in != was_in:
                self.merge.untouched(cell)
        elif self._has_left_the_entry(placed):
            self.merge.note(row, f"the sense is not applied. This has been moved to {quoted(item.cells['verb'])}")
        else:
            self.merge.edited(cell, is_in != was_in, self._objection(number), is_same=meant == is_in)

    def _has_left_the_entry(self, placed: Placed) -> bool:
        stamp = placed.row.stamp
        if stamp is BLANK or stamp.fits("verb", placed.item.cells["verb"]):
            return False
        return (placed.item.id, "entry") in self.merge.edits_since

    def _define(self, number: int) -> None:
        sense = self.senses.get(number)
        now = self.numbering.definitions.get(sense or "", "")
        is_newer = self._is_unseen(sense, now)
        rows = [placed for placed in self.numbering.under(number) if "definition" in placed.row.cells]
        defining = [placed.row for placed in rows if placed.row["definition"]]
        if number in self.added and defining:
            # A new sense starts with the definition that its rows show, even if they have brought it along.
            self._start_with(number, defining[0])
        for placed in rows:
            row = placed.row
            cell = Cell(row, "definition", sense or f"{self.entry} {number}", now, partial(self._store_text, placed))
            has_stayed = sense is not None and placed.was_in == sense
            if not row.is_edited("definition", now):
                if is_newer and (has_stayed or not defining):
                    self.merge.untouched(cell)
            elif cell.typed or has_stayed:
                # Any other emptied cell had the definition of the sense that its pattern has left.
                self._edit_definition(cell, number, is_newer, defining)

    def _start_with(self, number: int, row: Row) -> None:
        if not row.is_edited("definition"):
            fields.edit(self.change, self.senses[number], definition=row["definition"])

    def _edit_definition(self, cell: Cell, number: int, is_newer: bool, defining: list[Row]) -> None:
        row = cell.row
        if not row.says("definition", cell.now) and not self.merge.is_readable(row, "definition", cell.now):
            return
        if number == UNSORTED:
            _name_definition(self.merge, row)
        elif cell.typed or not defining:
            self.merge.edited(cell, is_newer, self._objection(number))
        elif not any(other.is_edited("definition", cell.now) for other in defining):
            self.merge.note(row, "the emptied definition is not applied. To clear it, empty it in all of its rows")

    def _is_unseen(self, sense: str | None, definition: str) -> bool:
        """Return whether the sheet did not show a sense's definition: it is newer, or the sense has no row."""
        stamps = [placed.row.stamp for placed in self.numbering.rows if sense and placed.was_in == sense]
        return not any(stamp.fits("definition", definition) for stamp in stamps or [BLANK])

    def _objection(self, number: int) -> str:
        sense = self.senses.get(number)
        is_gone = sense in self.numbering.written and sense not in self.numbering.now
        return f"sense {number} has been deleted or merged" if is_gone else ""

    def _sense(self, number: int) -> str:
        """Return the sense that a number means, which is made or restored if need be."""
        if number not in self.senses:
            self.senses[number] = entries.add_sense(self.change, self.entry)
            self.added.append(number)
            self._put_before_higher_numbers(number)
        entries.restore(self.change, self.senses[number])
        return self.senses[number]

    def _put_before_higher_numbers(self, number: int) -> None:
        """A sheet's new sense 1 comes before its sense 2, also if that was applied in an earlier run."""
        order = senses_in_order(self.merge.database, self.entry)
        higher = [order.index(sense) for other, sense in self.senses.items() if other > number and sense in order]
        if higher:
            entries.reorder(self.change, self.senses[number], min(higher) + 1)

    def _store_place(self, placed: Placed) -> None:
        place = self.entry if placed.number == UNSORTED else self._sense(placed.number)
        entries.move_pattern(self.change, placed.item.id, place)

    def _store_text(self, placed: Placed) -> None:
        fields.edit(self.change, self._sense(placed.number), definition=placed.row["definition"])

    def _reorder(self) -> None:
        order = senses_in_order(self.merge.database, self.entry)
        wanted = [sense for _, sense in sorted(self.senses.items()) if sense in order]
        if sorted(wanted, key=order.index) == wanted:
            return
        written = self.numbering.written
        is_newer = [sense for sense in order if sense in written] != written
        first_row = self.numbering.rows[0].row
        if not is_newer or self.merge.clash(first_row, "the senses have been reordered, and here they are too"):
            for position, sense in enumerate(wanted, 1):
                entries.reorder(self.change, sense, position)

    def _name_other_number(self, number: int) -> None:
        """Say so if a new sense could not have the number that the sheet gives it."""
        order = senses_in_order(self.merge.database, self.entry)
        given = order.index(self.senses[number]) + 1
        if given != number:
            first_row = self.numbering.under(number)[0].row
            self.merge.note(first_row, f"the new sense {number} has become sense {given}")
