"""The copies of a pattern in an entry that has seeds. Each clause counts for just one of them.

`dividing` chooses among the senses that have seeds. A copy elsewhere, or a second one in the same sense, is *spare*:
no use is sorted into it, so it gets a clause only if there is no better copy. An entry with no seeds has nothing to
choose by, and there the copies share their clauses.
"""

from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from asc.entries.items import Assigned
from asc.lexicon.evidence.claims import Claim, Footing

COPIES = pl.Schema({"item": pl.UInt32, "group": pl.Int64, "footing": pl.Int64, "sense": pl.String})
FOOTING = pl.col("footing")


def copies_among(claims: Mapping[int, tuple[str, Claim]]) -> pl.DataFrame:
    """Return the COPIES, given each item's verb and claim. The copies of one pattern are a `group`."""
    groups = defaultdict(list)
    for item, (verb, claim) in claims.items():
        if claim.footing is not None:
            groups[verb, claim.construction, claim.fixed].append((item, claim))
    rows = [
        (item, number, claim.footing, claim.sense)
        for number, group in enumerate(groups.values())
        for item, claim in group
        if len(group) > 1
    ]
    return pl.DataFrame(rows, COPIES, orient="row")


def without_spare(assigned: Assigned, copies: pl.DataFrame) -> Assigned:
    """Take each clause from the spare copies that have it."""
    rivals = assigned.found.select("clause", "item").join(copies, on="item").sort("footing", "item")
    is_first = pl.struct("clause", "group").is_first_distinct()
    is_first_in_sense = pl.struct("clause", "group", "sense").is_first_distinct()
    is_sorted_into = FOOTING.eq(Footing.SEEDED.value) & is_first_in_sense
    return assigned.without(rivals.remove(is_first | is_sorted_into))
