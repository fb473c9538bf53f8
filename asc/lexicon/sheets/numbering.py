"""Which sense each number in a sheet means.

It means the sense that had it when the sheet was written, however the entry has been reordered since. Any other number
means a new sense, or one that has been made since and is like it, as when the sheet has been applied before.
"""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from asc.lexicon.sheets.filled import Row
from asc.lexicon.sheets.stored import Stored

SENSES = "SELECT * FROM senses WHERE entry = ? ORDER BY rowid"
FIRST_EDIT_AFTER = "SELECT before FROM edits WHERE item = ? AND field = ? AND change > ? ORDER BY change LIMIT 1"
UNSORTED = 0


class Placed(NamedTuple):
    """A pattern's row, its `number` under `sense`, the sense that it was written in, and the one that it is in now."""

    row: Row
    item: Stored
    number: int
    was_in: str | None
    is_in: str | None


class Likeness(NamedTuple):
    """How well a sense fits a new number. The first fields weigh most."""

    has_its_definition: bool
    shared_patterns: int
    has_its_place: bool
    number: int
    sense: str


def senses_in_order(database: sqlite3.Connection, entry: str, revision: int | None = None) -> list[str]:
    """Return an entry's senses as they stood at a revision, or as they stand now."""
    places = {}
    for sense in database.execute(SENSES, [entry]).fetchall():
        if not _value_at(database, sense, "deleted", revision):
            position = _value_at(database, sense, "position", revision)
            places[sense["id"]] = (position is None, position)
    return sorted(places, key=places.__getitem__)


def _value_at(database: sqlite3.Connection, sense: sqlite3.Row, field: str, revision: int | None) -> int | None:
    edit = database.execute(FIRST_EDIT_AFTER, [sense["id"], field, revision]).fetchone()
    return edit["before"] if edit else sense[field]


class Numbering:
    """`senses` has the sense for each number that has one so far. A sheet with no stamps has no `revision`."""

    def __init__(
        self, database: sqlite3.Connection, entry: str, revision: int | None, rows: list[tuple[Row, Stored]]
    ) -> None:
        self.definitions = {sense["id"]: sense["definition"] for sense in database.execute(SENSES, [entry])}
        self.now = senses_in_order(database, entry)
        self.written = senses_in_order(database, entry, revision)
        self.rows = [self._placed(row, item) for row, item in rows]
        self.numbers = sorted({placed.number for placed in self.rows})

        self.renumbered = self._renumbered()
        self.senses = {}
        for number, sense in enumerate(self.written, 1):
            self.senses[self.renumbered.get(sense, number)] = sense
        made_since = set(self.now).difference(self.written)
        self._match_new_numbers(set(self.now) if revision is None else made_since)

    def under(self, number: int) -> list[Placed]:
        return [placed for placed in self.rows if placed.number == number]

    def _placed(self, row: Row, item: Stored) -> Placed:
        was_in = None
        for number, sense in enumerate(self.written, 1):
            if row.stamp.fits("sense", str(number)):
                was_in = sense
        is_in = item.listed.sense if item.listed else None
        return Placed(row, item, int(row["sense"] or UNSORTED), was_in, is_in)

    def _renumbered(self) -> dict[str, int]:
        """Return the new numbers of senses that have only changed places, as when every 1 is a 2 and every 2 a 1."""
        typed = defaultdict(set)
        for placed in self.rows:
            typed[placed.was_in].add(placed.number)
        moved = {}
        given_up = set()
        still_taken = {UNSORTED}
        for old, sense in enumerate(self.written, 1):
            if len(typed[sense]) == 1 and old not in typed[sense]:
                (moved[sense],) = typed[sense]
                given_up.add(old)
            else:
                still_taken.add(old)

        free_numbers = set(moved.values()) - still_taken
        is_merging = len(free_numbers) < len(moved)
        # If no row takes over an old number, these may be only some of a sense's rows, with the others deleted.
        is_splitting = given_up.isdisjoint(self.numbers)
        return {} if is_merging or is_splitting else moved

    def _match_new_numbers(self, free: set[str]) -> None:
        new_numbers = set(self.numbers) - self.senses.keys() - {UNSORTED}
        fits = [self._likeness(number, sense) for number in new_numbers for sense in free]
        for fit in sorted(fits, reverse=True):
            is_alike = fit.has_its_definition or fit.shared_patterns
            if is_alike and fit.number not in self.senses and fit.sense in free:
                self.senses[fit.number] = fit.sense
                free.remove(fit.sense)

    def _likeness(self, number: int, sense: str) -> Likeness:
        rows = self.under(number)
        definition = self.definitions[sense]
        is_defined_so = any(placed.row.says("definition", definition) for placed in rows)
        return Likeness(
            has_its_definition=is_defined_so and definition != "",
            shared_patterns=sum(placed.is_in == sense for placed in rows),
            has_its_place=self.now.index(sense) + 1 == number,
            number=number,
            sense=sense,
        )
