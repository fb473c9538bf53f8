"""The review sheet: writing it, and taking an editor's changes back.

Each row stands alone, so the sheet can be sorted and filtered. `merging.py` says how a row meets newer decisions.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from asc.constructions.selection import as_known
from asc.errors import AscError, LexiconError, setting, suggestion
from asc.files import clean
from asc.lexicon import reading
from asc.lexicon.storage import lexicon
from asc.outputs import Output
from asc.progress import counted, log
from asc.tables import TableSource, read_table, table_name, table_writer, write_table
from asc.tables.grids import grids, is_text
from asc.tables.workbooks import has_markup

SHEET = {
    **dict.fromkeys(("verb", "construction", "label", "example", "decision", "note"), pl.String),
    "count": pl.Int64,
    "share": pl.Float64,
    **dict.fromkeys(("source", "id", "stamp"), pl.String),
}
CONFLICTS = ("stop", "keep", "overwrite")
LISTED = 10
NOT_FOUND = "not found in the corpus"


def write_review(path: Path, sheet: Path, verbs: Iterable[str] = (), force: bool = False) -> None:
    """Write a row for each construction, followed by a row for each of its examples."""
    output = Output(sheet, "lexicon review", [path], force, work_in=partial(_unapplied_work, path))
    table_writer(sheet)
    with lexicon(path) as database:
        items = reading.constructions(database)
    items = _asked_for(items, verbs, path)
    rows = [row for item in items for row in _rows(item)]
    decision = pl.col("decision").replace("", None).cast(pl.Enum(["accept", "reject"]))
    write_table(pl.DataFrame(rows, SHEET).with_columns(decision), output)
    log.info(
        "Wrote %s to %s. Fill in decision and note, and then run `asc lexicon apply`.",
        counted(len(items), "construction"),
        sheet,
    )


def _asked_for(items: list[dict[str, Any]], verbs: Iterable[str], path: Path) -> list[dict[str, Any]]:
    """Return the constructions of these verbs and of their expressions, or all if none is given."""

    def headword(item: dict[str, Any]) -> str:
        return item["verb"] or item["construction"].lower()

    known = set(map(headword, items))
    asked = set(as_known((clean(verb).lower() for verb in verbs), known))
    for verb in sorted(asked - known):
        raise LexiconError(f"{path} has no entry '{verb}'.{suggestion(verb, known)}")
    return [item for item in items if not asked or headword(item) in asked or item["expression_of"] in asked]


def _rows(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the rows of a construction and its examples."""

    def row(decided: dict[str, Any], **cells: object) -> dict[str, Any]:
        state = State(decided["decision"], decided["note"])
        about = {"verb": item["verb"], "construction": item["construction"], "id": decided["id"], "stamp": state.stamp}
        return about | state._asdict() | cells

    label = item["definition"] or item["label"]
    if item["found"]:
        yield row(item, label=label, count=item["count"], share=item["share"])
    else:
        yield row(item, label=label, source=NOT_FOUND)
    for example in item["examples"]:
        yield row(example, example=example["text"], source=example["sent_id"])


def _unapplied_work(path: Path, sheet: Path) -> str:
    """Say what a sheet has that the lexicon lacks. With nothing, it has no more to give and can be replaced."""
    try:
        table = _read_sheet(sheet)
    except AscError:
        return "it cannot be read as a review sheet, and may have work in it"
    with lexicon(path, write=True) as database:
        database.execute("SAVEPOINT trial")
        try:
            merge = Merge(database, table, str(sheet))
            has_news = bool(merge.changes or merge.clashes)
        except AscError:
            has_news = True
        database.execute("ROLLBACK TO trial")
        if has_news:
            return "it has work that is not in the lexicon, which you can apply first"
        if _is_one_plain_table(sheet, table) and all(_is_as_stored(database, row) for row in table.to_dicts()):
            return ""
    return "it has comments, colours, rewordings, columns, worksheets or labels that the lexicon does not"


def _is_one_plain_table(sheet: Path, table: pl.DataFrame) -> bool:
    """Return whether a sheet lacks titles, columns, worksheets, comments and colours of the editor's own."""
    readings = list(filter(None, grids(sheet)))
    starts_with_header = any({cell.lower() for cell in grid[0].filled} == set(SHEET) for grid in readings)
    if not starts_with_header or set(table.columns) != {"row", *SHEET}:
        return False
    if is_text(sheet):
        return True
    return len(readings) == 1 and not (sheet.suffix.lower() == ".xlsx" and has_markup(sheet))


def _is_as_stored(database: sqlite3.Connection, row: dict[str, str]) -> bool:
    """Return whether the cells that `apply_review` does not take in are empty, or say what the lexicon says."""
    if not row["id"]:
        return not any(row[name] for name in ("label", "count", "share", "source"))
    stored = stored_item(database, row["id"])
    texts = ("verb", "construction", "label", "example", "source")
    texts_agree = all(row[name] in {"", NOT_FOUND, clean(stored[name])} for name in texts)
    return texts_agree and bool(re.fullmatch(r"[\d.,%]*", row["count"] + row["share"]))


def _read_sheet(sheet: TableSource) -> pl.DataFrame:
    return read_table(sheet, [], ["verb", "construction", "example", "decision", "note", "id", "stamp"])


def apply_review(path: Path, sheet: TableSource, conflicts: str = CONFLICTS[0]) -> int:
    """Store a sheet's changes, all or none, and return their number."""
    if conflicts not in CONFLICTS:
        raise LexiconError(f"'{conflicts}' is no value of {setting('conflicts')}. Use: {', '.join(CONFLICTS)}.")
    with lexicon(path, write=True) as database:
        merge = Merge(database, _read_sheet(sheet), table_name(sheet), keep=conflicts == "keep")
        changes = merge.changes.values()
        clashes = merge.clashes
        listed = "".join(f"\n  {clash}" for clash in clashes[:LISTED])
        if len(clashes) > LISTED:
            listed += "\n  ..."
        if clashes and conflicts == "stop":
            raise LexiconError(
                f"Nothing was applied. The lexicon has newer decisions than {table_name(sheet)} started from, "
                f"for {counted(len(clashes), 'cell')}:{listed}\n"
                f"Run again with {setting('conflicts', 'keep')} to keep those, "
                f"or {setting('conflicts', 'overwrite')} to take the sheet's, "
                "as when you have applied this sheet before and changed your mind since."
            )
        rows = [(change.construction_id, change.example_id, *change.state) for change in changes]
        record_decisions(database, rows)
    if clashes:
        log.warning("%s the lexicon's newer decisions:%s", "Kept" if conflicts == "keep" else "Overwrote", listed)
    log.info("Applied %s to %s.", counted(len(changes), "change"), path)
    return len(changes)
