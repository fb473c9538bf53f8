"""Writing a corpus's entries into a lexicon, new or old.

A build deletes no construction, example or decision. What it no longer finds it marks as not found, so an editor's
work, and a sheet that is still out for review, always have something to refer to.
"""

import json
import sqlite3
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from asc.constructions.entries import gather_entries
from asc.constructions.notation import VERB, parse
from asc.corpus.corpus import Corpus
from asc.errors import AscError, LexiconError
from asc.files import check_output, clean
from asc.lexicon import reading
from asc.lexicon.named import Named, NamedEntry, named_entry
from asc.lexicon.storage import canonical, check_target, has_content, lexicon, stable_id, upsert
from asc.progress import counted, log
from asc.tables import TableSource

CHANGES = {
    "change": pl.String,
    "verb": pl.String,
    "construction": pl.String,
    "before": pl.Int64,
    "now": pl.Int64,
    "decision": pl.String,
}
STATE = """SELECT c.id, coalesce(verb, '') AS verb, construction, count, coalesce(decision, '') AS decision
FROM constructions c LEFT JOIN verbs v ON v.id = verb_id LEFT JOIN decisions ON item_id = c.id WHERE found"""


def provenance(corpus: Corpus) -> dict[str, Any]:
    """Return what a build records of its corpus."""
    where = [f"{limit.key}={','.join(limit.values)}" for limit in corpus.limits]
    return {"corpus": sorted(corpus.file_names), "rules": Path(corpus.rules.name).name, "where": where}


def last_build(path: Path) -> dict[str, Any] | None:
    """Return the provenance, threshold and min_clauses of the build that the verbs' counts come from, if any."""
    if not has_content(path):
        return None
    with lexicon(path) as database:
        builds = [build | build["settings"] for build in reading.builds(database)]
    return next((build for build in reversed(builds) if "threshold" in build), None)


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
class _Writer:
    """Writes one build's findings. `ids` has each construction's id by its verb and text."""

    database: sqlite3.Connection
    build: int
    ids: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def start(cls, database: sqlite3.Connection, corpus: Corpus, **settings: Any) -> "_Writer":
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
        own = self.ids["", named.name] = stable_id("n", named.name.casefold())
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


def build_lexicon(corpus: Corpus, path: Path, threshold: float, min_clauses: int) -> pl.DataFrame:
    """Build or rebuild a lexicon, and return the constructions that are new, changed in their count, or gone."""
    check_output(path, corpus.files)
    check_target(path)
    entries = gather_entries(corpus, threshold)
    entry = pl.coalesce(pl.col("expression_of").replace("", None), "verb")
    total = (pl.col("clauses") * pl.col("verb").is_first_distinct()).sum().over(entry)
    constructions = entries.constructions.filter(total >= min_clauses)
    named = [found for one in _stored_queries(path) if (found := _searched_again(corpus, one))]
    with lexicon(path, create=True) as database:
        before = {row["id"]: row for row in database.execute(STATE)}
        writer = _Writer.start(database, corpus, threshold=threshold, min_clauses=min_clauses)
        database.execute("UPDATE constructions SET found = 0 WHERE query IS NULL")
        database.execute(
            "UPDATE examples SET rank = NULL "
            "WHERE construction_id IN (SELECT id FROM constructions WHERE query IS NULL)"
        )
        writer.verbs(constructions, dict(entries.labels.rows()))
        writer.fillers(entries.fillers)
        writer.examples(entries.examples)
        current = set(_queries(database))
        # One that was redefined while the corpus was being searched stays as its editor left it.
        for one in (one for one in named if one.named.identity() in current):
            writer.named(one)
        after = {row["id"]: row for row in database.execute(STATE)}
    rows = []
    for key, row in (before | after).items():
        old, new = (side[key]["count"] if key in side else None for side in (before, after))
        if old != new:
            rows.append(
                (
                    "new" if old is None else "gone" if new is None else "changed",
                    row["verb"],
                    row["construction"],
                    old,
                    new,
                    row["decision"],
                )
            )
    changes = pl.DataFrame(rows, CHANGES, orient="row").sort("change", "verb", "construction")
    numbers = ", ".join(f"{(changes['change'] == kind).sum():,} {kind}" for kind in ("new", "changed", "gone"))
    log.info("%s has %s found in this corpus: %s.", path, counted(len(after), "construction"), numbers)
    return changes


def _queries(database: sqlite3.Connection) -> list[tuple[str, str, str]]:
    return [
        tuple(row)
        for row in database.execute("SELECT construction, definition, query FROM constructions WHERE query IS NOT NULL")
    ]


def _stored_queries(path: Path) -> list[Named]:
    if not has_content(path):
        return []
    with lexicon(path) as database:
        return [Named.restored(*row) for row in _queries(database)]


def _searched_again(corpus: Corpus, named: Named) -> NamedEntry | None:
    try:
        return named_entry(corpus, named, None)
    except AscError as cause:
        log.warning("Left '%s' as it was, since its query fails on this corpus. %s", named.name, cause)
        return None


def check_name(path: Path, named: Named, replace: bool) -> str:
    """Refuse, before any work is done, a name that is empty or is another construction's. Return its id."""
    if not clean(named.name):
        raise LexiconError("The construction needs a name.")
    if has_content(path):
        with lexicon(path) as database:
            _merged(database, named, replace)
    return stable_id("n", clean(named.name).casefold())


def _merged(database: sqlite3.Connection, named: Named, replace: bool) -> tuple[Named, bool]:
    """Return the construction as it is to be stored, with its old definition if it has none, and if it is new."""
    name = clean(named.name)
    query = "SELECT query, definition FROM constructions WHERE id = ?"
    old = database.execute(query, [stable_id("n", name.casefold())]).fetchone()
    named = named._replace(name=name, definition=clean(named.definition) or (old["definition"] if old else ""))
    if old and not replace and tuple(old) != (named.stored(), named.definition):
        raise LexiconError(
            f"The lexicon has '{name}' with another query or definition. Choose another name, or ask to replace it "
            "(--replace)."
        )
    return named, not old


def add_named(corpus: Corpus, path: Path, named: Named, seeds: "TableSource | None", replace: bool = False) -> None:
    """Store a construction that a query finds. Hits that `seeds` marks become its chosen or rejected examples."""
    check_output(path, corpus.files)
    check_target(path)
    check_name(path, named, replace)
    entry = named_entry(corpus, named._replace(name=(name := clean(named.name))), seeds)
    if not entry.hits:
        raise LexiconError("The query has no hits in this corpus, so nothing was added. Try it with `asc search`.")
    with lexicon(path, create=True) as database:
        named, new = _merged(database, named, replace)
        entry = entry._replace(named=named)
        writer = _Writer.start(database, corpus, added=name)
        own = writer.named(entry)
        marks = list(zip(writer.examples(entry.marked), entry.marked["label"], strict=True))
        decided = {
            key: (decision, note)
            for key, decision, note in database.execute("SELECT item_id, decision, note FROM decisions")
        }
        # A sentence with both a true and a false hit is still an example.
        wanted = {key: "accept" if true else "reject" for key, true in sorted(marks, key=lambda mark: mark[1])} | (
            {own: "accept"} if new else {}
        )
        rows = [
            (own, None if key == own else key, decision, decided.get(key, ("", ""))[1])
            for key, decision in wanted.items()
            if decided.get(key, ("",))[0] != decision
        ]
        upsert(database, "history", "construction_id example_id decision note", rows)
    log.info("Stored '%s' in %s, with %s.", name, path, counted(entry.hits, "hit"))
