"""Sentences as running text, with each word's place in it.

Words are spaced unless MISC says `SpaceAfter=No`. A multiword token is written as one. Where its words
add up to it, as in "do|n't", each has its own part of it, and otherwise, as in "du" for "de le", each has the whole.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from asc.corpus.column import VALUE, Column, Rows
from asc.corpus.words import Words

OPEN, CLOSE = "⟦", "⟧"
NO_SPACE = r"(^|\|)SpaceAfter=No(\||\s*$)"


def cut_at(text: str, spans: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Return a text's stretches, each with the role of its span or "". Of spans that overlap, the first counts."""
    pieces, done = [], 0
    for span in spans:
        if span["start"] >= done:
            pieces += [(text[done : span["start"]], ""), (text[span["start"] : span["end"]], span["role"])]
            done = span["end"]
    return [*pieces, (text[done:], "")]


class RunningText:
    """The text of some of a shard's sentences."""

    def __init__(self, words: Words, sentences: Rows) -> None:
        self._words = words
        distinct, self._place = np.unique(sentences, return_inverse=True)
        sizes = words.sizes[distinct]
        starts = np.cumsum(sizes) - sizes
        # A word's place among the words of these sentences is its row plus its sentence's shift.
        shifts = starts - (np.cumsum(words.sizes) - words.sizes)[distinct]
        self._shift = shifts[self._place]
        rows = np.arange(sizes.sum()) - np.repeat(shifts, sizes)
        self._rows, self._group = rows, np.repeat(np.arange(len(distinct)), sizes)
        self._starts, self._sizes = starts, sizes

    def spaced(self, name: str) -> "Spans":
        """Return the sentences written in this column's values."""
        column = self._words.at(name, self._rows)
        gaps, whole = np.ones(len(self._rows), np.intp), np.arange(len(self._rows))
        if name == "form":
            gaps -= self._words.as_written("misc", self._rows).test(VALUE.str.contains(NO_SPACE))
            column = self._with_tokens(column, gaps, whole)
        gaps[self._starts + self._sizes - 1] = 0
        lengths = column.map(VALUE.str.len_chars()).values.to_numpy()[column.codes]
        ends = np.cumsum(lengths + gaps) - gaps
        origins = np.repeat((ends - lengths)[self._starts], self._sizes)
        both = Column(column.codes + len(column.values) * gaps, pl.concat([column.values, column.values + " "]))
        pieces = pl.DataFrame({"sentence": self._group, "text": both.texts()}).set_sorted("sentence")
        texts = pieces.group_by("sentence", maintain_order=True).agg(pl.col("text").str.join(""))["text"]
        return Spans(texts.gather(self._place), (ends - lengths - origins)[whole], (ends - origins)[whole], self._shift)

    def _with_tokens(self, forms: Column, gaps: Rows, whole: Rows) -> Column:
        """Return the forms with the multiword tokens'. Set their `gaps`, and the word that has the `whole` text."""
        words, shard = self._words, self._words.shard
        if not {"id", "form"} <= set(shard.columns) or not len(self._rows) or (nodes := shard.nodes()).is_empty():
            return forms
        cells = {
            name: pl.col("line").str.strip_chars("\ufeff\r").str.split("\t").list.get(at, null_on_oob=True)
            for at, name in enumerate(shard.columns)
        }
        low, high = (cells["id"].str.extract(r"^(\d{1,5})-(\d{1,5})$", group).cast(pl.Int64) for group in (1, 2))
        glued = cells.get("misc", pl.lit("")).str.contains(NO_SPACE).fill_null(False)
        tokens = nodes.select(
            "row", low=low, size=high - low + 1, form=cells["form"].str.normalize("NFC"), glued=glued
        ).drop_nulls()
        # A range stands just before its first word, which must be one of ours and have room for the rest.
        word_rows = shard.word_rows[words.in_shard(self._rows)]
        first = np.minimum(np.searchsorted(word_rows, tokens["row"].to_numpy()), len(word_rows) - 1)
        room = (self._starts + self._sizes)[self._group[first]] - first
        tokens = tokens.with_columns(first=first).filter(
            pl.col("row") + 1 == word_rows[first],
            pl.col("low") == words.id[self._rows[first]],
            pl.col("size").is_between(1, pl.Series(room)),
        )
        parts = tokens.with_columns(at=pl.int_ranges("first", pl.col("first") + pl.col("size"))).explode("at")
        at = parts["at"].to_numpy()
        parts = parts.with_columns(own=forms[at].texts()).with_columns(
            adds_up=pl.col("own").str.join("").over("first") == pl.col("form"),
            last=pl.col("at") == pl.col("at").max().over("first"),
        )
        gaps[at] = (parts["last"] & ~parts["glued"]).to_numpy()
        whole[at] = parts.select(pl.when("adds_up").then("at").otherwise("first")).to_series().to_numpy()
        texts = pl.when("adds_up").then("own").when(pl.col("at") == pl.col("first")).then("form").otherwise(pl.lit(""))
        return forms.replace(at, Column.encode(parts.select(texts).to_series()))


class Spans:
    """One text for each of the sentences asked for, and a way to cut stretches of words out of them."""

    def __init__(self, texts: pl.Series, starts: Rows, ends: Rows, shift: Rows) -> None:
        self._texts, self._starts, self._ends, self._shift = texts, starts, ends, shift

    @property
    def texts(self) -> pl.Series:
        return self._texts

    def offsets(self, first: Rows, last: Rows) -> tuple[Rows, Rows]:
        """Return where each stretch starts and ends in its text. One with no words is empty, at the start."""
        real = first >= 0
        return self._starts[(first + self._shift) * real] * real, self._ends[(last + self._shift) * real] * real

    def cut(self, first: Rows, last: Rows) -> pl.Series:
        start, end = self.offsets(first, last)
        return self._texts.str.slice(pl.Series(start), pl.Series(end - start))

    def marked(self, stretches: list[tuple[Rows, Rows]]) -> pl.Series:
        """Return the texts with brackets around these stretches, which are the same or do not overlap."""
        pieces, done = [], np.zeros(len(self._texts), np.intp)
        # Sorting starts and ends apart keeps them paired, since no stretch lies inside another.
        sides = [np.sort(side, axis=0) for side in zip(*(self.offsets(*stretch) for stretch in stretches), strict=True)]
        for start, end in zip(*sides, strict=True):
            new = end > done
            start, end = np.where(new, start, done), np.where(new, end, done)
            opening, closing = (pl.Series(["", mark]).gather(new.astype(np.intp)) for mark in (OPEN, CLOSE))
            pieces += [self._slice(done, start), opening, self._slice(start, end), closing]
            done = end
        return pl.select(pl.concat_str([*pieces, self._texts.str.slice(pl.Series(done))])).to_series()

    def _slice(self, start: Rows, end: Rows) -> pl.Series:
        return self._texts.str.slice(pl.Series(start), pl.Series(end - start))
