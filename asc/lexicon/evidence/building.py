"""Building a lexicon from a corpus, or building it again. A build replaces the corpus's layer, and nothing else."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from asc.constructions.extraction import check_threshold
from asc.corpus.corpus import Corpus
from asc.entries.entries import gather_entries
from asc.lexicon.evidence.counting import EntryCounter, Findings, Work
from asc.lexicon.evidence.following import follow_headwords
from asc.lexicon.evidence.named import count_searches, searches_of, store_searches
from asc.lexicon.evidence.remembered import store_types, stored_types
from asc.lexicon.evidence.writing import store_slot_labels
from asc.lexicon.model import ACCEPT
from asc.lexicon.origin import as_remembered, built_pos, record_build
from asc.lexicon.storage import has_content, lexicon, target
from asc.parts_of_speech import DEFAULT_POS, checked_pos, pos_name
from asc.progress import counted, first_few, log

CACHE_KB = 100_000
LISTED = 5
STATE = pl.Schema(
    dict.fromkeys(("id", "verb", "pos", "construction", "decision"), pl.String)
    | {"count": pl.Int64, "doubtful": pl.Int64}
)
FOUND = """SELECT p.id, iif(query IS NULL, verb, ''), pos, iif(query IS NULL, construction, headword),
    decision, count, NOT own AND p.id IN (SELECT proposal FROM doubts)
FROM listed_patterns p JOIN full_entries e ON e.id = entry WHERE count > 0 AND NOT e.deleted
AND pos IN (?, 'construction')"""


class Built(NamedTuple):
    """`changes` has the constructions that are new, changed in their count, or gone. The `counter` can count on."""

    changes: pl.DataFrame
    counter: EntryCounter


def build_lexicon(
    corpus: Corpus, path: Path, threshold: float, min_clauses: int, force: bool = False, pos: Sequence[str] = ()
) -> Built:
    """Build or rebuild a lexicon. Unless the corpus's rules were named, it keeps those of its last build.

    Only the parts of speech in `pos` are built. By default those are all that it has, or the verbs of a new one.
    """
    check_threshold(threshold)
    named = [checked_pos(one) for typed in pos for one in typed.replace(",", " ").split()]
    changes = []
    with target(path, corpus.files, force) as file:
        for one in dict.fromkeys(named or _default_pos(corpus, file)):
            counter = EntryCounter(as_remembered(corpus.with_pos(one), file))
            changes.append(build_with(counter, file, threshold, min_clauses, path))
    return Built(pl.concat(changes), counter)


def _default_pos(corpus: Corpus, path: Path) -> list[str]:
    if corpus.pos != DEFAULT_POS or not has_content(path):
        return [corpus.pos]
    with lexicon(path, create=True) as database:
        return built_pos(database) or [DEFAULT_POS]


def build_with(counter: EntryCounter, path: Path, threshold: float, min_clauses: int, name: Path) -> pl.DataFrame:
    """Build from a corpus that is open already, and return the changes. Messages call the lexicon `name`."""
    pos = counter.pos
    frequent = counter.frequent_verbs(min_clauses)
    counter.table.drop_counts()
    work = Work({}, {}, {})
    types = counter.types
    searches = []
    if has_content(path):
        with lexicon(path, create=True) as database:
            work = counter.work_in(database)
            searches = searches_of(database)
            types = stored_types(database, pos) if types is None else types
    if counter.types is None and types is not None:
        log.info("Without the language model, nouns keep the types that they had, and new ones get none.")
    plan = counter.plan(work, frequent, threshold)
    findings = Findings(work, plan, gather_entries(counter.table, plan.finder, types=types))
    named = count_searches(counter.corpus, searches)

    with lexicon(path, create=True) as database:
        # Ids are hashes, so rows go all over the indexes. SQLite's usual 2 MB would keep writing the same pages.
        database.execute(f"PRAGMA cache_size = -{CACHE_KB}")
        before = _state(database, pos)
        settings: dict[str, object] = {"threshold": threshold, "min_clauses": min_clauses, "types": types is not None}
        if pos != DEFAULT_POS:
            settings["pos"] = pos
        build = record_build(database, counter.corpus, counter.signature, **settings)
        counter.write(database, findings, build, None)
        if counter.types is not None:
            store_types(database, counter.types, pos)
        store_slot_labels(database, counter.table, plan)
        store_searches(database, named, build, [search.entry for search in searches])
        follow_headwords(database, build, pos)
    counter.count_changed(path)
    with lexicon(path) as database:
        after = _state(database, pos)
    changes = _changes(before, after)
    _report(name, pos, after, changes)
    return changes


def _state(database: sqlite3.Connection, pos: str) -> pl.DataFrame:
    return pl.DataFrame([tuple(row) for row in database.execute(FOUND, [pos])], STATE, orient="row")


def _changes(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    both = after.join(before, on="id", how="full", suffix="_before")
    old = pl.col("count_before")
    new = pl.col("count")
    change = pl.when(old.is_null()).then(pl.lit("new")).when(new.is_null()).then(pl.lit("gone"))
    changes = both.filter(old.ne_missing(new)).select(
        change=change.otherwise(pl.lit("changed")),
        verb=pl.coalesce("verb", "verb_before"),
        pos=pl.coalesce("pos", "pos_before"),
        construction=pl.coalesce("construction", "construction_before"),
        before=old,
        now=new,
        decision=pl.coalesce("decision", "decision_before"),
    )
    return changes.sort(pl.all())


def _report(name: Path, pos: str, after: pl.DataFrame, changes: pl.DataFrame) -> None:
    def named(patterns: pl.DataFrame) -> str:
        return first_few((f"{verb} ({text})" for verb, text in patterns["verb", "construction"].rows()), LISTED)

    numbers = ", ".join(f"{(changes['change'] == kind).sum():,} {kind}" for kind in ("new", "changed", "gone"))
    amount = counted(len(after), "construction") + ("" if pos == DEFAULT_POS else f" of {pos_name(pos)}s")
    log.info("%s has %s found in this corpus: %s.", name, amount, numbers)
    if len(stranded := changes.filter(change="gone", decision=ACCEPT)):
        log.warning(
            "This build has no clause for %s: %s\nThey stay in the lexicon and its exports, with their notes and "
            "picked examples.",
            counted(len(stranded), "accepted construction"),
            named(stranded),
        )
    if len(doubtful := after.filter(doubtful=1).sort("verb", "construction")):
        log.warning(
            "%s may be what editors have already decided on in another notation: %s\nThey are not exported until they "
            "are settled, in the workbench or by a decision in a review sheet.",
            counted(len(doubtful), "proposal"),
            named(doubtful),
        )
