"""Typical adjuncts: those that a verb attracts far more than other verbs do, as "sleep" does "soundly".

An oblique goes by its slot. An adverb goes by its lemma, since `advmod` alone tells a learner nothing.
"""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, NamedTuple

import polars as pl

from asc.association import SIGNIFICANT, log_likelihood, log_ratio
from asc.constructions.selection import choose_verbs, with_pos_column
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import Sums
from asc.defaults import MIN_CLAUSES
from asc.entries.fillers import count_fillers

COUNT = pl.col("count")
CLAUSES = pl.col("clauses")
IS_ACTIVE = pl.col("counted") & ~pl.col("recast")
IS_ADVERB = pl.col("relation") == "advmod"


class Background(NamedTuple):
    """What all verbs have, against which one verb's adjuncts and fillers stand out.

    verbs     predicate, and its active `clauses`
    adjuncts  predicate, slot, word, is_adverb, and the clauses that have it as an adjunct (count) or as `arguments`
    fillers   slot, lemma, count
    """

    verbs: Annotated[pl.DataFrame, Sums("clauses")]
    adjuncts: Annotated[pl.DataFrame, Sums("count", "arguments")]
    fillers: Annotated[pl.DataFrame, Sums("count")]


def background(table: ClauseTable) -> Background:
    return table.corpus.cached("background", Background, partial(table.sum, _count, "Counting adjuncts and fillers"))


def find_adjuncts(corpus: Corpus, verbs: Iterable[str] = (), min_clauses: int = MIN_CLAUSES) -> pl.DataFrame:
    """Return verb, pos, slot, word, count, clauses, share, log_ratio and g2, each verb's strongest adjunct first."""
    table = ClauseTable(corpus)
    counts = background(table)
    chosen = choose_verbs(corpus, counts.verbs.rename({"predicate": "verb"}), verbs, min_clauses)
    typical = typical_adjuncts(table, counts).filter(pl.col("verb").is_in(chosen.cast(pl.String).implode()))
    return with_pos_column(typical, corpus.rules)


def typical_adjuncts(table: ClauseTable, counts: Background) -> pl.DataFrame:
    """Return the typical adjuncts of all verbs."""
    limits = table.rules.adjuncts
    all_clauses = pl.lit(counts.verbs["clauses"].sum())
    found = counts.adjuncts.with_columns(total=COUNT.sum().over("slot", "word")).join(counts.verbs, on="predicate")
    is_common = COUNT >= pl.max_horizontal(limits.at_least, limits.share * CLAUSES)
    # Where the slot is mostly the verb's argument, the rest are likelier misjudged than typical.
    is_mostly_adjunct = COUNT >= pl.col("arguments")
    has_name = ~pl.col("is_adverb") | (pl.col("word") != "")
    cells = (COUNT, CLAUSES, pl.col("total"), all_clauses)
    found = found.filter(is_common, is_mostly_adjunct, has_name)
    found = found.with_columns(log_ratio=log_ratio(*cells), g2=log_likelihood(*cells))
    typical = found.filter(pl.col("log_ratio") >= limits.log_ratio, pl.col("g2") >= SIGNIFICANT)
    typical = typical.select(
        verb=pl.col("predicate").cast(pl.String),
        slot=table.inventory.text("slot"),
        word="word",
        count="count",
        clauses="clauses",
        share=(COUNT / CLAUSES).round(4),
        log_ratio=pl.col("log_ratio").round(2),
        g2=pl.col("g2").round(2),
    )
    return typical.sort("verb", -pl.col("g2"), "slot", "word")


def _count(shard: ShardClauses) -> Background:
    judged = shard.dependents.filter(pl.col("score").is_finite(), IS_ACTIVE)
    word = pl.when(IS_ADVERB, ~pl.col("question_word")).then("lemma").otherwise(pl.lit("")).str.to_lowercase()
    is_argument = (pl.col("score") > 0) | pl.col("fixed")
    in_clauses = judged.select(
        "clause", "predicate", slot="plain", word=word, is_adverb=IS_ADVERB, argument=is_argument
    )
    argument = pl.col("argument").cast(pl.Int64)
    grouped = in_clauses.unique().group_by("predicate", "slot", "word", "is_adverb")
    return Background(
        verbs=shard.clauses.filter(IS_ACTIVE).group_by("predicate").agg(clauses=pl.len().cast(pl.Int64)),
        adjuncts=grouped.agg(count=(1 - argument).sum(), arguments=argument.sum()),
        fillers=count_fillers(shard.arguments),
    )
