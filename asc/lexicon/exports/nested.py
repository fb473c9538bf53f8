"""A lexicon as asc's own JSON. An entry lists its patterns as `constructions`, and its `senses` name them by id."""

import json
from typing import Any

from asc.lexicon.model import NAMED, Entry, Example, Pattern, PatternSlot, Sense
from asc.lexicon.origin import Build

Json = dict[str, Any]

# Keys may be added within a version. It changes only if one goes, or gets another meaning.
VERSION = 1
# A build's `origin` has paths of the user's computer, and its `signature` means nothing to anyone else.
BUILD = ("id", "asc_version", "corpus", "rules", "language", "settings")


def nested(entries: list[Entry], builds: list[Build]) -> str:
    return dumped(
        {
            "format": "asc-lexicon",
            "version": VERSION,
            "builds": [{name: getattr(build, name) for name in BUILD} for build in builds],
            "entries": [_entry(entry) for entry in entries],
        }
    )


def dumped(document: Json) -> str:
    """Return JSON with a line for each item of the document's lists. Indenting it all is several times as slow."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    members = []
    for key, value in document.items():
        text = "[\n" + ",\n".join(map(encode, value)) + "\n]" if isinstance(value, list) else encode(value)
        members.append(f"{encode(key)}: {text}")
    return "{\n" + ",\n".join(members) + "\n}\n"


def _entry(entry: Entry) -> Json:
    return {
        "id": entry.id,
        "headword": entry.headword,
        "verb": "" if entry.pos == NAMED else entry.verb,
        "kind": entry.pos,
        "expression_of": entry.expression_of,
        "note": entry.note,
        "clauses": entry.clauses,
        "unexplained": entry.unexplained,
        "senses": [_sense(sense) for sense in entry.senses],
        "constructions": [_pattern(pattern, sense) for sense in entry.senses for pattern in sense.patterns],
    }


def _sense(sense: Sense) -> Json:
    return {
        "id": sense.id,
        "number": sense.number,
        "definition": sense.definition or None,
        "note": sense.note,
        "count": sense.count,
        "constructions": [pattern.id for pattern in sense.patterns],
    }


def _pattern(pattern: Pattern, sense: Sense) -> Json:
    return {
        "id": pattern.id,
        "sense": sense.id,
        "construction": pattern.construction,
        "fixed": pattern.fixed,
        "label": pattern.label,
        "query": pattern.query,
        "definition": sense.definition or None,
        "found": bool(pattern.count),
        "tier": pattern.tier,
        "count": pattern.count,
        "shared": None if pattern.count is None else pattern.shared,
        "share": pattern.share,
        "low": pattern.low,
        "high": pattern.high,
        "passive": pattern.passive,
        "decision": pattern.decision,
        "note": pattern.note,
        "slots": [_slot(slot) for slot in pattern.slots],
        "examples": [_example(example) for example in pattern.examples],
    }


def _slot(slot: PatternSlot) -> Json:
    return {
        "slot": slot.slot,
        "label": slot.label,
        "optional": slot.optional,
        "type": slot.type,
        "type_is_proposed": slot.type_is_proposed,
        "role": slot.role,
        "role_is_proposed": slot.role_is_proposed,
        "variants": slot.variants,
        "fillers": [{"lemma": lemma, "count": count, "log_dice": log_dice} for lemma, count, log_dice in slot.fillers],
        "types": [one._asdict() for one in slot.types],
    }


def _example(example: Example) -> Json:
    return {
        "id": example.id,
        "text": example.text,
        "source": example.source,
        "sent_id": example.sent_id,
        "is_reworded": bool(example.original) and example.text != example.original,
        "decision": example.decision,
        "note": example.note,
        "spans": example.spans,
    }
