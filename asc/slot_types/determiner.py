"""A corpus's commonest determiner, which tells the model the language of a noun: "le pain" is bread.

It is found in the corpus's opening, so that one verb's types need no pass over the rest.
"""

from contextlib import closing
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.words import Words
from asc.semantics.classes.nouns import Determiner

OPENING = 50_000  # Words.
SAMPLE_NOUNS = 200

_FOUND: WeakKeyDictionary[Corpus, Determiner | None] = WeakKeyDictionary()


class _Commonest(NamedTuple):
    """Each table has `word`, with the commonest first."""

    determiners: pl.DataFrame
    nouns: pl.DataFrame


def find_determiner(corpus: Corpus) -> Determiner | None:
    """Return the determiner that most often stands right before its noun, or None if none does. An index keeps it."""
    if corpus not in _FOUND:
        determiners, nouns = corpus.cached("determiner", _Commonest, lambda: _commonest(_opening(corpus)))
        _FOUND[corpus] = Determiner(determiners["word"][0], nouns["word"]) if len(determiners) else None
    return _FOUND[corpus]


def _commonest(words: pl.DataFrame) -> _Commonest:
    def ranked(word: pl.Expr) -> pl.DataFrame:
        return words.select(word=word).group_by("word").len().sort("len", "word", descending=[True, False])

    determiners = ranked(pl.col("form").filter("is_determiner").str.to_lowercase())
    nouns = ranked(pl.col("lemma").filter("is_noun"))
    return _Commonest(determiners.head(1), nouns.head(SAMPLE_NOUNS))


def _opening(corpus: Corpus) -> pl.DataFrame:
    """Return the first words. They are the same wherever the shards are cut."""
    opening = pl.DataFrame()
    with closing(corpus.map(_read, "Finding the commonest determiner", check=False)) as shards:
        for words in shards:
            opening = pl.concat([opening, words], how="diagonal")
            if len(opening) >= OPENING:
                break
    return opening.head(OPENING)


def _read(words: Words) -> pl.DataFrame:
    rows = np.arange(min(len(words), OPENING))
    upos = words.texts("upos", rows)
    is_noun = upos == "NOUN"
    precedes_its_noun = is_noun.shift(-1, fill_value=False) & pl.Series(words.parent[rows] == rows + 1)
    return pl.DataFrame(
        {
            "form": words.texts("form", rows),
            "lemma": words.texts("lemma", rows),
            "is_noun": is_noun,
            "is_determiner": (upos == "DET") & precedes_its_noun,
        }
    )
