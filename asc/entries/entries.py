"""All that a dictionary entry needs: a verb's patterns, with their labels, typical fillers and examples.

A pattern is a construction with its shorter ones folded in. Tables call it an `item`, and each construction that it
stands for a `form`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl

from asc.constructions.frames import Frames
from asc.constructions.inventory import Inventory, number_of
from asc.constructions.listing import list_constructions
from asc.constructions.notation import NO_SUBJECT, SUBJECT, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import Rows
from asc.corpus.engine.merging import Sums, sum_tables
from asc.entries.examples import KEPT, Best
from asc.entries.fillers import count_fillers, typical_fillers
from asc.entries.items import Items, find_items
from asc.entries.sampling import candidates, examples_of, sample_size

# A dependent that narrowly failed as an argument makes an example look like another pattern's, and so does one that
# narrowly passed. It counts as this part of a slot too many.
IN_DOUBT = 0.5
# An active clause under the label "be based on" counts as so many.
OTHER_VOICE = 2
FILLER_KEY = pl.struct("item", "slot", "filler").hash()


@dataclass(frozen=True)
class Entries:
    """An `item` is a row of `items` and a place in `patterns`. Slots are numbers, which the `inventory` knows.

    items, forms   as in `Items`
    fillers        item, slot, lemma, count, log_dice
    verb_fillers   the same by verb and not by item, over all its clauses; empty but for a profile
    cases          verb, relation (nsubj or obj), case, count; likewise
    examples       item, rank, score, sent_id, text, spans
    """

    patterns: list[Construction]
    items: pl.DataFrame
    forms: pl.DataFrame
    fillers: pl.DataFrame
    verb_fillers: pl.DataFrame
    cases: pl.DataFrame
    examples: pl.DataFrame
    inventory: Inventory


class _EntryCounts(NamedTuple):
    fillers: Annotated[pl.DataFrame, Sums("count")]
    verb_fillers: Annotated[pl.DataFrame, Sums("count")]
    cases: Annotated[pl.DataFrame, Sums("count")]
    totals: Annotated[pl.DataFrame, Sums("count")]


def gather_entries(table: ClauseTable, frames: Frames, threshold: float, totals: pl.DataFrame | None = None) -> Entries:
    """Return the entries of the verbs in `frames`.

    A profile brings the `totals` of all verbs' fillers. Only its own verb's clauses are then looked at, and it also
    gets what spans the patterns. A lexicon needs nearly all clauses anyway, so its totals are counted on the way.
    """
    is_profile = totals is not None
    verbs = frames.verbs()["verb"] if is_profile else None
    items = find_items(table, list_constructions(table, frames, threshold))
    finder = _Finder.of(items)
    sample = Best(sample_size(table))

    def survey(shard: ShardClauses) -> tuple[_EntryCounts, pl.DataFrame]:
        fillers, found = finder.find(shard)
        of_verb = shard.arguments if is_profile else shard.arguments.clear()
        of_all_verbs = shard.arguments.clear() if is_profile else shard.arguments
        counts = _EntryCounts(
            fillers=count_fillers(fillers, "item"),
            verb_fillers=count_fillers(of_verb, "verb"),
            cases=_cases(of_verb),
            totals=count_fillers(of_all_verbs),
        )
        return counts, candidates(shard, found, table.rules.examples)

    def shard_counts() -> Iterator[_EntryCounts]:
        for counts, own_candidates in table.map(survey, "Counting fillers", verbs):
            sample.add(own_candidates)
            yield counts

    counts = sum_tables(shard_counts())
    totals = counts.totals if totals is None else totals
    fillers = typical_fillers(counts.fillers, totals, "item")
    typical = fillers.select(FILLER_KEY.sort()).to_series()
    examples = examples_of(table, sample.result(), partial(finder.fillers_shown, typical))
    return Entries(
        patterns=items.patterns,
        items=items.items,
        forms=items.forms,
        fillers=fillers,
        verb_fillers=typical_fillers(counts.verb_fillers, totals, "verb"),
        cases=counts.cases,
        examples=_by_item(examples, items.forms),
        inventory=table.inventory,
    )


def _cases(arguments: pl.DataFrame) -> pl.DataFrame:
    with_case = arguments.filter(pl.col("relation").is_in(["nsubj", "obj"]), pl.col("case") != "", ~pl.col("recast"))
    return with_case.group_by("verb", "relation", pl.col("case").str.to_lowercase()).agg(count=pl.len().cast(pl.Int64))


def _rows_for(clauses: pl.DataFrame, table: pl.DataFrame) -> Rows:
    """Return how many rows a table has for each of these clauses."""
    own = clauses["clause"].to_numpy()
    return np.bincount(table["clause"].to_numpy(), minlength=own.max(initial=0) + 1)[own]


def _by_item(examples: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """Let a pattern's forms take turns, so that "give (sb) sth" is shown both with and without "sb"."""
    owners = forms.select("item", form=pl.col("form").cast(pl.Int64))
    examples = examples.rename({"item": "form"}).join(owners, on="form").sort("item", "rank", "form")
    examples = examples.unique(["item", "text"], keep="first", maintain_order=True)
    examples = examples.with_columns(rank=pl.int_range(1, pl.len() + 1).over("item"))
    return examples.filter(pl.col("rank") <= KEPT).drop("form")


@dataclass(frozen=True)
class _Finder:
    """`frames`: verb, frame, form, item, and whether that `is_passive`. `slots`: form, slot.

    A form's `size` is the number of slots that an example should show.
    """

    frames: pl.DataFrame
    slots: pl.DataFrame

    @classmethod
    def of(cls, items: Items) -> "_Finder":
        forms = items.forms.join(items.items.select("item", "is_passive"), on="item")
        slots = forms.select("form", "is_passive", slot="slots").explode("slot")
        is_hidden = (pl.col("slot") == number_of(NO_SUBJECT)) | (
            (pl.col("slot") == number_of(SUBJECT)) & pl.col("is_passive")
        )
        sizes = slots.group_by("form").agg(size=(~is_hidden).sum().cast(pl.Int64))
        described = forms.select("clique", "form", "item", "is_passive").join(sizes, on="form")
        return cls(items.frames.join(described, on="clique").drop("clique"), slots.select("form", "slot"))

    def find(self, shard: ShardClauses) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the arguments in each item's slots, and each form's clauses as `candidates` takes them."""
        clauses = shard.clauses.select("clause", "verb", "frame", "recast", "clear", "firm")
        found = clauses.join(self.frames, on=["verb", "frame"])
        arguments = shard.arguments.select("clause", "slot", "lemma", "upos", "stranded")
        inside = found.select("clause", "form", "item").join(arguments, on="clause")
        inside = inside.join(self.slots, on=["form", "slot"], how="semi")
        shown = inside.remove("stranded").filter(pl.struct("clause", "slot").hash().is_first_distinct())
        found = found.with_columns(shown=_rows_for(found, shown), arguments=_rows_for(found, arguments))
        # An argument too many makes as poor an example as an argument too few.
        too_few = (pl.col("size") - pl.col("shown")).clip(0)
        too_many = pl.col("arguments") - pl.col("shown")
        other_voice = pl.col("recast") != pl.col("is_passive")
        missing = too_few + too_many + OTHER_VOICE * other_voice + IN_DOUBT * ~(pl.col("clear") & pl.col("firm"))
        return inside, found.select("clause", item="form", missing=missing)

    def fillers_shown(self, typical: pl.Series, shard: ShardClauses, chosen: pl.DataFrame) -> pl.DataFrame:
        """`typical` has the sorted FILLER_KEY of each typical filler. A join would hash them all for every shard."""
        clauses = shard.clauses.select("clause", "verb", "frame").join(self.frames, on=["verb", "frame"])
        arguments = shard.arguments.select("clause", "id", "slot", filler=pl.col("lemma").str.to_lowercase())
        inside = clauses.join(arguments, on="clause").join(self.slots, on=["form", "slot"], how="semi")
        keys = inside.select(FILLER_KEY).to_series()
        is_typical = typical.search_sorted(keys, "left") < typical.search_sorted(keys, "right")
        return inside.select("clause", "id", "slot", typical=is_typical, item="form")
