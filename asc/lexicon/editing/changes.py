"""A change to the editors' layer: some fields of some items, set by one editor in one step.

A change names the revision that its editor had `seen`. It is refused if it would overwrite a field that has been
changed since, or delete something that has been worked on since, so no edit is lost unseen. Each field's old and new
value goes into the history, and that is all that undoing needs.
"""

import json
import sqlite3
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from asc.errors import LexiconError
from asc.lexicon.migration import stable_id
from asc.lexicon.model import REJECT
from asc.lexicon.storage import IN_LIST, revision

# Each table of items, with the field that names what an item is a part of.
PARENTS = {
    "examples": "pattern",
    "patterns": "entry",
    "entries": "",
    "senses": "entry",
    "slots": "pattern",
    "marks": "",
    "seeds": "entry",
}
PLACES = ("entry", "sense", "pattern")
# A change to one of these may give an entry's clauses to other patterns.
COUNTED = {
    "patterns": ("construction", "fixed", "query", "entry", "deleted"),
    "entries": ("headword", "written"),
    "seeds": ("sense",),
}
# So may one of these, in an entry whose uses are sorted by seeds.
SORTED_BY = {("patterns", "sense"), ("senses", "deleted")}
PARTS = """WITH own AS (SELECT id FROM patterns WHERE :id IN (id, entry, sense))
SELECT :id UNION SELECT id FROM own UNION SELECT id FROM senses WHERE entry = :id
UNION SELECT id FROM slots WHERE pattern IN own UNION SELECT id FROM examples WHERE pattern IN own
UNION SELECT id FROM seeds WHERE :id IN (entry, sense)"""
SINCE = f"""SELECT item, field, before, after, change, editor, window, description
FROM edits JOIN changes c ON c.id = change
WHERE item {IN_LIST} AND change > ? AND ?3 IN (field, '') ORDER BY change"""


class Author(NamedTuple):
    """Who makes a change. Changes from one `window`, such as a page in a browser, know of each other."""

    editor: str
    window: str = ""


class Conflict(LexiconError):
    """A change was made without knowing of another one, and would undo it.

    Made again on the `revision` at which it was refused, it overwrites that one. With None, that would not help.
    """

    def __init__(self, message: str, revision: int | None = None) -> None:
        super().__init__(message)
        self.revision = revision


class Change:
    """Make one inside a transaction, `set` fields, and `finish` it."""

    def __init__(self, database: sqlite3.Connection, author: Author, seen: int | None = None) -> None:
        self.database = database
        self.author = author
        self.id = revision(database) + 1
        self.seen = self.id if seen is None else seen
        self.edited: set[tuple[str, str]] = set()
        self.needs_count = False

    def find(self, item: str) -> tuple[str, sqlite3.Row] | None:
        """Return an item's table and its row."""
        for table in PARENTS:
            if row := self.database.execute(f"SELECT * FROM {table} WHERE id = ?", [item]).fetchone():
                return table, row
        return None

    def get(self, item: str) -> tuple[str, sqlite3.Row]:
        """Return the same for an item that must be there."""
        if found := self.find(item):
            return found
        raise LexiconError(f"The lexicon has nothing with the id '{item[:60]}'. Is it from another lexicon?")

    def table(self, item: str) -> str:
        table, _ = self.get(item)
        return table

    def row(self, item: str) -> sqlite3.Row:
        _, row = self.get(item)
        return row

    def add_blank(self, table: str, item: str, **cells: object) -> None:
        """Make sure of a row that shows nowhere until a field of it is set."""
        columns = ", ".join(["id", *cells])
        places = ", ".join("?" * (len(cells) + 1))
        statement = f"INSERT INTO {table} ({columns}) VALUES ({places}) ON CONFLICT DO NOTHING"
        self.database.execute(statement, [item, *cells.values()])

    def create(self, table: str, letter: str, **cells: object) -> str:
        """Add an item under a new id. To the history it is one that has stopped being deleted."""
        ids = (stable_id(letter, repr(cells), str(self.id), str(attempt)) for attempt in count())
        item = next(key for key in ids if not self.find(key))
        self.add_blank(table, item, deleted=1, **cells)
        self.set(item, deleted=0)
        return item

    def set(self, item: str, **values: Any) -> None:
        """Give fields new values, or raise a `Conflict`."""
        for field, value in values.items():
            table, row = self.get(item)
            if row[field] == value:
                continue
            self.check_unchanged([item], field)
            if field != "deleted":
                self.check_alive(item)
            elif value:
                self.check_parts_unchanged(item)
            # Undo may give a seed back to a deleted sense, where it lies idle.
            if field in PLACES and value and table != "seeds":
                self.check_alive(value)
            self._write(table, row, field, value)

    def overwrite(self, item: str, field: str, value: object) -> None:
        """Set a field whatever has happened to it meanwhile, for a caller that has taken that into account."""
        table, row = self.get(item)
        self.check_alive(item)
        if row[field] != value:
            self._write(table, row, field, value)

    def unseen(self, items: list[str], field: str = "") -> Iterator[sqlite3.Row]:
        """Yield the last edit of each of these items' fields that is not as this change's editor knows it."""
        known: dict[tuple[str, str], object] = {}
        last = {}
        for edit in self.database.execute(SINCE, [json.dumps(items), self.seen, field]).fetchall():
            key = (edit["item"], edit["field"])
            is_from_here = self.author.window and edit["window"] == self.author.window
            known.setdefault(key, edit["before"])
            # A note that was joined to another's has more in it than its window wrote.
            if is_from_here and edit["before"] == known[key]:
                known[key] = edit["after"]
            last[key] = edit
        return (edit for key, edit in last.items() if edit["after"] != known[key] and key not in self.edited)

    def check_unchanged(self, items: list[str], field: str = "") -> None:
        for edit in self.unseen(items, field):
            raise self._conflict(edit)

    def check_parts_unchanged(self, item: str) -> None:
        """Refuse to go on if the item, or anything in it, has been changed unseen."""
        self.check_unchanged([part for (part,) in self.database.execute(PARTS, {"id": item})])

    def check_alive(self, item: str) -> None:
        for table, row in self._lineage(item):
            if table not in ("slots", "marks", "seeds") and row["deleted"]:
                raise Conflict("Nothing was changed, since this has been deleted. The entry's history can restore it.")

    def finish(self, description: str, kind: str = "edit", reverses: int | None = None) -> int | None:
        """Put the change into the history and return its id, or None if it has changed nothing."""
        if not self.edited:
            return None
        self.database.execute(
            "INSERT INTO changes (id, editor, window, description, kind, reverses) VALUES (?, ?, ?, ?, ?, ?)",
            [self.id, *self.author, description, kind, reverses],
        )
        return self.id

    def _lineage(self, item: str) -> Iterator[tuple[str, sqlite3.Row]]:
        """Yield an item, and then what it is a part of, up to its entry."""
        table, row = self.get(item)
        yield table, row
        if PARENTS[table]:
            yield from self._lineage(row[PARENTS[table]])

    def _write(self, table: str, row: sqlite3.Row, field: str, value: object) -> None:
        item = row["id"]
        self.database.execute(f"UPDATE {table} SET {field} = ? WHERE id = ?", [value, item])
        lineage = {own_table: own["id"] for own_table, own in self._lineage(item)}
        self.database.execute(
            "INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET after = excluded.after",
            [self.id, lineage.get("entries"), item, field, row[field], value],
        )
        self.edited.add((item, field))
        if field in COUNTED.get(table, ()) or self._needs_counting(lineage.get("patterns"), (table, field)):
            self._count_again(lineage["entries"])
        # A rejected copy of a pattern leaves its clauses to the others.
        is_rejection = (table, field) == ("patterns", "decision") and REJECT in (row[field], value)
        if ((table, field) in SORTED_BY or is_rejection) and self._has_seeds(lineage["entries"]):
            self._count_again(lineage["entries"])
        if field == "entry":
            self._count_again(row["entry"])

    def _needs_counting(self, pattern: str | None, changed: tuple[str, str]) -> bool:
        """A sheet can bring back a pattern from an earlier build. And a rejected one takes no clauses from others."""
        row = self.database.execute("SELECT count, is_exact FROM full_patterns WHERE id = ?", [pattern]).fetchone()
        if row is None:
            return False
        return row["count"] is None or (changed == ("patterns", "decision") and not row["is_exact"])

    def _has_seeds(self, entry: str) -> bool:
        return bool(self.database.execute("SELECT 1 FROM seeds WHERE entry = ? AND sense NOT NULL", [entry]).fetchone())

    def _count_again(self, entry: str) -> None:
        self.needs_count = True
        self.database.execute("INSERT OR IGNORE INTO uncounted VALUES (?)", [entry])

    def _conflict(self, edit: sqlite3.Row) -> Conflict:
        who = "you have, elsewhere," if edit["editor"] == self.author.editor else f"{edit['editor'] or 'someone'} has"
        is_text = edit["field"] in ("definition", "note", "label", "text", "headword", "construction", "role", "type")
        now = f" It now reads “{edit['after'] or ''}”." if is_text else ""
        message = f"Nothing was changed, since {who} meanwhile done this: {edit['description']}.{now}"
        return Conflict(message, self.id - 1)
