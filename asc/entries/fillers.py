"""The one count of fillers, which profiles, the lexicon and clusters share.

A filler is the lemma of an argument: "bread" is an object of "sell" in "she sold bread" and in "bread was sold", and
the "Monday" of "on Monday" is nothing. Lemmas that differ only in letter case are one filler, which is shown in its
commonest spelling. Pronouns, names and numbers are summed up, so that the nouns show.
"""

import polars as pl

from asc.association import log_dice
from asc.corpus.column import first_of_each

FILLERS = 10
SUMMED_UP = {"PRON": "(pronoun)", "DET": "(pronoun)", "PROPN": "(name)", "NUM": "(number)"}
FILLER = pl.col("upos").replace_strict(SUMMED_UP, default=pl.col("lemma"))
COUNT = pl.col("count")


def count_fillers(arguments: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Return `by`, slot, lemma and count, given rows of a shard's `arguments`. Such tables can be summed."""
    # The "with" of "the people I work with" stands for no word of its own.
    with_words = arguments.remove("stranded")
    return with_words.group_by(*by, "slot", lemma=FILLER).agg(count=pl.len().cast(pl.Int64))


def merge_spellings(counts: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Return `by`, filler (in lower case), lemma and count, given summed counts of lemmas as they are spelt."""
    counts = counts.with_columns(filler=pl.col("lemma").str.to_lowercase())
    has_capitals = pl.col("filler") != pl.col("lemma")
    # Few fillers have several spellings, so only those are sorted and grouped.
    is_capitalised = pl.col("filler").is_in(counts.filter(has_capitals)["filler"].unique().implode())
    spellings = counts.filter(is_capitalised).sort(-COUNT, "lemma")
    merged = spellings.group_by(*by, "filler").agg(pl.col("lemma").first(), COUNT.sum())
    return pl.concat([counts.remove(is_capitalised).select(merged.columns), merged])


def typical_fillers(counts: pl.DataFrame, totals: pl.DataFrame, by: str) -> pl.DataFrame:
    """Return for each `by` and slot the commonest fillers, and those of the recurring ones with the highest logDice.

    `counts` and `totals` are summed from `count_fillers`, the latter over all verbs. The result has `by`, slot, filler,
    lemma, count and log_dice, and the commonest filler of each slot first.
    """
    slot = (by, "slot")
    totals = totals.join(counts.select("slot").unique(), on="slot", how="semi")
    totals = merge_spellings(totals, "slot").select("slot", "filler", total="count")
    fillers = merge_spellings(counts, *slot).join(totals, on=["slot", "filler"], how="left")
    # An editor's pattern may have a slot that asc takes for an adjunct, and so has no total for.
    total = pl.when(pl.col("total") >= COUNT).then("total")
    fillers = fillers.with_columns(log_dice=log_dice(COUNT, COUNT.sum().over(slot), total).round(2))
    by_score = fillers.sort(-pl.col("log_dice"), "lemma", nulls_last=True)
    recurring = first_of_each(by_score.filter(COUNT > 1).drop_nulls("log_dice"), FILLERS, *slot)
    commonest = first_of_each(by_score.sort(-COUNT, maintain_order=True), FILLERS, *slot)
    both = pl.concat([commonest, recurring]).unique([*slot, "filler"]).drop("total")
    return both.sort(*slot, -COUNT, -pl.col("log_dice"), "lemma")
