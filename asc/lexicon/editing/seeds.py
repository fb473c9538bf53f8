"""Seeds: the corpus lines that an editor has put into senses, and that the verb's other uses are sorted by.

A deleted sense keeps its seeds, which count again if it is restored.
"""

import sqlite3
from collections.abc import Iterable, Mapping

from asc.errors import LexiconError
from asc.lexicon.editing import entries, examples, patterns
from asc.lexicon.editing.changes import Change
from asc.lexicon.editing.fields import joined
from asc.lexicon.migration import stable_id
from asc.lexicon.model import ACCEPT, Pattern, Seed, Sense

AT_PLACE = "SELECT id FROM seeds WHERE (entry, sent_id, word) = (?, ?, ?) AND sense NOT NULL AND id != ?"


def add_seed(change: Change, entry: str, seed: Seed) -> None:
    """Put a line into the seed's sense, and so take it out of any other."""
    change.check_alive(seed.sense)
    key = stable_id("u", entry, seed.sent_id, str(seed.id), seed.sentence)
    change.add_blank("seeds", key, entry=entry, sent_id=seed.sent_id, word=seed.id, sentence=seed.sentence)
    change.set(key, sense=seed.sense)
    # A seed that was lost when this sentence changed is replaced.
    for other in _at_place(change.database, entry, seed.sent_id, seed.id, but=key):
        change.set(other, sense=None)


def remove_seed(change: Change, entry: str, sent_id: str, word: int) -> None:
    keys = _at_place(change.database, entry, sent_id, word)
    if not keys:
        raise LexiconError(f"Word {word} of the sentence '{sent_id[:100]}' is no seed of this entry, or no longer.")
    for key in keys:
        change.set(key, sense=None)


def _at_place(database: sqlite3.Connection, entry: str, sent_id: str, word: int, but: str = "") -> list[str]:
    return [key for (key,) in database.execute(AT_PLACE, [entry, sent_id, word, but])]


def merge_senses(change: Change, kept: Sense, other: Sense) -> None:
    """One sense takes over another's seeds and all else. A pattern that was divided between them is one again."""
    change.check_parts_unchanged(other.id)
    for (key,) in change.database.execute("SELECT id FROM seeds WHERE sense = ?", [other.id]).fetchall():
        change.set(key, sense=kept.id)
    for pattern in other.patterns:
        move_to_sense(change, pattern, kept)
    change.set(kept.id, definition=joined(kept.definition, other.definition), note=joined(kept.note, other.note))
    change.set(other.id, deleted=1)


def move_to_sense(change: Change, pattern: Pattern, sense: Sense) -> str:
    """Put a pattern into a sense, or merge it into a copy that is there already. Return the id that it has there."""
    is_from_elsewhere_in_entry = pattern.entry == sense.entry and pattern.sense != sense.id
    if is_from_elsewhere_in_entry and (twin := _twin(pattern, sense.patterns)):
        patterns.merge_patterns(change, twin, [pattern])
        return twin.id
    entries.move_pattern(change, pattern.id, sense.id)
    return pattern.id


def _twin(pattern: Pattern, others: Iterable[Pattern]) -> Pattern | None:
    return next((one for one in others if one.is_like(pattern) and one.decision == pattern.decision), None)


def spread_pattern(change: Change, copies: list[Pattern], senses: list[str], sense_of: Mapping[str, str]) -> None:
    """Give each of these senses a pattern of which the entry has these `copies`. The main sense comes first.

    A picked example goes with its sentence's sense, which `sense_of` has by sent_id.
    """
    unsorted = [one for one in copies if not one.sense]
    had = {one.sense for one in copies}
    picked = [example for one in copies for example in one.examples if example.decision == ACCEPT]
    for sense in senses:
        if sense in had:
            continue
        if unsorted:
            entries.move_pattern(change, unsorted.pop(0).id, sense)
            continue
        copy = patterns.copy_pattern(change, copies[0], sense)
        for example in picked:
            if sense_of.get(example.sent_id or "") == sense:
                examples.move_example(change, example.id, copy)
