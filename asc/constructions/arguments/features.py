"""All the features of uses, in two rounds.

The first round judges each use by the corpus's counts alone, with weights of its own that are the same for all
languages. The second has those judgements as further features. So a rare "rely on luck" gains from how "rely on" fares
with its other fillers, and "on Monday" loses from how "Monday" fares with other verbs.
"""

import numpy as np
import polars as pl

from asc.constructions.arguments import cues, relative, statistics
from asc.constructions.arguments.relative import Relative
from asc.constructions.arguments.statistics import Features, Numbers, Statistics, scored_uses, total
from asc.constructions.arguments.uses import UseCounts
from asc.corpus.column import Rows
from asc.regression import logistic
from asc.rules import Rules, Weights
from asc.rules.names import FIRST_ROUND

MEANINGS = {
    "verb_slot_judged": "this verb's other uses of the slot {look|do not look} like arguments",
    "filler_judged": "its fillers {look|do not look} like arguments elsewhere",
}


def meanings(rules: Rules) -> dict[str, str]:
    """Return every feature that these rules can weigh, with what it measures."""
    classes = {name: f"it {{expresses|does not express}} {name}" for name in rules.arguments.classes}
    own = {name: f"the filler {{passes|fails}} the test '{name.replace('_', ' ')}'" for name in rules.arguments.cues}
    return cues.MEANINGS | own | statistics.MEANINGS | relative.MEANINGS | MEANINGS | classes


class UseFeatures:
    """Iterating yields each feature's name, and its values for the `uses` that the model judges."""

    def __init__(self, counts: UseCounts, rules: Rules) -> None:
        self.uses = scored_uses(counts)
        self.statistics = Statistics(self.uses, counts, rules)
        self.relative = Relative(self.statistics, counts, rules)
        sets = {weights.relation: weights for weights in rules.weights}
        self.first_round = sets.get(FIRST_ROUND, Weights(relation=FIRST_ROUND))

    def __iter__(self) -> Features:
        score = np.full(len(self.uses), self.first_round.bias, np.float32)
        for features in (self.statistics.features(), self.relative.features()):
            for name, values in features:
                score += self.first_round.features.get(name, 0) * values
                yield name, values
        chance = logistic(score)
        yield "verb_slot_judged", self._among_others(chance, self.statistics.verb_slot)
        yield "filler_judged", self._among_others(chance, self.statistics.lemma)

    def _among_others(self, chance: Numbers, group: Rows) -> Numbers:
        """Return by how much the other dependents in each use's group are likelier to be arguments than most."""
        count = self.statistics.count
        excess = chance - self.statistics.family_mean(count * chance)
        return np.asarray((total(count * excess, group) - excess) / total(count, group), np.float32)

    def places(self, keys: pl.Series) -> pl.Series:
        """Return the place of each of these uses, or null for one that is not judged."""
        own = self.uses.select("key").with_row_index("place")
        return keys.to_frame("key").join(own, on="key", how="left", maintain_order="left")["place"]
