"""A search that is kept open: its first page at once, then all its hits, ranked anew whenever the marks change.

A ranking never waits for the model. It uses what that has read so far, while `refinements` reads on beside it.
"""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from asc.corpus.corpus import Corpus
from asc.search.hits import count_hits, find_hits
from asc.search.plan import Query
from asc.search.ranking.reading import NOTHING_READ, Reading
from asc.search.ranking.reranking import Reranker
from asc.search.ranking.settings import RankerSettings
from asc.semantics.resources import Resources

MAX_LISTED = 50_000
HIT = ("sent_id", "words", "sentence")


class _Ranking(NamedTuple):
    labels: pl.Series
    reading: Reading
    hits: pl.DataFrame


class Concordance:
    """`hits` are in corpus order, each with its `number` in that order. `total` is None while they are just the first.

    A mark knows its hit by sent_id, sentence and `words`, which are the nodes' ids.
    """

    def __init__(self, query: Query, hits: pl.DataFrame, total: int | None, reranker: Reranker | None = None) -> None:
        self.query = query
        self.total = total
        self.hits = _with_words(hits, query).with_row_index("number")
        self._reranker = reranker
        if reranker:  # Its rankings then have the two new columns too.
            reranker.hits = self.hits
        self._latest: _Ranking | None = None
        self._ranking = threading.Lock()
        self._reading = NOTHING_READ
        self._labels = pl.Series(dtype=pl.Boolean)

    @property
    def read(self) -> int:
        """How many hits the model has read."""
        return len(self._reading.hits)

    @property
    def to_read(self) -> int:
        """How many hits the model will have read in the end."""
        return max(self._reranker.reader.goal if self._reranker else 0, self.read)

    def labelled(self, marks: pl.DataFrame) -> pl.DataFrame:
        """Return the hits with a `label`, given sent_id, words, sentence and label for those that have one."""
        return self.hits.join(marks, on=HIT, how="left", maintain_order="left")

    def ranked(self, labels: pl.Series, as_before: bool = False) -> pl.DataFrame:
        """Return the hits with these labels. Once one is true they come best first, with score and why.

        False marks alone rank nothing. They are mostly near misses, so the true hits would sink with them.
        `as_before` keeps the last ranking for these labels, even if the model has read more since.
        """
        if not self._reranker or not labels.any():
            return self.hits.with_columns(label=labels)
        with self._ranking:
            latest = self._latest
            reading = self._reading
            if latest and latest.labels.equals(labels) and (as_before or latest.reading is reading):
                return latest.hits
            self._latest = _Ranking(labels, reading, self._reranker.ranked(labels, why=True, reading=reading))
            return self._latest.hits

    def aim_at(self, labels: pl.Series) -> bool:
        """Let the model's next round go by these labels, and return whether there is one."""
        self._labels = labels
        return self._has_more(labels)

    def refinements(self) -> Iterator[int]:
        """Let the model read hits in rounds, the best first, and after each yield how many it has read."""
        if not self._reranker or not self._reranker.reader.is_ready():
            return
        while self._has_more(labels := self._labels):
            self._reading = self._reranker.read_on(labels, self._reading)
            yield self.read

    def _has_more(self, labels: pl.Series) -> bool:
        return self._reranker is not None and labels.any() and self._reranker.reader.has_more(labels, self._reading)

    def seeds(self, marks: pl.DataFrame) -> pl.DataFrame:
        """Return the marked hits as a table of seeds."""
        return self.labelled(marks).drop_nulls("label").drop("words", "number")


def _with_words(hits: pl.DataFrame, query: Query) -> pl.DataFrame:
    """Add the nodes' ids as `words`, and number any later hit that would look the same.

    A hit that ends with the "de" of "del" has the ids and the marked sentence of one that ends with its "el".
    """
    ids = [pl.col(f"{node}.id").cast(pl.String).fill_null("_") for node in query.nodes]
    hits = hits.with_columns(words=pl.concat_str(pl.lit(""), *ids, separator=" ").str.strip_chars())
    turn = pl.col("words").cum_count().over(HIT)
    return hits.with_columns(words=pl.when(turn > 1).then(pl.format("{} #{}", "words", turn)).otherwise("words"))


def concordances(corpus: Corpus, query: Query, first: int, resources: Resources) -> Iterator[Concordance]:
    """Yield the `first` so many hits, then all, and then the same once ranking them is quick."""
    hits = find_hits(corpus, query, limit=first + 1)
    yield Concordance(query, hits, None if len(hits) > first else len(hits))
    if hits.is_empty():
        return
    reranker = Reranker(corpus, query, RankerSettings.of(query, resources=resources), limit=MAX_LISTED)
    total = len(reranker.hits) if len(reranker.hits) < MAX_LISTED else count_hits(corpus, query)
    whole = Concordance(query, reranker.hits, total, reranker)
    yield whole
    reranker.prepare()
    yield whole
