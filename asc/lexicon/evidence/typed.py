"""Reading a pattern as a lexicographer types it, "give sb sth" or "take sth into account", by what its verb has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

import polars as pl

from asc.constructions.inventory import gathered
from asc.constructions.matching import can_pair, covers_choice
from asc.constructions.notation import MAX_VARIANTS, SUBJECT, Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.patterns import read_pattern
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
    readings = [reading for reading in pattern.readings if reading.verb == entry.verb]
    likeliest = pattern.readings[0].verb
    of_another = LexiconError(f"'{text}' is a pattern of '{likeliest}', which is an entry of its own. Add it there.")
    if not readings:
        raise of_another
    # A later reading of the same words lets "sth" be a measure or a predicative too.
    first = readings[0]
    reading = next(one for one in reversed(readings) if (one.fixed, one.passive) == (first.fixed, first.passive))
    frames = _VerbFrames(table, entry.verb)
    slots = frames.narrowed(reading.construction)
    # "Put on sth" may be the plain verb with an oblique, but "give up sth" is only the other verb.
    if likeliest != entry.verb and (reading.fixed or not frames.having(slots.choices)):
        raise of_another

    has_verb = reading.passive or all(word in text.lower() for word in entry.headword.split())
    construction = Construction((*(slots.subjects or [SUBJECT]), *slots.complements))
    return Typed(construction, " ".join(map(str, reading.fixed)), text if has_verb else None)


class _VerbFrames:
    def __init__(self, table: ClauseTable, verb: str) -> None:
        self.table = table
        own = table.frames.only(pl.Series([verb], dtype=pl.Categorical))
        rows = gathered(own.slots(), "frame", "clauses")["slots", "clauses"].rows()
        self.frames = [(table.inventory.construction(slots).choices, clauses) for slots, clauses in rows]

    def having(self, choices: Sequence[Choice]) -> int:
        """Return how many of the verb's clauses have all these slots."""
        fits = partial(covers_choice, optional=self.table.rules.matching)
        return sum(clauses for frame, clauses in self.frames if can_pair(choices, frame, fits))

    def narrowed(self, typed: Construction) -> Construction:
        """A label can stand for several relations. Take those that most of the verb's clauses have together.

        The two labels of "give sb sth" are `iobj` and `obj`, and those of "call sb sth" `obj` and `xcomp`.
        """

        def support(choices: tuple[Choice, ...]) -> tuple[int, int]:
            return self.having(choices), sum(self.having([choice]) for choice in set(choices))

        ways = [_by_relation(choice, self.table) for choice in typed.choices]
        return Construction(max(islice(product(*ways), MAX_VARIANTS), key=support))


def _by_relation(choice: Choice, table: ClauseTable) -> list[Choice]:
    """Return a label's meanings, one for each relation. The "on/upon" of "depend on/upon sth" stays as it is."""
    meanings: dict[str, dict[str, Slot]] = defaultdict(dict)
    # Of slots that differ only in their case, the corpus's are preferred.
    for slot in sorted(choice.variants, key=lambda slot: slot.number not in table.inventory.slots):
        meanings[slot.relation].setdefault(slot.adposition, slot)
    return [replace(choice, variants=tuple(slots.values())) for slots in meanings.values()] or [choice]
