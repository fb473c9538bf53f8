"""Making the tables of a lexicon, from nothing or from those of an earlier format version."""

import hashlib
import shutil
import sqlite3
from importlib.resources import files
from itertools import count
from pathlib import Path

from asc.files import replacing

VERSION = 2
APPLICATION_ID = int.from_bytes(b"ASCL")
# Each of them comes before those that it refers to.
VERSION_1_TABLES = "marks history spans examples fillers slots constructions schematic_constructions verbs builds"


def stable_id(kind: str, *parts: str) -> str:
    """Return an id that depends on these parts alone. Its letter keeps spreadsheets from seeing a number."""
    return f"{kind}-{hashlib.sha256(chr(0).join(parts).encode()).hexdigest()[:14]}"


def create_tables(database: sqlite3.Connection) -> None:
    _run(database, "schema.sql")
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {VERSION}")


def migrate(database: sqlite3.Connection) -> None:
    """Turn version 1 into the current one, inside the caller's transaction."""
    # In version 1 this table came with the first mark.
    database.execute("CREATE TABLE IF NOT EXISTS marks (search, sent_id, words, sentence, label)")
    database.execute("DROP VIEW decisions")
    for table in VERSION_1_TABLES.split():
        database.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create_tables(database)
    database.create_function("stable_id", -1, stable_id)
    _run(database, "from_version_1.sql")
    for table in ("steps", *VERSION_1_TABLES.split()):
        database.execute(f"DROP TABLE old_{table}")


def keep_copy(database: sqlite3.Connection, path: Path) -> Path:
    """Copy a version-1 lexicon that the caller has locked. The copy that a killed migration has left serves again."""
    # Opening the file itself, and closing it, would make the system drop SQLite's lock on it.
    content = database.serialize()
    for number in count(1):
        mark = "version-1" if number == 1 else f"version-1.{number}"
        copy = path.with_name(f"{path.stem}.{mark}{path.suffix}")
        if not copy.exists():
            with replacing(copy) as draft:
                draft.touch()
                shutil.copymode(path, draft)
                draft.write_bytes(content)
            break
        if copy.is_file() and copy.read_bytes() == content:
            break
    return copy


def _run(database: sqlite3.Connection, script: str) -> None:
    # executescript would commit, and a kill could then leave tables with nothing in them.
    for statement in (files("asc.lexicon") / script).read_text(encoding="utf-8").split(";\n"):
        database.execute(statement)
