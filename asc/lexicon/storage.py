"""The one door to a lexicon file: opening it, its version and its transactions."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from asc.errors import LexiconError
from asc.lexicon.migration import APPLICATION_ID, VERSION, create_tables, keep_copy, migrate
from asc.outputs import Output, check_place, refusal
from asc.progress import log

APPLICATION_ID_AT = 68
WAIT_SECONDS = 120
# In a query, this takes a list of ids as one JSON text.
IN_LIST = "IN (SELECT value FROM json_each(?))"
ADVICE = {"SQLITE_BUSY": "Another program is writing to it. Try again.", "SQLITE_NOTADB": "It is left alone."}


@contextmanager
def lexicon(
    path: Path, write: bool = False, create: bool = False, as_it_is: bool = False
) -> Iterator[sqlite3.Connection]:
    """Yield the lexicon inside one transaction, which is committed only if the block succeeds. Writers take turns.

    A file of an earlier version is migrated, unless it is only to be looked at `as_it_is`.
    """
    if not create and not path.is_file():
        raise LexiconError(f"There is no lexicon {path}. Build it from a corpus first, as `asc lexicon build` does.")
    try:
        with closing(_connected(path, write or create, as_it_is)) as database:
            database.execute("BEGIN IMMEDIATE" if write or create else "BEGIN")
            _check(database, path, create)
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as cause:
        advice = ADVICE.get(getattr(cause, "sqlite_errorname", ""), "Nothing was changed.")
        raise LexiconError(f"Cannot use the lexicon {path}: {cause}. {advice}") from None


def lexicon_or_blank(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    """Return a lexicon to read. While its first build is under way, an empty one in memory stands in for it."""
    return lexicon(path) if has_content(path) else lexicon(Path(":memory:"), create=True)


def revision(database: sqlite3.Connection) -> int:
    """Return the number of the latest change."""
    return database.execute("SELECT coalesce(max(id), 0) FROM changes").fetchone()[0]


def has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def is_lexicon(path: Path) -> bool:
    """Return whether a file says that it is a lexicon, of whatever version."""
    if not path.is_file():
        return False
    address = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return _format(database)[0] == APPLICATION_ID
    # SQLite cannot read a damaged lexicon, which is a lexicon all the same.
    with suppress(OSError), open(path, "rb") as file:
        header = file.read(APPLICATION_ID_AT + 4)
        return header.startswith(b"SQLite") and header[APPLICATION_ID_AT:] == APPLICATION_ID.to_bytes(4)
    return False


@contextmanager
def target(path: Path, inputs: Iterable[object], force: bool) -> Iterator[Path]:
    """Yield the file to build in: a lexicon that is there or is to be, or with `force` a draft for another file."""
    check_place(path, inputs)
    # A first build that was killed leaves a journal, by which SQLite makes the file empty again.
    if is_lexicon(path) or not has_content(path) or Path(f"{path}-journal").exists():
        check_target(path)
        yield path
    elif force:
        with Output(path, "lexicon build", force=True).writing() as draft:
            yield draft
    else:
        raise refusal(path, "it is not a lexicon")


def check_target(path: Path) -> None:
    """Refuse, before any work is done, to build into a file that is no lexicon which this asc can read."""
    if has_content(path):
        with lexicon(path, create=True):
            pass


def _connected(path: Path, to_write: bool, as_it_is: bool) -> sqlite3.Connection:
    """Open the file, and migrate it if it is of version 1. One that can only be read is migrated in memory."""
    database = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
    try:
        if _format(database) == (APPLICATION_ID, 1):
            is_writable = os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
            if as_it_is or not (is_writable or to_write):
                database = _migrated_in_memory(database)
            elif is_writable:
                _migrate_file(database, path)
            else:
                raise LexiconError(f"Cannot write {path}: permission denied.")
    except BaseException:
        database.close()
        raise
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA foreign_keys = ON")
    return database


def _migrate_file(database: sqlite3.Connection, path: Path) -> None:
    database.execute("BEGIN IMMEDIATE")
    # Another program may have done it while this one waited for its turn.
    if _format(database)[1] != 1:
        database.execute("ROLLBACK")
        return
    copy = keep_copy(database, path)
    migrate(database)
    database.execute("COMMIT")
    log.warning("%s now has format version %d. A copy of it as it was is in %s.", path, VERSION, copy)


def _migrated_in_memory(database: sqlite3.Connection) -> sqlite3.Connection:
    in_memory = sqlite3.connect(":memory:", isolation_level=None)
    with closing(database):
        database.backup(in_memory)
    migrate(in_memory)
    return in_memory


def _format(database: sqlite3.Connection) -> tuple[int, int]:
    application = database.execute("PRAGMA application_id").fetchone()[0]
    version = database.execute("PRAGMA user_version").fetchone()[0]
    return application, version


def _check(database: sqlite3.Connection, path: Path, create: bool) -> None:
    application, version = _format(database)
    if create and not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        create_tables(database)
    elif application != APPLICATION_ID:
        raise LexiconError(f"{path} is not a lexicon of asc's, so it is left alone.")
    elif version != VERSION:
        raise LexiconError(
            f"The lexicon {path} has format version {version}, and this asc reads up to {VERSION}. Upgrade asc."
        )
