"""Writing what a corpus gave into a lexicon's tables, with a record of where it came from."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from asc.constructions.notation import Choice, Construction
from asc.corpus.corpus import Corpus
from asc.entries.entries import Entries
from asc.lexicon.language import common_language
from asc.lexicon.named import NamedEntry
from asc.lexicon.storage import canonical, named_id, stable_id, upsert


def provenance(corpus: Corpus) -> dict[str, Any]:
    """Return what a build records of its corpus."""
    where = [f"{limit.key}={','.join(limit.values)}" for limit in corpus.limits]
    return {"corpus": sorted(corpus.file_names), "rules": Path(corpus.rules.name).name, "where": where}


class VerbConstruction(NamedTuple):
    """One verb's construction with its reader's label."""

    verb: str
    construction: Construction
    label: str

    @property
    def id(self) -> str:
        return stable_id("c", self.verb, canonical(self.construction))


def add_constructions(
    database: sqlite3.Connection, found: Iterable[VerbConstruction], label: Callable[[Choice], str]
) -> list[str]:
    """Make sure that these constructions are there with their verbs and slots, and return their ids."""
    verbs = {}
    schematic: dict[str, str] = {}
    constructions = []
    slots = {}
    for one in found:
        verb_id = stable_id("v", one.verb)
        schematic_id = stable_id("s", canonical(one.construction))
        text = str(one.construction)
        own = one.id
        verbs[verb_id] = one.verb
        if schematic_id not in schematic:
            schematic[schematic_id] = str(one.construction.general.expansions()[0])
        constructions.append((own, verb_id, schematic_id, text, one.label))
        in_order = (*one.construction.subjects, *one.construction.complements)
        slots[own] = [(str(choice.general.required), label(choice.general.required)) for choice in in_order]
    upsert(database, "verbs", "id verb", verbs.items(), keep=True)
    upsert(database, "schematic_constructions", "id construction", schematic.items(), keep=True)
    upsert(database, "constructions", "id verb_id schematic_id construction label", constructions)
    _set_slots(database, slots)
    return [row[0] for row in constructions]


def _set_slots(database: sqlite3.Connection, slots: dict[str, list[tuple[str, str]]]) -> None:
    """Replace these constructions' slots, each given with its label. Their fillers go with them."""
    database.executemany("DELETE FROM slots WHERE construction_id = ?", [(own,) for own in slots])
    rows = [(own, position, *slot) for own, listed in slots.items() for position, slot in enumerate(listed, 1)]
    upsert(database, "slots", "construction_id position slot label", rows)


@dataclass
class Writer:
    """Writes one build's findings."""

    database: sqlite3.Connection
    build: int

    @classmethod
    def start(cls, database: sqlite3.Connection, corpus: Corpus, **settings: Any) -> "Writer":
        source = provenance(corpus)
        row = (
            version("asc-toolkit"),
            json.dumps(source["corpus"], ensure_ascii=False),
            source["rules"],
            common_language(database, corpus),
            json.dumps(settings | {"where": source["where"]}),
        )
        cursor = database.execute(
            "INSERT INTO builds (asc_version, corpus, rules, language, settings) VALUES (?, ?, ?, ?, ?)", row
        )
        return cls(database, cursor.lastrowid or 0)

    def entries(self, entries: Entries, label: Callable[[Choice], str]) -> None:
        """Write the verbs' constructions with their counts, fillers and examples."""
        table = entries.items
        found = map(VerbConstruction, table["verb"], entries.patterns, table["label"])
        ids = pl.Series("id", add_constructions(self.database, found, label), dtype=pl.String)
        self._verbs(table)
        self._counts(table.with_columns(ids))
        self._fillers(entries.fillers.with_columns(entries.inventory.text("slot"), ids.gather(entries.fillers["item"])))
        self.examples(entries.examples.with_columns(ids.gather(entries.examples["item"])))

    def named(self, entry: NamedEntry) -> str:
        """Write a named construction with its count, fillers and examples, and return its id."""
        named = entry.named
        own = named_id(named.name)
        row = (own, named.name, named.name, named.stored(), named.definition)
        upsert(self.database, "constructions", "id construction label query definition", [row])
        _set_slots(self.database, {own: [(slot, slot) for slot in entry.slots]})
        self.database.execute("UPDATE examples SET rank = NULL WHERE construction_id = ?", [own])
        self._counts(pl.DataFrame({"id": own, "count": entry.hits, "share": None, "low": None, "high": None}))
        self._fillers(entry.fillers.with_columns(id=pl.lit(own), log_dice=None))
        self.examples(entry.examples.with_columns(id=pl.lit(own)))
        return own

    def examples(self, table: pl.DataFrame) -> list[str]:
        """Store the examples of the constructions in `id`, and return their own ids.

        One that is there already keeps its source and spans.
        """
        keys = [stable_id("e", own, text) for own, text in table.select("id", "text").rows()]
        table = table.with_columns(key=pl.Series(keys, dtype=pl.String), build=self.build)
        if "rank" not in table:
            table = table.with_columns(rank=None)
        spanned = [key for (key,) in self.database.execute("SELECT DISTINCT example_id FROM spans")]
        self.database.executemany(
            "INSERT INTO examples (id, construction_id, text, sent_id, build_id, rank, score) "
            "VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET rank = coalesce(excluded.rank, rank), score = excluded.score",
            table.select("key", "id", "text", "sent_id", "build", "rank", "score").iter_rows(),
        )
        spans = table.remove(pl.col("key").is_in(spanned)).select("key", "spans").sort("key", maintain_order=True)
        spans = spans.explode("spans").unnest("spans")
        upsert(self.database, "spans", "example_id role start end", spans.iter_rows(), keep=True)
        return keys

    def _verbs(self, constructions: pl.DataFrame) -> None:
        self.database.execute("UPDATE verbs SET clauses = 0")
        plain_verbs = {}
        rows = []
        for verb, plain, clauses in constructions.select("verb", "expression_of", "clauses").unique().rows():
            if plain:
                plain_verbs[plain] = stable_id("v", plain)
            rows.append((stable_id("v", verb), verb, plain_verbs.get(plain), clauses))
        # An expression's plain verb is there even if it has no construction of its own.
        upsert(self.database, "verbs", "verb id", plain_verbs.items(), keep=True)
        upsert(self.database, "verbs", "id verb expression_of clauses", rows)

    def _counts(self, table: pl.DataFrame) -> None:
        table = table.with_columns(found=pl.col("count") > 0, build=self.build)
        self.database.executemany(
            "UPDATE constructions SET found = ?, count = ?, share = ?, low = ?, high = ?, build_id = ? WHERE id = ?",
            table.select("found", "count", "share", "low", "high", "build", "id").iter_rows(),
        )

    def _fillers(self, table: pl.DataFrame) -> None:
        # In the order of their ids, rows go into the same few pages of the index.
        table = table.sort("id", maintain_order=True)
        self.database.executemany(
            "INSERT INTO fillers SELECT construction_id, position, ?, ?, ? "
            "FROM slots WHERE slot = ? AND construction_id = ?",
            table.select("lemma", "count", "log_dice", "slot", "id").iter_rows(),
        )
