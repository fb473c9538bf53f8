"""Rows with no id. One that is new adds a pattern or an example, which is accepted unless the row says otherwise.

One that only repeats what the lexicon lists is no decision on it. Neither is one that asc wrote and that has lost its
id, which its stamp or its count gives away.
"""

import sqlite3
from dataclasses import replace
from functools import cache, partial
from itertools import product

from asc.lexicon import reading
from asc.lexicon.editing import entries, examples, patterns
from asc.lexicon.editing.patterns import Typed
from asc.lexicon.model import ACCEPT, Pattern
from asc.lexicon.notation import entry_id, example_id, parsed
from asc.lexicon.sheets.belonging import Known
from asc.lexicon.sheets.cells import NAMING, is_error, plain
from asc.lexicon.sheets.filled import Row, quoted
from asc.lexicon.sheets.merging import Merge
from asc.lexicon.sheets.stored import Stored, stored_items
from asc.lexicon.sheets.typed import Speller, bare
from asc.parts_of_speech import tagged

OF_ITS_PATTERN = ("label", "sense", "definition")
PATTERNS = """SELECT id, construction, fixed, deleted, own OR count > 0 AS is_listed FROM full_patterns
WHERE entry = ? AND query IS NULL ORDER BY deleted, is_listed DESC, position NULLS LAST, count DESC"""
EXAMPLE = """SELECT id FROM examples e WHERE pattern = ?1 AND ?2 IN (text, original) AND NOT deleted
AND (own OR EXISTS (SELECT 1 FROM offers WHERE (pattern, example) = (?1, e.id))) ORDER BY own DESC"""
# The ways in which a sheet may have shown each item.
SHOWN = """WITH shown AS (
    SELECT p.id, iif(query IS NULL, headword, '') AS verb, first_verb, pos, proposed_as,
        iif(query IS NULL, trim(p.construction || ' ' || fixed), headword) AS construction, o.construction AS old
    FROM full_patterns p JOIN full_entries e ON e.id = entry LEFT JOIN version_1_rows o ON o.item = p.id
    ORDER BY p.deleted, p.own DESC, p.count DESC)
SELECT id AS item, '' AS example, '' AS original, * FROM shown
UNION ALL SELECT x.id, coalesce(text, original), original, shown.* FROM shown JOIN examples x ON x.pattern = shown.id"""


def is_written_by_asc(row: Row) -> bool:
    return bool(row["id"] or row["stamp"] or (row["count"] and row["share"]))


def likely_ids(database: sqlite3.Connection, rows: list[Row]) -> dict[int, list[str]]:
    """Return, by the number of each row that has lost its id, the items with its verb, construction and example."""
    ids: dict[tuple[str, str, str], list[str]] = {}
    for one in database.execute(SHOWN) if rows else ():
        verbs = {tagged(one[name], one["pos"]) for name in ("verb", "first_verb")}
        constructions = {one["construction"], one["proposed_as"], one["old"]} - {None}
        texts = {one["example"], one["original"] or one["example"]}
        for key in product(verbs, constructions, texts):
            ids.setdefault(_key(*key), []).append(one["item"])
    return {row.number: ids.get(_key(_name(row), row["construction"], row["example"]), []) for row in rows}


def _name(row: Row) -> str:
    return tagged(row["verb"], row.pos)


def _key(verb: str, construction: str, example: str = "") -> tuple[str, str, str]:
    return plain("verb", verb), plain("construction", construction), plain("example", example)


class Additions:
    """Finds or makes the items of new rows. `known` are the sheet's other rows."""

    def __init__(self, merge: Merge, speller: Speller, known: Known) -> None:
        self.merge = merge
        self.change = merge.change
        self.database = merge.database
        self.speller = speller
        self.find_entry = cache(partial(reading.find_entry, self.database))
        # A new example goes to the pattern that the sheet shows, whatever that is called in the lexicon by now.
        self.shown_patterns = {_key(_name(row), row["construction"]): item.pattern for row, item in reversed(known)}
        # Copies of a pattern differ in their senses.
        self.shown_senses = {
            (_key(_name(row), row["construction"]), row["sense"]): item.id
            for row, item in reversed(known)
            if not item.is_example
        }
        self.added: set[str] = set()

    def items(self, rows: list[Row]) -> Known:
        """Return the rows that can be applied, each with its item as it was before the sheet."""
        ids = [(row, self._item(row)) for row in sorted(rows, key=lambda row: bool(row["example"]))]
        stored = stored_items(self.database, [key for _, key in ids if key])
        found = []
        for row, key in ids:
            if not key:
                continue
            item = stored[key]
            self._check_repeated(row, item)
            # One row may give both a pattern, with its label and sense, and an example of it.
            if item.is_example and (cells := {name: row.cells.pop(name) for name in OF_ITS_PATTERN if row[name]}):
                naming = {column: row[column] for column in ("verb", "pos", "construction")}
                found.append((Row(row.number, naming | cells, row.formulas), self._as_before(stored[item.pattern])))
            found.append((row, self._as_before(item)))
        return found

    def _as_before(self, item: Stored) -> Stored:
        if item.id not in self.added:
            return item
        return replace(item, cells=item.cells | {"decision": ""}, own=item.own - {"label"})

    def _check_repeated(self, row: Row, item: Stored) -> None:
        if item.id in self.added:
            return
        if item.cells["decision"] == ACCEPT:
            self.merge.agreed |= {(item.id, column) for column in ("decision", "construction", "example")}
        elif not row["decision"]:
            self.merge.note(row, "the lexicon has this already, so the row does not accept it. Write a decision")

    def _item(self, row: Row) -> str | None:
        if broken := [column for column in NAMING if is_error(row[column])]:
            self.merge.is_readable(row, broken[0])
            return None
        pattern = self._pattern(row)
        if not pattern or not row["example"]:
            return pattern
        if same := self.database.execute(EXAMPLE, [pattern, row["example"]]).fetchone():
            return same["id"]
        earlier = example_id(pattern, row["example"])
        if self._is_undone_by_adding(earlier, "deleted", "example", "pattern"):
            objection = f"the example {quoted(row['example'])} has been removed or reworded, and here it is added"
            if not self.merge.clash(row, objection):
                return None
        with self.merge.sheet.at(row):
            example = examples.add_example(self.change, pattern, row["example"])
        self.added.add(example)
        return example

    def _pattern(self, row: Row) -> str | None:
        key = _key(_name(row), row["construction"])
        shown = self.shown_senses.get((key, row["sense"]))
        if not shown and row["example"] and not row["sense"]:
            shown = self.shown_patterns.get(key)
        if shown and not self.change.row(shown)["deleted"]:
            return shown
        if not row["verb"] or not row["construction"]:
            return self._named(row)

        verb = bare(row["verb"])
        name = f"{verb} ({row.pos})" if row["pos"] else verb
        entry = self.find_entry(name)
        if not entry and not self._may_add_entry(row, verb):
            return None
        typed = self.speller.pattern(row, entry)
        alike = [one for one in self.database.execute(PATTERNS, [entry]) if _is_same(one, typed)]
        listed = [one["id"] for one in alike if one["is_listed"] and not one["deleted"]]
        if same := self._repeated(row, listed):
            return same
        if not listed and not self._may_add_pattern(row, entry, typed, alike):
            return None
        with self.merge.sheet.at(row):
            if not entry:
                entry = entries.add_entry(self.change, name)
                self.find_entry.cache_clear()
            pattern = self._copy(listed[0], entry) if listed else patterns.add_pattern(self.change, entry, typed)
        self.added.add(pattern)
        self.shown_senses[key, row["sense"]] = pattern
        return pattern

    def _named(self, row: Row) -> str:
        """A row with no verb can only name a saved search."""
        query = "SELECT id FROM listed_patterns WHERE entry = ? AND query IS NOT NULL"
        entry = self.find_entry(row["construction"]) if row["construction"] else None
        if found := self.database.execute(query, [entry]).fetchone():
            return found["id"]
        raise self.merge.sheet.mistake(row, "a new row needs a verb and a construction.")

    def _may_add_entry(self, row: Row, verb: str) -> bool:
        found = self.change.find(entry_id(verb.lower(), row.pos))
        if found and found[1]["deleted"]:
            return self.merge.clash(row, f"the entry {quoted(verb)} has been deleted, and here it gets a new row")
        return self.speller.allows_verb(row)

    def _may_add_pattern(self, row: Row, entry: str | None, typed: Typed, alike: list[sqlite3.Row]) -> bool:
        """Applying a sheet again must not bring back what someone has deleted or corrected since the first time."""
        is_gone = any(self._is_undone_by_adding(one["id"], "deleted") for one in alike)
        for one in self.database.execute(PATTERNS, [entry]):
            edit = self.merge.edits_since.get((one["id"], "construction"))
            # A sheet may itself correct a pattern and add the old one again, which splits it.
            if edit and not self.merge.apply_of(edit):
                is_gone |= edit["before"] == str(typed.construction)
        if is_gone and not self.merge.clash(row, "this pattern has been deleted or corrected, and here it is added"):
            return False
        return self.speller.allows_slots(row, typed.construction)

    def _is_undone_by_adding(self, item: str, *columns: str) -> bool:
        """Return whether an editor has deleted an item, or replaced one of these fields, after the sheet."""
        edits = {column: self.merge.edits_since.get((item, column)) for column in columns}
        return any(edit["after"] if column == "deleted" else edit["before"] for column, edit in edits.items() if edit)

    def _repeated(self, row: Row, listed: list[str]) -> str | None:
        """Return which of these like patterns a row means. If the sheet has each in another sense, it means a copy."""
        if not row["sense"].isdecimal():
            return next(iter(listed), None)
        senses = {pattern: sense for (_, sense), pattern in self.shown_senses.items()}
        for pattern in listed:
            if senses.get(pattern, "") in ("", row["sense"]):
                self.shown_senses[_key(_name(row), row["construction"]), row["sense"]] = pattern
                return pattern
        return None

    def _copy(self, pattern: str, entry: str) -> str:
        original = reading.item(self.database, pattern)
        assert isinstance(original, Pattern)
        copy = patterns.copy_pattern(self.change, original, entry)
        self.change.set(copy, decision=ACCEPT)
        return copy


def _is_same(stored: sqlite3.Row, typed: Typed) -> bool:
    forms = parsed(stored["construction"]).expansions()
    return stored["fixed"] == typed.fixed and set(forms) == set(typed.construction.expansions())
