"""Writing what a corpus has shown into the corpus's layer. Of the editors' tables, it only adds blank rows."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable
from typing import Any

import polars as pl

from asc.constructions.listing import DIGITS, SHARE
from asc.constructions.notation import VERB
from asc.constructions.refined.choosing import HIGH, LOW
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.words import respelt
from asc.entries.entries import Entries
from asc.entries.items import labelled
from asc.entries.labels import Labeller
from asc.lexicon.evidence.plan import Plan, Planned
from asc.lexicon.migration import stable_id
from asc.lexicon.notation import entry_id, example_id, proposal_id
from asc.lexicon.origin import has_other_rules
from asc.lexicon.storage import IN_LIST

COUNTS = "pattern counted_as schematic is_exact tier count share low high passive shared variants unfilled build"
# An entry shows the forms of a goal beside its slot, so that its label can stay while they change.
VARIANTS_IN_LABEL = re.compile(r" \{[^{}]*\d\}")
PROPOSE = """INSERT INTO proposals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6) ON CONFLICT DO UPDATE
SET construction = ?3, label = ?4, passive_verb = ?5, last_build = ?6"""
FORGET_LABELS = """UPDATE proposals SET label = '' WHERE pattern IN (SELECT id FROM full_patterns WHERE own)
AND entry IN (SELECT id FROM entries WHERE pos = ?)"""
OFFER = """INSERT INTO examples (id, pattern, original, spans, sent_id, build) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET spans = excluded.spans, sent_id = excluded.sent_id, build = excluded.build
WHERE original = excluded.original AND (NOT own OR spans = excluded.spans)"""


def clear(database: sqlite3.Connection, entries: Collection[str]) -> None:
    """Take away these entries' figures. What was proposed stays known, for the sheets that are out for review."""
    ids = [json.dumps(list(entries))]
    for table in ("pattern_counts", "fillers", "slot_types", "narrow_slots", "offers", "doubts"):
        database.execute(f"DELETE FROM {table} WHERE pattern IN (SELECT id FROM patterns WHERE entry {IN_LIST})", ids)
    database.execute(f"UPDATE entry_counts SET clauses = 0, unexplained = 0 WHERE entry {IN_LIST}", ids)
    database.execute(f"DELETE FROM uncounted WHERE entry {IN_LIST}", ids)


def store(database: sqlite3.Connection, table: str, columns: str, rows: Iterable[Iterable[Any]]) -> None:
    names = columns.split()
    places = ", ".join("?" * len(names))
    database.executemany(f"INSERT OR REPLACE INTO {table} ({', '.join(names)}) VALUES ({places})", map(tuple, rows))


def store_fillers(database: sqlite3.Connection, fillers: pl.DataFrame) -> None:
    # In the order of their ids, rows go into the same few pages of the file.
    columns = "pattern slot lemma count log_dice"
    store(database, "fillers", columns, fillers.sort("pattern").select(columns.split()).iter_rows())


def store_offers(database: sqlite3.Connection, examples: pl.DataFrame, build: int) -> None:
    """Offer examples, given pattern, text, spans, sent_id, rank and score."""
    ids = pl.Series("id", [example_id(*row) for row in examples["pattern", "text"].rows()], dtype=pl.String)
    as_json = pl.col("spans").list.eval(pl.element().struct.json_encode()).list.join(",")
    table = examples.with_columns(ids, spans=pl.format("[{}]", as_json), build=build).sort("pattern", "rank")
    database.executemany(OFFER, table["id", "pattern", "text", "spans", "sent_id", "build"].iter_rows())
    store(database, "offers", "pattern example rank score", table["pattern", "id", "rank", "score"].iter_rows())


class Writer:
    """Writes what was `found` by a `plan`, for the verbs that have an entry's id in `owners`."""

    def __init__(
        self, database: sqlite3.Connection, build: int, table: ClauseTable, plan: Plan, owners: dict[str, str]
    ) -> None:
        self.database = database
        self.build = build
        self.table = table
        self.plan = plan
        self.owners = owners

    def write(self, found: Entries) -> None:
        items = self._counted_items(found)
        self._entries(items)
        patterns = self._patterns(items)
        fillers = found.fillers.with_columns(self.plan.finder.slot_text).remove(slot=VERB)
        store_fillers(self.database, fillers.join(patterns, on="item"))
        self._types(found, patterns)
        store_offers(self.database, found.examples.cast({"item": pl.UInt32}).join(patterns, on="item"), self.build)

    def _types(self, found: Entries, patterns: pl.DataFrame) -> None:
        def of_patterns(table: pl.DataFrame) -> pl.DataFrame:
            return table.with_columns(self.plan.finder.slot_text).join(patterns, on="item").sort("pattern")

        types = of_patterns(found.types).select("pattern", "slot", "type", "count", "share", "words")
        rows = ((*cells, json.dumps(words, ensure_ascii=False)) for *cells, words in types.iter_rows())
        store(self.database, "slot_types", " ".join(types.columns), rows)
        narrow = of_patterns(found.narrow).select("pattern", "slot", "side")
        store(self.database, "narrow_slots", " ".join(narrow.columns), narrow.iter_rows())

    def _counted_items(self, found: Entries) -> pl.DataFrame:
        verbs = pl.DataFrame({"verb": [one.verb for one in self.plan.planned]}, {"verb": pl.String})
        items = verbs.with_row_index("item").filter(pl.col("verb").is_in(list(self.owners)))
        items = items.join(self.plan.verbs.cast({"verb": pl.String}), on="verb")
        listed = labelled(self.table, self.plan.items, found.narrow) if len(found.narrow) else self.plan.items
        items = items.join(listed.items["item", "tier", "label", "passive_verb"], on="item", how="left")
        items = items.join(found.counts, on="item", how="left").sort("item")
        items = items.with_columns(pl.col("count", "passive", "shared", "first").fill_null(0))
        return items.with_columns(share=SHARE, low=LOW.round(DIGITS), high=HIGH.round(DIGITS))

    def _entries(self, items: pl.DataFrame) -> None:
        verbs = self.plan.verbs.join(self.table.lexemes.origins["verb", "expression_of"], on="verb", how="left")
        verbs = verbs.cast({"verb": pl.String}).filter(pl.col("verb").is_in(list(self.owners)))
        verbs = verbs.join(items.group_by("verb").agg(pl.col("first").sum()), on="verb", how="left").sort("verb")
        spellings = self.table.rules.labels.headword
        headword = respelt(pl.col("verb"), spellings)
        rows = verbs.select(
            entry=pl.col("verb").replace_strict(self.owners, return_dtype=pl.String),
            verb="verb",
            headword=headword.str.to_titlecase() if self.table.rules.labels.capital else headword,
            expression_of=respelt(pl.col("expression_of"), spellings),
            clauses="clauses",
            unexplained=pl.col("clauses") - pl.col("first").fill_null(0),
        )
        blank = "INSERT INTO entries (id, verb, pos) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self.database.executemany(blank, rows.select("entry", "verb", pos=pl.lit(self.table.rules.pos)).iter_rows())
        store(self.database, "entry_counts", " ".join(rows.columns), rows.iter_rows())

    def _patterns(self, items: pl.DataFrame) -> pl.DataFrame:
        """Write each item's figures, and return item and `pattern`, which is its id."""
        own = {pattern for (pattern,) in self.database.execute("SELECT id FROM full_patterns WHERE own")}
        ids = []
        proposals = []
        counts = []
        for row in items.iter_rows(named=True):
            planned = self.plan.planned[row["item"]]
            pattern = planned.link.claim.pattern if planned.link else self._proposal_id(planned, own)
            ids.append(pattern)
            counts.append(self._counts(pattern, planned, row))
            if not planned.link:
                label = VARIANTS_IN_LABEL.sub("", row["label"])
                proposals.append(
                    (pattern, self.owners[planned.verb], str(planned.construction), label, row["passive_verb"])
                )

        blank = "INSERT INTO patterns (id, entry) VALUES (?, ?) ON CONFLICT DO NOTHING"
        self.database.executemany(blank, (row[:2] for row in proposals))
        self.database.executemany(PROPOSE, ((*row, self.build) for row in proposals))
        store(self.database, "pattern_counts", COUNTS, counts)
        self.database.execute(
            "UPDATE proposals SET last_build = ? WHERE pattern IN "
            f"(SELECT id FROM full_patterns WHERE id {IN_LIST} AND is_exact AND construction = proposed_as)",
            [self.build, json.dumps(list(own.intersection(ids)))],
        )
        return items.select("item", pattern=pl.Series(ids, dtype=pl.String))

    def _proposal_id(self, planned: Planned, own: set[str]) -> str:
        """It depends on the verb and the slots, so the same proposal has the same id in every build."""
        owner = self.owners[planned.verb]
        pattern = proposal_id(planned.verb if owner == entry_id(planned.verb) else owner, planned.construction)
        while pattern in own:
            pattern = stable_id("c", pattern)
        return pattern

    def _counts(self, pattern: str, planned: Planned, row: dict[str, Any]) -> list[object]:
        link = planned.link
        forms = self.plan.items.variants.get(row["item"], {})
        variants = {str(one.required): forms[one.number] for one in planned.construction.choices if one.number in forms}
        cells = row | {
            "pattern": pattern,
            "counted_as": link.claim.construction + link.claim.fixed if link else str(planned.construction),
            "schematic": str(planned.construction.expansions()[0]),
            "is_exact": not link or link.is_exact,
            "variants": json.dumps(variants, ensure_ascii=False),
            "unfilled": json.dumps(self.plan.unfilled.get(row["item"], []) if row["count"] else []),
            "build": self.build,
        }
        return [cells[name] for name in COUNTS.split()]


def store_slot_labels(database: sqlite3.Connection, table: ClauseTable, plan: Plan) -> None:
    """Keep the labels of the proposed slots, so that they serve even where the rules are not at hand.

    Under other rules, the patterns that editors have decided on get their labels anew too.
    """
    pos = table.rules.pos
    if has_other_rules(database, pos):
        database.execute("DELETE FROM slot_labels WHERE pos = ?", [pos])
        database.execute(FORGET_LABELS, [pos])
    label = Labeller(table.rules)
    choices = {choice.required for one in plan.planned if not one.link for choice in one.construction.choices}
    store(database, "slot_labels", "slot label pos", sorted((str(choice), label(choice), pos) for choice in choices))
