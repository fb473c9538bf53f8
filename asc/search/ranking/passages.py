"""The words around a hit, as a model is given them to read.

A passage has the words that stand near any of the hit's slots. So its length, and the time that reading it takes, do
not grow with the sentence, and what is far from the hit does not colour its vectors.
"""

import numpy as np
import polars as pl

from asc.corpus.column import Rows
from asc.corpus.words import Words
from asc.search.plan import NO_WORD
from asc.semantics.encoder import BETWEEN_WORDS

REACH = 5  # Words on either side of a slot.


def passages(words: Words, heads: dict[str, Rows]) -> pl.DataFrame:
    """Return each hit's `passage`, and for each slot its word's `N place` there, which is negative if it has none."""
    rows = np.hstack([_near(words, own) for own in heads.values()])
    rows.sort(axis=1)
    is_new = np.diff(rows, axis=1, prepend=NO_WORD) > 0

    forms = pl.DataFrame({"hit": np.nonzero(is_new)[0], "form": words.texts("form", rows[is_new])})
    joined = forms.group_by(pl.col("hit").set_sorted()).agg(pl.col("form").str.join(BETWEEN_WORDS))
    texts = pl.repeat("", len(rows), eager=True).scatter(joined["hit"], joined["form"])
    columns = [texts.alias("passage")]
    for slot, own in heads.items():
        up_to_slot = is_new & (rows <= own[:, None])
        columns.append(pl.Series(f"{slot} place", up_to_slot.sum(axis=1) - 1))
    return pl.DataFrame(columns)


def _near(words: Words, rows: Rows) -> Rows:
    """Return a row for each of these words, with those within reach of it. NO_WORD is for any outside its sentence."""
    steps = np.arange(-REACH, REACH + 1)
    lengths = np.where(rows == NO_WORD, 0, words.sizes[words.sentence[rows]])
    ids = words.id[rows, None] + steps
    is_inside = (ids >= 1) & (ids <= lengths[:, None])
    return np.where(is_inside, rows[:, None] + steps, NO_WORD)
