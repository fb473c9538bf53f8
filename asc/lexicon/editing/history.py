"""The history of changes, and taking one back.

Undoing is itself a change, which sets the fields back, and redoing undoes that. Each editor undoes only their own.
"""

import sqlite3
from typing import NamedTuple

from asc.errors import LexiconError
from asc.lexicon.editing.changes import Author, Change, Conflict

STANDS = "NOT EXISTS (SELECT 1 FROM changes later WHERE later.reverses = c.id)"
# Someone has given one of its fields another value since.
OVERRULED = """EXISTS (SELECT 1 FROM edits own WHERE own.change = c.id AND own.after IS NOT
    (SELECT after FROM edits WHERE (item, field) = (own.item, own.field) ORDER BY change DESC LIMIT 1))"""
STEP = f"""SELECT id, editor, made, description, kind, {STANDS},
    (SELECT entry FROM edits WHERE change = c.id ORDER BY rowid DESC LIMIT 1),
    (SELECT item FROM edits WHERE change = c.id ORDER BY rowid LIMIT 1)
FROM changes c"""
LATEST = f"{STEP} WHERE editor = :editor AND {STANDS} AND {{which}} AND NOT {OVERRULED} ORDER BY id DESC LIMIT 1"
LAST_EDIT = "(SELECT max(id) FROM changes WHERE editor = :editor AND kind = 'edit')"
EDITS = """SELECT id AS change, made, editor, kind, description, entry, item, field, before, after
FROM edits JOIN changes ON id = change WHERE {which} ORDER BY change DESC, edits.rowid"""


class Step(NamedTuple):
    """A change: an edit, or the undoing or redoing of what it describes. It `stands` until it is itself reversed."""

    id: int
    editor: str
    made: str
    description: str
    kind: str
    stands: bool
    entry: str | None
    item: str


def steps(database: sqlite3.Connection, entry: str | None = None, limit: int = -1, skip: int = 0) -> list[Step]:
    """Return the changes to one entry or to the whole lexicon, the latest first."""
    which = "id IN (SELECT change FROM edits WHERE entry = :entry)" if entry else "true"
    query = f"{STEP} WHERE {which} ORDER BY id DESC LIMIT :limit OFFSET :skip"
    return [Step(*row) for row in database.execute(query, {"entry": entry, "limit": limit, "skip": skip})]


def edits(database: sqlite3.Connection, entry: str | None = None) -> list[sqlite3.Row]:
    """Return each field that a change has set, with its value before and after, the latest change first."""
    return database.execute(EDITS.format(which="entry = :entry" if entry else "true"), {"entry": entry}).fetchall()


def edits_in(database: sqlite3.Connection, change: int, entry: str | None = None) -> list[sqlite3.Row]:
    """Return item, field, before and after for what one change has set, and whether each value `is_latest`."""
    query = """SELECT item, field, before, after, entry, NOT EXISTS
        (SELECT 1 FROM edits WHERE (item, field) = (own.item, own.field) AND change > own.change) AS is_latest
    FROM edits own WHERE change = ?1 AND (?2 IS NULL OR entry = ?2) ORDER BY rowid"""
    return database.execute(query, [change, entry]).fetchall()


def to_undo(database: sqlite3.Connection, editor: str) -> Step | None:
    """Return an editor's latest change that can still be taken back."""
    row = database.execute(LATEST.format(which="kind != 'undo'"), {"editor": editor}).fetchone()
    return row and Step(*row)


def latest(database: sqlite3.Connection, editor: str) -> int:
    """Return the id of an editor's latest change, for one who undoes it unseen. If that cannot be undone, say so."""
    query = f"{STEP} WHERE editor = ? AND {STANDS} AND kind != 'undo' ORDER BY id DESC LIMIT 1"
    row = database.execute(query, [editor]).fetchone()
    if row is None:
        raise LexiconError("There is nothing to undo.")
    last = Step(*row)
    possible = to_undo(database, editor)
    if possible != last:
        earlier = f" undo({possible.id}) takes back an earlier one: {possible.description}." if possible else ""
        raise Conflict(f"Your latest change has been changed further, and stays: {last.description}.{earlier}")
    return last.id


def to_redo(database: sqlite3.Connection, editor: str) -> Step | None:
    """Return an editor's latest undoing, unless they have made a new change since."""
    row = database.execute(LATEST.format(which=f"kind = 'undo' AND id > {LAST_EDIT}"), {"editor": editor}).fetchone()
    return row and Step(*row)


def reverse(database: sqlite3.Connection, author: Author, change_id: int) -> Step:
    """Undo a change, or redo one by reversing its undoing. Return what was reversed."""
    row = database.execute(f"{STEP} WHERE id = ?", [change_id]).fetchone()
    if not row:
        raise LexiconError(f"The history has no change {change_id}.")
    step = Step(*row)
    if step.editor != author.editor:
        raise LexiconError(f"Only {step.editor or 'its editor'} can take this back: {step.description}.")
    if not step.stands:
        raise Conflict(f"Nothing was changed, since this has been taken back already: {step.description}.")

    # With no window, every later change counts as unseen, and none is undone along with this one.
    change = Change(database, Author(author.editor), seen=change_id)
    own = database.execute("SELECT item, field, before FROM edits WHERE change = ? ORDER BY rowid DESC", [change_id])
    for item, field, before in own.fetchall():
        change.set(item, **{field: before})
    change.author = author
    if not change.finish(step.description, "redo" if step.kind == "undo" else "undo", change_id):
        raise Conflict(f"Nothing was changed, since someone has set this back already: {step.description}.")
    return step
