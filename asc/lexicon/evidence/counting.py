"""Counting a lexicon's entries in a corpus: all of them in a build, or those that an editor has just changed.

The corpus is read while the lexicon stays open to editors. An entry that they change meanwhile is counted again.
"""

import hashlib
import sqlite3
import threading
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import polars as pl

from asc.caching import cached_property
from asc.constructions.extraction import chosen_frames
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.entries.adjuncts import Background, background
from asc.entries.entries import Entries, gather_entries
from asc.errors import ModelError
from asc.lexicon.evidence.claims import Edited, corpus_verbs, edited_entries
from asc.lexicon.evidence.dividing import Likelihoods
from asc.lexicon.evidence.following import find_doubts
from asc.lexicon.evidence.named import count_searches, searches_of, store_searches
from asc.lexicon.evidence.plan import Plan
from asc.lexicon.evidence.remembered import sorted_as_before, store_sorting, stored_sortings, stored_types
from asc.lexicon.evidence.sorting import RecentVerbs
from asc.lexicon.evidence.writing import Writer, clear, store
from asc.lexicon.model import NAMED
from asc.lexicon.notation import entry_id
from asc.lexicon.origin import Build, last_build, nearest_build
from asc.lexicon.storage import lexicon
from asc.progress import log
from asc.semantics.resources import Resources
from asc.slot_types.lemmas import available_types

ATTEMPTS = 4
WAITING = "SELECT e.* FROM uncounted JOIN entries e ON id = entry WHERE pos IN (?, ?)"


class Work(NamedTuple):
    """The entries that are `edited`, and the one among them that each of some corpus verbs has as its owner.

    `sortings` has, by entry, how the model last sorted its uses.
    """

    edited: dict[str, Edited]
    owners: dict[str, str]
    sortings: dict[str, str]


class Findings(NamedTuple):
    work: Work
    plan: Plan
    entries: Entries


class EntryCounter:
    """A corpus, analysed once for any number of counts. Slots get their types if the `resources` have the model.

    It counts the entries of the corpus's part of speech, and has a twin for each other one.
    """

    def __init__(self, corpus: Corpus, resources: Resources | None = None) -> None:
        self.resources = resources or Resources()
        self.table = ClauseTable(corpus.for_revisiting())
        self.corpus = self.table.corpus
        self.recent = RecentVerbs(self.table, self.resources)
        self.pos = corpus.pos
        self._source = corpus
        self._twins: dict[str, EntryCounter] = {}
        self._counting = threading.Lock()

    def of(self, pos: str) -> "EntryCounter":
        """Return the counter for a part of speech in the same corpus."""
        if pos == self.pos:
            return self
        if pos not in self._twins:
            self._twins.setdefault(pos, EntryCounter(self._source.with_pos(pos), self.resources))
        return self._twins[pos]

    @cached_property
    def background(self) -> Background:
        return background(self.table)

    @cached_property
    def types(self) -> pl.DataFrame | None:
        return available_types(self.table, self.resources)

    @cached_property
    def signature(self) -> str:
        """A digest of each verb's frames with their counts. It is the same for a text and for its index."""
        counts = self.table.lexemes.counts.select(pl.col("verb").cast(pl.String), "frame", "clauses")
        return hashlib.sha256(counts.sort("verb", "frame").write_csv().encode()).hexdigest()[:32]

    def fits(self, database: sqlite3.Connection) -> bool:
        """Return whether the lexicon's figures are this corpus's, so that further ones may stand beside them."""
        build = last_build(database, self.pos)
        return build is None or build.signature == self.signature

    def fits_file(self, path: Path) -> bool:
        """Return the same for a lexicon that is not open. The analysis comes first, so that it holds up no editor."""
        self.signature  # noqa: B018
        with lexicon(path) as database:
            return self.fits(database)

    def work_in(self, database: sqlite3.Connection, ids: Collection[str] | None = None) -> Work:
        edited = edited_entries(database, self.pos, ids)
        return Work(edited, corpus_verbs(database, edited, self.table), stored_sortings(database, edited))

    def plan(self, work: Work, verbs: Collection[str], threshold: float) -> Plan:
        """Return the plan for these verbs, and for those that editors have worked on."""
        frames = self.table.frames.only(pl.Series([*verbs, *work.owners], dtype=pl.Categorical))
        claims = {verb: work.edited[entry].claims for verb, entry in work.owners.items()}
        likelihoods = (
            self._likelihoods(verb, work.edited[entry], work.sortings.get(entry)) for verb, entry in work.owners.items()
        )
        return Plan(self.table, frames, threshold, claims, [one for one in likelihoods if one])

    def _likelihoods(self, verb: str, edited: Edited, sorting: str | None) -> Likelihoods | None:
        """Sort a verb's uses if several of its senses have seeds, and one of these has a pattern."""
        seeded = {seed.sense for seed in edited.seeds}
        if len(seeded) < 2 or seeded.isdisjoint(claim.sense for claim in edited.claims):
            return None
        uses = self.recent.with_seeds(verb, edited.seeds)
        try:
            sorted_uses = uses.sorted_by(edited.seeds)
        except ModelError as error:
            if sorting is None:
                log.warning("The senses of '%s' share the clauses of any pattern that several have. %s", verb, error)
                return None
            log.warning("The uses of '%s' keep their senses, and a new seed moves only its own line. %s", verb, error)
            sorted_uses = sorted_as_before(uses, edited.seeds, sorting)
        return Likelihoods(verb, sorted_uses) if sorted_uses else None

    def frequent_verbs(self, min_clauses: int) -> list[str]:
        return chosen_frames(self.table, (), min_clauses).verbs()["verb"].to_list()

    def write(self, database: sqlite3.Connection, found: Findings, build: int, ids: Collection[str] | None) -> None:
        """Replace the figures of these entries, or of all verbs."""
        before = found.work.edited
        now = edited_entries(database, self.pos, ids)
        overtaken = {entry for entry in before.keys() | now.keys() if before.get(entry) != now.get(entry)}
        verbs = found.plan.verbs["verb"].to_list()
        blanks = {verb: entry_id(verb, self.pos) for verb in verbs}
        owners = {verb: found.work.owners.get(verb, blank) for verb, blank in blanks.items()}
        if ids is None:
            ids = [entry for (entry,) in database.execute("SELECT id FROM entries WHERE pos = ?", [self.pos])]
        # An edited entry that has followed its verb to a new spelling stands in for the blank one of that spelling.
        renewed = {*ids, *blanks.values()} - overtaken

        clear(database, renewed)
        owners = {verb: entry for verb, entry in owners.items() if entry not in overtaken}
        Writer(database, build, self.table, found.plan, owners).write(found.entries)
        for divided in found.plan.finder.sorted_verbs:
            if divided.verb in owners and not divided.sorted_uses.is_remembered:
                store_sorting(database, owners[divided.verb], divided.sorted_uses)
        absent = {entry: before[entry] for entry in renewed & before.keys() - set(owners.values())}
        _write_absent(database, absent, build)
        find_doubts(database, self.table, renewed & before.keys())
        store(database, "uncounted", "entry", ([entry] for entry in overtaken))

    def count_changed(self, path: Path) -> bool:
        """Count the entries that editors' changes have left uncounted. Return whether none is left."""
        with self._counting:
            for _ in range(ATTEMPTS):
                with lexicon(path) as database:
                    waiting = database.execute(WAITING, [self.pos, NAMED]).fetchall()
                    if not waiting or not self.fits(database):
                        return not waiting
                    build = nearest_build(database, self.pos)
                assert build
                self._count_verbs(path, {row["id"]: row["verb"] for row in waiting if row["pos"] != NAMED}, build)
                self._count_searches(path, [row["id"] for row in waiting if row["pos"] == NAMED], build)
        return False

    def _count_verbs(self, path: Path, verbs: dict[str, str], build: Build) -> None:
        if not verbs:
            return
        with lexicon(path) as database:
            work = self.work_in(database, verbs)
            types = stored_types(database, self.pos)
        # Once its last edit is undone, a verb has an entry only if it is frequent enough.
        unedited = {verb for entry, verb in verbs.items() if entry not in work.edited}
        frequent = unedited.intersection(self.frequent_verbs(build.min_clauses)) if unedited else set()
        plan = self.plan(work, frequent, build.threshold)
        entries = gather_entries(self.table, plan.finder, plan.verbs["verb"], self.background.fillers, types)
        with lexicon(path, write=True) as database:
            if self.fits(database):
                self.write(database, Findings(work, plan, entries), build.id, verbs)

    def _count_searches(self, path: Path, entries: list[str], build: Build) -> None:
        if not entries:
            return
        with lexicon(path) as database:
            searches = searches_of(database, entries)
        found = count_searches(self.corpus, searches)
        with lexicon(path, write=True) as database:
            store_searches(database, found, build.id, entries)


def _write_absent(database: sqlite3.Connection, entries: dict[str, Edited], build: int) -> None:
    """The patterns of a verb that the corpus lacks have been counted too, and have no clause."""
    for entry, edited in entries.items():
        verb = edited.names[0]
        database.execute("INSERT OR IGNORE INTO entry_counts VALUES (?, ?, ?, NULL, 0, 0)", [entry, verb, verb])
        database.execute(
            "INSERT OR REPLACE INTO pattern_counts (pattern, counted_as, is_exact, count, build) "
            "SELECT id, construction || fixed, 0, 0, ? FROM full_patterns WHERE entry = ? AND own",
            [build, entry],
        )
