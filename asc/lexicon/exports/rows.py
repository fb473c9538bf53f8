"""A lexicon as a table: a row for each pattern, which repeats what is said of its entry and its sense."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from asc.corpus.running_text import cut_at
from asc.lexicon.exports import phrases
from asc.lexicon.model import NAMED, Entry, Example, Pattern, Sense
from asc.lexicon.notation import parsed
from asc.parts_of_speech import DEFAULT_POS

# A program may read the columns by their place, so a new one goes at the end.
COLUMNS = """verb expression_of construction label definition query decision note count share fillers examples sources
id headword pos entry_note clauses sense sense_note fixed tier shared frequency slots filler_counts marked_examples
example_sources example_notes entry_id sense_id filler_types sense_count""".split()
NUMBERS = {"count": pl.Int64, "share": pl.Float64, "clauses": pl.Int64, "sense": pl.Int64, "shared": pl.Int64}
NUMBERS |= {"sense_count": pl.Int64}


def pattern_rows(entries: list[Entry]) -> pl.DataFrame:
    """Return the table of published entries. A sense that has only a definition has a row too."""
    rows = []
    for entry in entries:
        for sense in entry.senses:
            context = _context(entry, sense)
            rows += [context | _cells(pattern, entry.pos) for pattern in sense.patterns] or [context]
    schema = {name: NUMBERS.get(name, pl.String) for name in COLUMNS}
    return pl.DataFrame({name: [row.get(name) for row in rows] for name in COLUMNS}, schema)


def gold_rows(entries: list[Entry]) -> pl.DataFrame:
    """Return each verb and construction once, however many senses have it and in whichever order of its slots.

    Where some are adjectives or nouns, the column pos tells them apart.
    """
    rows: dict[object, tuple[str, str, str]] = {}
    for entry in entries:
        for pattern in entry.patterns:
            # Two constructions are equal whatever their brackets, but what they expand to is not.
            forms = frozenset(parsed(pattern.construction).expansions())
            rows.setdefault((entry.verb, entry.pos, forms), (entry.verb, entry.pos, pattern.construction))
    table = pl.DataFrame(list(rows.values()), ["verb", "pos", "construction"], orient="row")
    return table.drop("pos") if (table["pos"] == DEFAULT_POS).all() else table


def _context(entry: Entry, sense: Sense) -> dict[str, Any]:
    return {
        "verb": "" if entry.pos == NAMED else entry.verb,
        "expression_of": entry.expression_of,
        "headword": entry.headword,
        "pos": entry.pos,
        "entry_note": entry.note,
        "clauses": entry.clauses,
        "entry_id": entry.id,
        "sense": sense.number,
        "definition": sense.definition or None,
        "sense_note": sense.note,
        "sense_id": sense.id,
        "sense_count": sense.count,
    }


def _cells(pattern: Pattern, pos: str) -> dict[str, Any]:
    examples = pattern.examples
    filled = [slot for slot in pattern.slots if slot.fillers]
    return {
        "id": pattern.id,
        "construction": pattern.construction,
        "fixed": pattern.fixed,
        "label": pattern.label,
        "query": pattern.query,
        "decision": pattern.decision,
        "note": pattern.note,
        "tier": pattern.tier,
        "count": pattern.count,
        "share": pattern.share,
        "shared": None if pattern.count is None else pattern.shared,
        "frequency": phrases.frequency(pattern, pos),
        "slots": _lines(map(phrases.described, pattern.slots)),
        "fillers": "; ".join(f"{slot.slot}: {', '.join([one.lemma for one in slot.fillers])}" for slot in filled),
        "filler_counts": _lines(map(phrases.counted_fillers, filled)),
        "filler_types": _lines(phrases.counted_types(slot) for slot in pattern.slots if slot.types),
        "examples": _lines(example.text for example in examples),
        "marked_examples": _lines(map(_marked, examples)),
        "sources": _lines(example.sent_id or "" for example in examples),
        "example_sources": _lines(example.source for example in examples),
        # A note may have several lines, so it names its example by number.
        "example_notes": _lines(f"{number}: {one.note}" for number, one in enumerate(examples, 1) if one.note),
    }


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(texts)


def _marked(example: Example) -> str:
    """Return "⟦nsubj She⟧ ⟦V left⟧ early"."""
    return "".join([f"⟦{role} {text}⟧" if role else text for text, role in cut_at(example.text, example.spans)])
