"""Writing a corpus's entries into a lexicon, new or old.

A build deletes no construction, example or decision. What it no longer finds it marks as not found, so an editor's
work, and a sheet that is still out for review, always have something to refer to.
"""

import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from asc.constructions.extraction import check_threshold, chosen_frames
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.entries.entries import gather_entries
from asc.entries.labels import Labeller
from asc.errors import AscError
from asc.lexicon import reading
from asc.lexicon.following import follow_decisions
from asc.lexicon.language import in_own_language
from asc.lexicon.named import Named, NamedEntry, named_entry
from asc.lexicon.storage import has_content, lexicon, target
from asc.lexicon.writing import Writer, provenance
from asc.progress import counted, first_few, log

CACHE_KB = 100_000
LISTED = 5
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


def last_build(path: Path) -> dict[str, Any] | None:
    """Return the provenance, threshold and min_clauses of the build that the verbs' counts come from, if any."""
    if not has_content(path):
        return None
    with lexicon(path) as database:
        builds = [build | build["settings"] for build in reading.builds(database)]
    return next((build for build in reversed(builds) if "threshold" in build), None)


def build_lexicon(corpus: Corpus, path: Path, threshold: float, min_clauses: int, force: bool = False) -> pl.DataFrame:
    """Build or rebuild a lexicon, and return the constructions that are new, changed in their count, gone or moved."""
    with target(path, corpus.files, force) as file:
        corpus = in_own_language(corpus, file)
        earlier = last_build(file)
        changes, found = _build(corpus, file, threshold, min_clauses)
    numbers = ", ".join(f"{(changes['change'] == kind).sum():,} {kind}" for kind in ("new", "changed", "gone"))
    log.info("%s has %s found in this corpus: %s.", path, counted(found, "construction"), numbers)
    if earlier and earlier["rules"] != provenance(corpus)["rules"]:
        _report_stranded(changes, earlier["rules"])
    return changes


def _report_stranded(changes: pl.DataFrame, earlier_rules: str) -> None:
    stranded = changes.filter(change="gone", decision="accept")
    if len(stranded):
        log.warning(
            "The last build had the rules '%s'. This one does not find %s: %s\nThey stay in the lexicon and its "
            "exports with their examples and notes, but have no count. Review them beside the new ones.",
            earlier_rules,
            counted(len(stranded), "accepted construction"),
            first_few((f"{verb} ({text})" for verb, text in stranded.select("verb", "construction").rows()), LISTED),
        )


def _build(corpus: Corpus, path: Path, threshold: float, min_clauses: int) -> tuple[pl.DataFrame, int]:
    check_threshold(threshold)
    table = ClauseTable(corpus.for_revisiting())
    corpus = table.corpus
    entries = gather_entries(table, chosen_frames(table, (), min_clauses), threshold)
    named = [found for one in _stored_queries(path) if (found := _searched_again(corpus, one))]
    with lexicon(path, create=True) as database:
        # Ids are hashes, so rows go all over the indexes. SQLite's usual 2 MB would keep writing the same pages.
        database.execute(f"PRAGMA cache_size = -{CACHE_KB}")
        before = {row["id"]: row for row in database.execute(STATE)}
        writer = Writer.start(database, corpus, threshold=threshold, min_clauses=min_clauses)
        database.execute("UPDATE constructions SET found = 0 WHERE query IS NULL")
        database.execute(
            "UPDATE examples SET rank = NULL "
            "WHERE construction_id IN (SELECT id FROM constructions WHERE query IS NULL)"
        )
        writer.entries(entries, cache(Labeller(corpus.rules)))
        current = set(_queries(database))
        # One that was redefined while the corpus was being searched stays as its editor left it.
        for one in (one for one in named if one.named.identity() in current):
            writer.named(one)
        moved = follow_decisions(database, before, corpus.rules)
        after = {row["id"]: row for row in database.execute(STATE)}
    if moved:
        log.info("Decisions have followed %s to a new headword or case.", counted(len(moved), "construction"))
    return _changes(before, after, moved), len(after)


def _changes(before: dict[str, sqlite3.Row], after: dict[str, sqlite3.Row], moved: set[str]) -> pl.DataFrame:
    rows = []
    for key, row in (before | after).items():
        old = before[key]["count"] if key in before else None
        new = after[key]["count"] if key in after else None
        if old is None:
            change = "new"
        elif key in moved:
            change = "moved"
        elif new is None:
            change = "gone"
        else:
            change = "changed"
        if old != new:
            decision = "" if key in moved else row["decision"]
            rows.append((change, row["verb"], row["construction"], old, new, decision))
    return pl.DataFrame(rows, CHANGES, orient="row").sort("change", "verb", "construction")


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
