"""The corpus lines behind an entry's counts: those of a pattern, those that no pattern explains, or all."""

import sqlite3
from functools import partial
from typing import NamedTuple

import polars as pl

from asc.constructions.inventory import gathered
from asc.constructions.table.shard_clauses import ShardClauses
from asc.entries.entries import shortcomings
from asc.entries.fillers import FILLER
from asc.entries.items import OF_FILLER, Finder
from asc.entries.sampling import candidates, sentences_of
from asc.files import clean
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.evidence.named import as_lines
from asc.lexicon.model import Entry, Line, Pattern
from asc.lexicon.origin import nearest_build

ALL = "all"
UNEXPLAINED = "unexplained"


class Lines(NamedTuple):
    """Some `lines` of the `total` that there are."""

    total: int
    lines: list[Line]


class Concordancer:
    """Finds the lines of one verb's entry. `which` is a pattern, UNEXPLAINED or ALL."""

    def __init__(self, counter: EntryCounter, database: sqlite3.Connection, entry: Entry) -> None:
        self.table = counter.table
        self.verb = pl.Series([entry.verb], dtype=pl.Categorical)
        build = nearest_build(database, counter.pos)
        assert build
        self.plan = partial(counter.plan, counter.work_in(database, [entry.id]), [entry.verb], build.threshold)

    def unexplained(self) -> pl.DataFrame:
        """Return each `construction` that unexplained clauses have, with their `count`, the commonest first."""
        finder = self.plan().finder

        def frames(shard: ShardClauses) -> pl.DataFrame:
            return _unexplained(shard, finder).group_by("frame").agg(count=pl.len().cast(pl.Int64))

        counts = pl.concat(self.table.map(frames, "Finding the unexplained clauses", self.verb))
        counts = counts.join(self._frames(), on="frame").group_by("construction").agg(pl.col("count").sum())
        return counts.sort(-pl.col("count"), "construction")

    def lines(
        self,
        which: Pattern | str,
        construction: str = "",
        slot: str = "",
        word: str = "",
        start: int = 0,
        most: int = 25,
    ) -> Lines:
        """Return lines from `start` on, those that would make the best examples first.

        They can be limited to clauses with just one `construction`, or with a `word`: in a `slot`, or anywhere.
        """
        plan = self.plan()
        finder = plan.finder
        item = plan.item_of(which) if isinstance(which, Pattern) else None
        frames = self._frames().filter(construction=construction)["frame"] if construction else None
        word = clean(word).lower()

        def with_fillers(shard: ShardClauses) -> tuple[pl.DataFrame, pl.DataFrame]:
            """Return clause and what it is `missing` as an example, and the words in the slots."""
            if isinstance(which, Pattern):
                found, inside = (table.filter(pl.col("item").eq_missing(item)) for table in finder.assign(shard))
                return shortcomings(shard, found, inside).drop("item"), inside
            clauses = _unexplained(shard, finder) if which == UNEXPLAINED else shard.clauses.filter("counted")
            return clauses.select("clause", missing=0.0), shard.arguments.select(OF_FILLER)

        def wanted(shard: ShardClauses) -> pl.DataFrame:
            clauses, fillers = with_fillers(shard)
            if frames is not None:
                clauses = _among(clauses, shard.clauses.filter(pl.col("frame").is_in(frames.implode())))
            if slot and word:
                # One clause is one line, however often it has the word.
                clauses = _among(
                    clauses,
                    fillers.remove("stranded").filter(finder.slot_text == slot, FILLER.str.to_lowercase() == word),
                )
            elif word:
                clauses = _among(clauses, shard.dependents.filter(pl.col("lemma").str.to_lowercase() == word))
            return candidates(shard, clauses, self.table.rules.examples)

        def fillers_shown(shard: ShardClauses, chosen: pl.DataFrame) -> pl.DataFrame:
            words = with_fillers(shard)[1].select("clause", "id", role=finder.slot_text, typical=False)
            return words.join(chosen, on="clause")

        found = pl.concat(self.table.map(wanted, "Finding the lines", self.verb))
        page = found.sort(-pl.col("score"), "shard", "clause").slice(start, most).with_row_index("item")
        return Lines(len(found), as_lines(sentences_of(self.table, page, fillers_shown)) if len(page) else [])

    def _frames(self) -> pl.DataFrame:
        """Return frame and construction for the verb's frames."""
        frames = gathered(self.table.frames.only(self.verb).members, "frame")
        return frames.select("frame", self.table.inventory.written(frames["slots"]))


def _unexplained(shard: ShardClauses, finder: Finder) -> pl.DataFrame:
    return shard.clauses.filter("counted").join(finder.assign(shard).found, on="clause", how="anti")


def _among(clauses: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return clauses.join(others, on="clause", how="semi")
