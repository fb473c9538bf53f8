"""Which senses each of an entry's patterns belongs in, going by the senses of its clauses."""

from typing import NamedTuple

import polars as pl

from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.lexicon.evidence.dividing import PROBABILITY, Likelihoods
from asc.lexicon.evidence.plan import Plan
from asc.lexicon.model import REJECT, Entry, Pattern
from asc.senses.seeds import SEED

COUNT = pl.col("count")
# Sorting makes mistakes. A further sense gets a pattern if it has a seed there, or else so many of the pattern's
# clauses, and these are this share of the pattern or of the sense.
LEAST_CLAUSES = 3
REAL_SHARE = 0.2


class Spread(NamedTuple):
    """The `copies` that an entry has of one pattern, and the `senses` that should have one, the main sense first."""

    copies: list[Pattern]
    senses: list[str]


def spreads(table: ClauseTable, plan: Plan, entry: Entry, likelihoods: Likelihoods) -> list[Spread]:
    groups = _groups_of_copies(entry)
    group_of_item = {plan.item_of(pattern): number for number, group in enumerate(groups) for pattern in group}
    group_of_item.pop(None, None)
    group = pl.col("item").replace_strict(group_of_item, default=None, return_dtype=pl.Int64)

    def tally(shard: ShardClauses) -> pl.DataFrame:
        clauses = plan.finder.assign(shard).found.select("clause", group=group).drop_nulls().unique()
        likeliest = likelihoods.in_shard(shard).sort(-PROBABILITY, "sense").unique("clause", keep="first")
        seeds = likelihoods.known.filter(shard=shard.number, status=SEED)["clause"]
        clauses = clauses.join(likeliest, on="clause").with_columns(is_seed=pl.col("clause").is_in(seeds.implode()))
        return clauses.group_by("group", "sense").agg(pl.col("is_seed").any(), count=pl.len().cast(pl.Int64))

    tallies = pl.concat(table.map(tally, "Sorting the patterns", pl.Series([entry.verb])))
    counts = tallies.group_by("group", "sense").agg(pl.col("is_seed").any(), COUNT.sum()).sort(-COUNT, "sense")
    smaller_whole = pl.min_horizontal(COUNT.sum().over("group"), COUNT.sum().over("sense"))
    is_real = (COUNT >= LEAST_CLAUSES) & (COUNT >= REAL_SHARE * smaller_whole)
    wanted = counts.filter(pl.col("group").is_first_distinct() | pl.col("is_seed") | is_real)
    senses = [wanted.filter(group=number)["sense"].to_list() for number in range(len(groups))]
    return [Spread(copies, _unless_rejected(own, copies[0], entry)) for copies, own in zip(groups, senses, strict=True)]


def _unless_rejected(senses: list[str], pattern: Pattern, entry: Entry) -> list[str]:
    """A sense whose copy of a pattern an editor has rejected gets no new one."""
    refusing = {one.sense for one in entry.patterns if one.is_like(pattern) and one.decision == REJECT}
    return [sense for sense in senses if sense not in refusing]


def _groups_of_copies(entry: Entry) -> list[list[Pattern]]:
    """To sort a pattern is to vouch for it, so those that are rejected or in doubt stay where they are."""
    groups: dict[tuple[str, str], list[Pattern]] = {}
    for pattern in entry.patterns:
        if pattern.decision != REJECT and not pattern.may_be:
            groups.setdefault((pattern.construction, pattern.fixed), []).append(pattern)
    return list(groups.values())
