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

from asc.constructions.inventory import NUMBER
from asc.constructions.notation import VERB, Choice
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import Rows
from asc.corpus.engine.merging import RunningSum, Sums, sum_tables, summed
from asc.entries.examples import KEPT, Best
from asc.entries.fillers import count_fillers, typical_fillers
from asc.entries.items import Finder
from asc.entries.labels import is_nominal
from asc.entries.sampling import candidates, examples_of, sample_size
from asc.rules.method import Types
from asc.slot_types.lemmas import with_types
from asc.slot_types.slots import narrow_slots, slot_types

# A dependent that narrowly failed as an argument makes an example look like another pattern's, and so does one that
# narrowly passed. It counts as this part of a slot too many.
IN_DOUBT = 0.5
# An active clause under the label "be based on" counts as so many.
OTHER_VOICE = 2
FILLER_KEY = pl.struct("item", "slot", "filler").hash()


@dataclass(frozen=True)
class Entries:
    """What a corpus has for some `Items`. Slots are numbers.

    counts         item, and its clauses: their `count`, those that are `passive`, those that are `shared` with another
                   item, and those that it is the `first` to have
    fillers        item, slot, lemma, count, log_dice
    types          item, slot, type, count, share, words; empty without a table of types
    narrow         item, slot, side: the slots whose label is "sb", "sth" or "some place"; likewise
    verb_fillers   the fillers by verb and not by item, over all its clauses; empty but for a profile
    cases          verb, relation (nsubj or obj), case, count; likewise
    examples       item, rank, score, sent_id, text, spans
    """

    counts: pl.DataFrame
    fillers: pl.DataFrame
    types: pl.DataFrame
    narrow: pl.DataFrame
    verb_fillers: pl.DataFrame
    cases: pl.DataFrame
    examples: pl.DataFrame


class _EntryCounts(NamedTuple):
    clauses: Annotated[pl.DataFrame, Sums("count", "passive", "shared", "first")]
    verb_fillers: Annotated[pl.DataFrame, Sums("count")]
    cases: Annotated[pl.DataFrame, Sums("count")]
    totals: Annotated[pl.DataFrame, Sums("count")]


def gather_entries(
    table: ClauseTable,
    finder: Finder,
    verbs: pl.Series | None = None,
    totals: pl.DataFrame | None = None,
    types: pl.DataFrame | None = None,
    with_examples: bool = True,
) -> Entries:
    """Return the counts, fillers and examples of the finder's items.

    For a few `verbs`, bring the `totals` of all verbs' fillers. Only their own clauses are then looked at, and they
    also get what spans the patterns. A lexicon needs nearly all clauses anyway, so its totals are counted on the way.
    Given the corpus's table of `types`, the slots get theirs.
    """
    is_profile = totals is not None
    sample = Best(sample_size(table) if with_examples else 0)
    # These grow with the corpus, so they are summed up for some items at a time.
    all_fillers = RunningSum(Sums("count"), together="item")

    def survey(shard: ShardClauses) -> tuple[_EntryCounts, pl.DataFrame, pl.DataFrame]:
        found, inside = finder.assign(shard)
        of_verb = shard.arguments if is_profile else shard.arguments.clear()
        of_all_verbs = shard.arguments.clear() if is_profile else shard.arguments
        counts = _EntryCounts(
            clauses=_count_clauses(found),
            verb_fillers=count_fillers(of_verb, "verb"),
            cases=_cases(of_verb),
            totals=count_fillers(of_all_verbs),
        )
        fillers = count_fillers(with_types(inside, types), "item", "type", "is_person")
        exemplary = shortcomings(shard, finder.exemplary(found), inside)
        return counts, fillers, candidates(shard, exemplary, table.rules.examples)

    def shard_counts() -> Iterator[_EntryCounts]:
        for counts, own_fillers, own_candidates in table.map(survey, "Counting fillers", verbs):
            all_fillers.add(own_fillers)
            sample.add(own_candidates)
            yield counts

    counts = sum_tables(shard_counts())
    totals = counts.totals if totals is None else totals
    parts = [_summed_up(part, totals, finder, types, table.rules.types) for part in all_fillers.parts()]
    fillers, of_slots, type_counts = map(pl.concat, zip(*parts, strict=True))
    typical = fillers.select(FILLER_KEY.sort()).to_series()
    examples = examples_of(table, sample.result(), partial(_fillers_shown, finder, typical))
    return Entries(
        counts=counts.clauses,
        fillers=fillers,
        types=of_slots,
        narrow=narrow_slots(type_counts, finder.frames.select("item", "verb").unique(), table.rules.types),
        verb_fillers=typical_fillers(counts.verb_fillers, totals, "verb"),
        cases=counts.cases,
        examples=_by_item(examples, finder.forms),
    )


def _summed_up(
    counts: pl.DataFrame, totals: pl.DataFrame, finder: Finder, types: pl.DataFrame | None, limits: Types
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Return some items' `fillers` and `types`, and their counts by type alone, given the counts of all fillers."""
    of_all_types = summed([counts.drop("type", "is_person")], "count")
    of_nouns = _in_nominal_slots(counts.clear() if types is None else counts, finder)
    return (
        typical_fillers(of_all_types, totals, "item"),
        slot_types(of_nouns, "item", types, limits),
        summed([of_nouns.drop("lemma")], "count"),
    )


def _in_nominal_slots(fillers: pl.DataFrame, finder: Finder) -> pl.DataFrame:
    slots = fillers.select(pl.col("slot").unique()).with_columns(text=finder.slot_text)
    nominal = [slot for slot, text in slots.rows() if text != VERB and is_nominal(Choice.parse(text))]
    return fillers.filter(pl.col("slot").is_in(pl.Series(nominal, dtype=NUMBER).implode()))


def _count_clauses(found: pl.DataFrame) -> pl.DataFrame:
    clause = pl.col("clause")
    flags = found.select("item", "passive", count=True, shared=clause.is_duplicated(), first=clause.is_first_distinct())
    return flags.group_by("item").agg(pl.all().sum().cast(pl.Int64))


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


def shortcomings(shard: ShardClauses, found: pl.DataFrame, inside: pl.DataFrame) -> pl.DataFrame:
    """Return each form's clauses as `candidates` takes them, given what a `Finder` has assigned."""
    shown = inside.remove("stranded").filter(pl.struct("clause", "slot").hash().is_first_distinct())
    found = found.with_columns(shown=_rows_for(found, shown), arguments=_rows_for(found, shard.arguments))
    # An argument too many makes as poor an example as an argument too few.
    too_few = (pl.col("size") - pl.col("shown")).clip(0)
    too_many = (pl.col("arguments") - pl.col("shown")).clip(0)
    other_voice = pl.col("recast") != pl.col("is_passive")
    missing = too_few + too_many + OTHER_VOICE * other_voice + IN_DOUBT * ~(pl.col("clear") & pl.col("firm"))
    return found.select("clause", item="form", missing=missing)


def _fillers_shown(finder: Finder, typical: pl.Series, shard: ShardClauses, chosen: pl.DataFrame) -> pl.DataFrame:
    """`typical` has the sorted FILLER_KEY of each typical filler. A join would hash them all for every shard."""
    inside = finder.assign(shard).inside.with_columns(filler=pl.col("lemma").str.to_lowercase())
    keys = inside.select(FILLER_KEY).to_series()
    is_typical = typical.search_sorted(keys, "left") < typical.search_sorted(keys, "right")
    return inside.select("clause", "id", role=finder.slot_text, typical=is_typical, item="form")
