"""Dividing the clauses of a pattern that several senses have.

"She works for Enron" and "Monday works for me" both have the pattern "work for sb/sth". Where two senses with seeds
each have a copy of it, a clause counts for the copy whose sense is the likelier. A pattern that is in only one sense
keeps all its clauses, since an editor has said that it means that.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from asc.caching import cached_property
from asc.constructions.table.shard_clauses import ShardClauses
from asc.entries.items import Assigned
from asc.lexicon.evidence.sorting import Sorted

PROBABILITY = pl.col("probability")
PRIOR = pl.col("prior")
PAIR = ("clause", "sense")
# A clause is clearly of a sense whose probability is so far ahead of every other's.
CLEAR_LEAD = 0.2
# A frame or a filler is taken to have so many average uses besides its own.
SMOOTHING = 1.0


class Likelihoods:
    """How likely each sense is for each clause of one verb.

    The clauses outside a sample have no vectors. They are judged by their frames and fillers, with a naive Bayes
    classifier that has learnt from the sorted sample.
    """

    def __init__(self, verb: str, sorted_uses: Sorted) -> None:
        self.verb = verb
        self.sorted_uses = sorted_uses
        # Those of "take off" are sorted with "take", but count for an entry of their own.
        self.rows = sorted_uses.rows.filter(lexeme=verb)
        senses = pl.DataFrame({"sense": sorted_uses.senses})
        probabilities = self.rows["probabilities"].to_numpy().ravel().astype(np.float64)
        uses = self.rows.select("use", "shard", "clause", "status")
        pairs = uses.join(senses, how="cross", maintain_order="left_right")
        self.known = pairs.with_columns(probability=probabilities)
        # A prior of 0 would have no logarithm.
        prior = PROBABILITY.mean().clip(1e-6)
        self.priors = self.known.group_by("sense").agg(prior=prior).sort("sense")

    def in_shard(self, shard: ShardClauses) -> pl.DataFrame:
        """Return clause, sense and probability for the verb's clauses."""
        known = self.known.filter(shard=shard.number).select("clause", "sense", "probability")
        clauses = shard.clauses.filter("counted", verb=self.verb)
        others = clauses.join(known, on="clause", how="anti")
        if others.is_empty():
            return known
        return pl.concat([known, self._guessed(shard, others)])

    @cached_property
    def _weights(self) -> pl.DataFrame:
        """Feature, sense and `weight`: the log of how many times likelier the feature makes the sense."""
        counted = self.rows.drop_nulls("frame")
        arguments = self.sorted_uses.verb.uses.dependents.filter("argument")
        features = _features(counted, arguments, "use").join(self.known, on="use")
        sums = features.group_by("feature", "sense").agg(PROBABILITY.sum(), uses=pl.len())
        sums = sums.join(self.priors, on="sense")

        in_sense = PROBABILITY + SMOOTHING * PRIOR
        share = in_sense / (pl.col("uses") + SMOOTHING)
        return sums.select("feature", "sense", weight=(share / PRIOR).log())

    def _guessed(self, shard: ShardClauses, clauses: pl.DataFrame) -> pl.DataFrame:
        features = _features(clauses, shard.arguments, "clause")
        weights = features.join(self._weights, on="feature")
        evidence = weights.group_by(PAIR).agg(pl.col("weight").sum())
        pairs = clauses.select("clause").join(self.priors, how="cross")
        pairs = pairs.join(evidence, on=PAIR, how="left")

        odds = PRIOR * pl.col("weight").fill_null(0).exp()
        probability = odds / odds.sum().over("clause")
        # Rounding keeps the order of a sum from deciding a tie.
        return pairs.select(*PAIR, probability=probability.round(6))


def _features(clauses: pl.DataFrame, arguments: pl.DataFrame, key: str) -> pl.DataFrame:
    """Return `key` and feature for each clause's frame, and for each of its fillers in its slot."""
    frames = clauses.select(key, feature=pl.col("frame").cast(pl.String))
    own_arguments = arguments.join(clauses, on=key, how="semi")
    lemma = pl.col("lemma").str.to_lowercase()
    fillers = own_arguments.select(key, feature=pl.format("{} {}", "member", lemma))
    return pl.concat([frames, fillers]).drop_nulls()


def divided(
    assigned: Assigned, shard: ShardClauses, verbs: Sequence[Likelihoods], senses: Mapping[int, str]
) -> Assigned:
    """Leave each clause to the items of its likeliest sense, among those that have it. `senses` are by item.

    A clause is `firm` only if it is clearly of its item's sense. It `is_doubtful`, and so no example, if it was divided
    without being that, or if it is clearly of another sense.
    """
    likelihoods = pl.concat(verb.in_shard(shard) for verb in verbs)
    sense = pl.col("item").replace_strict(senses, default=None, return_dtype=pl.String)
    found = assigned.found.with_columns(sense=sense)
    found = found.join(_with_leads(likelihoods), on=PAIR, how="left", maintain_order="left")
    lost = _lost(found)

    # An item in no sense, or in one without seeds, has no rival.
    lead = pl.col("lead").fill_null(1)
    is_clear = lead >= CLEAR_LEAD
    is_of_another = lead <= -CLEAR_LEAD
    was_divided = pl.col("clause").is_in(lost["clause"].implode())
    is_doubtful = is_of_another | (was_divided & ~is_clear)
    found = found.with_columns(is_doubtful=is_doubtful, firm=pl.col("firm") & is_clear)
    found = found.drop("sense", "probability", "lead")
    return Assigned(found, assigned.inside).without(lost)


def _with_leads(likelihoods: pl.DataFrame) -> pl.DataFrame:
    """Add each sense's `lead` over the likeliest other one. With 0.7 against 0.3, the leads are 0.4 and -0.4."""
    best = PROBABILITY.max().over("clause")
    runner_up = PROBABILITY.top_k(2).min().over("clause")
    best_other = pl.when(best == PROBABILITY).then(runner_up).otherwise(best)
    return likelihoods.with_columns(lead=PROBABILITY - best_other)


def _lost(found: pl.DataFrame) -> pl.DataFrame:
    """Return the rows whose clause an item of a likelier sense has too."""
    rivals = found.drop_nulls("probability").sort(-PROBABILITY, "sense")
    winner = pl.col("sense").first().over("clause")
    return rivals.filter(pl.col("sense") != winner)
