"""Constructions with the form that a pooled slot has in each clause.

"Bring" has goals in many forms, so they are one slot, `goal`. "Fax" is too rare for that, and keeps its `obl+to`.
Across verbs, "bring it to me" and "fax it to me" must still be one construction.
"""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, NamedTuple

import polars as pl

from asc.comparing.assignment import KEY
from asc.comparing.lines import Selection
from asc.constructions.inventory import Inventory, number_of
from asc.constructions.notation import POOLS, Choice, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.engine.merging import Sums

# The last three are the member that a clause has in each pool, or null.
FORM = ("schematic", *POOLS)


class _Counts(NamedTuple):
    forms: Annotated[pl.DataFrame, Sums("count")]


@dataclass(frozen=True)
class Forms:
    """`counts` has verb, FORM, count and the construction's text as `spelt`. `constructions` has each such text's."""

    assigned: pl.DataFrame
    counts: pl.DataFrame
    constructions: dict[str, Construction]

    def selection(self, rows: pl.DataFrame) -> Selection:
        """Select the clauses behind some of the `counts`, each of which has been given an `item`."""

        def select(shard: ShardClauses) -> pl.DataFrame:
            clauses = _with_forms(self.assigned, shard)
            return clauses.join(rows, on=["verb", *FORM], nulls_equal=True).select("clause", "item")

        return select


def count_forms(table: ClauseTable, assigned: pl.DataFrame) -> Forms:
    """Count the clauses of each verb and construction, given what each frame is `assigned` to."""
    counts = table.sum(partial(_count, assigned), "Counting constructions").forms
    slots = dict(assigned.unique("schematic").select("schematic", "slots").rows())
    forms = counts.select(FORM).unique()
    found = [_spelt_out(table.inventory, slots[form["schematic"]], form) for form in forms.iter_rows(named=True)]
    # Constructions that are equal whatever their order have one text.
    texts = {construction: str(construction) for construction in sorted(found, key=str)}
    forms = forms.with_columns(spelt=pl.Series([texts[one] for one in found], dtype=pl.String))
    counts = counts.join(forms, on=FORM, nulls_equal=True)
    return Forms(assigned, counts, {text: construction for construction, text in texts.items()})


def _count(assigned: pl.DataFrame, shard: ShardClauses) -> _Counts:
    clauses = _with_forms(assigned, shard)
    return _Counts(clauses.group_by("verb", *FORM).agg(count=pl.len().cast(pl.Int64)))


def _with_forms(assigned: pl.DataFrame, shard: ShardClauses) -> pl.DataFrame:
    """Return clause, verb and FORM. Of the two goals in "put it back in the box", the last counts."""
    pools = {name: number_of(Choice((), name)) for name in POOLS}
    has_pools = [pl.col("slots").list.contains(number).alias(name) for name, number in pools.items()]
    frames = assigned.select(*KEY, "schematic", *has_pools)
    clauses = shard.clauses.select("clause", *KEY).join(frames, on=KEY)
    for name, number in pools.items():
        members = shard.arguments.filter(slot=number).unique("clause", keep="last")
        clauses = clauses.join(members.select("clause", "member"), on="clause", how="left")
        clauses = clauses.with_columns(pl.when(name).then("member").alias(name)).drop("member")
    return clauses


def _spelt_out(inventory: Inventory, slots: list[int], form: dict[str, int | None]) -> Construction:
    choices = []
    for choice in inventory.construction(slots).choices:
        member = form.get(choice.name)
        choices.append(inventory.pooled(inventory.slots[member]) if member else choice)
    return Construction.of(choices)
