"""Dependents with all their features: one by one for `asc learn`, and summed by verb and slot for `asc explain`."""

from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl

from asc.constructions.arguments.features import UseFeatures
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.reading import Grounds
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.engine.merging import Sums
from asc.corpus.identity import named_sentences
from asc.corpus.words import Words

SLOT = ["verb", "slot"]
FILLERS = 4
COUNT = pl.len().cast(pl.Int64)
FEATURES = pl.col(pl.Float64)


class Evidence(NamedTuple):
    """Some dependents and, row for row, their features.

    `dependents` has sent_id, place, id, lemma (the verb's), slot, slot_number, relation, weights, key (its use),
    whether it is `fixed`, and `given`, the part of its score that no weight affects. One that is never an argument has
    null features, and is given minus infinity.
    """

    dependents: pl.DataFrame
    features: pl.DataFrame


def dependent_evidence(table: ClauseTable, sent_ids: pl.Series) -> Evidence:
    """Return the evidence on the dependents in these sentences that are not always arguments."""
    table.make()
    corpus = table.corpus.with_tables(lambda number: _with_cues(table.shard(number), table.grounds(number)))
    found = pl.concat(corpus.map(partial(_in_sentences, sent_ids), "Collecting evidence"))
    of_uses = UseFeatures(table.counts, table.rules)
    places = of_uses.places(found["key"])
    features = found["cues"].struct.unnest()
    for name, values in of_uses:
        features = features.with_columns(pl.Series(name, values).gather(places))
    dependents = found.drop("cues").with_columns(table.inventory.text("slot"), slot_number="slot")
    return Evidence(dependents, features)


def _with_cues(shard: ShardClauses, grounds: Grounds) -> pl.DataFrame:
    """Return the shard's dependents with their slot's weights, their use's key and their `cues`."""
    reading = shard.reading
    dependents = shard.dependents
    scored = reading.dependents["given"].is_finite()
    cue_rows = (scored.cum_sum() - 1).set(~scored, None).gather(dependents["dependent"])
    slot_rows = reading.dependents["slot"].gather(dependents["dependent"])
    return dependents.with_columns(
        reading.slots["weights"].gather(slot_rows),
        key=grounds.uses["key"].gather(dependents["use"].replace(-1, None)),
        cues=grounds.cues.cast(pl.Float64).to_struct().gather(cue_rows),
    )


def _in_sentences(sent_ids: pl.Series, words: Words) -> pl.DataFrame:
    is_named = named_sentences(words, sent_ids)[words.table["sentence"].to_numpy()]
    dependents = words.table.filter(is_named, pl.col("given") < np.inf)
    rows = words.locate(dependents["sentence"].to_numpy(), dependents["id"].to_numpy())
    own = dependents.select("relation", "weights", "key", "given", "cues", "fixed", slot="plain")
    return words.identify(rows).hstack(own).with_columns(lemma=words["lower_lemma"][words.parent[rows]].texts())


class SlotEvidence(NamedTuple):
    """For each verb or expression and each slot seen with it in counted clauses.

    slots   verb, slot, the number of `dependents`, whether they are `never` arguments, and the commonest `fillers`
    judged  verb, slot, weights, the mean `given`, and how far each feature's mean is above its mean in the corpus
    """

    slots: pl.DataFrame
    judged: pl.DataFrame


class _EvidenceSums(NamedTuple):
    """`cues` are summed by verb, slot and weights, and the `usual_cues` of all scored dependents by weights alone."""

    slots: Annotated[pl.DataFrame, Sums("dependents", "never")]
    fillers: Annotated[pl.DataFrame, Sums("count")]
    uses: Annotated[pl.DataFrame, Sums("count")]
    cues: Annotated[pl.DataFrame, Sums("count", FEATURES)]
    usual_cues: Annotated[pl.DataFrame, Sums("count", FEATURES)]


def slot_evidence(table: ClauseTable, verbs: pl.Series | None = None) -> SlotEvidence:
    """Return the evidence on all verbs, or on these."""
    sums = table.sum(partial(_evidence_sums, table), "Collecting evidence", verbs)
    commonest = sums.fillers.sort(-pl.col("count"), "filler").group_by(SLOT)
    fillers = commonest.agg(fillers=pl.col("filler").head(FILLERS).str.join(", "))
    slots = sums.slots.join(fillers, on=SLOT, how="left")
    slots = slots.with_columns(pl.col("fillers").fill_null(""), never=pl.col("never") == pl.col("dependents"))

    means = FEATURES / pl.col("count")
    judged = sums.cues.with_columns(means)
    usual = judged.select("weights").join(sums.usual_cues.with_columns(means), on="weights", maintain_order="left")
    judged = judged.with_columns(judged[cue.name] - cue for cue in usual.select(FEATURES))
    judged = judged.hstack(_use_deviations(judged, sums.uses, table)).sort("count").drop("count")
    return SlotEvidence(slots, judged)


def _evidence_sums(table: ClauseTable, shard: ShardClauses) -> _EvidenceSums:
    grounds = table.grounds(shard.number)
    # The fixed word of an expression fills no slot.
    dependents = shard.with_slots(_with_cues(shard, grounds).filter("counted", ~pl.col("fixed")))
    # An agent is a subject and needs no reasons, and the slot of an adjunct is one that no frame has.
    given = pl.when("agent").then(np.inf).otherwise("given")
    dependents = dependents.with_columns(given=given, slot=pl.coalesce("slot", "plain"))
    judged = dependents.filter(pl.col("given").is_finite())
    cues = judged.select(*SLOT, "weights", pl.col("given").cast(pl.Float64), "cues").unnest("cues")
    reading = shard.reading
    scored = reading.dependents.filter(pl.col("given").is_finite())
    all_cues = grounds.cues.cast(pl.Float64).with_columns(reading.slots["weights"].gather(scored["slot"]))
    return _EvidenceSums(
        slots=dependents.group_by(SLOT).agg(dependents=COUNT, never=(pl.col("given") == -np.inf).sum()),
        fillers=dependents.remove("stranded")
        .group_by(*SLOT, filler=pl.col("lemma").str.to_lowercase())
        .agg(count=COUNT),
        uses=judged.group_by(*SLOT, "weights", "key").agg(count=COUNT),
        cues=cues.group_by(*SLOT, "weights").agg(FEATURES.sum(), count=COUNT),
        usual_cues=all_cues.group_by("weights").agg(FEATURES.sum(), count=COUNT),
    )


def _use_deviations(judged: pl.DataFrame, seen: pl.DataFrame, table: ClauseTable) -> list[pl.Series]:
    """Return the columns of `judged` for the features that come from corpus-wide counts."""
    features = UseFeatures(table.counts, table.rules)
    uses = features.uses
    seen = seen.join(judged.select(*SLOT, "weights").with_row_index("row"), on=[*SLOT, "weights"])
    seen_uses = features.places(seen["key"]).to_numpy()
    sets = pl.Enum([weights.relation for weights in table.rules.weights])
    use_sets = uses["weights"].cast(pl.String).cast(sets).to_physical().to_numpy()
    row_sets = judged["weights"].cast(sets).to_physical().to_numpy()
    use_counts = uses["count"].to_numpy()
    set_counts = np.maximum(np.bincount(use_sets, use_counts), 1)
    columns = []
    for name, values in features:
        own = np.bincount(seen["row"].to_numpy(), values[seen_uses] * seen["count"].to_numpy(), len(judged))
        usual = np.bincount(use_sets, values * use_counts) / set_counts
        columns.append(pl.Series(name, own / judged["count"].to_numpy() - usual[row_sets]))
    return columns
