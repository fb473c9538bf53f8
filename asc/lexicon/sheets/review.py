"""Writing a review sheet: a row for each pattern, and below it a row for each of its examples.

Each row stands alone, so the sheet can be sorted and filtered. `applying.py` takes it back.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from asc.errors import LexiconError, setting
from asc.lexicon import reading
from asc.lexicon.editor import Editor
from asc.lexicon.model import ACCEPT, NAMED, REJECT, Entry, Example, Pattern
from asc.lexicon.sheets.applying import unapplied_work
from asc.lexicon.sheets.cells import COLUMNS, NOT_FOUND, Cells
from asc.lexicon.sheets.stamps import write_stamp
from asc.lexicon.sheets.stored import construction_cell
from asc.lexicon.storage import lexicon
from asc.outputs import Output
from asc.parts_of_speech import DEFAULT_POS
from asc.progress import counted, log
from asc.tables import table_writer, write_table

TYPES = {"decision": pl.Enum([ACCEPT, REJECT]), "sense": pl.Int64(), "count": pl.Int64(), "share": pl.Float64()}
SHARE_DIGITS = 4
ASKED_FOR = """SELECT id FROM listed_entries
WHERE id = ?1 OR expression_of = (SELECT headword FROM full_entries WHERE id = ?1 AND pos = 'verb')"""


def write_review(path: Path, sheet: Path, verbs: Iterable[str] = (), force: bool = False) -> None:
    """Write a sheet of these verbs and their expressions, or of all. One that has work in it stays, unless forced."""
    output = Output(sheet, "lexicon review", [path], force, work_in=partial(unapplied_work, Editor(path)))
    table_writer(sheet)
    with lexicon(path) as database:
        named = [_entry_named(database, verb) for verb in verbs]
        ids = {key for entry in named for (key,) in database.execute(ASKED_FOR, [entry])}
        entries = reading.entries(database, ids or None)
        rows = [row for entry in entries for row in _rows(database, entry)]
    table = pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String))
    table = table.with_columns(pl.all().replace("", None))
    if all(entry.pos in (DEFAULT_POS, NAMED) for entry in entries):
        table = table.drop("pos")
    write_table(
        table.with_columns(pl.col(column).cast(dtype) for column, dtype in TYPES.items()), output, for_excel=True
    )
    log.info(
        "Wrote %s to %s. Fill in decision, sense and definition, and then run `asc lexicon apply`.",
        counted(sum(len(entry.patterns) for entry in entries), "construction"),
        sheet,
    )


def _entry_named(database: sqlite3.Connection, verb: str) -> str:
    try:
        return reading.named_entry(database, verb)
    except LexiconError as cause:
        advice = f"If it is rare, build again with a lower {setting('min_clauses')}, or add it in the workbench."
        raise LexiconError(f"{cause} {advice}") from None


def _rows(database: sqlite3.Connection, entry: Entry) -> Iterator[Cells]:
    senses = {sense.id: {"sense": str(sense.number), "definition": sense.definition} for sense in entry.senses}
    for pattern in entry.patterns:
        sense = senses.get(pattern.sense or "", {})
        remark = _remark(database, pattern)
        yield _row(entry, pattern, pattern, label=pattern.label, source=remark, **sense, **_figures(pattern))
        for example in pattern.examples:
            yield _row(entry, pattern, example, example=example.text, source=example.source)


def _row(entry: Entry, pattern: Pattern, item: Pattern | Example, /, **own: str) -> Cells:
    cells = own | {
        "verb": "" if entry.pos == NAMED else entry.headword,
        "pos": "" if entry.pos == NAMED else entry.pos,
        "construction": construction_cell(pattern.construction, pattern.fixed),
        "decision": item.decision,
        "note": item.note,
        "id": item.id,
    }
    return cells | {"stamp": write_stamp(item.revision, cells)}


def _figures(pattern: Pattern) -> Cells:
    if not pattern.count:
        return {}
    share = "" if pattern.share is None else f"{pattern.share:.{SHARE_DIGITS}f}".rstrip("0").rstrip(".")
    return {"count": str(pattern.count), "share": share}


def _remark(database: sqlite3.Connection, pattern: Pattern) -> str:
    """A pattern has no source, so that cell says what is unusual about it."""
    if pattern.may_be:
        others = " or ".join(str(reading.item(database, other)) for other in pattern.may_be)
        return f"may be the same as {others}; a decision here makes it a pattern of its own"
    if pattern.count is None:
        return "not counted yet"
    return "" if pattern.count else NOT_FOUND
