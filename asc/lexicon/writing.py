"""Writing what a corpus gave into a lexicon's tables, with a record of where it came from."""

import json
import sqlite3
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from asc.constructions.notation import VERB, parse
from asc.corpus.corpus import Corpus
from asc.errors import LexiconError
from asc.lexicon.named import NamedEntry
from asc.lexicon.storage import canonical, named_id, stable_id, upsert


def provenance(corpus: Corpus) -> dict[str, Any]:
    """Return what a build records of its corpus."""
    where = [f"{limit.key}={','.join(limit.values)}" for limit in corpus.limits]
    return {"corpus": sorted(corpus.file_names), "rules": Path(corpus.rules.name).name, "where": where}


def verb_construction(database: sqlite3.Connection, verb: str, text: str, label: str, labels: dict[str, str]) -> str:
    """Make sure that a verb's construction is there with its slots, and return its id."""
    slots = canonical(parse(text))
    verb_id, schematic_id, own = stable_id("v", verb), stable_id("s", slots), stable_id("c", verb, slots)
    upsert(database, "verbs", "id verb", [(verb_id, verb)], keep=True)
    upsert(database, "schematic_constructions", "id construction", [(schematic_id, text)], keep=True)
    upsert(
        database,
        "constructions",
        "id verb_id schematic_id construction label",
        [(own, verb_id, schematic_id, text, label)],
    )
    _set_slots(database, own, [slot for slot in text.split() if slot != VERB], labels)
    return own


def _set_slots(database: sqlite3.Connection, own: str, slots: list[str], labels: dict[str, str]) -> None:
    database.execute("DELETE FROM slots WHERE construction_id = ?", [own])
    upsert(
        database,
        "slots",
        "construction_id position slot label",
        [(own, at, slot, labels.get(slot, slot)) for at, slot in enumerate(slots, 1)],
    )


@dataclass
class Writer:
    """Writes one build's findings. `ids` has each construction's id by its verb and text."""

    database: sqlite3.Connection
    build: int
    ids: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def start(cls, database: sqlite3.Connection, corpus: Corpus, **settings: Any) -> "Writer":
        source = provenance(corpus)
        row = (
            version("asc-toolkit"),
            json.dumps(source["corpus"], ensure_ascii=False),
            source["rules"],
            corpus.rules.language,
            json.dumps(settings | {"where": source["where"]}),
        )
        last = database.execute("SELECT language FROM builds ORDER BY id DESC").fetchone()
        if last and len({last[0], corpus.rules.language} - {"und"}) > 1:
            raise LexiconError(
                f"The lexicon is in the language '{last[0]}', and these rules are for '{corpus.rules.language}'."
            )
        cursor = database.execute(
            "INSERT INTO builds (asc_version, corpus, rules, language, settings) VALUES (?, ?, ?, ?, ?)", row
        )
        return cls(database, cursor.lastrowid or 0)

    def verbs(self, constructions: pl.DataFrame, labels: dict[str, str]) -> None:
        self.database.execute("UPDATE verbs SET clauses = 0")
        for row in constructions.iter_rows(named=True):
            verb, base = row["verb"], row["expression_of"]
            own = self.ids[verb, row["construction"]] = verb_construction(
                self.database, verb, row["construction"], row["label"], labels
            )
            upsert(self.database, "verbs", "id verb", [(stable_id("v", base), base)] if base else [], keep=True)
            upsert(
                self.database,
                "verbs",
                "id verb expression_of clauses",
                [(stable_id("v", verb), verb, stable_id("v", base) if base else None, row["clauses"])],
            )
            self._found(own, row["count"], row["share"], row["low"], row["high"])

    def named(self, entry: NamedEntry) -> str:
        named = entry.named
        own = self.ids["", named.name] = named_id(named.name)
        upsert(
            self.database,
            "constructions",
            "id construction label query definition",
            [(own, named.name, named.name, named.stored(), named.definition)],
        )
        _set_slots(self.database, own, list(entry.slots), {})
        self.database.execute("UPDATE examples SET rank = NULL WHERE construction_id = ?", [own])
        self._found(own, entry.hits, None, None, None)
        self.fillers(entry.fillers)
        self.examples(entry.examples)
        return own

    def _found(self, own: str, count: int, *shares: float | None) -> None:
        query = "UPDATE constructions SET found = ?, count = ?, share = ?, low = ?, high = ?, build_id = ? WHERE id = ?"
        self.database.execute(query, [count > 0, count, *shares, self.build, own])

    def fillers(self, table: pl.DataFrame) -> None:
        rows = table.select("verb", "construction", "lemma", "count", "log_dice", "slot").rows()
        self.database.executemany(
            "INSERT INTO fillers SELECT construction_id, position, ?, ?, ? "
            "FROM slots WHERE slot = ? AND construction_id = ?",
            [(*row[2:], self.ids[row[:2]]) for row in rows if row[:2] in self.ids],
        )

    def examples(self, table: pl.DataFrame) -> list[str]:
        """Store examples and return their ids. One that is there already keeps its source and spans."""
        rows = [
            (stable_id("e", own, row["text"]), own, row)
            for row in table.iter_rows(named=True)
            if (own := self.ids.get((row["verb"], row["construction"])))
        ]
        upsert(
            self.database,
            "examples",
            "id construction_id text sent_id build_id",
            [(key, own, row["text"], row["sent_id"], self.build) for key, own, row in rows],
            keep=True,
        )
        self.database.executemany(
            "UPDATE examples SET rank = coalesce(?, rank), score = ? WHERE id = ?",
            [(row.get("rank"), row["score"], key) for key, _, row in rows],
        )
        spanned = {key for (key,) in self.database.execute("SELECT DISTINCT example_id FROM spans")}
        upsert(
            self.database,
            "spans",
            "example_id role start end",
            [(key, *span.values()) for key, _, row in rows if key not in spanned for span in row["spans"]],
            keep=True,
        )
        return [key for key, _, _ in rows]
