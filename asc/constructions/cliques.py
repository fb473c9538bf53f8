"""From a verb's frequent slots and pairs to its constructions: steps 3 and 4 of the method."""

from itertools import chain

import numpy as np
import polars as pl

from asc.constructions.frames import Frames

MAX_SLOTS = 6
SHARE = pl.col("count") / pl.col("clauses")


def slot_counts(frames: Frames, **further: pl.Expr) -> pl.DataFrame:
    """Return verb, slot, rank, the `count` of clauses that have the slot, and all the verb's `clauses`."""
    counts = frames.slots().group_by("verb", "slot", "rank").agg(count=pl.col("clauses").sum(), **further)
    return counts.join(frames.verbs(), on="verb")


def pair_counts(frames: Frames, **further: pl.Expr) -> pl.DataFrame:
    """Return the same for pairs, with slot_2 and rank_2."""
    counts = frames.pairs().group_by("verb", "slot", "slot_2", "rank", "rank_2")
    return counts.agg(count=pl.col("clauses").sum(), **further).join(frames.verbs(), on="verb")


def _graph(slots: pl.DataFrame, pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return verb, slot and rank for each node, and each edge's `low` and `high` node. Each verb is a component."""
    nodes = slots.select("verb", "slot", "rank")
    ends = nodes.drop("rank").with_row_index("node")
    edges = pairs.join(ends, on=["verb", "slot"]).join(ends.rename({"slot": "slot_2"}), on=["verb", "slot_2"])
    return nodes, edges.select(
        low=pl.min_horizontal("node", "node_right"), high=pl.max_horizontal("node", "node_right")
    )


def maximal_cliques(slots: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Return clique, verb, slot and rank for each slot of each largest set whose pairs are all given."""
    import igraph

    nodes, edges = _graph(slots, pairs)
    found = igraph.Graph(len(nodes), edges.rows()).maximal_cliques()
    numbers = np.repeat(np.arange(len(found), dtype=np.uint32), [len(clique) for clique in found])
    return nodes[np.fromiter(chain.from_iterable(found), np.intp)].with_columns(clique=numbers)


def all_cliques(slots: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Return the same for every such set of up to MAX_SLOTS, grown a slot at a time.

    igraph's search for all cliques takes time and memory in the square of the number of nodes.
    """
    nodes, edges = _graph(slots, pairs)
    level, tables, count = nodes.select(pl.int_range(pl.len(), dtype=pl.UInt32).alias("0")), [], 0
    for size in range(1, MAX_SLOTS + 1):
        tables.append(level.with_row_index("clique", count).unpivot(index="clique"))
        if size == MAX_SLOTS:
            break
        count, (*others, last) = count + len(level), level.columns
        level = level.join(edges, left_on=last, right_on="low")
        for other in others:
            level = level.join(edges, left_on=[other, "high"], right_on=["low", "high"], how="semi")
        level = level.rename({"high": str(size)})
    members = pl.concat(tables)
    return nodes[members["value"]].with_columns(members["clique"])


def longest_for_each_slot(cliques: pl.DataFrame) -> pl.DataFrame:
    """Keep the cliques of two or more slots that are the longest, or tie for it, for at least one of them."""
    sized = cliques.with_columns(size=pl.len().over("clique"))
    longest = sized.filter(pl.col("size") > 1, pl.col("size") == pl.col("size").max().over("verb", "slot"))
    return cliques.join(longest, on="clique", how="semi")


def parts_of(cliques: pl.DataFrame) -> pl.DataFrame:
    """Return clique and whole wherever one clique is a proper part of another."""
    sized = cliques.select("clique", "verb", "slot", size=pl.len().over("clique"))
    both = sized.join(sized.rename({"clique": "whole"}), on=["verb", "slot"]).filter(
        pl.col("size") < pl.col("size_right")
    )
    shared = both.group_by("clique", "whole", "size").len()
    return shared.filter(pl.col("len") == pl.col("size")).select("clique", "whole")


def frames_showing(cliques: pl.DataFrame, frames: Frames) -> pl.DataFrame:
    """Return clique, verb, frame, size and clauses wherever one of a verb's frames has all of a clique's slots."""
    sized = cliques.select("clique", "verb", "slot", size=pl.len().over("clique"))
    shared = (
        sized.join(frames.slots(), on=["verb", "slot"]).group_by("clique", "verb", "frame", "size", "clauses").len()
    )
    return shared.filter(pl.col("len") == pl.col("size")).drop("len")
