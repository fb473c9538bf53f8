"""Which slots an adjective or a noun governs: "afraid" its "of", and "access" its "to".

No treebank's labels were there to fit weights to, so a slot is judged with its word as a whole, by a few named rules.
It must recur, and the word must attract it far more than other words of its part of speech do. Only *telling* uses
count: "better than yours", "busy on Monday" and "a hotel in Paris" say nothing of "good", "busy" or "hotel".
"""

import numpy as np
import polars as pl

from asc.association import log_likelihood
from asc.constructions.arguments.cues import class_numbers
from asc.constructions.arguments.statistics import Numbers, scored_uses
from asc.constructions.arguments.uses import UseCounts
from asc.rules import Rules
from asc.rules.method import Government

COUNT = pl.col("count")
TELLING = pl.col("telling")
CLAUSES = pl.col("clauses")
SHARE = TELLING / CLAUSES
USUAL = pl.col("usual")
SLOT = ["verb", "slot"]
# So many imagined words without the slot are added to the others, so that a corpus of a few words has a usual rate.
OTHERS_PRIOR = 50

# The first rule that fits decides. Each has what `asc explain` says of it.
REASONS = {
    "untelling": "too few of its uses are telling, as adverbs, times and comparisons are not",
    "complement": "it is a complement clause, and recurs",
    "preposition": "the word is nearly always a bare oblique with it, so the two are a compound preposition",
    "naming": "it goes with most words, and with this one it mostly gives a name",
    "general": "it goes with most words, and this one has it too seldom, or with too few fillers, to govern it",
    "seldom_without": "the word is seldom without it",
    "set_phrase": "it has too few different fillers to be more than a set phrase",
    "place": "it is a place, and the word has it too seldom to govern it",
    "attracted": "the word attracts it",
    "unattracted": "the word does not have it surely and far more often than others do",
}
GOVERNED = ("complement", "seldom_without", "attracted")


def slot_verdicts(counts: UseCounts, rules: Rules) -> pl.DataFrame:
    """Return a row for each word and slot with the `rule` that decides it.

    It also has the `telling` uses, the word's `clauses`, and the `usual` rate of the slot with other words.
    """
    limits = rules.government
    slots = _slots(_uses(counts, rules), _population(counts))
    tests = {
        "untelling": TELLING < limits.at_least,
        "complement": pl.col("is_complement") & (SHARE >= limits.complement_share),
        "preposition": _is_compound_preposition(limits),
        "naming": _is_naming(limits),
        "general": _is_merely_general(limits),
        "seldom_without": _is_seldom_without(limits),
        "set_phrase": pl.col("fillers") < limits.fillers_at_least,
        "place": pl.col("is_place") & (SHARE < limits.place_share),
        "attracted": _is_attracted(limits),
    }
    fitting = [pl.when(test).then(pl.lit(name)) for name, test in tests.items()]
    return slots.with_columns(rule=pl.coalesce(*fitting, pl.lit("unattracted")))


def governed_scores(counts: UseCounts, rules: Rules) -> tuple[pl.DataFrame, Numbers]:
    """Return the uses that are judged, and the score of each."""
    limits = rules.government
    verdicts = slot_verdicts(counts, rules).select(*SLOT, "rule")
    uses = _uses(counts, rules).join(verdicts, on=SLOT, maintain_order="left")
    is_argument = pl.col("rule").is_in(GOVERNED) & ~pl.col("is_free")
    scores = uses.select(pl.when(is_argument).then(limits.score).otherwise(-limits.score))
    return uses, scores.to_series().to_numpy().astype(np.float32)


def _population(counts: UseCounts) -> pl.Expr:
    return pl.lit(int(counts.verbs["open"].sum()) + OTHERS_PRIOR, pl.Int64)


def _uses(counts: UseCounts, rules: Rules) -> pl.DataFrame:
    """Return the judged uses, with is_free and is_place, and their slots' is_general and is_complement."""
    limits = rules.government
    uses = scored_uses(counts).cast({"telling": pl.Int64})
    uses = uses.join(counts.verbs.select("verb", "open"), on="verb", maintain_order="left")
    # Any noun can have an "of" or a genitive: "the roof of the house".
    is_frequent = TELLING.sum().over("slot") >= limits.general_rate * _population(counts)
    is_widespread = pl.col("verb").n_unique().over("slot") >= limits.general_words
    complements = counts.slots.filter(pl.col("relation").is_in(limits.complements))["slot"]
    is_complement = pl.col("slot").is_in(complements.implode())
    uses = uses.with_columns(is_complement=is_complement, is_general=is_frequent & is_widespread & ~is_complement)
    # The time of "an increase in March" is no argument, but that of "the end of March" is.
    is_free = _in_class(rules, *limits.free_classes) & ~pl.col("is_general")
    is_place = _in_class(rules, *limits.place_classes)
    # A name after "in" or "at" is a place's, whatever the word before it.
    is_named_place = is_place & (pl.col("name") > 0)
    telling = pl.when(is_free | is_named_place).then(0).otherwise(TELLING)
    return uses.with_columns(is_free=is_free, is_place=is_place, telling=telling)


def _slots(uses: pl.DataFrame, population: pl.Expr) -> pl.DataFrame:
    slots = uses.group_by(SLOT).agg(
        pl.col("telling", "count", "name", "prepositional").sum(),
        pl.col("is_general", "is_complement").first(),
        clauses=pl.col("open").first().cast(pl.Int64).clip(1),
        fillers=pl.col("filler").filter(TELLING > 0).n_unique(),
        is_place=2 * COUNT.filter("is_place").sum() > COUNT.filter(~pl.col("is_free")).sum(),
    )
    in_slot = TELLING.sum().over("slot")
    return slots.with_columns(
        usual=(in_slot - TELLING) / (population - CLAUSES),
        g2=log_likelihood(TELLING.clip(upper_bound=CLAUSES), CLAUSES, in_slot, population),
    )


def _in_class(rules: Rules, *names: str) -> pl.Expr:
    return pl.col("kind").is_in(list(class_numbers(rules, *names)))


def _is_compound_preposition(limits: Government) -> pl.Expr:
    """One says "in addition to", but seldom "an addition to". "Access to" is a subject or an object too."""
    uses = pl.col("prepositional")
    return (uses >= limits.prepositional_share * COUNT) & (uses >= limits.prepositional_at_least)


def _is_naming(limits: Government) -> pl.Expr:
    """The "of" of "the province of Soria" says which province it is."""
    return pl.col("is_general") & (pl.col("name") >= limits.naming_share * COUNT)


def _is_merely_general(limits: Government) -> pl.Expr:
    """The noun "number" mostly has an "of", with all sorts of fillers. "Roof" has one now and then, as any noun may."""
    is_own = (SHARE >= limits.general_share) & (pl.col("fillers") >= limits.general_fillers)
    return pl.col("is_general") & ~is_own


def _is_seldom_without(limits: Government) -> pl.Expr:
    """The adjective "fond" has "of" in most of its uses. That needs no other words to compare it with."""
    return (SHARE >= limits.mostly) & (TELLING >= limits.mostly_at_least)


def _is_attracted(limits: Government) -> pl.Expr:
    """The noun "information" has "about" in few of its uses, but many times as often as others do."""
    is_common = (SHARE >= limits.common_share) & (TELLING >= limits.common_at_least)
    is_sure = (pl.col("g2") >= limits.g2) | is_common
    return (SHARE >= limits.ratio * USUAL) & is_sure
