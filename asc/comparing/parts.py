"""The parts of a corpus that its metadata suggests, so that they can be chosen from a list.

A key with few values gives a part for each: `genre=news`. One with many, such as an id, gives a part for each way that
they begin: `doc_id=reviews*`.
"""

from typing import Annotated, NamedTuple

import numpy as np
import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import Sums
from asc.corpus.metadata import ABOUT_SENTENCE
from asc.corpus.words import Words

MOST = 60
VALUE = pl.col("value")
FIRST_LETTERS = r"^(\p{L}+)"


class _Values(NamedTuple):
    values: Annotated[pl.DataFrame, Sums()]


def usual_parts(corpus: Corpus) -> dict[str, list[str]]:
    """Return the values to offer for each key that divides the corpus."""
    values = corpus.cached("parts", _Values, lambda: corpus.sum(_values, "Reading the metadata", needs=())).values
    values = values.filter(pl.len().over("key", "is_whole").is_between(2, MOST))
    values = values.filter(pl.col("is_whole") == pl.col("is_whole").any().over("key"))
    by_key = values.sort("key", "value").group_by("key", maintain_order=True).agg(VALUE)
    parts = dict(by_key.rows())
    # Sentences' ids mostly begin as those of their documents do.
    if "doc_id" in parts:
        parts.pop("sent_id", None)
    return parts


def _values(words: Words) -> _Values:
    """Return key, value and whether it `is_whole`. One more than MOST is enough to tell that there are too many."""
    keys = pl.Series(words.metadata.keys(), dtype=pl.String)
    describing = keys.filter(~keys.str.contains(ABOUT_SENTENCE))
    sentences = np.flatnonzero(words.selected)
    tables = []
    for key in {*describing, "file", "sent_id"}:
        whole = words.metadata.values(key, sentences).drop_nulls().unique().str.replace_all(r"\s+", " ")
        beginnings = whole.str.extract(FIRST_LETTERS).drop_nulls() + "*"
        tables.append(_some(key, beginnings, is_whole=False))
        if key != "sent_id":
            tables.append(_some(key, whole, is_whole=True))
    return _Values(pl.concat(tables))


def _some(key: str, values: pl.Series, is_whole: bool) -> pl.DataFrame:
    some = values.unique().head(MOST + 1).to_frame("value")
    return some.with_columns(key=pl.lit(key), is_whole=pl.lit(is_whole))
