"""The types of a slot, from those of its fillers: one works for a [group] or a [person], and eats *sth*, not *sb*."""

import polars as pl

from asc.corpus.column import first_of_each
from asc.corpus.engine.merging import summed
from asc.entries.fillers import merge_spellings
from asc.rules.method import Types
from asc.semantics.classes.nouns import ANIMATE, NAME

COUNT = pl.col("count")
TYPICAL_WORDS = 4


def slot_types(counts: pl.DataFrame, by: str, types: pl.DataFrame | None, limits: Types) -> pl.DataFrame:
    """Return `by`, slot, type, count, share and typical `words`, with each slot's commonest type first.

    `counts` are summed from `count_fillers` by `by`, type and is_person. Among equally common words, those are typical
    of which the table of `types` is surest.
    """
    slot = (by, "slot")
    typed = summed([counts.drop_nulls("type").drop("is_person")], "count")
    words = merge_spellings(typed, *slot, "type")
    shown = _shares(counts, *slot).filter(COUNT >= limits.shown_at_least, pl.col("share") >= limits.shown_share)
    if types is not None:
        words = words.join(types.remove("is_name").select("filler", "confidence"), on="filler", how="left")
        words = words.sort(-COUNT, -pl.col("confidence"), "lemma", nulls_last=True)
    listed = first_of_each(words, TYPICAL_WORDS, *slot, "type").group_by(*slot, "type").agg(words="lemma")
    return shown.join(listed, on=[*slot, "type"]).sort(*slot, -COUNT, "type")


def _shares(counts: pl.DataFrame, *slot: str) -> pl.DataFrame:
    """Return each type's count and share in each slot.

    "She" has a type and "it" has none, so "she works" would outweigh "it works". Each "it" is therefore shared out
    among the slot's inanimate types. "They" counts for nothing.
    """
    is_untyped = pl.col("type").is_null()
    totals = counts.filter(~is_untyped | ~pl.col("is_person")).group_by(*slot, "type").agg(COUNT.sum())
    is_inanimate = ~pl.col("type").is_in([*ANIMATE, NAME])
    untyped = COUNT.filter(is_untyped).sum().over(slot)
    inanimate = COUNT.filter(is_inanimate).sum().over(slot)
    shared_out = pl.when(is_inanimate).then(untyped * COUNT / inanimate).otherwise(0)
    share = (COUNT + shared_out) / COUNT.sum().over(slot)
    return totals.with_columns(share=share.round(4)).remove(is_untyped)


def narrow_slots(counts: pl.DataFrame, verbs: pl.DataFrame, limits: Types) -> pl.DataFrame:
    """Return item, slot and `side` for the slots that nearly only persons fill, or nearly only things.

    The side is "person", "thing", or "place" if most of the things are places: one is born in *some place*.

    `verbs` has item and verb. A rare pattern needs fewer fillers of its own if the verb's slot is narrow as a whole:
    two days are enough for "spend sth with sb", since whatever one spends is a thing.
    """
    of_verbs = _one_sided(counts.join(verbs, on="item"), "verb", limits).filter(COUNT >= limits.label_at_least)
    backed = verbs.join(of_verbs, on="verb").select("item", "slot", "is_person", is_backed=True)
    own = _one_sided(counts, "item", limits).join(backed, on=["item", "slot", "is_person"], how="left")
    needed = pl.when("is_backed").then(limits.label_at_least / 2).otherwise(limits.label_at_least)
    is_place = pl.col("places") >= limits.place_share * COUNT
    side = pl.when("is_person").then(pl.lit("person")).when(is_place).then(pl.lit("place")).otherwise(pl.lit("thing"))
    return own.filter(COUNT >= needed).select("item", "slot", side=side)


def _one_sided(counts: pl.DataFrame, by: str, limits: Types) -> pl.DataFrame:
    known = counts.drop_nulls("is_person")
    sides = known.group_by(by, "slot", "is_person").agg(COUNT.sum(), places=COUNT.filter(type="place").sum())
    is_nearly_all = COUNT >= limits.label_share * COUNT.sum().over(by, "slot")
    return sides.filter(is_nearly_all)
