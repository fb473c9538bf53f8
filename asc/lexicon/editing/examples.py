"""Giving a pattern examples beyond those on offer: any line of the corpus, or the editor's own."""

import json

from asc.errors import LexiconError
from asc.lexicon.editing.changes import Change
from asc.lexicon.editing.fields import tidied
from asc.lexicon.model import ACCEPT, Line
from asc.lexicon.notation import example_id


def add_example(change: Change, pattern: str, text: str, source: str = "") -> str:
    """Add a picked example that the editor has written."""
    text = tidied("text", text)
    if not text:
        raise LexiconError("An example needs its text.")
    example = _blank_example(change, pattern, text)
    is_from_corpus = change.row(example)["original"] == text
    change.set(example, deleted=0, text=None if is_from_corpus else text, decision=ACCEPT)
    if source:
        change.set(example, source=tidied("source", source))
    return example


def pick_line(change: Change, pattern: str, line: Line) -> str:
    """Add a corpus line as a picked example."""
    example = line_as_example(change, pattern, line)
    change.set(example, deleted=0, decision=ACCEPT)
    return example


def line_as_example(change: Change, pattern: str, line: Line) -> str:
    """Return the id of a line as an undecided example, which shows the line's own use of the verb."""
    example = _blank_example(change, pattern, line.text, original=line.text)
    spans = json.dumps(line.spans, ensure_ascii=False, separators=(",", ":"))
    change.database.execute(
        "UPDATE examples SET spans = ?, sent_id = ? WHERE id = ? AND original = ?",
        [spans, line.sent_id, example, line.text],
    )
    return example


def move_example(change: Change, example: str, pattern: str) -> None:
    if change.table(example) != "examples" or change.table(pattern) != "patterns":
        raise LexiconError("An example goes to a pattern.")
    if change.row(example)["pattern"] != pattern:
        change.set(example, pattern=pattern, position=None, decision=ACCEPT)


def _blank_example(change: Change, pattern: str, text: str, **cells: object) -> str:
    """Return the id of a pattern's example with this text. It is new, unless the pattern has or had it."""
    if change.table(pattern) != "patterns":
        raise LexiconError("An example belongs to a pattern.")
    change.check_alive(pattern)
    query = "SELECT id FROM examples WHERE pattern = ? AND coalesce(text, original) = ? ORDER BY own DESC"
    if row := change.database.execute(query, [pattern, text]).fetchone():
        return row["id"]
    example = example_id(pattern, text)
    # The example that had this id has been reworded, or moved to another pattern.
    while change.find(example):
        example = example_id(pattern, example)
    change.add_blank("examples", example, pattern=pattern, **cells)
    return example
