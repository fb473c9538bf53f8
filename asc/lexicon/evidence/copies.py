"""The copies of a pattern in an entry that has seeds. Each clause counts for just one of them.

`dividing` chooses among the senses that have seeds. A copy elsewhere, or a second one in the same sense, is *spare*:
no use is sorted into it, so it gets a clause only if there is no better copy. An entry with no seeds has nothing to
choose by, and there the copies share their clauses.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl

from asc.constructions.notation import Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.entries.items import Assigned, Finder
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


def unfilled_slots(
    table: ClauseTable, finder: Finder, copies: pl.DataFrame, patterns: Sequence[tuple[str, Construction]]
) -> dict[int, list[str]]:
    """Return, by item, the optional slots that only its other copies fill. `patterns` has each item's verb too.

    Where all of "give (sb) sth" that have a "sb" are of one sense, the copy in the other is just "give sth".
    """
    optional = [
        (item, group, choice)
        for item, group in copies["item", "group"].rows()
        for choice in patterns[item][1].complements
        if choice.optional
    ]
    if not optional:
        return {}

    def filled_in(shard: ShardClauses) -> pl.DataFrame:
        found, inside = finder.assign(shard)
        understood = found.join(shard.supplied, on="clause")
        return pl.concat([inside["item", "slot"], understood["item", "slot"]]).unique()

    verbs = pl.Series([patterns[item][0] for item, _, _ in optional]).unique()
    filled = pl.concat(table.map(filled_in, "Finding the slots of copies", verbs)).join(copies, on="item")
    in_item = set(filled["item", "slot"].rows())
    in_group = set(filled["group", "slot"].rows())
    unfilled = defaultdict(list)
    for item, group, choice in optional:
        if (group, choice.number) in in_group and (item, choice.number) not in in_item:
            unfilled[item].append(str(choice.required))
    return unfilled
