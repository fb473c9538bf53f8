"""Two corpora side by side: which constructions of a verb, or of any verb, one of them uses more than the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import polars as pl

from asc.comparing.assignment import KEY, across_verbs, as_own_frames, assign_frames
from asc.comparing.differences import COUNTS, STATISTICS, SUREST, with_differences
from asc.comparing.lines import by_frames, with_examples
from asc.comparing.sides import Sides
from asc.constructions.extraction import check_threshold, chosen_frames
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.engine.merging import Sums
from asc.errors import CorpusError

# A frame that one side has so often, and in the threshold's share of its verb's clauses, gets a row of its own.
ONE_SIDED_AT_LEAST = 5


class _Frames(NamedTuple):
    counts: Annotated[pl.DataFrame, Sums("count")]


@dataclass(frozen=True)
class Comparison:
    """`rows` are numbered as `item`, the surest difference first. `frames` has each verb and frame with its item."""

    sides: Sides
    rows: pl.DataFrame
    frames: pl.DataFrame

    def with_examples(self) -> pl.DataFrame:
        """Return the rows with an example from each side, and without their numbers."""
        selection = by_frames(self.frames)
        rows = with_examples(self.rows, "example_a", self.sides.a, selection)
        rows = with_examples(rows, "example_b", self.sides.b, selection)
        return rows.drop("item")


def compare_corpora(
    sides: Sides, verbs: Sequence[str], threshold: float, min_clauses: int, schematic: bool
) -> Comparison:
    """Compare each verb's constructions as shares of its clauses, or `schematic` ones as shares of all clauses.

    `min_clauses` is what a verb needs on both sides together, or else what a schematic construction does.
    """
    check_threshold(threshold)
    frames = chosen_frames(sides.a, verbs, 0 if schematic else min_clauses)
    assigned = assign_frames(sides.a, frames, threshold)
    assigned = _with_counts(assigned, sides.a, "a")
    assigned = _with_counts(assigned, sides.b, "b")

    if schematic:
        keys = ["construction"]
        assigned = across_verbs(assigned)
        assigned = assigned.with_columns(
            construction="schematic", clauses_a=pl.col("count_a").sum(), clauses_b=pl.col("count_b").sum()
        )
        assigned = assigned.filter(pl.col("clauses").sum().over(keys) >= min_clauses)
    else:
        keys = ["verb", "construction"]
        assigned = _with_one_sided_frames(assigned, threshold)

    counts = assigned.group_by(keys).agg(pl.col("count_a", "count_b").sum(), pl.col("clauses_a", "clauses_b").first())
    rows = with_differences(counts).sort(*SUREST, pl.col(keys).cast(pl.String), nulls_last=True)
    rows = rows.with_row_index("item")
    behind = assigned.join(rows.select("item", *keys), on=keys).select(*KEY, "item")
    return Comparison(sides, rows.select("item", pl.col(keys).cast(pl.String), *COUNTS, *STATISTICS), behind)


def _with_counts(assigned: pl.DataFrame, side: ClauseTable, name: str) -> pl.DataFrame:
    """Add what one side has of each frame as count_a, and of its verb as clauses_a, or the same with b."""

    def count(shard: ShardClauses) -> _Frames:
        counted = shard.clauses.filter("counted")
        return _Frames(counted.group_by(KEY).agg(count=pl.len().cast(pl.Int64)))

    counts = side.sum(count, "Counting frames").counts
    if counts.is_empty():
        raise CorpusError(f"Side {name.upper()} has no clause to compare.")
    own = pl.col("count").fill_null(0)
    joined = assigned.join(counts, on=KEY, how="left")
    of_verb = own.sum().over("verb")
    return joined.with_columns(own.alias(f"count_{name}"), of_verb.alias(f"clauses_{name}")).drop("count")


def _with_one_sided_frames(assigned: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """Keep the listed constructions, and those that are common on one side only.

    Learners' "discuss about sth" is too rare to be listed among a hundred times as many clauses of native speakers.
    """

    def is_common(side: str) -> pl.Expr:
        count = pl.col(f"count_{side}")
        return (count >= ONE_SIDED_AT_LEAST) & (count >= threshold * pl.col(f"clauses_{side}"))

    is_row_already = pl.col("own").is_in(pl.col("schematic").filter("is_listed").implode()).over("verb")
    assigned = assigned.with_columns(is_one_sided=(is_common("a") | is_common("b")) & ~is_row_already)
    assigned = as_own_frames(assigned, pl.col("is_one_sided"))
    return assigned.filter(pl.col("is_listed") | pl.col("is_one_sided"))
