"""The hits of a query: their number, or a table of them."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import polars as pl

from asc.corpus.column import Hashes, detached, mixed
from asc.corpus.corpus import Corpus
from asc.corpus.engine.surveys import RepeatedIds
from asc.corpus.identity import with_unique_ids
from asc.corpus.words import Words
from asc.errors import QueryError, setting
from asc.search.keys import Described, Key, parse_keys
from asc.search.plan import Matches, Query
from asc.search.running import over_matches

Describe = Callable[[Words, Matches], pl.DataFrame]

MAX_HITS = 2_000_000
# The column with the random number by which a sample is drawn.
LOT = "lot"
OF_EACH_NODE = ("id", "form", "lemma")


def count_hits(corpus: Corpus, query: Query) -> int:
    return sum(over_matches(corpus, query, _count))


def _count(words: Words, matches: Matches) -> int:
    return len(matches)


def node_columns(query: Query) -> list[str]:
    """Return the columns that every table of the query's hits has for its nodes."""
    return [f"{node}.{attribute}" for node in query.nodes for attribute in OF_EACH_NODE]


def find_hits(
    corpus: Corpus,
    query: Query,
    show: Sequence[str] = (),
    describe: Describe | None = None,
    *,
    limit: int | None = None,
    sample: int | None = None,
    random_seed: int = 0,
) -> pl.DataFrame:
    """Return the hits in corpus order: sent_id, sentence, each node's id, form and lemma, and the keys to `show`.

    `describe` adds columns of its own. `limit` stops at so many hits, and `sample` draws so many from all.
    """
    given = [number for number in (limit, sample) if number is not None]
    if len(given) > 1 or min(given, default=1) < 1:
        raise QueryError(f"Give either {setting('limit')} or {setting('sample')}, as a number from 1 up.")
    keys = _keys(query, show)
    if not limit:
        # Noting on the way which ids repeat saves reading a text again.
        corpus = corpus.noting(RepeatedIds)
    step = _Tabulate(query, keys, describe, limit, sample, random_seed)

    tables = []
    number = 0

    def has_enough() -> bool:
        return limit is not None and number >= limit

    with closing(over_matches(corpus, query, step, keys, has_enough)) as shards:
        for hits in shards:
            tables.append(hits)
            number += len(hits)
            if sample:
                tables = [pl.concat(tables).filter(pl.col(LOT).rank("ordinal") <= sample)]
                number = len(tables[0])
            _check_number(number)
    hits = pl.concat(tables).drop(LOT, strict=False)
    return with_unique_ids(corpus, hits[:limit])


def _keys(query: Query, show: Sequence[str]) -> tuple[Key, ...]:
    keys = parse_keys([*node_columns(query), *show], query)
    for key in keys:
        if key.name in {"sentence", "place", LOT}:
            raise QueryError(f"Write that key as meta.{key.name}, since a column of the hits has its name.")
    return tuple(key for key in keys if key.name != "sent_id")


@dataclass(frozen=True)
class _Tabulate:
    query: Query
    keys: tuple[Key, ...]
    describe: Describe | None
    limit: int | None
    sample: int | None
    random_seed: int

    def __call__(self, words: Words, matches: Matches) -> pl.DataFrame:
        matches = self._chosen(words, matches)
        table = pl.concat(self._table(words, batch) for batch in matches.in_batches())
        if self.describe:
            table = table.hstack(self.describe(words, matches))
        if self.sample is not None:
            table = table.with_columns(pl.Series(LOT, _lots(words, matches, self.random_seed)))
        return detached(table)

    def _table(self, words: Words, matches: Matches) -> pl.DataFrame:
        described = Described(words, matches, self.query)
        columns = [
            words.metadata.sent_ids(matches.sentence),
            words.metadata.places(matches.sentence).alias("place"),
            described.sentence(),
            *map(described.column, self.keys),
        ]
        return pl.DataFrame(columns)

    def _chosen(self, words: Words, matches: Matches) -> Matches:
        """Return in order those of the shard's matches that can be among the hits."""
        _check_number(min(len(matches), self.limit or self.sample or len(matches)))
        if self.sample is not None:
            lots = _lots(words, matches, self.random_seed)
            matches = matches[np.argsort(lots)[: self.sample]]
        elif self.limit is not None and self.limit < len(matches):
            # Only the sentences that hold the first hits need be sorted.
            last_sentence = np.partition(matches.sentence, self.limit)[self.limit]
            matches = matches[matches.sentence <= last_sentence]
        return matches.in_order()[: self.limit]


def _check_number(hits: int) -> None:
    if hits > MAX_HITS:
        raise QueryError(
            f"The query has over {MAX_HITS:,} hits. Narrow it, count its hits, "
            f"or use {setting('group_by')}, {setting('sample')} or {setting('limit')}."
        )


def _lots(words: Words, matches: Matches, random_seed: int) -> Hashes:
    """Return a random number for each match that depends on the seed and on where it is, and not on the shard."""
    shard = words.shard
    files = np.array([zlib.crc32(part.file.encode()) for part in shard.parts])
    rows = shard.sentences["row"].to_numpy()[matches.sentence]
    lines = shard.sentences["line"].to_numpy()[matches.sentence]
    # The last id is for a node that has no word.
    ids = np.append(words.id, 0)
    node_ids = [ids[ends] for ends in (*matches.first.values(), *matches.last.values())]
    return mixed(random_seed % 2**64, files[shard.part_of(rows)], lines, *node_ids)
