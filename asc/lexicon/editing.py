"""One change at a time, as the workbench makes them: a decision, a note, or a mark on a search's hit."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

import polars as pl

from asc.errors import LexiconError
from asc.files import clean
from asc.lexicon.storage import lexicon, record_decisions, upsert

DECISIONS = ("accept", "reject", "")
MAX_NOTE = 5000
MARKS = """CREATE TABLE IF NOT EXISTS marks (
    search TEXT NOT NULL,
    sent_id TEXT NOT NULL,
    words TEXT NOT NULL,
    sentence TEXT NOT NULL,
    label INTEGER NOT NULL CHECK (label IN (0, 1)),
    PRIMARY KEY (search, sent_id, words, sentence)
)"""


class Hit(NamedTuple):
    """`words` are its nodes' ids. With the `sentence`, a mark never lands on another corpus's hit of the same id."""

    sent_id: str
    words: str
    sentence: str


def edit(path: Path, item: str, field: str, value: str, expected: str | None = None) -> tuple[str, str]:
    """Set the decision or the note of a construction or an example. Return what it was, and what it is now.

    If it is not as `expected`, someone else has changed it. Their decision then stays, and the notes are joined.
    """
    value = clean(value)
    if not (field == "note" or (field == "decision" and value in DECISIONS)):
        raise LexiconError("An item has a note, and a decision that is accept, reject or empty.")
    if len(value) > MAX_NOTE:
        raise LexiconError(f"A note can have {MAX_NOTE:,} characters, and this has {len(value):,}. It was not saved.")
    with lexicon(path, write=True) as database:
        row = database.execute(
            """SELECT id, NULL FROM constructions WHERE id = ?1
            UNION ALL SELECT construction_id, id FROM examples WHERE id = ?1""",
            [item],
        ).fetchone()
        if not row:
            raise LexiconError("The lexicon has no such construction or example. Reload the page.")
        latest = database.execute("SELECT decision, note FROM decisions WHERE item_id = ?", [item]).fetchone()
        state = dict(latest or {"decision": "", "note": ""})
        old = state[field]
        if expected is not None and old not in {expected, value}:
            if field == "decision":
                raise LexiconError(f"Nothing was changed, since the decision has meanwhile become '{old}'.")
            value = value if old in value else old if value in old else f"{old} / {value}"
        if old != value:
            state[field] = value
            record_decisions(database, [(*row, *state.values())])
    return old, value


def mark(path: Path, search: str, hit: Hit, label: bool | None) -> bool | None:
    """Mark a hit of this search as true or false, or with None unmark it, and return what it was."""
    with lexicon(path, write=True) as database:
        database.execute(MARKS)
        where = "FROM marks WHERE (search, sent_id, words, sentence) = (?, ?, ?, ?)"
        old = database.execute(f"SELECT label {where}", [search, *hit]).fetchone()
        database.execute(f"DELETE {where}", [search, *hit])
        if label is not None:
            upsert(database, "marks", "search sent_id words sentence label", [(search, *hit, label)])
    return old and bool(old[0])


def _select_marks(database: sqlite3.Connection, query: str, *values: str) -> list[tuple[str, ...]]:
    """The table comes with the first mark."""
    exists = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'marks'").fetchone()
    return [tuple(row) for row in database.execute(query, values)] if exists else []


def marks(path: Path, search: str) -> pl.DataFrame:
    """Return sent_id, words, sentence and label for a search's marked hits."""
    with lexicon(path) as database:
        rows = _select_marks(database, "SELECT sent_id, words, sentence, label FROM marks WHERE search = ?", search)
    schema = dict.fromkeys(Hit._fields, pl.String) | {"label": pl.Int8}
    return pl.DataFrame(rows, schema, orient="row").cast({"label": pl.Boolean})


def marked_searches(path: Path) -> list[tuple[str, ...]]:
    """Return each search that has marks, with their numbers of true and of false, the latest first."""
    with lexicon(path) as database:
        return _select_marks(
            database, "SELECT search, sum(label), sum(NOT label) FROM marks GROUP BY search ORDER BY max(rowid) DESC"
        )
