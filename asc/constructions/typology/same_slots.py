"""Slots that the words tell apart, but that are one in the language.

In English only pronouns have case, so `obl+acc+to` is `obl+to`. A Latin name that does not decline has `obl+in`, which
is `obl+abl+in`. And Spanish "le" stands for `obl+a`, as "le dio el libro a Juan" shows by having both.
"""

from collections.abc import Sequence

import polars as pl

from asc.association import SIGNIFICANT, log_likelihood, log_ratio
from asc.constructions.arguments.uses import UseCounts, use_keys
from asc.constructions.inventory import FIELDS, fields_table, numbers, pooled, slots_in
from asc.constructions.notation import OBLIQUES, Slot
from asc.constructions.typology.word_order import IS_PRONOUN
from asc.corpus.engine.merging import summed
from asc.rules import Rules

COUNT = pl.col("count")
CASE = pl.col("case")
HAS_ADPOSITION = pl.col("adposition") != ""


def slot_table(slots: Sequence[Slot], rules: Rules) -> pl.DataFrame:
    """Return for each slot its FIELDS, its number as a `variant`, the `slot` that it counts as, and its `weights`."""
    return fields_table(slots).with_columns(
        variant=numbers(slots),
        slot=numbers(pooled(slot, rules) for slot in slots),
        weights=pl.Series([rules.slots[slot.relation].weights for slot in slots], dtype=pl.String),
    )


def with_same_slots(counts: UseCounts, rules: Rules) -> UseCounts:
    """Return the counts with each slot replaced by the one that it counts as. A use keeps its `key`."""
    variants = _counted_slots(counts)
    targets = variants.with_columns(case=_telling_case(variants, rules))
    targets = _with_clitics_as_phrases(targets, rules)
    targets = slot_table(slots_in(targets.select(FIELDS)), rules)
    renumbered = dict(zip(variants["slot"], targets["slot"], strict=True))
    same = pl.col("slot").replace_strict(renumbered, return_dtype=pl.UInt64)
    # A slot is described by its first row.
    slots = pl.concat([targets, variants.select(targets.columns).with_columns(same)])
    return counts._replace(
        slots=slots.unique("variant", keep="first", maintain_order=True),
        uses=counts.uses.with_columns(same, key=use_keys(counts.uses)),
        verb_slots=summed([counts.verb_slots.with_columns(same)], "filled"),
        places=counts.places.with_columns(same),
    )


def same_slot(slots: pl.DataFrame, same: pl.DataFrame) -> pl.Series:
    """Return what each of a shard's slots counts as, given variant and slot for the whole corpus."""
    return slots["variant"].replace_strict(same["variant"], same["slot"], return_dtype=pl.UInt64)


def _counted_slots(counts: UseCounts) -> pl.DataFrame:
    nouns = COUNT.filter(~IS_PRONOUN).sum()
    sums = counts.places.group_by("slot").agg(pl.col("count", "clitic", "beside_clitic").sum(), nouns=nouns)
    # Where one shard has met a slot as a case and another as an adposition, it counts as the case.
    variants = counts.slots.sort(FIELDS).unique("variant", keep="last", maintain_order=True)
    return variants.join(sums, on="slot", how="left", maintain_order="left").fill_null(0)


def _telling_case(slots: pl.DataFrame, rules: Rules) -> pl.Expr:
    """Return each slot's case, but for one that its adposition makes idle or that is a tagger's slip."""
    of_nouns = slots.filter(HAS_ADPOSITION, pl.col("relation").is_in(OBLIQUES))
    with_case = of_nouns.filter(CASE != "")["nouns"].sum()
    if 2 * with_case < of_nouns["nouns"].sum():
        # A dative pronoun on its own is a slot even then.
        return pl.when(HAS_ADPOSITION).then(pl.lit("")).otherwise(CASE)
    family = ("relation", "adposition", "verb_form")
    commonest = CASE.sort_by(CASE != "", COUNT).last().over(family)
    is_stray = (CASE == "") | (COUNT < rules.cases.stray * COUNT.sum().over(family))
    return pl.when(HAS_ADPOSITION & is_stray).then(commonest).otherwise(CASE)


def _with_clitics_as_phrases(slots: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Give a slot that only clitics have the fields of the oblique which they double, if the language has one."""
    is_clitic = pl.col("clitic") > rules.clitics.only * COUNT
    obliques = slots.filter(HAS_ADPOSITION, relation="obl").group_by(FIELDS).agg(pl.col("count", "beside_clitic").sum())
    cells = (pl.col("beside_clitic"), pl.col("beside_clitic").sum(), COUNT, COUNT.sum())
    obliques = obliques.with_columns(g2=log_likelihood(*cells), log_ratio=log_ratio(*cells))
    doubled = obliques.filter(pl.col("g2") >= SIGNIFICANT, pl.col("log_ratio") >= rules.clitics.log_ratio)
    if doubled.is_empty():
        return slots
    phrase = doubled.sort("g2").row(-1, named=True)
    fields = {name: pl.when(is_clitic).then(pl.lit(phrase[name])).otherwise(name) for name in FIELDS}
    return slots.with_columns(**fields)
