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
        self.uses = sorted_uses.verb.uses
        # Those of "take off" are sorted with "take", but count for an entry of their own.
        self.rows = sorted_uses.rows.filter(lexeme=verb)
        senses = pl.DataFrame({"sense": sorted_uses.senses})
        probabilities = self.rows["probabilities"].to_numpy().ravel().astype(np.float64)
        uses = self.rows.select("use", "shard", "clause", "status")
        self.known = uses.join(senses, how="cross", maintain_order="left_right").with_columns(probability=probabilities)
        self.priors = self.known.group_by("sense").agg(prior=PROBABILITY.mean().clip(1e-6)).sort("sense")

    def in_shard(self, shard: ShardClauses) -> pl.DataFrame:
        """Return clause, sense and probability for the verb's clauses."""
        known = self.known.filter(shard=shard.number).select("clause", "sense", "probability")
        others = shard.clauses.filter("counted", verb=self.verb).join(known, on="clause", how="anti")
        return known if others.is_empty() else pl.concat([known, self._guessed(shard, others)])

    @cached_property
    def _weights(self) -> pl.DataFrame:
        """Feature, sense and `weight`: the log of how many times likelier the feature makes the sense."""
        features = _features(self.rows.drop_nulls("frame"), self.uses.dependents.filter("argument"), "use")
        sums = features.join(self.known, on="use").group_by("feature", "sense").agg(PROBABILITY.sum(), uses=pl.len())
        share = (PROBABILITY + SMOOTHING * pl.col("prior")) / (pl.col("uses") + SMOOTHING)
        return sums.join(self.priors, on="sense").select("feature", "sense", weight=(share / pl.col("prior")).log())

    def _guessed(self, shard: ShardClauses, clauses: pl.DataFrame) -> pl.DataFrame:
        evidence = _features(clauses, shard.arguments, "clause").join(self._weights, on="feature")
        evidence = evidence.group_by("clause", "sense").agg(pl.col("weight").sum())
        pairs = clauses.select("clause").join(self.priors, how="cross")
        pairs = pairs.join(evidence, on=["clause", "sense"], how="left")
        odds = pl.col("prior") * pl.col("weight").fill_null(0).exp()
        # Rounding keeps the order of a sum from deciding a tie.
        return pairs.select("clause", "sense", probability=(odds / odds.sum().over("clause")).round(6))


def _features(clauses: pl.DataFrame, arguments: pl.DataFrame, key: str) -> pl.DataFrame:
    """Return `key` and feature for each clause's frame, and for each of its fillers in its slot."""
    frames = clauses.select(key, feature=pl.col("frame").cast(pl.String))
    filler = pl.format("{} {}", "member", pl.col("lemma").str.to_lowercase())
    fillers = arguments.join(clauses, on=key, how="semi").select(key, feature=filler)
    return pl.concat([frames, fillers]).drop_nulls()


def divided(
    assigned: Assigned, shard: ShardClauses, verbs: Sequence[Likelihoods], senses: Mapping[int, str]
) -> Assigned:
    """Leave each clause to the items of its likeliest sense, among those that have it. `senses` are by item.

    A clause is `firm` only if it is clearly of its item's sense. It `is_doubtful`, and so no example, if it was divided
    without being that, or if it is clearly of another sense.
    """
    likelihoods = pl.concat(verb.in_shard(shard) for verb in verbs)
    best = PROBABILITY.max().over("clause")
    runner_up = PROBABILITY.top_k(2).min().over("clause")
    best_other = pl.when(best == PROBABILITY).then(runner_up).otherwise(best)
    likelihoods = likelihoods.with_columns(lead=PROBABILITY - best_other)

    sense = pl.col("item").replace_strict(senses, default=None, return_dtype=pl.String)
    found = assigned.found.with_columns(sense=sense)
    found = found.join(likelihoods, on=["clause", "sense"], how="left", maintain_order="left")
    rivals = found.drop_nulls("probability").sort(-PROBABILITY, "sense")
    lost = rivals.filter(pl.col("sense") != pl.col("sense").first().over("clause"))

    lead = pl.col("lead").fill_null(1)
    was_divided = pl.col("clause").is_in(lost["clause"].implode())
    is_doubtful = (was_divided & (lead < CLEAR_LEAD)) | (lead <= -CLEAR_LEAD)
    found = found.with_columns(is_doubtful=is_doubtful, firm=pl.col("firm") & (lead >= CLEAR_LEAD))
    found = found.drop("sense", "probability", "lead")
    kept = (table.join(lost, on=["clause", "item"], how="anti") for table in (found, assigned.inside))
    return Assigned(*kept)
