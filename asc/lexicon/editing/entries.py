"""Adding entries and senses, and putting items in their places."""

import sqlite3
from collections.abc import Sequence

from asc.constructions.selection import verb_names
from asc.errors import LexiconError
from asc.lexicon import reading
from asc.lexicon.editing.changes import Change
from asc.lexicon.editing.fields import edit, tidied
from asc.lexicon.model import NAMED, Example, Item, Pattern, Sense
from asc.lexicon.notation import entry_id
from asc.lexicon.origin import editing_rules
from asc.parts_of_speech import DEFAULT_POS, untagged


def add_entry(change: Change, verb: str) -> str:
    """Return the id of a word's entry. If the lexicon lacks it, it is added, or restored with all that it had."""
    word, pos = untagged(verb)
    if not tidied("headword", word):
        raise LexiconError("An entry needs a headword.")
    if found := reading.find_entry(change.database, verb):
        return found
    pos = pos or DEFAULT_POS
    (word,) = verb_names([word], editing_rules(change.database, pos))
    entry = entry_id(word, pos)
    change.add_blank("entries", entry, verb=word, pos=pos)
    change.set(entry, deleted=0, written=1)
    return entry


def add_sense(change: Change, entry: str, definition: str = "", patterns: Sequence[str] = ()) -> str:
    """Add a sense after the others, and move these patterns into it."""
    change.check_alive(entry)
    sense = change.create("senses", "m", entry=entry)
    edit(change, sense, definition=definition)
    for pattern in patterns:
        move_pattern(change, pattern, sense)
    return sense


def split_sense(change: Change, sense: Sense, patterns: Sequence[str], definition: str = "") -> str:
    """Move some of a sense's patterns into a new one that follows it."""
    new = add_sense(change, sense.entry, definition, patterns)
    reorder(change, new, sense.number + 1)
    return new


def move_pattern(change: Change, pattern: str, to: str) -> None:
    """Put a pattern last in a sense, or among an entry's unsorted ones. That may be another entry."""
    table, place = change.get(to)
    if table not in ("senses", "entries"):
        raise LexiconError("A pattern goes into a sense or an entry.")
    entry = place["entry"] if table == "senses" else to
    sense = to if table == "senses" else None
    row = change.database.execute("SELECT * FROM full_patterns WHERE id = ?", [pattern]).fetchone()
    if row is None:
        raise LexiconError("Only a pattern can go into a sense.")
    if entry != row["entry"]:
        kinds = {change.row(one)["pos"] for one in (entry, row["entry"])}
        if NAMED in kinds:
            raise LexiconError("A saved search and a verb cannot exchange their patterns.")
        if len(kinds) > 1:
            raise LexiconError("A pattern can move only to an entry with the same part of speech.")
        change.set(pattern, entry=entry, construction=row["construction"], label=_label_under(change, row, entry))
    if (entry, sense) != (row["entry"], row["sense"]):
        change.set(pattern, sense=sense, position=None)


def _label_under(change: Change, pattern: sqlite3.Row, entry: str) -> str | None:
    """An editor's "send sth to sb" becomes "bring sth to sb". One that lacks the headword gives way to asc's."""
    query = "SELECT headword FROM full_entries WHERE id = ?"
    (old,) = change.database.execute(query, [pattern["entry"]]).fetchone()
    (new,) = change.database.execute(query, [entry]).fetchone()
    label = f" {pattern['label'] or ''} "
    if f" {old} " not in label:
        return None
    return label.replace(f" {old} ", f" {new} ", 1).strip()


def reorder(change: Change, item: str, position: int) -> None:
    """Make a sense, a pattern or an example the first, the second... of those that it stands among."""
    order = [one.id for one in _siblings(change, item)]
    was_at = order.index(item)
    at = min(max(position, 1), len(order)) - 1
    if at == was_at:
        return
    order.insert(at, order.pop(was_at))
    # Those with no position come last, so the ones that were never moved can stay proposals.
    for number, one in enumerate(order, 1):
        if number <= at + 1 or change.row(one)["position"] is not None:
            change.set(one, position=number)


def _siblings(change: Change, item: str) -> Sequence[Item]:
    entry = reading.entry_of(change.database, item)
    own = reading.item(change.database, item)
    if isinstance(own, Sense):
        return entry.senses
    if isinstance(own, Pattern):
        return [pattern for pattern in entry.patterns if pattern.sense == own.sense]
    if isinstance(own, Example):
        return next(pattern.examples for pattern in entry.patterns if own in pattern.examples)
    raise LexiconError("Only senses, patterns and examples have an order of their own.")


def delete(change: Change, item: str) -> None:
    """Take an item out of sight. A deleted proposal is not proposed again, and a sense's patterns become unsorted."""
    if ":" in item:
        raise LexiconError("A slot is removed by correcting its pattern.")
    change.set(item, deleted=1)


def restore(change: Change, item: str) -> None:
    change.set(item, deleted=0)
    change.check_alive(item)
