"""What the whole corpus says about whether a use is an argument. No labels are involved.

An argument's slot is attracted to particular verbs, and its fillers are things that also serve as subjects and
objects. A time noun, by contrast, goes with any verb. Rates leave out the occurrence that is being judged, and
are smoothed towards the rate of all verbs, so that they mean much the same in a small corpus and a large one.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.arguments.uses import FIXABLE_SUMS, UseCounts
from asc.corpus.column import Rows, mixed, numbered
from asc.rules import Rules

Numbers = NDArray[np.floating]
Features = Iterator[tuple[str, Numbers]]

# How many imagined occurrences at the general rate are added to a verb's, a filler's and a slot's own.
# The weights were fitted with these, so they are no settings.
VERB_PRIOR = 5
FILLER_PRIOR = 4
SLOT_PRIOR = 2

MEANINGS = {
    "rate": "this verb {often|seldom} has the slot",
    "raw_rate": "this verb {often|seldom} has the slot",
    "attraction": "this verb has the slot {more|no more} than other verbs do",
    "main_slot": "it is a {main|minor} slot of this verb",
    "slot_share": "it is a {main|minor} slot of this verb",
    "verb_slot_passive": "this verb has the slot {mostly in the passive|in the active too}",
    "oblique_rate": "this verb takes {many|few} dependents of the kind",
    "class_rate": "this verb {attracts|does not attract} dependents with such a meaning",
    "class_attraction": "this verb {attracts|does not attract} dependents with such a meaning",
    "goal_attraction": "this verb {attracts|does not attract} dependents with such a meaning",
    "place_attraction": "this verb {attracts|does not attract} dependents with such a meaning",
    "slot_selectivity": "the slot goes with {particular verbs|any verb}",
    "slot_near": "the slot usually stands {close to|far from} its verb",
    "slot_fronted": "the slot is {often|seldom} fronted",
    "filler_selectivity": "its fillers go with {particular verbs|any verb}",
    "filler_tie": "its fillers {are|are not} tied to this verb",
    "filler_association": "its fillers {are|are not} tied to this verb",
    "filler_dominance": "its fillers are {few|varied}",
    "filler_habit": "its fillers {are|are not} set phrases",
    "filler_frequency": "its fillers are {common|uncommon} in this slot",
    "filler_near": "its fillers usually stand {close to|far from} their verb",
    "filler_core": "its fillers are {often|seldom} subjects or objects elsewhere",
    "verb_slot_near": "the slot usually stands {close to|far from} its verb",
    "verb_slot_fronted": "the slot is {often|seldom} fronted",
    "verb_slot_core": "its fillers are {often|seldom} subjects or objects elsewhere",
    "verb_slot_time": "with this verb the slot {often|seldom} holds a time",
    "verb_slot_object": "it {often|seldom} comes with an object",
    "verb_object": "this verb {often|seldom} takes an object",
    "verb_complement": "this verb {often|seldom} takes a clause",
    "verb_rarity": "the verb is {rare|common}",
}


def groups(*keys: NDArray[np.integer]) -> Rows:
    """Number the distinct keys, or their combinations, from 0."""
    codes, _ = numbered(mixed(*keys))
    return codes


def total(values: NDArray[np.number], group: Rows) -> Numbers:
    """Return for each row the sum of the values in its group."""
    return np.bincount(group, values).astype(np.float32)[group]


def scored_uses(counts: UseCounts) -> pl.DataFrame:
    """Return the uses that the model judges, with their slot's `weights`, and how often their filler is `core`."""
    judged = counts.described_slots().filter(pl.col("weights") != "")
    uses = counts.uses.drop(FIXABLE_SUMS).filter(pl.col("slot").is_in(judged["slot"].implode()))
    weights = judged["weights"].cast(pl.Categorical).gather(_rows_in(judged, uses["slot"]))
    core = pl.col("filler").replace_strict(counts.fillers["filler"], counts.fillers["core"], default=0)
    return uses.with_columns(weights=weights, core=core.cast(pl.UInt32))


def _rows_in(table: pl.DataFrame, values: pl.Series) -> Rows:
    """Return the row of each value in the table's column of the same name."""
    rows = values.replace_strict(table[values.name], np.arange(len(table)))
    return rows.cast(pl.Int64).to_numpy()


class Statistics:
    """Every array has an item for each use. The examples are of the use (depend, obl+on, weather)."""

    def __init__(self, uses: pl.DataFrame, counts: UseCounts, rules: Rules) -> None:
        self.uses = uses
        self.verbs = counts.verbs
        # What is true of a verb or a slot as a whole is looked up by these rows, and not copied to each use.
        self.verb = _rows_in(counts.verbs, uses["verb"])
        self.slots = counts.described_slots()
        self.slot = _rows_in(self.slots, uses["slot"])
        self.verb_slot, firsts = numbered(mixed(self.verb, self.slot))
        self.verb_slots = uses.select("verb", "slot")[firsts]
        self.lemma = groups(uses["filler"].to_numpy())
        self.slot_lemma = groups(self.lemma, self.slot)
        self.kind = uses["kind"].to_numpy()
        self.classes = {name: self.kind == number for number, name in enumerate(rules.arguments.classes, 1)}

        self.all_clauses = float(counts.verbs["clauses"].sum())
        self.clauses = self.of_verb("clauses")  # depend
        self.count = self.column("count")  # depend on weather
        self.with_verb = total(self.count, self.verb_slot)  # depend on anything
        self.with_filler = total(self.count, self.slot_lemma)  # do anything on weather
        self.with_kind = total(self.count, self.verb * (len(self.classes) + 1) + self.kind)  # depend in any place
        self.in_slot = total(self.count, self.slot)  # do anything on anything
        self.rate, self.attraction = self.rates(self.with_verb, self.in_slot)
        # Obliques are compared with obliques and adverbs with adverbs, as each have weights of their own.
        self.family = groups(self.slots["weights"].hash().to_numpy())[self.slot]
        self.verb_family = self.verb * (self.family.max(initial=0) + 1) + self.family
        self.slot_share = self.with_verb / (total(self.count, self.verb_family) + 1)
        self.selectivity = self.slot_mean(self.count * self.attraction)
        self.everywhere = total(self.count, self.lemma) + self.column("core")  # weather in any slot
        self.core_share = (self.column("core") + 0.5) / self.everywhere
        as_core = self.count * self.core_share
        self.verb_slot_core = self.verb_slot_mean(as_core, self.slot_mean(as_core))

    def features(self) -> Features:
        """Yield each feature for all uses, one at a time, so that few are in memory at once."""
        yield from self.slot_with_this_verb()
        yield from self.meaning()
        yield from self.filler()
        yield from self.usual_place()
        yield from self.verb_itself()

    def column(self, name: str) -> Numbers:
        return self.uses[name].cast(pl.Float32).to_numpy()

    def of_verb(self, name: str) -> Numbers:
        """Return one of the counts of each use's verb."""
        return self.verbs[name].cast(pl.Float32).to_numpy()[self.verb]

    def of_slot(self, expression: pl.Expr) -> NDArray[Any]:
        """Return what an expression says of each use's slot."""
        return self.slots.select(expression).to_series().to_numpy()[self.slot]

    def rates(self, own: Numbers, overall: Numbers) -> tuple[Numbers, Numbers]:
        """Return something's rate per clause with this verb, and its log ratio to the rate with the other verbs."""
        general = (overall - own + 1) / (self.all_clauses - self.clauses + VERB_PRIOR)
        rate = (own - 1 + VERB_PRIOR * general) / (self.clauses - 1 + VERB_PRIOR)
        return rate, np.log(rate / general)

    def slot_mean(self, values: Numbers) -> Numbers:
        """Return the mean in this slot with any verb, given each use's sum."""
        return total(values, self.slot) / self.in_slot

    def family_mean(self, values: Numbers) -> Numbers:
        """Return the mean among all obliques, or all adverbs, given each use's sum."""
        return total(values, self.family) / total(self.count, self.family)

    def verb_slot_mean(self, values: Numbers, prior: Numbers) -> Numbers:
        """Return the mean in this slot with this verb, drawn towards a `prior`."""
        return (total(values, self.verb_slot) + SLOT_PRIOR * prior) / (self.with_verb + SLOT_PRIOR)

    def slot_with_this_verb(self) -> Features:
        """The verb "depend" has "on" in most of its clauses, and few other obliques."""
        yield "rate", np.sqrt(self.rate)
        yield "raw_rate", self.with_verb / (self.clauses + 2)
        yield "attraction", self.attraction
        commonest = np.zeros(self.verb_family.max(initial=0) + 1, np.float32)
        np.maximum.at(commonest, self.verb_family, self.with_verb)
        yield "main_slot", self.with_verb / commonest[self.verb_family]
        yield "slot_share", self.slot_share
        passive = self.column("passive")
        usually_passive = total(passive, self.verb) / total(self.count, self.verb)
        yield "verb_slot_passive", self.verb_slot_mean(passive, usually_passive)
        family_rate, _ = self.rates(total(self.count, self.verb_family), total(self.count, self.family))
        yield "oblique_rate", np.log(family_rate)

    def meaning(self) -> Features:
        """The verb "put" attracts goals of any form, which speaks for even its rare "put it beneath the stairs"."""
        rate, attraction = self.rates(self.with_kind, total(self.count, self.kind))
        has_class = self.kind > 0
        yield "class_rate", np.sqrt(rate) * has_class
        yield "class_attraction", attraction * has_class
        for name, members in self.classes.items():
            yield name, members.astype(np.float32)
        for name in ("goal", "place"):
            yield f"{name}_attraction", attraction * self.classes.get(name, False)

    def filler(self) -> Features:
        """The phrase "on Monday" goes with any verb and "on weather" with few, and weather is often a subject too."""
        count = self.count
        others = self.with_filler - 1
        selectivity = self.selectivity
        yield "slot_selectivity", selectivity
        elsewhere = total(count * self.attraction, self.slot_lemma) - self.attraction
        own_selectivity = (elsewhere + FILLER_PRIOR * selectivity) / (others + FILLER_PRIOR)
        yield "filler_selectivity", own_selectivity - selectivity
        yield "filler_tie", (count - 1) / (self.with_filler + 1)
        expected = others * self.clauses / self.all_clauses
        yield "filler_association", np.log((count - 0.5) / (expected + 0.5))
        yield "filler_dominance", (count - 1) / (self.with_verb + 1)
        yield "filler_habit", others / (self.everywhere + 1)
        yield "filler_frequency", np.log(self.with_filler / self.all_clauses + 1e-4)
        yield "filler_core", self.core_share
        yield "verb_slot_core", self.verb_slot_core

    def usual_place(self) -> Features:
        """The verb "depend" keeps its "on" close, and seldom fronts it or has a time in it."""
        near = self.column("near")
        fronted = self.column("fronted")
        slot_near = self.slot_mean(near)
        slot_fronted = self.slot_mean(fronted)
        yield "slot_near", slot_near
        yield "slot_fronted", slot_fronted
        yield "filler_near", (total(near, self.slot_lemma) + SLOT_PRIOR * slot_near) / (self.with_filler + SLOT_PRIOR)
        yield "verb_slot_near", self.verb_slot_mean(near, slot_near)
        yield "verb_slot_fronted", self.verb_slot_mean(fronted, slot_fronted)
        times = self.count * self.classes.get("time", False)
        yield "verb_slot_time", total(times, self.verb_slot) / (self.with_verb + 1)

    def verb_itself(self) -> Features:
        """The verb "depend" has neither an object nor a clause, so its oblique is all that it has."""
        general = float(self.verbs["with_object"].sum()) / max(float(self.verbs["complete"].sum()), 1)
        transitive = (self.of_verb("with_object") + SLOT_PRIOR * general) / (self.of_verb("complete") + SLOT_PRIOR)
        yield "verb_object", transitive
        yield "verb_slot_object", self.verb_slot_mean(self.column("with_object"), transitive)
        yield "verb_complement", self.of_verb("with_complement") / (self.clauses + 2)
        yield "verb_rarity", 1 / np.sqrt(self.clauses)
