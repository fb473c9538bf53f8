"""Adding, correcting, copying, splitting and merging the patterns of a verb."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from asc.constructions.matching import describes
from asc.constructions.notation import SUBJECT, VERB, Choice, Construction
from asc.errors import LexiconError
from asc.lexicon.editing.changes import Change, Conflict
from asc.lexicon.editing.entries import move_pattern
from asc.lexicon.editing.fields import joined, tidied
from asc.lexicon.model import ACCEPT, NAMED, Pattern
from asc.lexicon.notation import fixed_words, parsed, slot_ids
from asc.lexicon.origin import editing_rules

# At the end of a verb or a pattern, this says that it is no slip of the keyboard.
INSIST = "!"
OF_SLOT = ("label", "type", "role")


class Typed(NamedTuple):
    """A pattern as an editor gave it: its slots, any `fixed` words, and the `label` that they typed it as."""

    construction: Construction
    fixed: str = ""
    label: str | None = None
    slot_labels: tuple[tuple[Choice, str], ...] = ()


def is_notation(text: str) -> bool:
    """A pattern in a dictionary's words has no capital V, and no subject that is called so."""
    words = text.split()
    return not words or VERB in words or str(SUBJECT) in text.lower()


def in_notation(database: sqlite3.Connection, text: str, pos: str) -> Typed:
    """Read `nsubj V obj obl+to`, or with fixed words `nsubj V obj [into account]`."""
    text = tidied("construction", text)
    if not text:
        raise LexiconError("A pattern needs its slots. For a verb that has only a subject, write: nsubj V")
    fixed = fixed_words(" ".join(re.findall(r"\[[^\[\]]*\w[^\[\]]*\]", text)))
    construction = Construction.parse(re.sub(r"\[[^\[\]]+\]", "", text))
    construction.check_relations(editing_rules(database, pos).slots)
    return Typed(construction, " ".join(map(str, fixed)))


def add_pattern(change: Change, place: str, typed: Typed) -> str:
    """Add an accepted pattern to an entry or a sense. A proposal with the same slots is taken for it."""
    table, row = change.get(place)
    entry = row["entry"] if table == "senses" else place
    if table not in ("senses", "entries") or change.row(entry)["pos"] == NAMED:
        raise LexiconError("A pattern is added to a verb's entry, or to one of its senses.")
    change.check_alive(place)
    if same := same_pattern(change.database, entry, typed, place):
        pattern = same["id"]
        if not same["count"]:
            change.set(pattern, construction=same["construction"])
    else:
        pattern = change.create("patterns", "p", entry=entry, construction=str(typed.construction), fixed=typed.fixed)
    change.set(pattern, decision=ACCEPT)
    _label(change, pattern, typed)
    if table == "senses":
        move_pattern(change, pattern, place)
    return pattern


def same_pattern(database: sqlite3.Connection, entry: str, typed: Typed, sense: str = "") -> sqlite3.Row | None:
    """Return the entry's pattern with just these slots that is in this sense or in none."""
    query = """SELECT * FROM full_patterns WHERE entry = ? AND fixed = ? AND NOT deleted AND query IS NULL
    AND (sense IS NULL OR sense = ? OR sense IN (SELECT id FROM senses WHERE deleted))
    ORDER BY sense IS NULL, own DESC, count DESC"""
    for row in database.execute(query, [entry, typed.fixed, sense]):
        if _with_brackets(parsed(row["construction"])) == _with_brackets(typed.construction):
            return row
    return None


def correct_pattern(change: Change, pattern: str, typed: Typed) -> None:
    """Give a pattern other slots. What was said of a slot goes to the one that takes its place.

    The editor's label stays if it still fits, as "say that ..." does when `ccomp` becomes `ccomp+that`.
    """
    row = _of_verb(change, pattern)
    if (str(typed.construction), typed.fixed) != (row["construction"], row["fixed"]):
        change.set(pattern, construction=str(typed.construction), fixed=typed.fixed)
        if typed.fixed != row["fixed"] or not _read_alike(change, parsed(row["construction"]), typed.construction):
            change.set(pattern, label=None)
        _carry_slots(change, slot_ids(pattern, parsed(row["construction"])), pattern, typed.construction)
    _label(change, pattern, typed)


def copy_pattern(change: Change, pattern: Pattern, place: str, typed: Typed | None = None) -> str:
    """Add a pattern like this one to another sense, with its slots' labels, types and roles but not its examples."""
    row = _of_verb(change, pattern.id)
    old = parsed(row["construction"])
    typed = typed or Typed(old, row["fixed"], row["label"])
    if not row["own"]:
        # A mere proposal would give way to its copy at the next count.
        change.set(pattern.id, construction=row["construction"])
    copy = change.create("patterns", "p", entry=row["entry"], construction=str(typed.construction), fixed=typed.fixed)
    change.set(copy, decision=row["decision"], label=typed.label)
    _carry_slots(change, slot_ids(pattern.id, old), copy, typed.construction)
    move_pattern(change, copy, place)
    return copy


def split_pattern(change: Change, pattern: Pattern) -> list[str]:
    """Make "give (sb) sth" into "give sb sth" and "give sth". One with no brackets is split at its alternatives."""
    whole = parsed(_of_verb(change, pattern.id)["construction"])
    change.check_unchanged([pattern.id], "construction")
    first, *others = whole.expansions() if len(whole.expansions()) > 1 else whole.variants()
    if not others:
        raise LexiconError(f"{pattern} has no brackets or alternatives to split at. To divide its uses, copy it.")
    place = pattern.sense or pattern.entry
    parts = {copy_pattern(change, pattern, place, Typed(form, pattern.fixed)): form for form in others}
    parts = {pattern.id: first} | parts
    for example in pattern.examples:
        if change.row(example.id)["own"] and example.spans:
            shown = {span["role"] for span in example.spans}
            change.set(example.id, pattern=min(parts, key=lambda part: _misfit(parts[part], shown)))
    correct_pattern(change, pattern.id, Typed(first, pattern.fixed))
    return list(parts)


def merge_patterns(change: Change, kept: Pattern, others: Sequence[Pattern], typed: Typed | None = None) -> None:
    """One pattern takes over others' slots, notes and examples. "Give sb sth" and "give sth" make "give (sb) sth"."""
    construction = parsed(_of_verb(change, kept.id)["construction"])
    change.check_unchanged([kept.id], "construction")
    for other in others:
        change.check_parts_unchanged(other.id)
        theirs = parsed(_of_verb(change, other.id)["construction"])
        construction = typed.construction if typed else _union(construction, theirs)
    correct_pattern(change, kept.id, typed or Typed(construction, kept.fixed))
    for other in others:
        own = change.row(kept.id)
        decision = ACCEPT if ACCEPT in (own["decision"], other.decision) else own["decision"]
        change.set(kept.id, note=joined(own["note"], other.note), decision=decision)
        _carry_slots(change, slot_ids(other.id, parsed(other.construction)), kept.id, construction)
        for example in other.examples:
            if change.row(example.id)["own"]:
                change.set(example.id, pattern=kept.id, position=None)
        change.set(other.id, deleted=1)


def settle(change: Change, proposal: Pattern, same: Sequence[Pattern]) -> None:
    """Say which of the editors' patterns a doubtful proposal is. They take its notation, and it goes."""
    typed = Typed(parsed(proposal.construction))
    if not same:
        change.set(proposal.id, construction=proposal.construction)
        return
    if strangers := [one for one in same if one.id not in proposal.may_be]:
        raise Conflict(
            f"Nothing was changed, since {proposal} is not in doubt about {strangers[0]}, or no longer. If they are "
            "one pattern, merge them."
        )
    kept, *others = same
    change.check_parts_unchanged(proposal.id)
    label = change.row(kept.id)["label"]
    if kept.entry != proposal.entry:
        move_pattern(change, kept.id, proposal.entry)
    merge_patterns(change, kept, others, typed._replace(label=label))
    change.set(proposal.id, deleted=1)


def _label(change: Change, pattern: str, typed: Typed) -> None:
    """Give a pattern and its slots the labels that it was typed with."""
    if typed.label:
        change.set(pattern, label=typed.label)
    slots = slot_ids(pattern, typed.construction)
    for choice, label in typed.slot_labels:
        slot = next(key for key in slots if slots[key] == choice)
        del slots[slot]
        change.add_blank("slots", slot, pattern=pattern)
        change.set(slot, label=label)


def _of_verb(change: Change, pattern: str) -> sqlite3.Row:
    row = change.database.execute("SELECT * FROM full_patterns WHERE id = ? AND query IS NULL", [pattern]).fetchone()
    if row is None:
        raise LexiconError("This is no pattern of a verb. A saved search is changed by saving it again.")
    change.check_alive(pattern)
    return row


def _read_alike(change: Change, one: Construction, other: Construction) -> bool:
    """Return whether the slots differ at most in details that a pattern may leave out."""
    optional = editing_rules(change.database).matching
    has_same_brackets = len(one.expansions()) == len(other.expansions())
    longest = [own.expansions()[0].without(SUBJECT) for own in (one, other)]
    return has_same_brackets and any(describes(own, theirs, optional) for own, theirs in permutations(longest))


def _with_brackets(construction: Construction) -> Counter[tuple[Choice, bool]]:
    return Counter((choice, choice.optional) for choice in construction.choices)


def _misfit(form: Construction, shown: set[str]) -> int:
    """Return how many slots an example has too few or too many. A subject may be understood."""
    slots = {str(choice) for choice in form.choices}
    return len((slots ^ shown) - {str(SUBJECT)})


def _union(one: Construction, other: Construction) -> Construction:
    """Slots that only the longer has get brackets. If each has one of its own, these become alternatives."""
    longer, shorter = sorted((one, other), key=lambda own: -len(own.choices))
    rest = list(shorter.choices)
    partners = [rest.pop(rest.index(choice)) if choice in rest else None for choice in longer.choices]
    if len(rest) == 1 and partners.count(None) == 1:
        at = partners.index(None)
        own = longer.choices[at]
        if own.variants and rest[0].variants:
            either = replace(Choice.of(*own.variants, *rest[0].variants), optional=own.optional or rest[0].optional)
            longer = Construction((*longer.choices[:at], either, *longer.choices[at + 1 :]))
            partners[at] = either
            rest = []
    if rest:
        raise LexiconError(f"`{one}` and `{other}` differ too much to be joined. Say which slots the result has.")
    choices = zip(longer.choices, partners, strict=True)
    united = [replace(own, optional=own.optional or not twin or twin.optional) for own, twin in choices]
    return Construction(tuple(united))


def _carry_slots(change: Change, old: dict[str, Choice], pattern: str, construction: Construction) -> None:
    """Give a pattern's slots what was said of their counterparts among the `old`, where nothing is said yet."""
    new = slot_ids(pattern, construction)
    for source, heir in _counterparts(old, new).items():
        if (found := change.find(source)) and source != heir:
            change.add_blank("slots", heir, pattern=pattern)
            own = change.row(heir)
            # The label of `obl+to` does not suit `obl+for`.
            fields = OF_SLOT if old[source] == new[heir] else OF_SLOT[1:]
            change.set(heir, **{field: found[1][field] for field in fields if own[field] is None})


def _counterparts(old: dict[str, Choice], new: dict[str, Choice]) -> dict[str, str]:
    """Pair the slots that are the same or overlap, and then the one that has gone with the one that has come."""
    free = dict(new)
    pairs = {}
    for key, choice in old.items():
        alike = (heir for heir, other in free.items() if other == choice or set(other.variants) & set(choice.variants))
        if heir := next(alike, None):
            pairs[key] = heir
            del free[heir]
    gone = old.keys() - pairs.keys()
    if len(gone) == len(free) == 1:
        pairs[gone.pop()] = free.popitem()[0]
    return pairs
