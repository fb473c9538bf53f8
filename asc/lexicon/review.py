"""The review sheet: writing it, and taking an editor's changes back.

Each row stands alone, so the sheet can be sorted and filtered. Its `stamp` says which decision the row showed when it
was written. A cell that the editor left alone changes nothing, and one that they changed is applied only if nobody
else has changed it meanwhile.
"""

import re
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from asc.constructions.notation import SUBJECTS, VERB, check_relations, parse
from asc.constructions.readers_labels import construction_label
from asc.errors import AscError, LexiconError, OutputError, TableError, suggestion
from asc.files import check_output, clean
from asc.lexicon import reading
from asc.lexicon.storage import canonical, lexicon, named_id, record_decisions, stable_id, upsert
from asc.lexicon.writing import verb_construction
from asc.progress import counted, log
from asc.rules.schema import UD_RELATIONS
from asc.tables import TableSource, holds_only, read_table, table_name, truth_values, write_table

SHEET = {
    **dict.fromkeys(("verb", "construction", "label", "example", "decision", "note"), pl.String),
    "count": pl.Int64,
    "share": pl.Float64,
    **dict.fromkeys(("source", "id", "stamp"), pl.String),
}
WORDS = {"accept": True, "accepted": True, "reject": False, "rejected": False}
CONFLICTS = ("stop", "keep", "overwrite")
LISTED = 10


class State(NamedTuple):
    decision: str = ""
    note: str = ""

    @property
    def stamp(self) -> str:
        return stable_id("r", *self)[:10]


class _Change(NamedTuple):
    """`row` is 0 for a change that another row implies."""

    row: int
    construction_id: str
    example_id: str | None
    state: State


def write_review(path: Path, sheet: Path, verbs: Iterable[str] = ()) -> None:
    """Write a row for each construction, followed by a row for each of its examples."""
    check_output(sheet, [path])
    with lexicon(path, write=sheet.exists()) as database:
        items = reading.constructions(database)
        if sheet.exists():
            _check_spent(database, sheet, [item["definition"] or item["label"] for item in items])
    if asked := {clean(verb).lower() for verb in verbs}:
        known = {item["verb"] or item["construction"].lower() for item in items}
        for verb in sorted(asked - known):
            raise LexiconError(f"{path} has no entry '{verb}'.{suggestion(verb, known)}")
        items = [
            item for item in items if asked & {item["verb"] or item["construction"].lower(), item["expression_of"]}
        ]
    rows = []
    for item in items:
        shared = {"verb": item["verb"], "construction": item["construction"]}
        own = {"label": item["definition"] or item["label"], "count": item["count"], "share": item["share"]}
        own = own if item["found"] else own | {"count": None, "share": None, "source": "not found in the corpus"}
        for one, cells in [
            (item, own),
            *((one, {"example": one["text"], "source": one["sent_id"]}) for one in item["examples"]),
        ]:
            state = State(one["decision"], one["note"])
            rows.append(shared | cells | state._asdict() | {"id": one["id"], "stamp": state.stamp})
    decision = pl.col("decision").replace("", None).cast(pl.Enum(["accept", "reject"]))
    write_table(pl.DataFrame(rows, SHEET).with_columns(decision), sheet)
    log.info(
        "Wrote %s to %s. Fill in decision and note, and then run `asc lexicon apply`.",
        counted(len(items), "construction"),
        sheet,
    )


def _check_spent(database: sqlite3.Connection, sheet: Path, labels: list[str | None]) -> None:
    """Only a sheet that has nothing more to give may be replaced."""
    own = holds_only(sheet, SHEET)
    if own:
        database.execute("SAVEPOINT trial")
        try:
            table = _read_sheet(sheet)
            spent = not any(_plan(database, table, str(sheet), "overwrite"))
        except AscError:
            spent = False
        database.execute("ROLLBACK TO trial")
        if not spent:
            raise OutputError(
                f"{sheet} exists and has work that is not in the lexicon. Apply it first, or choose another name."
            )
        typed = set(table.get_column("label", default=pl.Series([""]))) - set(labels)
        own = set(map(_plain, typed)) <= {"", *map(_plain, labels)}
    if not own:
        raise OutputError(
            f"{sheet} exists and has columns, worksheets or labels that the lexicon does not. Choose another name."
        )


def _read_sheet(sheet: TableSource) -> pl.DataFrame:
    return read_table(sheet, [], ["verb", "construction", "example", "decision", "note", "id", "stamp"])


def apply_review(path: Path, sheet: TableSource, conflicts: str = CONFLICTS[0]) -> int:
    """Store a sheet's changes, all or none, and return their number."""
    if conflicts not in CONFLICTS:
        raise LexiconError(f"--conflicts cannot be '{conflicts}'. Use: {', '.join(CONFLICTS)}.")
    with lexicon(path, write=True) as database:
        changes, clashes = _plan(database, _read_sheet(sheet), table_name(sheet), conflicts)
        listed = "".join(f"\n  {clash}" for clash in clashes[:LISTED]) + "\n  ..." * (len(clashes) > LISTED)
        if clashes and conflicts == "stop":
            raise LexiconError(
                f"Nothing was applied. The lexicon has newer decisions than {table_name(sheet)} started from, "
                f"for {counted(len(clashes), 'cell')}:{listed}\n"
                "Run again with --conflicts keep to keep those, or --conflicts overwrite to take the sheet's, "
                "as when you have applied this sheet before and changed your mind since."
            )
        rows = [(change.construction_id, change.example_id, *change.state) for change in changes]
        record_decisions(database, rows)
    if clashes:
        log.warning("%s the lexicon's newer decisions:%s", "Kept" if conflicts == "keep" else "Overwrote", listed)
    log.info("Applied %s to %s.", counted(len(changes), "change"), path)
    return len(changes)


def _plan(
    database: sqlite3.Connection, table: pl.DataFrame, name: str, conflicts: str
) -> tuple[list[_Change], list[str]]:
    """Return the decisions to store, and the conflicts in words. Constructions and examples that are new get added."""
    decisions = truth_values(table, "decision", name, WORDS).replace_strict(
        {True: "accept", False: "reject"}, default=""
    )
    past: dict[str, list[State]] = {}
    for key, *state in database.execute(
        "SELECT coalesce(example_id, construction_id), decision, note FROM history ORDER BY id"
    ):
        past.setdefault(key, []).append(State(*state))
    known = {key for (key,) in database.execute("SELECT id FROM constructions")}
    changes, clashes = dict[str, _Change](), []
    for row in table.with_columns(decision=decisions).iter_rows(named=True):
        where = f"{name}, row {row['row']}: "
        owner, key = _existing(database, row, where) if row["id"] else _added(database, row, where)
        if key != owner and not row["id"] and owner not in known:  # A new construction comes with its first example.
            changes.setdefault(owner, _Change(0, owner, None, State("accept")))
        states = [State(), *past.get(key, [])]
        ours, current = State(row["decision"] or "accept" * (not row["id"]), row["note"]), states[-1]
        base = next((state for state in states if state.stamp == row["stamp"]), None) if row["id"] else State()
        merged = []
        for field, mine, now, then in zip(State._fields, ours, current, base or (None, None), strict=True):
            if clash := mine not in {now, then} and now not in {then, *[""] * (base is None)}:
                clashes.append(
                    f"row {row['row']} ({row['verb']} {row['construction']}): "
                    f"the {field} is now '{now}', and here '{mine}'"
                )
            merged.append(now if mine == then or (clash and conflicts == "keep") else mine)
        if (state := State(*merged)) != current:
            if key in changes and changes[key].row and changes[key].state != state:
                raise TableError(f"{where}this says otherwise than row {changes[key].row} about the same thing.")
            changes[key] = _Change(row["row"], owner, None if key == owner else key, state)
    return list(changes.values()), clashes


def _existing(database: sqlite3.Connection, row: dict[str, str], where: str) -> tuple[str, str]:
    """Return a row's construction and item, having checked that its cells still belong together."""
    found = database.execute(
        """SELECT c.id, coalesce(verb, ''), construction, coalesce(e.text, '')
        FROM constructions c LEFT JOIN verbs v ON v.id = verb_id LEFT JOIN examples e ON e.id = ?1
        WHERE c.id = coalesce((SELECT construction_id FROM examples WHERE id = ?1), ?1)""",
        [row["id"].lower()],
    ).fetchone()
    if not found:
        raise TableError(f"{where}the lexicon has no id '{row['id']}'. Is the sheet from another lexicon?")
    for name, stored in zip(("verb", "construction", "example"), found[1:], strict=True):
        if stored != row[name] and _letters(stored) != _letters(row[name]):
            raise TableError(
                f"{where}the {name} is not that of its id, which is '{stored}'. To add another, leave id and stamp "
                "empty. If you sorted, were all columns selected?"
            )
    return found[0], row["id"].lower()


def _plain(text: str | None) -> str:
    return " ".join(_letters(text or ""))


def _letters(text: str) -> list[str]:
    """Spreadsheets change quotes, spaces and control characters, and none of that is an edit."""
    return sorted(
        "".join(filter(str.isalpha, word))
        for word in clean(re.sub(r"_x00[01][0-9A-F]_", "", text)).lower().split()
        if any(map(str.isalpha, word))
    )


def _added(database: sqlite3.Connection, row: dict[str, str], where: str) -> tuple[str, str]:
    """Return the construction and item that a row with no id names, and make them if they are new."""
    verb, owner = row["verb"].lower(), named_id(row["construction"])
    if verb and row["construction"]:
        choices = parse(row["construction"], where)
        check_relations(choices, UD_RELATIONS, where)
        owner = stable_id("c", verb, canonical(choices))
    if not database.execute("SELECT 1 FROM constructions WHERE id = ?", [owner]).fetchone():
        if not (verb and row["construction"]):
            raise TableError(f"{where}a new row needs a verb and a construction.")
        slots = ["/".join(choice) for choice in choices]
        text = " ".join(
            [*(slot for slot in slots if slot in SUBJECTS), VERB, *(slot for slot in slots if slot not in SUBJECTS)]
        )
        labels = dict(
            map(tuple, database.execute("SELECT DISTINCT slot, label FROM slots WHERE slot != label ORDER BY label"))
        )
        verb_construction(database, verb, text, construction_label(text, verb, labels), labels)
    if not row["example"]:
        return owner, owner
    key = stable_id("e", owner, row["example"])
    upsert(database, "examples", "id construction_id text", [(key, owner, row["example"])], keep=True)
    return owner, key
