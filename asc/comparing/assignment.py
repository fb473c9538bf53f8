"""The one construction that each clause counts for.

That is the construction which `asc extract` counts it for. A clause that no listed construction explains, as the one
"she faxed him the form" among many plain uses of "fax", counts for its own frame. So no verb is too rare to be seen.
"""

from collections.abc import Collection

import polars as pl

from asc.constructions.frames import Frames
from asc.constructions.inventory import gathered
from asc.constructions.listing import list_constructions
from asc.constructions.table.clause_table import ClauseTable

KEY = ("verb", "frame")
# A construction that so many verbs list is one of the language's.
ESTABLISHED = 2


def assign_frames(table: ClauseTable, frames: Frames, threshold: float) -> pl.DataFrame:
    """Return a row for each verb and frame, with its `clauses`.

    construction   what it counts for, as its verb's row spells that: `nsubj V obj obl+in/obl+on`
    schematic      the same as it is for any verb: `nsubj V obj goal`. `slots` has the numbers of its choices
    own, own_slots the same for the frame itself, which may have an oblique more
    is_listed      whether its verb has such a row
    """
    inventory = table.inventory
    own = gathered(frames.members, "frame")
    own = own.select("frame", own=inventory.written(own["slots"]), own_slots="slots")

    listing = list_constructions(table, frames, threshold)
    rows = listing.rows.select("clique", "construction", "slots", schematic=inventory.written(listing.rows["slots"]))
    listed = listing.frames.join(rows, on="clique").drop("clique")

    assigned = frames.counts.select(*KEY, "clauses").join(own, on="frame").join(listed, on=KEY, how="left")
    assigned = assigned.with_columns(is_listed=pl.col("construction").is_not_null())
    return as_own_frames(assigned, ~pl.col("is_listed"))


def across_verbs(assigned: pl.DataFrame, wanted: Collection[str] = ()) -> pl.DataFrame:
    """Let a frame count for itself with any verb, if it is an established construction or one of the `wanted`.

    "Show it to me" is too rare among the clauses of "show" to be listed, and `asc extract` counts it for `nsubj V obj`.
    To ask which verbs have `nsubj V obj obl+to`, that will not do.
    """
    listing = assigned.filter("is_listed").group_by("schematic").agg(verbs=pl.col("verb").n_unique())
    established = listing.filter(pl.col("verbs") >= ESTABLISHED)["schematic"]
    return as_own_frames(assigned, pl.col("own").is_in([*established, *wanted]))


def as_own_frames(assigned: pl.DataFrame, condition: pl.Expr) -> pl.DataFrame:
    """Let the frames that meet a condition count for themselves."""
    return assigned.with_columns(
        construction=pl.when(condition).then("own").otherwise("construction"),
        schematic=pl.when(condition).then("own").otherwise("schematic"),
        slots=pl.when(condition).then("own_slots").otherwise("slots"),
    )
