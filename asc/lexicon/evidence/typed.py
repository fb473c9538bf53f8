"""Reading a pattern as a lexicographer types it, "give sb sth" or "take sth into account", by what its verb has."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice, product

import polars as pl

from asc.constructions.inventory import gathered
from asc.constructions.matching import can_pair, covers_choice
from asc.constructions.notation import MAX_VARIANTS, SUBJECT, Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.patterns import Reading, read_pattern
from asc.errors import LexiconError
from asc.lexicon.editing.fields import tidied
from asc.lexicon.editing.patterns import Typed
from asc.lexicon.model import Entry


def in_labels(table: ClauseTable, entry: Entry, text: str) -> Typed:
    """The verb may be left out. If it is there, the text is also the pattern's label."""
    text = tidied("label", text)
    pattern = read_pattern(entry.verb, text, table)
    if pattern.problem:
        raise LexiconError(pattern.problem)
    own = [reading for reading in pattern.readings if reading.verb == entry.verb]
    first = pattern.readings[0]
    # "Put on sth" may be the plain verb with an oblique, but "give up" is only the other verb.
    if not own or (first.verb != entry.verb and own[0].fixed):
        raise LexiconError(f"'{text}' is a pattern of '{first.verb}', which is an entry of its own. Add it there.")
    # A later reading of the same words lets "sth" be a measure or a predicative too.
    reading = next(one for one in reversed(own) if (one.fixed, one.passive) == (own[0].fixed, own[0].passive))
    has_verb = reading.passive or all(word in text.lower() for word in entry.headword.split())
    return Typed(_narrowed(reading, table), " ".join(map(str, reading.fixed)), text if has_verb else None)


def _narrowed(reading: Reading, table: ClauseTable) -> Construction:
    """A label can stand for several relations. Take those that most of the verb's clauses have together.

    The two labels of "give sb sth" are `iobj` and `obj`, and those of "call sb sth" `obj` and `xcomp`.
    """
    optional = table.rules.matching
    own = table.frames.only(pl.Series([reading.verb], dtype=pl.Categorical))
    rows = gathered(own.slots(), "frame", "clauses")["slots", "clauses"].rows()
    frames = [(table.inventory.construction(slots).choices, clauses) for slots, clauses in rows]

    def fits(typed: Choice, found: Choice) -> bool:
        return covers_choice(typed, found, optional)

    def support(choices: tuple[Choice, ...]) -> tuple[int, int]:
        together = sum(clauses for frame, clauses in frames if can_pair(choices, frame, fits))
        distinct = set(choices)
        singly = sum(clauses for one in distinct for frame, clauses in frames if can_pair([one], frame, fits))
        return together, singly

    ways = [_by_relation(choice, table) for choice in reading.construction.choices]
    best = Construction(max(islice(product(*ways), MAX_VARIANTS), key=support))
    return Construction((*(best.subjects or [SUBJECT]), *best.complements))


def _by_relation(choice: Choice, table: ClauseTable) -> list[Choice]:
    """Return a label's meanings, one for each relation. The "on/upon" of "depend on/upon sth" stays as it is."""
    meanings: dict[str, dict[str, Slot]] = defaultdict(dict)
    # Of slots that differ only in their case, the corpus's are preferred.
    for slot in sorted(choice.variants, key=lambda slot: slot.number not in table.inventory.slots):
        meanings[slot.relation].setdefault(slot.adposition, slot)
    return [replace(choice, variants=tuple(slots.values())) for slots in meanings.values()] or [choice]
