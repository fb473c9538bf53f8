"""Argument or adjunct: a logistic regression whose weights are in the rules.

A dependent's score is in log odds, and above 0 it is an argument. It is the sum of what the treebank has `given`, what
its clause's cues say, and what the corpus says of its use. The last is worked out once for each use.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.arguments.attraction import governed_scores
from asc.constructions.arguments.features import UseFeatures
from asc.constructions.arguments.leanings import with_leanings
from asc.constructions.arguments.statistics import Numbers
from asc.constructions.arguments.uses import UseCounts
from asc.constructions.notation import Choice
from asc.constructions.refined.ellipsis import transitive_verbs
from asc.constructions.refined.expressions import fixed_uses
from asc.constructions.refined.voice import agent_slots, ditransitive_verbs, verbs_with_addressee, verbs_with_object
from asc.constructions.table.reading import Grounds, Reading
from asc.corpus.column import Column, Hashes, Mask, Rows
from asc.memory import give_back
from asc.rules import Rules, Weights


class Model(NamedTuple):
    """The sorted `keys` of the judged uses with their `scores`, and those of the `fixed` ones, the commonest first.

    `same` has each variant with the slot that it counts as. The rest are what ellipsis and voice need to
    know: the agent's slot, and some classes of verbs.
    """

    keys: Hashes
    scores: Numbers
    fixed: Hashes
    same: pl.DataFrame
    agent_slots: Hashes
    transitive: pl.Series
    with_object: pl.Series
    with_addressee: pl.Series
    ditransitive: pl.Series


def weight_sets(names: Column, rules: Rules) -> Rows:
    """Return for each name the place of its weights in the rules."""
    places = {weights.relation: at for at, weights in enumerate(rules.weights)}
    return np.array([places.get(name, 0) for name in names.values], np.intp)[names.codes]


def weighed(features: Iterable[tuple[str, NDArray[np.floating] | Mask]], sets: Rows, rules: Rules) -> Numbers:
    """Return what these features add to the scores."""
    score = np.zeros(len(sets), np.float32)
    for name, values in features:
        weights = np.array([one.features.get(name, 0) for one in rules.weights], np.float32)
        score += weights.take(sets) * values
    return score


def slot_biases(weights: Weights) -> dict[int, float]:
    return {Choice.parse(slot).number: bias for slot, bias in weights.slots.items()}


def biases(slots: pl.Series, sets: Rows, rules: Rules) -> Numbers:
    """Return what the relation and the slot alone add to the scores."""
    score = np.zeros(len(sets), np.float32)
    for at, weights in enumerate(rules.weights):
        own = np.flatnonzero(sets == at)
        of_slot = slots.gather(own).replace_strict(slot_biases(weights), default=0, return_dtype=pl.Float64)
        score[own] = weights.bias + of_slot.to_numpy()
    return score


def _weighed_uses(counts: UseCounts, rules: Rules) -> tuple[Hashes, Numbers, pl.Series]:
    """Return the keys of verbs' uses with their scores, and the nouns of time that were found on the way."""
    features = UseFeatures(counts, rules)
    slots = features.statistics.slots
    sets = weight_sets(Column.encode(slots["weights"]), rules)
    of_use = features.statistics.slot
    by_weights = weighed(features, sets[of_use], rules) + biases(slots["slot"], sets, rules)[of_use]
    scores = with_leanings(by_weights, features.statistics, counts, rules)
    return features.uses["key"].to_numpy(), scores, features.relative.time_nouns()


def build_model(counts: UseCounts, rules: Rules) -> Model:
    """Score every use in the corpus, and find the fixed ones."""
    if rules.heads_are_verbs:
        keys, scores, time_nouns = _weighed_uses(counts, rules)
        give_back()
        fixed = fixed_uses(counts, time_nouns, rules)
    else:
        uses, scores = governed_scores(counts, rules)
        keys = uses["key"].to_numpy()
        fixed = counts.uses.clear()
    order = np.argsort(keys)
    return Model(
        keys=keys[order],
        scores=scores[order],
        fixed=fixed.sort("fixable", "filler", "key", descending=True)["key"].to_numpy(),
        same=counts.slots.select("variant", "slot"),
        agent_slots=agent_slots(counts, rules),
        transitive=transitive_verbs(counts.verbs, rules),
        with_object=verbs_with_object(counts.verbs, rules),
        ditransitive=ditransitive_verbs(counts.verbs),
        with_addressee=verbs_with_addressee(counts.verbs),
    )


def dependent_scores(reading: Reading, grounds: Grounds, model: Model, rules: Rules) -> Numbers:
    """Return the score of each of a shard's dependents. It is infinite where the rules leave nothing to judge."""
    scores = reading.dependents["given"].to_numpy(writable=True).copy()
    scored = np.flatnonzero(np.isfinite(scores))
    slot = reading.dependents["slot"].to_numpy()[scored]
    sets = weight_sets(Column(slot, reading.slots["weights"]), rules)
    scores[scored] += weighed(((cue.name, cue.to_numpy()) for cue in grounds.cues), sets, rules)
    if len(scored):
        # The uses that are only fixable have no score, and no scored dependent has one of those.
        places = np.searchsorted(model.keys, grounds.uses["key"].to_numpy())
        of_uses = model.scores.take(places, mode="clip")
        scores[scored] += of_uses[reading.dependents["use"].to_numpy()[scored]]
    return scores
