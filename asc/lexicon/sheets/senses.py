"""The columns `sense` and `definition`, by which a sheet sorts an entry's patterns into senses and defines them.

A number means the sense that had it when the sheet was written, however the entry has been reordered since. Any other
number makes a new sense. A definition stands in each row of its sense, and can be changed in any of them.
"""

from collections import defaultdict
from functools import partial

from asc.lexicon.editing import entries, fields
from asc.lexicon.sheets.belonging import Known
from asc.lexicon.sheets.filled import Row, quoted
from asc.lexicon.sheets.merging import Cell, Merge
from asc.lexicon.sheets.stamps import BLANK, digest
from asc.lexicon.sheets.stored import Stored

SENSES = "SELECT * FROM senses WHERE entry = ? ORDER BY rowid"
FIRST_EDIT_AFTER = "SELECT before FROM edits WHERE item = ? AND field = ? AND change > ? ORDER BY change LIMIT 1"
EMPTIED = """SELECT DISTINCT definition, headword
FROM edits JOIN senses s ON s.id = before JOIN full_entries e ON e.id = s.entry
WHERE change = ? AND field = 'sense' AND definition != '' AND NOT s.deleted
AND NOT EXISTS (SELECT 1 FROM patterns WHERE entry = s.entry AND sense = s.id AND NOT deleted)"""
MAX_DIGITS = 4


def merge_senses(merge: Merge, rows: Known) -> None:
    """Take in these two columns of the patterns' rows."""
    sheet_revision = merge.sheet.revision
    groups = defaultdict(list)
    for row, item in rows:
        if "sense" in row.cells and not item.is_example and not item.is_deleted:
            revision = sheet_revision if row.stamp.revision is None else row.stamp.revision
            groups[item.entry, revision].append((row, item))
        elif not item.is_example and not item.is_deleted and row.is_edited("definition"):
            merge.note(row, f"the definition {quoted(row['definition'])} is not applied. It needs the column 'sense'")
    for (entry, revision), own in groups.items():
        _EntrySenses(merge, entry, revision, own).run()


def name_emptied_senses(merge: Merge) -> None:
    """No sheet will show such a sense again, and exports will."""
    for definition, headword in merge.database.execute(EMPTIED, [merge.change.id]):
        merge.notes.append(f"the sense {quoted(definition)} stays in the entry '{headword}', but has no pattern left")


class _EntrySenses:
    def __init__(self, merge: Merge, entry: str, revision: int | None, rows: Known) -> None:
        self.merge = merge
        self.change = merge.change
        self.entry = entry
        self.revision = revision
        self.rows = [(row, item) for row, item in rows if self._has_number(row)]
        self.stored = {sense["id"]: sense for sense in merge.database.execute(SENSES, [entry])}
        self.now = self._order(None)
        self.written = self._order(revision)
        self.by_number: defaultdict[int, Known] = defaultdict(list)
        for row, item in self.rows:
            self.by_number[int(row["sense"] or 0)].append((row, item))
        self.renumbered = self._renumbered()
        self.senses = dict(enumerate(self.written, 1)) | self.renumbered

    def run(self) -> None:
        self._find_new_senses()
        for number, rows in sorted(self.by_number.items()):
            for row, item in rows:
                self._place(row, item, number)
            self._define(number, rows)
        self._reorder()
        self._name_other_numbers()

    def _name_other_numbers(self) -> None:
        """Say where a new sense could not have the number that the sheet gives it."""
        order = self._order(None)
        for number, sense in sorted(self.senses.items()):
            if sense not in self.stored and order.index(sense) + 1 != number:
                first_row = self.by_number[number][0][0]
                self.merge.note(first_row, f"the new sense {number} has become sense {order.index(sense) + 1}")

    def _has_number(self, row: Row) -> bool:
        text = row["sense"]
        if not text or (text.isdecimal() and len(text) <= MAX_DIGITS and int(text)):
            return True
        with_it = f", nor its definition {quoted(row['definition'])}" if row.is_edited("definition") else ""
        self.merge.note(row, f"the sense {quoted(text)} is not applied{with_it}. Write a number, such as 1")
        return False

    def _order(self, revision: int | None) -> list[str]:
        """Return the entry's senses in their order at a revision, or now."""
        places = {}
        for sense in self.merge.database.execute(SENSES, [self.entry]).fetchall():
            values = dict(sense)
            for field in ("deleted", "position") if revision is not None else ():
                if edit := self.merge.database.execute(FIRST_EDIT_AFTER, [sense["id"], field, revision]).fetchone():
                    values[field] = edit["before"]
            if not values["deleted"]:
                places[sense["id"]] = (values["position"] is None, values["position"])
        return sorted(places, key=places.__getitem__)

    def _was_in(self, row: Row) -> str | None:
        """Return the sense that a row was written in."""
        return next((sense for at, sense in enumerate(self.written, 1) if row.stamp.fits("sense", str(at))), None)

    def _is_in(self, item: Stored) -> str | None:
        return item.listed.sense if item.listed else None

    def _renumbered(self) -> dict[int, str]:
        """Return the senses that have only changed places: all their rows have the number that another has given up."""
        numbers = defaultdict(set)
        for row, _ in self.rows:
            numbers[self._was_in(row)].add(int(row["sense"] or 0))
        moved = {sense: min(own) for sense, own in numbers.items() if sense and len(own) == 1}
        moved = {sense: number for sense, number in moved.items() if number != self.written.index(sense) + 1}
        given_up = {self.written.index(sense) + 1 for sense in moved}
        if len(set(moved.values())) < len(moved) or 0 in moved.values():
            return {}
        if any(number <= len(self.written) and number not in given_up for number in moved.values()):
            return {}
        # One sense's rows under a new number may be a part of it only, with the other rows filtered out.
        if not given_up & self.by_number.keys():
            return {}
        return dict.fromkeys(given_up, "") | {number: sense for sense, number in moved.items()}

    def _find_new_senses(self) -> None:
        """A new number may mean a sense made since, as by this sheet: it has its definition or patterns."""
        self.senses = {number: sense for number, sense in self.senses.items() if sense}
        free = [sense for sense in self.now if sense not in self.written or self.revision is None]
        likeness = []
        for number in self.by_number.keys() - self.senses.keys() - {0}:
            rows = self.by_number[number]
            for sense in free:
                definition = self.stored[sense]["definition"]
                is_defined_so = bool(definition) and any(row.says("definition", definition) for row, _ in rows)
                shared = sum(self._is_in(item) == sense for _, item in rows)
                if is_defined_so or shared:
                    likeness.append((is_defined_so, shared, self.now.index(sense) + 1 == number, number, sense))
        for *_, number, sense in sorted(likeness, reverse=True):
            if number not in self.senses and sense in free:
                self.senses[number] = sense
                free.remove(sense)

    def _sense(self, number: int) -> str:
        """Return the sense that a number means, which is made or restored if need be."""
        if number not in self.senses:
            self.senses[number] = entries.add_sense(self.change, self.entry)
        entries.restore(self.change, self.senses[number])
        return self.senses[number]

    def _objection(self, number: int) -> str:
        is_gone = number in self.senses and self.senses[number] in self.stored.keys() - self.now
        return f"sense {number} has been deleted or merged" if is_gone else ""

    def _place(self, row: Row, item: Stored, number: int) -> None:
        def store() -> None:
            entries.move_pattern(self.change, item.id, self._sense(number) if number else self.entry)

        was_in = self._was_in(row)
        is_in = self._is_in(item)
        meant = self.senses.get(number, "new") if number else None
        cell = Cell(row, "sense", item.id, str(self.now.index(is_in) + 1) if is_in else "", store)
        if meant != was_in:
            is_moved = (item.id, "entry") in self.merge.edits_since and not row.stamp.fits("verb", item.cells["verb"])
            if is_moved and row.stamp is not BLANK:
                self.merge.note(row, f"the sense is not applied. This has been moved to {quoted(item.cells['verb'])}")
            else:
                self.merge.edited(cell, is_in != was_in, self._objection(number), is_same=meant == is_in)
        elif is_in != was_in:
            self.merge.untouched(cell)

    def _define(self, number: int, rows: Known) -> None:
        sense = self.senses.get(number)
        now = self.stored[sense]["definition"] if sense in self.stored else ""
        # A sense with no row in the sheet has a definition that the editor has not seen.
        shown = {
            row.stamp.digests.get("definition", "") for row, _ in self.rows if sense and self._was_in(row) == sense
        }
        is_newer = digest("definition", now) not in (shown or {""})
        is_defined = any(row["definition"] for row, _ in rows)
        for row, _ in rows:
            key = sense or f"{self.entry} {number}"
            cell = Cell(row, "definition", key, now, partial(self._store_definition, number, row))
            has_stayed = self._was_in(row) == sense
            if not row.is_edited("definition", now):
                if is_newer and (has_stayed or not is_defined) and "definition" in row.cells:
                    self.merge.untouched(cell)
            elif not row["definition"] and not (has_stayed and number):
                continue  # It was the definition of the sense that the pattern has left.
            elif not row.says("definition", now) and not self.merge.is_readable(row, "definition", now):
                continue
            elif not number:
                self.merge.note(row, f"the definition {quoted(cell.typed)} is not applied. Give its sense a number")
            elif row["definition"] or not is_defined:
                self.merge.edited(cell, is_newer, self._objection(number))
            elif not any(other.is_edited("definition", now) and other["definition"] for other, _ in rows):
                self.merge.note(row, "the emptied definition is not applied. To clear it, empty it in all of its rows")

    def _store_definition(self, number: int, row: Row) -> None:
        fields.edit(self.change, self._sense(number), definition=row["definition"])

    def _reorder(self) -> None:
        if not self.renumbered:
            return
        order = self._order(None)
        wanted = [sense for _, sense in sorted(self.senses.items()) if sense in order]
        if [sense for sense in order if sense in wanted] == wanted:
            return
        is_newer = [sense for sense in self.now if sense in self.written] != self.written
        if not is_newer or self.merge.clash(self.rows[0][0], "the senses have been reordered, and here they are too"):
            for position, sense in enumerate(wanted, 1):
                entries.reorder(self.change, sense, position)
