"""Sentences as running text, with each word's place in it.

Words are spaced unless MISC says `SpaceAfter=No`. A multiword token is written as one. Where its words
add up to it, as in "do|n't", each has its own part of it, and otherwise, as in "du" for "de le", each has the whole.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from asc.corpus.column import VALUE, Column, Mask, Rows, ranges
from asc.corpus.words import Words

OPEN = "⟦"
CLOSE = "⟧"
RANGE = r"^(\d{1,5})-(\d{1,5})$"
NO_SPACE = r"(^|\|)SpaceAfter=No(\||\s*$)"


def cut_at(text: str, spans: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Return a text's stretches, each with the role of its span or "". Of spans that overlap, the first counts."""
    pieces = []
    done = 0
    for span in spans:
        start, end = span["start"], span["end"]
        if start >= done:
            pieces.append((text[done:start], ""))
            pieces.append((text[start:end], span["role"]))
            done = end
    return [*pieces, (text[done:], "")]


@dataclass
class _Pieces:
    """For each word, the text that it adds, the `spaces` after that (0 or 1), and the word whose text it points at."""

    texts: Column
    spaces: Rows
    shown_by: Rows


class RunningText:
    """The text of some of a shard's sentences. One may be asked for several times, and is put together once.

    Here a word's *place* counts the words of these sentences alone.
    """

    def __init__(self, words: Words, sentences: Rows) -> None:
        self._words = words
        distinct, self._asked = np.unique(sentences, return_inverse=True)
        self._sizes = words.sizes[distinct]
        self._ends = np.cumsum(self._sizes)
        self._starts = self._ends - self._sizes
        self._rows = ranges(words.starts[distinct], self._sizes)
        self._sentence = np.repeat(np.arange(len(distinct)), self._sizes)
        # A word's place is its row plus its sentence's shift.
        self._shift = (self._starts - words.starts[distinct])[self._asked]

    def spaced(self, name: str) -> "Spans":
        """Return the sentences written in this column's values."""
        count = len(self._rows)
        pieces = _Pieces(self._words.at(name, self._rows), np.ones(count, np.intp), np.arange(count))
        if name == "form":
            misc = self._words.as_written("misc", self._rows)
            pieces.spaces -= misc.test(VALUE.str.contains(NO_SPACE))
            self._write_tokens(pieces)
        pieces.spaces[self._ends - 1] = 0

        lengths = pieces.texts.values.str.len_chars().to_numpy()[pieces.texts.codes]
        ends = np.cumsum(lengths + pieces.spaces) - pieces.spaces
        starts = ends - lengths
        sentence_starts = starts[self._starts][self._sentence]
        return Spans(
            self._joined(pieces).gather(self._asked),
            (starts - sentence_starts)[pieces.shown_by],
            (ends - sentence_starts)[pieces.shown_by],
            self._shift,
        )

    def _joined(self, pieces: _Pieces) -> pl.Series:
        # What follows a word is added to the distinct values, which are fewer than the words.
        values = pieces.texts.values
        endings = ("", " ", "\n")
        ending = pieces.spaces.copy()
        ending[self._ends - 1] = endings.index("\n")
        ended = Column(pieces.texts.codes + len(values) * ending, pl.concat(values + one for one in endings))
        return ended.texts().str.join("").str.split("\n").explode().head(len(self._ends)).alias("text")

    def _write_tokens(self, pieces: _Pieces) -> None:
        """Change the pieces of the words that are in a multiword token."""
        tokens = self.tokens()
        if tokens is None:
            return
        parts = tokens.with_columns(place=pl.int_ranges("first", pl.col("first") + pl.col("size"))).explode("place")
        places = parts["place"].to_numpy()
        parts = parts.with_columns(own=pieces.texts[places].texts())
        adds_up = pl.col("own").str.join("").over("first") == pl.col("form")
        is_first = pl.col("place") == pl.col("first")
        is_last = pl.col("place") == pl.col("place").max().over("first")
        changed = parts.select(
            text=pl.when(adds_up).then("own").when(is_first).then("form").otherwise(pl.lit("")),
            space=is_last & ~pl.col("glued"),
            shown_by=pl.when(adds_up).then("place").otherwise("first"),
        )
        pieces.texts = pieces.texts.replace(places, Column.encode(changed["text"]))
        pieces.spaces[places] = changed["space"].to_numpy()
        pieces.shown_by[places] = changed["shown_by"].to_numpy()

    def tokens(self) -> pl.DataFrame | None:
        """Return these sentences' sound `_ranges`, each with the place of its `first` word, or None for none."""
        shard = self._words.shard
        if not {"id", "form"} <= set(shard.columns) or not len(self._rows):
            return None
        nodes = shard.nodes()
        if nodes.is_empty():
            return None
        # A range stands just before its first word, which must be one of ours and have room for the rest.
        word_rows = shard.word_rows[self._words.in_shard(self._rows)]
        nodes = nodes.filter(np.isin(nodes["row"].to_numpy() + 1, word_rows))
        if nodes.is_empty():
            return None
        tokens = _ranges(nodes, shard.columns)
        first = np.searchsorted(word_rows, tokens["row"].to_numpy())
        room = self._ends[self._sentence[first]] - first
        return tokens.with_columns(first=first).filter(
            pl.col("low") == self._words.id[self._rows[first]],
            pl.col("size").is_between(1, pl.Series(room)),
        )


def _ranges(nodes: pl.DataFrame, columns: tuple[str, ...]) -> pl.DataFrame:
    """Return row, form and glued for the lines such as `3-4 du`, with the `low` id and the `size` of the range."""
    cells = pl.col("line").str.strip_chars("\ufeff\r").str.split("\t")
    cell = {name: cells.list.get(at, null_on_oob=True) for at, name in enumerate(columns)}
    low = cell["id"].str.extract(RANGE, 1).cast(pl.Int64)
    high = cell["id"].str.extract(RANGE, 2).cast(pl.Int64)
    misc = cell.get("misc", pl.lit(""))
    return nodes.select(
        "row",
        low=low,
        size=high - low + 1,
        form=cell["form"].str.normalize("NFC"),
        glued=misc.str.contains(NO_SPACE).fill_null(False),
    ).drop_nulls()


class Spans:
    """One of the `texts` for each sentence that was asked for, and a way to cut stretches of words out of them.

    A stretch is given by the rows of its `first` and its `last` word, one of each for every text.
    """

    def __init__(self, texts: pl.Series, starts: Rows, ends: Rows, shift: Rows) -> None:
        self.texts = texts
        self._starts = starts
        self._ends = ends
        self._shift = shift

    def picked(self, places: Rows) -> "Spans":
        """Return the texts in these places. One may be picked several times."""
        return Spans(self.texts.gather(places), self._starts, self._ends, self._shift[places])

    def offsets(self, first: Rows, last: Rows) -> tuple[Rows, Rows]:
        """Return where each stretch starts and ends in its text. One with no words is empty, at the start."""
        has_words = first >= 0
        starts = self._starts[np.where(has_words, first + self._shift, 0)]
        ends = self._ends[np.where(has_words, last + self._shift, 0)]
        return np.where(has_words, starts, 0), np.where(has_words, ends, 0)

    def cut(self, first: Rows, last: Rows) -> pl.Series:
        return self._slice(*self.offsets(first, last))

    def marked(self, stretches: list[tuple[Rows, Rows]]) -> pl.Series:
        """Return the texts with brackets around these stretches, which are the same or do not overlap."""
        offsets = [self.offsets(first, last) for first, last in stretches]
        # Sorting starts and ends apart keeps them paired, since no stretch lies inside another.
        starts = np.sort([start for start, _ in offsets], axis=0)
        ends = np.sort([end for _, end in offsets], axis=0)
        pieces = []
        done = np.zeros(len(self.texts), np.intp)
        for start, end in zip(starts, ends, strict=True):
            is_new = end > done
            start = np.where(is_new, start, done)
            end = np.where(is_new, end, done)
            pieces += [self._slice(done, start), _mark(OPEN, is_new), self._slice(start, end), _mark(CLOSE, is_new)]
            done = end
        pieces.append(self.texts.str.slice(pl.Series(done)))
        return pl.select(pl.concat_str(pieces)).to_series()

    def _slice(self, start: Rows, end: Rows) -> pl.Series:
        return self.texts.str.slice(pl.Series(start), pl.Series(end - start))


def _mark(bracket: str, is_wanted: Mask) -> pl.Series:
    return pl.Series(["", bracket]).gather(is_wanted.astype(np.intp))
