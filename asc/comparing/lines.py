"""The corpus lines behind a count, and the best of them as its example.

A `Selection` says which clauses count for which row of a table. The same one gives the counts, so the two agree.
"""

from collections.abc import Callable
from functools import partial

import polars as pl

from asc.comparing.assignment import KEY
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.entries.entries import IN_DOUBT
from asc.entries.examples import Best
from asc.entries.profile import marked
from asc.entries.sampling import candidates, sentences_of

# Given a shard, this returns the `clause` and the `item` that it counts for, once for each such pair.
Selection = Callable[[ShardClauses], pl.DataFrame]


def by_frames(frames: pl.DataFrame) -> Selection:
    """Select clauses by a table of verb, frame and item."""

    def select(shard: ShardClauses) -> pl.DataFrame:
        return shard.clauses.join(frames, on=KEY).select("clause", "item")

    return select


def by_verbs(verbs: pl.DataFrame) -> Selection:
    """Select all the clauses that are counted for some verbs, given a table of verb and item."""
    verbs = verbs.select(pl.col("verb").cast(pl.Categorical), "item")

    def select(shard: ShardClauses) -> pl.DataFrame:
        return shard.clauses.filter("counted").join(verbs, on="verb").select("clause", "item")

    return select


def lines_of(
    table: ClauseTable, selection: Selection, item: int, start: int, most: int, verb: str | None = None
) -> tuple[int, pl.DataFrame]:
    """Return how many lines an item has, and sent_id, text and spans for some of them, the best examples first.

    If all its clauses have one `verb`, naming that spares looking at the others.
    """

    def of_item(shard: ShardClauses) -> pl.DataFrame:
        return selection(shard).filter(item=item).drop("item")

    verbs = None if verb is None else pl.Series([verb])
    found = pl.concat(table.map(partial(_candidates, table, of_item), "Finding the lines", verbs))
    page = found.sort(-pl.col("score"), "shard", "clause").slice(start, most).with_row_index("item")
    return len(found), sentences_of(table, page, _arguments)


def with_examples(
    rows: pl.DataFrame, name: str, table: ClauseTable, selection: Selection, verbs: pl.Series | None = None
) -> pl.DataFrame:
    """Add a column with each `item`'s most promising line. With `verbs`, only their clauses are looked at."""
    best = Best(1)
    for own in table.map(partial(_candidates, table, selection), "Looking for examples", verbs):
        best.add(own)
    found = sentences_of(table, best.result(), _arguments)
    texts = [marked(text, spans) for text, spans in found.select("text", "spans").rows()]
    examples = rows["item"].replace_strict(found["item"], texts, default="", return_dtype=pl.String)
    return rows.with_columns(examples.alias(name))


def _candidates(table: ClauseTable, selection: Selection, shard: ShardClauses) -> pl.DataFrame:
    """A passive, or a clause with a doubtful argument, shows its construction less well."""
    is_doubtful = ~(pl.col("clear") & pl.col("firm"))
    clauses = shard.clauses.select("clause", missing=IN_DOUBT * is_doubtful + pl.col("recast"))
    return candidates(shard, selection(shard).join(clauses, on="clause"), table.rules.examples)


def _arguments(shard: ShardClauses, chosen: pl.DataFrame) -> pl.DataFrame:
    words = shard.arguments.select("clause", "id", role="relation", typical=False)
    return words.join(chosen, on="clause")
