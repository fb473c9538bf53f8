"""Taking a review sheet into the lexicon, as one change. Every changed cell is applied, or named."""

from contextlib import suppress
from typing import NamedTuple

from asc.errors import AscError, LexiconError, check_choice, setting
from asc.lexicon.editing.changes import Change
from asc.lexicon.editor import Editor
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.sheets.additions import Additions, is_written_by_asc, likely_ids
from asc.lexicon.sheets.belonging import ADVICE, Known, check_belonging
from asc.lexicon.sheets.filled import Row, Sheet, quoted, read_sheet
from asc.lexicon.sheets.merging import CONFLICTS, Merge
from asc.lexicon.sheets.rows import RowMerge
from asc.lexicon.sheets.senses import merge_senses, name_emptied_senses
from asc.lexicon.sheets.stamps import FORM, StampReader, digest
from asc.lexicon.sheets.stored import stored_items
from asc.lexicon.sheets.typed import Speller
from asc.lexicon.storage import lexicon
from asc.progress import counted, log
from asc.tables import TableSource

LISTED = 50
OUTCOMES = {"keep": "The lexicon is kept as it is", "overwrite": "The sheet is taken"}


class Applied(NamedTuple):
    """`changes` counts the patterns, examples and senses that changed. `notes` name what did not simply go in."""

    changes: int
    notes: list[str]


class Clashes(LexiconError):
    """Nothing was applied, since some cells may undo newer work or be mistyped."""

    def __init__(self, name: str, clashes: list[str]) -> None:
        self.clashes = clashes
        lines = clashes if len(clashes) <= LISTED else [*clashes[:LISTED], "..."]
        listed = "".join(f"\n  {line}" for line in lines)
        super().__init__(
            f"Nothing was applied. {name} clashes with the lexicon in {counted(len(clashes), 'cell')}:{listed}\n"
            f"Run again with {setting('conflicts', 'keep')} to apply all but these, "
            f"or {setting('conflicts', 'overwrite')} to take them too, "
            "as when you have applied this sheet before and changed your mind since."
        )


def apply_sheet(editor: Editor, sheet: TableSource, conflicts: str = "stop", name: str | None = None) -> Applied:
    """Store a sheet's changes, all or none. `name` is the editor's name for a file that lies under another one."""
    check_choice("conflicts", conflicts, CONFLICTS, LexiconError)
    filled = read_sheet(sheet, name)
    counters = _counters_for(editor, filled)
    with lexicon(editor.path, write=True) as database:
        change = Change(database, editor.author)
        merge = _merged(change, filled, conflicts, counters)
        if merge.clashes and conflicts == "stop":
            raise Clashes(filled.name, merge.clashes)
        items = {item for item, _ in change.edited}
        changes = sum(change.table(item) in ("patterns", "examples", "senses") for item in items)
        change.finish(f"Applied {filled.file_name or 'a table'} ({counted(changes, 'change')})")
        origin = [filled.file_name, filled.revision or 0, change.id]
        database.execute("UPDATE changes SET sheet = ?, sheet_revision = ? WHERE id = ?", origin)

    settled = [f"{clash}. {OUTCOMES[conflicts]}" for clash in merge.clashes]
    notes = [_as_sentence(note) for note in (*settled, *merge.notes, *filled.notes)]
    if notes:
        log.warning("In %s:%s", filled.name, "".join(f"\n  {note}" for note in notes))
    log.info("Applied %s to %s.", counted(changes, "change"), editor.path)
    editor.count()
    return Applied(changes, notes)


def unapplied_work(editor: Editor, sheet: TableSource) -> str:
    """Say what a sheet has that the lexicon lacks. With nothing, it has no more to give and can be replaced."""
    try:
        filled = read_sheet(sheet)
    except AscError:
        return "it cannot be read as a review sheet, and may have work in it"
    counters = _counters_for(editor, filled)
    with lexicon(editor.path, write=True) as database:
        database.execute("SAVEPOINT trial")
        merge = None
        with suppress(AscError):
            merge = _merged(Change(database, editor.author), filled, "keep", counters)
        database.execute("ROLLBACK TO trial")
    if merge is None or merge.change.edited or merge.clashes:
        return "it has work that is not in the lexicon, which you can apply first"
    if notes := [*merge.notes, *filled.notes]:
        return f"it has what the lexicon does not ({notes[0]})"
    return ""


def _as_sentence(note: str) -> str:
    return note if note.endswith(("?", ".")) else f"{note}."


def _counters_for(editor: Editor, sheet: Sheet) -> dict[str, EntryCounter]:
    """Return the corpus, if it is at hand, for each part of speech in which a row may have a new pattern.

    It is read before others have to wait.
    """

    def may_be_new(row: Row) -> bool:
        if FORM.fullmatch(row["stamp"]):
            return digest("construction", row["construction"]) not in row["stamp"]
        return not row["id"] or (bool(row["verb"]) and "V" not in row["construction"].split())

    counters = {}
    for pos in {row.pos for row in sheet.rows if may_be_new(row)}:
        with suppress(AscError):
            counter = editor.any_counter(pos)
            counter.signature  # noqa: B018
            counters[pos] = counter
    return counters


def _merged(change: Change, sheet: Sheet, conflicts: str, counters: dict[str, EntryCounter]) -> Merge:
    merge = Merge(change, sheet, conflicts)
    known = _known_rows(merge)
    check_belonging(change.database, sheet, known)
    speller = Speller(merge, counters)
    constructions = {item.id: row["construction"] for row, item in known if not item.is_example}
    for row, item in known:
        RowMerge(merge, speller, row, item, constructions.get(item.pattern, "")).run()

    new_rows = [row for row in sheet.rows if not is_written_by_asc(row)]
    added = Additions(merge, speller, known).items(new_rows)
    for row, item in added:
        RowMerge(merge, speller, row, item).run()
    merge_senses(merge, [*known, *added])
    merge.settle_taken_back()
    name_emptied_senses(merge)
    return merge


def _known_rows(merge: Merge) -> Known:
    """Return the rows that asc wrote, each with its item, and read their stamps."""
    sheet = merge.sheet
    rows = list(filter(is_written_by_asc, sheet.rows))
    lost = likely_ids(merge.database, [row for row in rows if not row["id"]])
    ids = {row.number: [row["id"]] for row in rows} | lost
    items = stored_items(merge.database, {key for keys in ids.values() for key in keys})
    stamps = StampReader(merge.database)
    known = []
    for row in rows:
        if row["id"] and row["id"] not in items:
            raise sheet.mistake(row, f"the lexicon has no id {quoted(row['id'])}. Is the sheet from another lexicon?")
        for key in ids[row.number]:
            if stamp := stamps.read(row["stamp"], items[key]):
                row.stamp = stamp
                known.append((row, items[key]))
                break
        else:
            if row["id"]:
                raise sheet.mistake(row, f"the stamp is not that of its id. {ADVICE}")
            merge.note(row, "this has lost its id, and is not applied. To add it, empty its stamp, count and share")
    return known
