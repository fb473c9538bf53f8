"""Features that measure a use against the corpus's own habits, and so mean the same in any language.

Finnish obliques stand after the verb and Japanese ones before it, and a large corpus makes every slot look choosier
than a small one. So a slot's place is measured against that of objects, and other figures against those of the corpus's
other obliques. The nouns and slots of time and place are found here too.
"""

import numpy as np
import polars as pl

from asc.caching import cached_property
from asc.constructions.arguments.statistics import Features, Numbers, Statistics, total
from asc.constructions.arguments.uses import UseCounts
from asc.constructions.slots import as_field
from asc.constructions.typology.adverbials import Found, found_adverbials
from asc.constructions.typology.word_order import IS_PRONOUN, object_likeness
from asc.corpus.column import Mask
from asc.rules import Rules

COUNT = pl.col("count")
IS_OBLIQUE = pl.col("relation") == "obl"
IS_BARE = pl.col("adposition") == ""
# So many imagined uses at the corpus's mean are added to a slot's own.
MEAN_PRIOR = 5
# With this many obliques in the corpus, a difference from their mean counts for half.
FEW_OBLIQUES = 30
# An adposition of more letters than this is simply long.
LONG = 8

MEANINGS = {
    "slot_like_object": "the slot {stands|does not stand} where objects do",
    "verb_slot_like_object": "the slot {stands|does not stand} where objects do",
    "slot_pronouns": "the slot {often|seldom} holds a pronoun",
    "verb_slot_pronouns": "the slot {often|seldom} holds a pronoun",
    "relative_selectivity": "the slot goes with {particular verbs|any verb}",
    "relative_share": "it is a {main|minor} slot of this verb",
    "relative_core": "its fillers are {often|seldom} subjects or objects elsewhere",
    "marker_length": "its adposition is {long|short}",
    "unmarked_slot": "it has {no|a} case or adposition that a verb could govern",
    "found_time": "it {expresses|does not express} time",
    "found_place": "it {expresses|does not express} place",
}


class Relative:
    """Every array has an item for each of the uses that the `statistics` are of."""

    def __init__(self, statistics: Statistics, counts: UseCounts, rules: Rules) -> None:
        self.statistics = statistics
        self.counts = counts
        self.rules = rules
        self.uses = statistics.uses

    def features(self) -> Features:
        yield from self._places()
        yield "relative_selectivity", self._standardised(self.statistics.selectivity)
        yield "relative_share", self._standardised(self.statistics.slot_share)
        yield "relative_core", self._standardised(self.statistics.verb_slot_core)
        yield "marker_length", self._marker_length()
        yield "unmarked_slot", self._unmarked()
        found = self.adverbials
        is_unlisted = (self.statistics.kind == 0) & self.statistics.of_slot(IS_OBLIQUE)
        is_time = self._has("filler", found.time_nouns) | self._has("slot", found.time_slots)
        yield "found_time", (is_time & is_unlisted).astype(np.float32)
        yield "found_place", (self._has("slot", found.place_slots) & is_unlisted).astype(np.float32)

    @cached_property
    def adverbials(self) -> Found:
        uses = self.uses.with_columns(
            core=self.statistics.core_share,
            attraction=self.statistics.attraction,
            bare=self.statistics.of_slot(IS_BARE),
            oblique=self.statistics.of_slot(IS_OBLIQUE),
        )
        return found_adverbials(uses.lazy().filter("oblique"), self.rules.adverbials)

    def time_nouns(self) -> pl.Series:
        """Return the fillers that the corpus shows to be times, where the rules have put no word in that class."""
        has_list = any(condition.lemma for condition in self.rules.arguments.classes.get("time", ()))
        found = self.adverbials.time_nouns
        return found.clear() if has_list else found

    def _has(self, column: str, values: pl.Series) -> Mask:
        return self.uses[column].is_in(values.implode()).to_numpy()

    def _standardised(self, values: Numbers) -> Numbers:
        """Return how many standard deviations each value is over the mean of its family's dependents."""
        count = self.statistics.count
        dependents = total(count, self.statistics.family)
        deviation = values - self.statistics.family_mean(count * values)
        spread = np.sqrt(self.statistics.family_mean(count * deviation**2))
        return np.asarray(deviation / (spread + 0.01) * dependents / (dependents + FEW_OBLIQUES), np.float32)

    def _places(self) -> Features:
        """An argument stands where objects do. Like them it may be a pronoun, which a time or a manner seldom is."""
        places = self.counts.places
        obliques = places.join(self.counts.slots.filter(relation="obl"), on="slot", how="semi")
        likeness = object_likeness(self.counts.objects(), obliques)
        sums = places.group_by("verb", "slot").agg(
            like_object=(COUNT * pl.col("place").replace_strict(likeness, default=0, return_dtype=pl.Float32)).sum(),
            pronouns=COUNT.filter(IS_PRONOUN).sum(),
        )
        statistics = self.statistics
        sums = statistics.verb_slots.join(sums, on=["verb", "slot"], how="left", maintain_order="left")
        for name in ("like_object", "pronouns"):
            # Each use takes its share of what its verb and slot have.
            of_verb_slot = sums[name].fill_null(0).cast(pl.Float32).to_numpy()[statistics.verb_slot]
            own = of_verb_slot * statistics.count / statistics.with_verb
            usual = statistics.family_mean(own)
            of_slot = (total(own, statistics.slot) + MEAN_PRIOR * usual) / (statistics.in_slot + MEAN_PRIOR)
            yield f"slot_{name}", self._standardised(of_slot)
            yield f"verb_slot_{name}", statistics.verb_slot_mean(own, of_slot) - usual

    def _unmarked(self) -> Numbers:
        """An oblique with no case or adposition to govern is a time or a measure, as in "wait a year".

        It counts for nothing in a corpus where no oblique shows either.
        """
        cases = ["", *map(as_field, self.rules.cases.structural)]
        unmarked = self.statistics.of_slot(pl.col("case").is_in(cases) & IS_BARE).astype(np.float32)
        usual = self.statistics.family_mean(self.statistics.count * unmarked)
        return np.asarray(unmarked - usual, np.float32)

    def _marker_length(self) -> Numbers:
        """The adpositions that verbs govern are worn short, as "of" is beside "despite". A bare case has none."""
        letters = self.statistics.of_slot(pl.col("adposition").str.len_chars().clip(0, LONG).cast(pl.Float32))
        return np.log1p(letters)
