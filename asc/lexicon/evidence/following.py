"""What becomes of an editor's work when a build writes things otherwise, and the slots alone cannot tell.

Other rules make "encontrar él" into "encontrarse", and the entry follows its examples there. They make "put sth on
sth" into "put sth somewhere", and only the editor can say whether that is the same pattern. Such a proposal is
*doubtful*, and is not exported until it has been settled.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

from asc.caching import cached_property
from asc.constructions.matching import can_pair, covers_choice
from asc.constructions.notation import POOLS, SUBJECT, VERB, Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.attesting import forms_of_pools
from asc.lexicon.evidence.writing import store
from asc.lexicon.model import REJECT
from asc.lexicon.notation import parsed
from asc.lexicon.storage import IN_LIST

Row = sqlite3.Row

DECIDED = f"SELECT * FROM listed_patterns WHERE own AND NOT written AND NOT is_exact AND entry {IN_LIST}"
PROPOSED = f"SELECT * FROM listed_patterns WHERE NOT own AND entry {IN_LIST}"
SAME_SENTENCE = f"""WITH old AS MATERIALIZED (SELECT * FROM examples WHERE original != '' AND pattern {IN_LIST})
SELECT old.pattern AS old_pattern, old.spans AS old_spans, new.spans, p.*
FROM examples new CROSS JOIN old USING (original) JOIN offers ON example = new.id
JOIN full_patterns p ON p.id = new.pattern WHERE NOT p.own"""
LOST = """SELECT p.id, entry FROM patterns p JOIN full_entries e ON e.id = entry
WHERE pos = ? AND NOT clauses AND is_edited"""
NEW_ENTRIES = """SELECT entry, verb FROM full_patterns p JOIN full_entries e ON e.id = entry
WHERE NOT is_edited GROUP BY entry HAVING min(first_build) = ?"""


def follow_headwords(database: sqlite3.Connection, build: int, pos: str) -> None:
    """Link each edited entry whose verb is gone to the new verb that has most of its examples, to be counted so."""
    lost = dict(database.execute(LOST, [pos]))
    new = dict(database.execute(NEW_ENTRIES, [build])) if lost else {}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in _same_uses(database, lost if new else ()):
        if row["entry"] in new:
            votes[lost[row["old_pattern"]]][new[row["entry"]]] += 1
    heirs = {entry: verbs.most_common(1)[0][0] for entry, verbs in votes.items()}
    for entry, verb in heirs.items():
        # If two have become one, their patterns are shown to be settled.
        if list(heirs.values()).count(verb) == 1:
            database.execute("UPDATE entry_counts SET verb = ? WHERE entry = ?", [verb, entry])
            store(database, "uncounted", "entry", [[entry]])


def find_doubts(database: sqlite3.Connection, table: ClauseTable, entries: Collection[str]) -> None:
    """Record which proposals may be these entries' decided patterns in another notation."""
    ids = [json.dumps(list(entries))]
    decided = {row["id"]: row for row in database.execute(DECIDED, ids)}
    proposed = defaultdict(list)
    for row in database.execute(PROPOSED, [json.dumps([row["entry"] for row in decided.values()])]):
        proposed[row["entry"]].append(row)

    likeness = _Likeness(table)
    doubts = [(new, old) for old in decided.values() for new in proposed[old["entry"]] if likeness.may_be(old, new)]
    for new in _same_uses(database, decided):
        if _has_inherited(old := decided[new["old_pattern"]], new):
            doubts.append((new, old))
    store(database, "doubts", "proposal pattern", ((new["id"], old["id"]) for new, old in doubts))


class _Likeness:
    def __init__(self, table: ClauseTable) -> None:
        self.table = table
        self.optional = table.rules.matching

    def may_be(self, old: Row, new: Row) -> bool:
        """Judge two patterns of one verb by their slots."""
        pairs = product(parsed(old["construction"]).expansions(), parsed(new["construction"]).expansions())
        return _came_after(old, new) and any(self._overlap(own, other) for own, other in pairs)

    def _overlap(self, one: Construction, other: Construction) -> bool:
        own = one.without(SUBJECT).choices
        theirs = other.without(SUBJECT).choices
        return len(own) == len(theirs) and can_pair(own, theirs, self._slots_overlap)

    def _slots_overlap(self, one: Choice, other: Choice) -> bool:
        own = replace(one, variants=self._pools.get(one.name, one.variants))
        theirs = replace(other, variants=self._pools.get(other.name, other.variants))
        return covers_choice(own, theirs, self.optional) or covers_choice(theirs, own, self.optional)

    @cached_property
    def _pools(self) -> dict[str, tuple[Slot, ...]]:
        """The forms that a goal, a source or a place has with any verb."""
        choices = self.table.inventory.choices
        forms: dict[str, tuple[Slot, ...]] = dict.fromkeys(POOLS, ())
        for member, slot in self.table.lexemes.pools["member", "slot"].unique().rows():
            if choices[slot].name:
                forms[choices[slot].name] += choices[member].variants
        return {name: own + forms[name] for name, own in forms_of_pools(self.table).items()}


def _came_after(old: Row, new: Row) -> bool:
    """Two patterns that one build has proposed side by side are not the same."""
    return new["first_build"] > old["last_build"]


def _has_inherited(old: Row, new: Row) -> bool:
    """Judge a proposal that has one of the old pattern's examples. It may be another verb's, or an expression's."""
    if new["entry"] != old["entry"]:
        return _came_after(old, new) and (not old["count"] or old["decision"] == REJECT)
    return _came_after(old, new) and not old["count"] and _length(old) == _length(new)


def _length(pattern: Row) -> int:
    return len(parsed(pattern["construction"]).without(SUBJECT).choices)


def _same_uses(database: sqlite3.Connection, patterns: Collection[str]) -> Iterator[Row]:
    """Yield each proposal that offers an example which one of these patterns had, with that `old_pattern`."""
    for row in database.execute(SAME_SENTENCE, [json.dumps(list(patterns))]).fetchall() if patterns else ():
        # A reflexive before the verb may join it, but leaves its end where it is.
        if _verb_ends(row["old_spans"]) & _verb_ends(row["spans"]):
            yield row


def _verb_ends(spans: str) -> set[int]:
    return {span["end"] for span in json.loads(spans) if span["role"] == VERB}
