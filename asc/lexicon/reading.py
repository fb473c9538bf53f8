"""Reading entries whole. Where an editor has said nothing, an item has what asc proposes."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import cache, partial
from typing import Any

from asc.constructions.notation import Choice, Construction
from asc.constructions.selection import as_known, verb_names
from asc.entries.labels import in_passive
from asc.errors import LexiconError, suggestion
from asc.files import clean
from asc.lexicon.model import ACCEPT, Entry, Example, Filler, FillerType, Item, Pattern, PatternSlot, Sense, Span
from asc.lexicon.notation import fixed_words, parsed, slot_ids
from asc.lexicon.origin import editing_rules
from asc.lexicon.storage import IN_LIST, revision
from asc.lexicon.wording import Wording
from asc.parts_of_speech import DEFAULT_POS, tagged, untagged

Row = sqlite3.Row

# In scripts without spaces, each character counts as a word.
WORD = re.compile(r"[^\W\u0e00-\u0eff\u3040-\u9fff]+|\S")
ENTRIES = """SELECT * FROM listed_entries WHERE id {wanted}
ORDER BY pos = 'construction', coalesce(expression_of, headword), pos DESC, expression_of IS NOT NULL, headword"""
NAMES = "SELECT id, headword, verb, first_verb FROM full_entries WHERE pos = coalesce(?, pos) ORDER BY pos DESC"
SENSES = "SELECT entry, * FROM senses WHERE entry {wanted} AND NOT deleted ORDER BY position NULLS LAST, rowid"
PATTERNS = """SELECT entry, * FROM listed_patterns WHERE entry {wanted}
ORDER BY position NULLS LAST, count DESC, construction, id"""
SLOTS = "SELECT id, * FROM slots WHERE pattern {of_patterns} AND own"
FILLERS = "SELECT pattern, * FROM fillers WHERE pattern {of_patterns} ORDER BY count DESC, log_dice DESC, lemma"
TYPES = "SELECT pattern, * FROM slot_types WHERE pattern {of_patterns} ORDER BY count DESC, type"
NARROW = "SELECT pattern, * FROM narrow_slots WHERE pattern {of_patterns}"
EXAMPLES = """SELECT e.pattern, e.* FROM examples e LEFT JOIN offers o ON (o.pattern, example) = (e.pattern, id)
WHERE e.pattern {of_patterns} AND (own OR rank IS NOT NULL) ORDER BY position NULLS LAST, rank NULLS LAST, e.rowid"""
DOUBTS = """SELECT proposal, pattern FROM doubts JOIN patterns ON id = pattern
WHERE proposal {of_patterns} AND NOT deleted AND NOT (SELECT own FROM full_patterns WHERE id = proposal)"""
OWNER = """SELECT id FROM entries WHERE id = :id UNION ALL SELECT entry FROM senses WHERE id = :id
UNION ALL SELECT entry FROM patterns WHERE id = coalesce((SELECT pattern FROM examples WHERE id = :id), :pattern)"""


def entries(database: sqlite3.Connection, ids: Collection[str] | None = None, brief: bool = False) -> list[Entry]:
    """Return these entries, or all, in dictionary order. An expression follows its plain verb.

    `brief` ones have no fillers and no examples, which are most of the work.
    """
    return _Reader(database, ids, brief).entries()


def owner(database: sqlite3.Connection, item: str) -> str | None:
    """Return the id of the entry that an item is a part of."""
    row = database.execute(OWNER, {"id": item, "pattern": item.partition(":")[0]}).fetchone()
    return row and row[0]


def entry_of(database: sqlite3.Connection, item: str) -> Entry:
    """Return the entry that an item is a part of."""
    for entry in entries(database, [owner(database, item) or ""]):
        return entry
    raise _absent(item)


def item(database: sqlite3.Connection, key: str) -> Item:
    """Return the entry, sense, pattern, slot or example that has this id."""
    for one in entry_of(database, key).items:
        if one.id == key:
            return one
    raise _absent(key)


def slots_of(database: sqlite3.Connection, pattern: str) -> list[str]:
    """Return the ids of a pattern's slots, whether or not it is listed."""
    row = database.execute("SELECT construction, query FROM full_patterns WHERE id = ?", [pattern]).fetchone()
    if row["query"]:
        return [f"{pattern}:{node}" for node in row["construction"].split()]
    return list(slot_ids(pattern, parsed(row["construction"])))


def find_entry(database: sqlite3.Connection, name: str) -> str | None:
    """Return the id of the entry that has this headword or verb, in whichever letter case and order it is typed.

    "work (noun)" names a part of speech. Without one, a verb comes before its namesakes.
    """
    name, pos = untagged(name)
    rows = database.execute(NAMES, [pos]).fetchall()
    ids = defaultdict(list)
    for column in ("headword", "verb", "first_verb"):
        for row in rows:
            ids[row[column].lower()].append(row["id"])

    def listed(spelling: str) -> str | None:
        is_listed = "SELECT 1 FROM listed_entries WHERE id = ?"
        return next((key for key in ids.get(spelling, ()) if database.execute(is_listed, [key]).fetchone()), None)

    if found := listed(clean(name).lower()):
        return found
    respelt = verb_names([name], editing_rules(database, pos or DEFAULT_POS))
    return listed(as_known(respelt, ids)[0])


def named_entry(database: sqlite3.Connection, name: str) -> str:
    """Return the same for an entry that must be there."""
    if found := find_entry(database, name):
        return found
    known = [tagged(*row) for row in database.execute("SELECT headword, pos FROM listed_entries")]
    raise LexiconError(f"The lexicon has no entry '{name[:100]}'.{suggestion(name[:100], known)}")


def _absent(key: str) -> LexiconError:
    return LexiconError(
        f"The lexicon does not have this item ('{key[:60]}'). It may have been deleted, or a build may no longer "
        "propose it. Read the entry again."
    )


class _Reader:
    def __init__(self, database: sqlite3.Connection, ids: Collection[str] | None, brief: bool) -> None:
        self.database = database
        self.ids = ids
        self.revision = revision(database)
        self.senses = self._grouped(SENSES)
        self.patterns = self._grouped(PATTERNS)
        self.slots = self._grouped(SLOTS)
        self.fillers = defaultdict(list) if brief else self._grouped(FILLERS)
        self.types = self._grouped(TYPES)
        self.narrow = self._grouped(NARROW)
        self.examples = defaultdict(list) if brief else self._grouped(EXAMPLES)
        self.doubts = self._grouped(DOUBTS)
        self.wording = cache(partial(_wording, database))

    def entries(self) -> list[Entry]:
        return [self._entry(row) for row in self._rows(ENTRIES)]

    def _rows(self, query: str) -> list[Row]:
        if self.ids is None:
            return self.database.execute(query.format(wanted="IS NOT NULL", of_patterns="IS NOT NULL")).fetchall()
        query = query.format(wanted=IN_LIST, of_patterns=f"IN (SELECT id FROM patterns WHERE entry {IN_LIST})")
        return self.database.execute(query, [json.dumps(list(self.ids))]).fetchall()

    def _grouped(self, query: str) -> defaultdict[str, list[Row]]:
        """Return a query's rows by their first column."""
        groups = defaultdict(list)
        for row in self._rows(query):
            groups[row[0]].append(row)
        return groups

    def _entry(self, row: Row) -> Entry:
        patterns = [self._pattern(one, row) for one in self.patterns[row["id"]]]
        senses = []
        for number, sense in enumerate(self.senses[row["id"]], 1):
            own = [pattern for pattern in patterns if pattern.sense == sense["id"]]
            senses.append(Sense(sense["id"], self.revision, row["id"], number, sense["definition"], sense["note"], own))
        return Entry(
            revision=self.revision,
            senses=senses,
            unsorted=[pattern for pattern in patterns if not pattern.sense],
            **_cells(row, "id headword verb pos expression_of note clauses unexplained"),
        )

    def _pattern(self, row: Row, entry: Row) -> Pattern:
        # The patterns of a deleted sense are unsorted, and are back in it if it is restored.
        has_sense = any(sense["id"] == row["sense"] for sense in self.senses[entry["id"]])
        slots = self._nodes(row) if row["query"] else self._slots(row, entry["pos"])
        return Pattern(
            revision=self.revision,
            sense=row["sense"] if has_sense else None,
            construction=entry["headword"] if row["query"] else row["construction"],
            printed_construction=entry["headword"] if row["query"] else _printed_construction(row),
            query=row["query"] and json.loads(row["query"])["query"],
            label=row["label"] or self._label(row, entry, slots),
            written=bool(row["written"]),
            shared=row["shared"] or 0,
            is_emptied=row["count"] == 0 and any(one["count"] for one in self._copies(row)),
            may_be=[doubt["pattern"] for doubt in self.doubts[row["id"]]],
            slots=slots,
            examples=self._examples(row["id"], entry["id"]),
            **_cells(row, "id entry fixed decision note tier count share low high passive"),
        )

    def _copies(self, pattern: Row) -> list[Row]:
        """Return the entry's patterns that have just the slots of this one, which is among them."""
        slots = (pattern["construction"], pattern["fixed"], pattern["query"])
        return [
            one for one in self.patterns[pattern["entry"]] if (one["construction"], one["fixed"], one["query"]) == slots
        ]

    def _label(self, row: Row, entry: Row, slots: list[PatternSlot]) -> str:
        """A pattern keeps the label that it was proposed with, until one of its parts is changed."""
        if row["query"]:
            return entry["headword"]
        construction = parsed(_printed_construction(row))
        choices = slot_ids(row["id"], construction)
        has_own_labels = any(slot["label"] for key in choices for slot in self.slots[key])
        has_new_headword = entry["is_renamed"] or entry["verb"] != entry["first_verb"]
        has_new_headword |= row["proposed_in"] != entry["id"]
        is_as_proposed = row["construction"] == row["proposed_as"] and not row["fixed"]
        # Its copies may have taken the clauses that made a slot "sb/sth".
        is_as_proposed &= len(self._copies(row)) == 1
        if (
            is_as_proposed
            and _is_readable(row["proposed_label"], choices.values())
            and not has_own_labels
            and not has_new_headword
        ):
            return row["proposed_label"]
        return self.wording(entry["pos"]).pattern(
            construction,
            entry["headword"],
            entry["expression_of"],
            {choices[slot.id]: slot.label for slot in slots},
            fixed_words(row["fixed"]),
            passive_verb="" if has_new_headword else row["passive_verb"] or "",
        )

    def _slots(self, row: Row, pos: str) -> list[PatternSlot]:
        variants = json.loads(row["variants"] or "{}")
        slots = []
        for key, choice in slot_ids(row["id"], parsed(_printed_construction(row))).items():
            name = str(choice.required)
            slots.append(self._slot(key, name, row, pos, choice, variants.get(name, "")))
        return slots

    def _nodes(self, row: Row) -> list[PatternSlot]:
        return [self._slot(f"{row['id']}:{node}", node, row, DEFAULT_POS) for node in row["construction"].split()]

    def _slot(
        self, key: str, name: str, pattern: Row, pos: str, choice: Choice | None = None, variants: str = ""
    ) -> PatternSlot:
        wording = self.wording(pos)
        own = next(map(dict, self.slots[key]), dict.fromkeys(("label", "type", "role")))
        proposed_role = wording.role(choice) if choice and own["role"] is None else ""
        # A pattern that was corrected and has not been counted since still has its earlier fillers.
        counted = pattern["id"] if pattern["count"] is not None else ""

        def in_slot(rows: defaultdict[str, list[Row]]) -> list[Row]:
            return [row for row in rows[counted] if row["slot"] == name]

        side = next((row["side"] for row in in_slot(self.narrow)), None)
        types = [_filler_type(row) for row in in_slot(self.types)]
        proposed_type = wording.type(types) if types and own["type"] is None else ""
        functions = in_passive(parsed(pattern["construction"])) if choice and pattern["passive_verb"] else {}
        return PatternSlot(
            id=key,
            revision=self.revision,
            slot=name,
            optional=bool(choice and choice.optional),
            is_subject=bool(choice and choice.is_subject),
            in_passive=functions.get(choice, "") if choice else "",
            label=own["label"] or (wording.slot(choice, side) if choice else name),
            type=own["type"] or proposed_type,
            type_is_proposed=bool(proposed_type),
            role=own["role"] or proposed_role,
            role_is_proposed=bool(proposed_role),
            variants=variants,
            fillers=[Filler(one["lemma"], one["count"], one["log_dice"]) for one in in_slot(self.fillers)],
            types=types,
        )

    def _examples(self, pattern: str, entry: str) -> list[Example]:
        """A sentence is not offered again if the editor has dealt with it here, or picked it for another pattern."""
        rows = self.examples[pattern]
        in_entry = [row for other in self.patterns[entry] for row in self.examples[other["id"]] if row["own"]]
        picked = {
            (row["original"], row["spans"]) for row in in_entry if row["decision"] == ACCEPT and not row["deleted"]
        }
        dealt_with = {row["original"] for row in rows if row["own"]}
        examples = []
        for row in rows:
            is_taken = row["original"] in dealt_with or (row["original"], row["spans"]) in picked
            if not row["deleted"] and (row["own"] or not is_taken):
                examples.append(self._example(row))
        return examples

    def _example(self, row: Row) -> Example:
        spans = json.loads(row["spans"])
        return Example(
            revision=self.revision,
            text=row["text"] or row["original"],
            spans=_moved(spans, row["original"], row["text"]) if row["text"] else spans,
            source=(row["sent_id"] or "") if row["source"] is None else row["source"],
            **_cells(row, "id original sent_id decision note"),
        )


def _wording(database: sqlite3.Connection, pos: str) -> Wording:
    labels = database.execute("SELECT slot, label FROM slot_labels WHERE pos = ?", [pos])
    return Wording(editing_rules(database, pos), dict(labels))


def _printed_construction(pattern: Row) -> str:
    unfilled = json.loads(pattern["unfilled"] or "[]")
    if not unfilled:
        return pattern["construction"]
    choices = parsed(pattern["construction"]).choices
    return str(Construction.of(one for one in choices if not (one.optional and str(one.required) in unfilled)))


def _filler_type(row: Row) -> FillerType:
    return FillerType(row["type"], row["count"], row["share"], json.loads(row["words"]))


def _is_readable(label: str, choices: Iterable[Choice]) -> bool:
    """Rules that had no labels yet left the notation in their place: "geben obj"."""
    words = {word.strip("()") for word in label.split()}
    return bool(words) and not any(str(choice.required) in words for choice in choices)


def _cells(row: Row, names: str) -> dict[str, Any]:
    return {name: row[name] for name in names.split()}


def _moved(spans: list[Span], original: str, text: str) -> list[Span]:
    """Return the spans in a reworded example. Each reaches from the first to the last of its words that remain."""
    old = list(WORD.finditer(original))
    new = list(WORD.finditer(text))
    matcher = SequenceMatcher(None, [word[0].lower() for word in old], [word[0].lower() for word in new], False)
    kept = []
    for in_old, in_new, size in matcher.get_matching_blocks():
        kept += [(old[in_old + at], new[in_new + at]) for at in range(size)]
    moved = []
    for span in spans:
        words = [now for before, now in kept if span["start"] < before.end() and before.start() < span["end"]]
        if words:
            moved.append(span | {"start": words[0].start(), "end": words[-1].end()})
    return moved
