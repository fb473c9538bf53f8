"""Examples of clauses, without scoring every clause.

The clause table knows a clause's length, whether it is a main clause, and its arguments. By those a fixed number of
each item's clauses are drawn. Only their sentences are read again, and scored by all the criteria.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from asc.constructions.notation import VERB
from asc.constructions.predicates import predicate_parts
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import mixed
from asc.corpus.identity import with_unique_ids
from asc.corpus.words import Words
from asc.entries.examples import OFFERED, Scorer, choose, shape_scores
from asc.rules.schema import Examples

# Given a shard and rows of item and clause, this returns item, clause, id, role and typical for the words in the slots.
FindFillers = Callable[[ShardClauses, pl.DataFrame], pl.DataFrame]

SHOWN = pl.Schema(
    dict.fromkeys(("occurrence", "item", "sentence", "id"), pl.Int64())
    | dict.fromkeys(("is_verb", "phrase", "typical"), pl.Boolean())
    | {"role": pl.String(), "missing": pl.Float64()}
)
LARGE_FROM = 1_000_000  # In clauses.
# These only decide which clauses are looked at. The rules then score them.
MAIN_CLAUSE = 1.0
EACH_PRONOUN = -0.5


def sample_size(table: ClauseTable) -> int:
    """Return how many of each item's clauses to score. A small corpus has few good sentences, and time for more."""
    clauses = int(table.lexemes.counts["clauses"].sum())
    return table.rules.examples.sample * max(LARGE_FROM // max(clauses, 1), 1)


def candidates(shard: ShardClauses, found: pl.DataFrame, criteria: Examples) -> pl.DataFrame:
    """Return what each clause promises, given rows of item, clause, and how many slots are `missing` or too many."""
    clauses = shard.clauses
    arguments = shard.arguments
    size = len(shard.reading.clauses)
    clause = arguments["clause"].to_numpy().astype(np.intp)
    pronouns = np.bincount(clause, (arguments["upos"] == "PRON").to_numpy(), size)
    fillers = np.zeros(size, np.uint64)
    np.add.at(fillers, clause, arguments["lemma"].hash().to_numpy())

    own = clauses["clause"].to_numpy()
    closed = clauses["closed"].to_numpy()
    length = clauses["length"].to_numpy() - closed
    promise = shape_scores(length, closed, criteria) + MAIN_CLAUSE * clauses["main"].to_numpy()
    # The adjective of "a good day" has no fillers to tell its uses apart, so its place in the sentence does.
    content = np.where(fillers[own] > 0, fillers[own], clauses["id"].to_numpy().astype(np.uint64))
    described = clauses.select("clause").with_columns(
        score=promise + EACH_PRONOUN * pronouns[own],
        # Copies of one sentence must not fill the sample.
        signature=mixed(content, length),
    )
    found = found.join(described, on="clause").sort("clause")
    score = (pl.col("score") + criteria.missing_slot * pl.col("missing")).cast(pl.Float32)
    return found.with_columns(score=score, shard=pl.lit(shard.number, pl.UInt32))


def examples_of(table: ClauseTable, sample: pl.DataFrame, find_fillers: FindFillers) -> pl.DataFrame:
    """Return the examples that `choose` gives, given the best of all shards' `candidates`."""
    corpus = table.corpus.with_tables(partial(_words_of, table, sample, find_fillers), only=True)
    return choose(table.corpus, corpus.map(partial(_offer, Scorer.of(table.corpus)), "Choosing examples"))


def sentences_of(table: ClauseTable, chosen: pl.DataFrame, find_fillers: FindFillers) -> pl.DataFrame:
    """Return item, sent_id, text and spans for each of these `candidates`, fit to be an example or not."""
    corpus = table.corpus.with_tables(partial(_words_of, table, chosen, find_fillers), only=True)
    no_scores = Scorer(pl.Series(dtype=pl.UInt64))
    sentences = pl.concat(corpus.map(partial(_offer, no_scores, most=None), "Reading the sentences"))
    return with_unique_ids(table.corpus, sentences).select("item", "sent_id", "text", "spans").sort("item")


def _words_of(table: ClauseTable, sample: pl.DataFrame, find_fillers: FindFillers, number: int) -> pl.DataFrame:
    """Return a row for each word that a shard's sampled clauses show: their verbs, fixed words and fillers."""
    chosen = sample.filter(shard=number).select("item", "clause", "missing").sort("clause", "item")
    if chosen.is_empty():
        return pl.DataFrame(schema=SHOWN)
    shard = table.shard(number, pl.col("clause").is_in(chosen["clause"].implode()))
    chosen = chosen.with_row_index("occurrence").join(shard.clauses.select("clause", "sentence", "id"), on="clause")
    verbs = chosen.with_columns(role=pl.lit(VERB), phrase=False, is_verb=True)
    fixed = chosen.drop("id").join(shard.dependents.filter("fixed").select("clause", "id"), on="clause")
    fillers = chosen.drop("id").join(find_fillers(shard, chosen.select("item", "clause")), on=["item", "clause"])
    others = [
        fixed.with_columns(role=pl.lit(VERB), phrase=True),
        fillers.with_columns(phrase=True),
    ]
    shown = pl.concat([verbs, *others], how="diagonal").with_columns(pl.col("is_verb", "typical").fill_null(False))
    return shown.select(SHOWN.names()).cast(SHOWN)


def _offer(scorer: Scorer, words: Words, most: int | None = OFFERED) -> pl.DataFrame:
    words["form"]  # Both the text and the blocklist need the forms, so they are best read once, whole.
    shown = words.table
    shown = shown.with_columns(row=words.locate(shown["sentence"].to_numpy(), shown["id"].to_numpy()))
    verbs = shown.filter("is_verb")
    particles = predicate_parts(words, verbs["row"].to_numpy())
    owners = pl.DataFrame({"row": words.parent[particles], "particle": particles})
    particles_shown = verbs.join(owners, on="row").with_columns(row="particle").drop("particle")
    parts = pl.concat([shown, particles_shown]).select(
        "occurrence", "role", "phrase", "typical", first="row", last="row"
    )
    return scorer.offer(words, verbs.select("occurrence", "item", "row", "missing"), parts, most)
