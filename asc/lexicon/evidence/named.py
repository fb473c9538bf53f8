"""Named constructions: those that a search query finds, with their fillers and examples.

If some hits were marked true, the construction is those hits. Otherwise it is all but those that were marked false.
"""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import summed
from asc.corpus.identity import plain_id, with_unique_ids
from asc.corpus.words import Words
from asc.entries.examples import OFFERED, Scorer, choose
from asc.entries.fillers import FILLERS, merge_spellings
from asc.errors import AscError, QueryError
from asc.files import clean
from asc.lexicon.evidence.writing import clear, store, store_fillers, store_offers
from asc.lexicon.migration import stable_id
from asc.lexicon.model import Line
from asc.progress import log
from asc.search.hits import find_hits
from asc.search.keys import Described, Key
from asc.search.languages.syntax import WordLists
from asc.search.plan import NO_WORD, Matches, Query
from asc.search.queries import parse_query
from asc.search.ranking.seeds import read_hit_labels
from asc.search.running import over_matches
from asc.tables import TableSource

SEARCHES = """SELECT p.id, entry, first_verb, query FROM patterns p JOIN full_entries e ON e.id = entry
WHERE query IS NOT NULL AND NOT p.deleted"""


class Mark(NamedTuple):
    """A marked hit, known by its sentence's id and by digests of that `text` and of its `nodes`' spans."""

    sent_id: str
    text: str
    nodes: str
    label: bool

    @classmethod
    def of(cls, line: Line, label: bool) -> "Mark":
        return cls(line.sent_id, stable_id("t", line.text), stable_id("s", json.dumps(line.spans)), label)


class Search(NamedTuple):
    """The word lists are kept with the query, so that it can be run again without their files."""

    query: str
    matches: str
    lists: WordLists
    marks: tuple[Mark, ...] = ()

    def stored(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    @classmethod
    def restored(cls, stored: str) -> "Search":
        parts = json.loads(stored)
        lists = {name: tuple(words) for name, words in parts["lists"].items()}
        return cls(parts["query"], parts["matches"], lists, tuple(Mark(*mark) for mark in parts.get("marks", ())))

    def parsed(self) -> Query:
        query = parse_query(self.query, self.lists, self.matches)
        if not query.slots:
            raise QueryError("The query has no node to store.")
        return query


class Saved(NamedTuple):
    """A search as the lexicon has it."""

    pattern: str
    entry: str
    name: str
    stored: str


class Found(NamedTuple):
    """Of all the query's `hits`, the construction has so many: `own`."""

    hits: int
    own: int
    fillers: pl.DataFrame
    examples: pl.DataFrame


@dataclass(frozen=True)
class _Gather:
    query: Query
    scorer: Scorer
    marks: tuple[Mark, ...] = ()

    def __call__(self, words: Words, matches: Matches) -> Found:
        own = self.own(words, matches)
        described = Described(words, own, self.query)
        lemmas = []
        for slot in self.query.slots:
            lemmas.append(described.column(Key("lemma", "lemma", slot)).to_frame().with_columns(slot=pl.lit(slot)))
        fillers = pl.concat(lemmas).remove(lemma="").group_by("slot", "lemma").agg(count=pl.len().cast(pl.Int64))
        return Found(len(matches), len(own), fillers, self.offer(words, own, OFFERED))

    def own(self, words: Words, matches: Matches) -> Matches:
        """Return the construction's matches, in order."""
        matches = matches.in_order()
        if not self.marks:
            return matches
        marked = pl.DataFrame({"sent_id": [mark.sent_id for mark in self.marks]}).select(plain_id).to_series()
        labels = {(sent_id, *mark[1:3]): mark.label for sent_id, mark in zip(marked, self.marks, strict=True)}
        # Only the few hits in marked sentences are looked at one by one.
        places = np.flatnonzero(words.metadata.sent_ids(matches.sentence).is_in(marked.implode()).to_numpy())
        is_own = np.full(len(matches), not any(labels.values()))
        for place, line in zip(places, as_lines(self.offer(words, matches[places])), strict=True):
            is_own[place] = labels.get(Mark.of(line, True)[:3], is_own[place])
        return matches[is_own]

    def offer(self, words: Words, matches: Matches, most: int | None = None) -> pl.DataFrame:
        """Return the best matches as examples, or with no `most` all of them, row for row."""
        occurrences = pl.DataFrame({"occurrence": np.arange(len(matches))})
        nodes = [
            occurrences.with_columns(first=matches.first[slot], last=matches.last[slot], role=pl.lit(slot))
            for slot in self.query.slots
        ]
        parts = pl.concat(nodes).remove(first=NO_WORD).with_columns(phrase=False, typical=False)
        first_words = parts.group_by("occurrence").agg(row=pl.col("first").first())
        if len(first_words) < len(matches):
            raise QueryError("Some hits of this query have no word. Give a node a test, such as [upos].")
        return self.scorer.offer(words, first_words.with_columns(item=0, missing=0), parts, most)

    def described(self, words: Words, matches: Matches) -> pl.DataFrame:
        return self.offer(words, matches).select(example=pl.struct(pl.all()))

    def first(self, most: int, slot: str, word: str, words: Words, matches: Matches) -> tuple[int, pl.DataFrame]:
        """Count the construction's matches that have a `word` in a `slot` or in any, and return the first of them."""
        own = self.own(words, matches)
        if word:
            described = Described(words, own, self.query)
            has_word = np.zeros(len(own), bool)
            for node in self.query.slots:
                if slot in ("", node):
                    lemmas = described.column(Key("lemma", "lemma", node))
                    has_word |= lemmas.str.to_lowercase().eq_missing(word).to_numpy()
            own = own[has_word]
        return len(own), self.offer(words, own[:most])


def as_lines(examples: pl.DataFrame) -> list[Line]:
    return [Line(*row) for row in examples.select(Line._fields).rows()]


def marked_lines(corpus: Corpus, search: Search, seeds: TableSource) -> list[tuple[Line, bool]]:
    """Return the hits that a table of seeds names, each with its label."""
    query = search.parsed()
    labels = read_hit_labels(seeds, query.nodes, corpus.rules)
    hits = find_hits(corpus, query, describe=_Gather(query, Scorer.of(corpus)).described)
    marked = hits.select("example", label=labels.of(hits)).drop_nulls("label").unnest("example")
    return list(zip(as_lines(with_unique_ids(corpus, marked)), marked["label"], strict=True))


def count_search(corpus: Corpus, search: Search) -> Found:
    query = search.parsed()
    shards = list(over_matches(corpus, query, _Gather(query, Scorer.of(corpus), search.marks)))
    fillers = merge_spellings(summed((shard.fillers for shard in shards), "count"), "slot")
    return Found(
        hits=sum(shard.hits for shard in shards),
        own=sum(shard.own for shard in shards),
        fillers=fillers.sort(-pl.col("count"), "lemma").filter(pl.int_range(pl.len()).over("slot") < FILLERS),
        examples=choose(corpus, (shard.examples for shard in shards)),
    )


def search_lines(corpus: Corpus, search: Search, most: int, slot: str = "", word: str = "") -> tuple[int, list[Line]]:
    """Return the number of a named construction's lines, or of those with a `word`, and the first of them."""
    query = search.parsed()
    step = partial(_Gather(query, Scorer.of(corpus), search.marks).first, most, slot, clean(word).lower())
    counts, tables = zip(*over_matches(corpus, query, step), strict=True)
    return sum(counts), as_lines(with_unique_ids(corpus, pl.concat(tables).head(most)))


def searches_of(database: sqlite3.Connection, entries: Collection[str] | None = None) -> list[Saved]:
    return [Saved(*row) for row in database.execute(SEARCHES) if entries is None or row["entry"] in entries]


def count_searches(corpus: Corpus, searches: list[Saved]) -> dict[Saved, Found | None]:
    found: dict[Saved, Found | None] = dict.fromkeys(searches)
    for saved in searches:
        try:
            found[saved] = count_search(corpus, Search.restored(saved.stored))
        except AscError as cause:
            log.warning("Left '%s' as it was, since its query fails on this corpus. %s", saved.name, cause)
    return found


def store_searches(
    database: sqlite3.Connection, found: dict[Saved, Found | None], build: int, entries: Collection[str]
) -> None:
    """Write these entries' figures. One that was saved anew while the corpus was being searched stays as it is."""
    current = searches_of(database, entries)
    overtaken = {saved.entry for saved in current if saved not in found}
    database.executemany("DELETE FROM uncounted WHERE entry = ?", ([entry] for entry in set(entries) - overtaken))
    for saved in current:
        if own := found.get(saved):
            clear(database, [saved.entry])
            counts = (saved.entry, saved.name, saved.name, own.hits)
            store(database, "entry_counts", "entry verb headword clauses", [counts])
            store(
                database,
                "pattern_counts",
                "pattern counted_as count build",
                [(saved.pattern, saved.stored, own.own, build)],
            )
            store_fillers(database, own.fillers.with_columns(pattern=pl.lit(saved.pattern), log_dice=None))
            store_offers(database, own.examples.with_columns(pattern=pl.lit(saved.pattern)), build)
