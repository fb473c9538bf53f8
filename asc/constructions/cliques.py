"""From a verb's frequent slots and pairs to its constructions: steps 3 and 4 of the method."""

from itertools import chain

import numpy as np
import polars as pl

from asc.constructions.frames import Frames
from asc.errors import AscError

# A set of n slots has 2 ** n subsets. Real clauses have fewer arguments than this.
MAX_COMBINED = 8
# Real verbs have a few largest cliques for each slot. Clauses with dozens of slots can make millions.
MAX_CLIQUES = 10_000
MAX_CLIQUES_PER_SLOT = 10
SHARE = pl.col("count") / pl.col("clauses")


def slot_counts(frames: Frames, **further: pl.Expr) -> pl.DataFrame:
    """Return verb, slot, order, the `count` of clauses that have the slot, and all the verb's `clauses`."""
    counts = frames.slots().group_by("verb", "slot", "order").agg(count=pl.col("clauses").sum(), **further)
    return counts.join(frames.verbs(), on="verb")


def pair_counts(frames: Frames, **further: pl.Expr) -> pl.DataFrame:
    """Return the same for pairs, with slot_2 and order_2."""
    counts = frames.pairs().group_by("verb", "slot", "slot_2", "order", "order_2")
    return counts.agg(count=pl.col("clauses").sum(), **further).join(frames.verbs(), on="verb")


def _graph(slots: pl.DataFrame, pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return verb, slot and order for each node, and each edge's `low` and `high` node. Each verb is a component."""
    nodes = slots.select("verb", "slot", "order")
    ends = nodes.drop("order").with_row_index("node")
    edges = pairs.join(ends, on=["verb", "slot"]).join(ends.rename({"slot": "slot_2"}), on=["verb", "slot_2"])
    return nodes, edges.select(
        low=pl.min_horizontal("node", "node_right"), high=pl.max_horizontal("node", "node_right")
    )


def maximal_cliques(slots: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Return clique, verb, slot and order for each slot of each largest set whose pairs are all given."""
    import igraph

    nodes, edges = _graph(slots, pairs)
    most = MAX_CLIQUES + MAX_CLIQUES_PER_SLOT * len(nodes)
    found = igraph.Graph(len(nodes), edges.rows()).maximal_cliques(max_results=most)
    if len(found) == most:
        widest = nodes["verb"].mode()[0]
        raise AscError(
            f"The frequent slots combine in over {most:,} ways. The verb '{widest}' has the most. "
            "Raise the threshold, or check that verb's parses."
        )
    numbers = np.repeat(np.arange(len(found), dtype=np.uint32), [len(clique) for clique in found])
    return nodes[np.fromiter(chain.from_iterable(found), np.intp)].with_columns(clique=numbers)


def subsets(sets: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each slot of each subset of each set, with the subset's number in `clique`.

    `sets` has a row for each slot: verb, set, slot, and a `priority` that starts at 0 in each set. The set
    `nsubj obj` has the subsets `nsubj`, `obj` and `nsubj obj`. One of over MAX_COMBINED slots has only itself and the
    subsets of its first slots, so that the work grows with the input and no faster.
    """
    choices = pl.DataFrame(
        [
            (width, choice, priority)
            for width in range(1, MAX_COMBINED + 1)
            for choice in range(1, 2**width)
            for priority in range(width)
            if choice >> priority & 1
        ],
        dict.fromkeys(["width", "choice", "priority"], pl.UInt32),
        orient="row",
    )
    width = pl.len().over("verb", "set")
    sets = sets.with_columns(
        number=pl.struct(pl.col("verb").cast(pl.String), "slot").hash(),
        width=width.clip(upper_bound=MAX_COMBINED),
        too_wide=width > MAX_COMBINED,
    )
    chosen = sets.join(choices, on=["width", "priority"])
    whole = sets.filter("too_wide").with_columns(choice=pl.lit(0, pl.UInt32))
    subset = ("verb", "set", "choice")
    table = pl.concat([chosen, whole])
    table = table.with_columns(clique=pl.col("number").sum().over(subset), size=pl.len().over(subset))
    return table.drop("number", "width", "too_wide", "choice", "priority")


def longest_for_each_slot(cliques: pl.DataFrame) -> pl.DataFrame:
    """Keep the cliques of two or more slots that are the longest, or tie for it, for at least one of them."""
    sized = cliques.with_columns(size=pl.len().over("clique"))
    size = pl.col("size")
    longest = sized.filter(size > 1, size == size.max().over("verb", "slot"))
    return cliques.join(longest, on="clique", how="semi")


def frames_showing(cliques: pl.DataFrame, frames: Frames) -> pl.DataFrame:
    """Return clique, verb, frame, size and clauses wherever one of a verb's frames has all of a clique's slots."""
    sized = cliques.select("clique", "verb", "slot", size=pl.len().over("clique"))
    in_frames = sized.join(frames.slots(), on=["verb", "slot"])
    shared = in_frames.group_by("clique", "verb", "frame", "size", "clauses").len()
    return shared.filter(pl.col("len") == pl.col("size")).drop("len")
