"""What the lexicon has now for the patterns and examples that a sheet names.

That includes those which it no longer lists, since a sheet may have been out for review while it was built again.
"""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from asc.lexicon import reading
from asc.lexicon.model import NAMED, Pattern
from asc.lexicon.sheets.cells import Cells
from asc.lexicon.storage import IN_LIST

EXAMPLES = f"SELECT * FROM examples WHERE id {IN_LIST}"
PATTERNS = f"""SELECT p.*, e.headword, e.first_verb, e.pos, e.deleted AS entry_is_deleted
FROM full_patterns p JOIN full_entries e ON e.id = p.entry WHERE p.id {IN_LIST}"""


@dataclass(frozen=True)
class Stored:
    """A pattern, or an example of that `pattern`.

    cells       what its row would show now
    proposed    what it would show if no editor had touched it
    own         the columns in which it has an editor's word, and not a build's
    listed      the pattern as an entry has it, if one does
    """

    id: str
    pattern: str
    entry: str
    cells: Cells
    proposed: Cells
    own: set[str]
    is_deleted: bool
    is_named: bool
    listed: Pattern | None

    @property
    def is_example(self) -> bool:
        return self.id != self.pattern


def construction_cell(construction: str, fixed: str) -> str:
    return f"{construction} {fixed}".strip()


def stored_items(database: sqlite3.Connection, ids: Collection[str]) -> dict[str, Stored]:
    """Return those of these items that the lexicon has ever had, and the patterns of the examples among them."""
    examples = database.execute(EXAMPLES, [json.dumps(list(ids))]).fetchall()
    patterns = database.execute(PATTERNS, [json.dumps([*ids, *(row["pattern"] for row in examples)])]).fetchall()
    entries = reading.entries(database, {row["entry"] for row in patterns})
    listed = {pattern.id: pattern for entry in entries for pattern in entry.patterns}
    items = {row["id"]: _pattern(row, listed.get(row["id"])) for row in patterns}
    return items | {row["id"]: _example(row, items[row["pattern"]]) for row in examples}


def _pattern(row: sqlite3.Row, listed: Pattern | None) -> Stored:
    is_named = row["pos"] == NAMED
    cells = {
        "verb": "" if is_named else row["headword"],
        "construction": row["headword"] if is_named else construction_cell(row["construction"], row["fixed"]),
        "label": listed.label if listed else row["label"] or row["proposed_label"] or "",
        "decision": row["decision"],
        "note": row["note"],
    }
    proposed = {
        "verb": "" if is_named else row["first_verb"],
        "construction": row["proposed_as"] or cells["construction"],
        "label": row["proposed_label"] or cells["label"],
    }
    is_own = {"decision": True, "note": True, "label": row["label"], "construction": row["written"]}
    own = {column for column in is_own if is_own[column]}
    is_deleted = bool(row["deleted"] or row["entry_is_deleted"])
    return Stored(row["id"], row["id"], row["entry"], cells, proposed, own, is_deleted, is_named, listed)


def _example(row: sqlite3.Row, pattern: Stored) -> Stored:
    sent_id = row["sent_id"] or ""
    cells = pattern.cells | {
        "label": "",
        "example": row["text"] or row["original"],
        "decision": row["decision"],
        "note": row["note"],
        "source": sent_id if row["source"] is None else row["source"],
    }
    proposed = pattern.proposed | {"label": "", "example": row["original"] or cells["example"], "source": sent_id}
    is_own = {"decision": True, "note": True, "example": row["text"], "source": row["source"] is not None}
    own = {column for column in is_own if is_own[column]}
    is_deleted = bool(row["deleted"] or pattern.is_deleted)
    return Stored(
        row["id"], pattern.id, pattern.entry, cells, proposed, own, is_deleted, pattern.is_named, pattern.listed
    )
