"""The words that need a place in the space: those of the pairs, and others against which they are seen.

To cluster the adjectives of *tea*, it helps to know the commonest adjectives of all nouns. Those are the `background`.
"""

from dataclasses import dataclass

import polars as pl

from asc.collocates.counting import FREQUENCY, PairCounts
from asc.corpus.column import Mask
from asc.corpus.words import without_marks
from asc.rules import Rules

BACKGROUND = 2000
SMALLEST_BACKGROUND = 50  # With no more words in the relation, the collocates are their own background.
WORD = ("lemma", "upos")


@dataclass(frozen=True)
class Vocabulary:
    """`words` has a row for each lemma and upos, with its `spelling` and `frequency` in the corpus and two flags.

    A word may be a `collocate` of some pair, or part of the `background`. `pairs` has the rows of its collocate and its
    headword, in `word` and `head`. `contexts` has word, context and count for all of the corpus's pairs with these
    words as collocates. A context is a number for a headword.
    """

    words: pl.DataFrame
    pairs: pl.DataFrame
    contexts: pl.DataFrame

    @property
    def background(self) -> Mask:
        return self.words["background"].to_numpy()


def vocabulary_of(pairs: pl.DataFrame, counts: PairCounts, rules: Rules) -> Vocabulary:
    """Return the vocabulary for these pairs, given the counts of all pairs in their relation."""
    all_collocates = _commonest_first(counts.pairs.select("upos", "frequency", lemma="collocate"))
    all_headwords = _commonest_first(counts.pairs.select("frequency", lemma="headword", upos="head_upos"))
    collocates = _tagged(pairs.select(lemma=as_lemma("collocate", rules)), all_collocates)
    headwords = _tagged(pairs.select(lemma=as_lemma("headword", rules)), all_headwords)

    background = collocates
    if len(all_collocates) > SMALLEST_BACKGROUND:
        background = all_collocates.head(BACKGROUND)

    words = pl.concat([background, collocates, headwords]).unique().sort(WORD)
    totals = counts.lemmas.group_by("lemma").agg(FREQUENCY.sum())
    words = words.join(totals, on="lemma", how="left", maintain_order="left").fill_null(0)
    words = words.join(_spellings(counts.lemmas, words), on=WORD, how="left", maintain_order="left")
    words = words.with_columns(spelling=pl.coalesce("spelling", "lemma"), row=pl.int_range(pl.len()))

    def rows_of(some: pl.DataFrame) -> pl.Series:
        return some.join(words, on=WORD, maintain_order="left")["row"]

    def is_among(some: pl.DataFrame) -> pl.Expr:
        return pl.col("row").is_in(rows_of(some).implode())

    return Vocabulary(
        words=words.with_columns(
            collocate=is_among(collocates),
            background=is_among(background),
        ),
        pairs=pairs.with_columns(
            word=rows_of(collocates),
            head=rows_of(headwords),
        ),
        contexts=_contexts(counts.pairs, words),
    )


def as_lemma(column: str, rules: Rules) -> pl.Expr:
    """Return a user's words as pairs are counted: in lower case, and without a treebank's marks of compounds."""
    return without_marks(pl.col(column), rules).str.to_lowercase()


def _commonest_first(words: pl.DataFrame) -> pl.DataFrame:
    """Return each lemma with its commonest upos, the commonest lemma first, given lemma, upos and frequency."""
    totals = words.group_by(WORD).agg(FREQUENCY.sum())
    ranked = totals.sort(-FREQUENCY, *WORD)
    return ranked.unique("lemma", keep="first", maintain_order=True).select(WORD)


def _contexts(pairs: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    known = pairs.rename({"collocate": "lemma"}).join(words.select(*WORD, word="row"), on=WORD)
    totals = known.group_by("word", context=pl.col("headword").rank("dense") - 1).agg(count=FREQUENCY.sum())
    return totals.sort("word", "context")


def _spellings(lemmas: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Return lemma, upos and the commonest spelling of these words. A model knows German "Brot", and not "brot"."""
    ranked = lemmas.join(words, on=WORD, how="semi").sort("frequency", "spelling", descending=True)
    return ranked.unique(WORD, keep="first").select(*WORD, "spelling")


def _tagged(lemmas: pl.DataFrame, seen: pl.DataFrame) -> pl.DataFrame:
    """Add the upos with which each lemma was seen in the relation. One that was not gets the relation's usual upos."""
    usual = seen["upos"].mode().min() or ""
    return lemmas.join(seen, on="lemma", how="left", maintain_order="left").fill_null(usual)
