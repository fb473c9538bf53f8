"""Figures and slots in words, for the formats that have no field for them."""

import re

from asc.lexicon.model import Entry, Pattern, PatternSlot, Sense
from asc.lexicon.origin import Build
from asc.parts_of_speech import unit_of
from asc.progress import counted, first_few

# XML and HTML cannot hold these, and read a carriage return as a line feed.
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
TITLE = "Constructions"


def without_controls(markup: str) -> str:
    return CONTROL_CHARACTERS.sub("\ufffd", markup)


def corpus_names(builds: list[Build]) -> str:
    """Return the files that the verbs' figures come from, or if there are none those of the last named construction."""
    of_verbs = [build for build in builds if build.has_all_verbs]
    return first_few((of_verbs or builds)[-1].corpus, 20)


def frequency(pattern: Pattern, pos: str) -> str:
    """Return "12 clauses (30%)". A count that another pattern has too says so, since it is not this sense's alone."""
    unit = unit_of(pos)
    if pattern.count is None:
        return "not counted"
    if pattern.is_emptied:
        return f"no {unit} in this sense"
    if not pattern.count:
        return "no hits" if pattern.query else f"no {unit} has just these slots"
    text = counted(pattern.count, unit)
    if pattern.share is not None:
        text += f" ({_percent(pattern.share)})"
    if pattern.shared:
        how_many = "all" if pattern.shared >= pattern.count else f"{pattern.shared:,}"
        text += f", {how_many} shared with another pattern"
    return text


def sense_frequency(sense: Sense, pos: str) -> str:
    """Return "40 clauses" for a sense with several patterns. With one pattern, that has the count."""
    return counted(sense.count, unit_of(pos)) if sense.count and len(sense.patterns) > 1 else ""


def entry_frequency(entry: Entry) -> str:
    if entry.clauses == 0 and entry.expression_of:
        return f"any clauses are counted under {entry.expression_of}"
    return "" if entry.clauses is None else counted(entry.clauses, unit_of(entry.pos))


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def counted_fillers(slot: PatternSlot) -> str:
    """Return "obj: book (3), letter (2)", or nothing for a slot that has no fillers."""
    fillers = [f"{filler.lemma} ({filler.count})" for filler in slot.fillers]
    return f"{slot.slot}: {', '.join(fillers)}" if fillers else ""


def type_shares(slot: PatternSlot) -> str:
    """Return "food 70% (bread, soup); thing 20% (pill)", or nothing for a slot that has no types."""
    return "; ".join(f"{one.type} {_percent(one.share)} ({', '.join(one.words)})" for one in slot.types)


def counted_types(slot: PatternSlot) -> str:
    return f"{slot.slot}: {type_shares(slot)}" if slot.types else ""


def described(slot: PatternSlot) -> str:
    """Return "iobj: sb; optional; type: Human; role: recipient"."""
    parts = [f"{slot.slot}: {slot.label}"]
    if slot.optional:
        parts.append("optional")
    if slot.type:
        parts.append(f"{'proposed type' if slot.type_is_proposed else 'type'}: {slot.type}")
    if slot.role:
        parts.append(f"{'proposed role' if slot.role_is_proposed else 'role'}: {slot.role}")
    if slot.variants:
        parts.append(f"variants: {slot.variants}")
    return "; ".join(parts)
