"""A column of text, held as one small integer for each word and a list of the values that they stand for.

A shard of 300,000 words has about a thousand distinct FEATS and forty DEPRELs. Rules, regexes and Unicode
normalisation run on those values, and one gather carries the answer back to the words.
"""

import io
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

VALUE = pl.col("value")
# A table of hashes with so many bits fits the processor's cache, and has room for a shard's vocabulary.
BUCKET_BITS = 17
# Multiplying by an odd number keeps numbers distinct, and this one spreads small ones over all 64 bits.
SCATTER = np.uint64(0x9E3779B97F4A7C15)


def picked(values: NDArray[Any], rows: Rows | Mask) -> NDArray[Any]:
    """Return `values[rows]`. For a mask, this is several times as fast."""
    return values.compress(rows) if rows.dtype == bool else values.take(rows)


def scattered(chosen: Mask, values: NDArray[Any]) -> NDArray[Any]:
    """Return the values of the chosen rows in their places among all rows, with 0 for the rest."""
    whole = np.zeros(len(chosen), values.dtype)
    whole[np.flatnonzero(chosen)] = values
    return whole


def ranges(starts: Rows, sizes: Rows) -> Rows:
    """Return so many numbers from each start on: [5, 20] and [3, 2] give 5, 6, 7, 20, 21."""
    before = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(starts - before, sizes)


def distinct(rows: Rows) -> Rows:
    """Return `np.unique(rows)`. For rows that are nearly in order, this is many times as fast."""
    ordered = np.sort(rows, kind="stable")
    return ordered.compress(np.diff(ordered, prepend=-1) > 0)


def places_in(ordered: Hashes, numbers: Hashes) -> Rows:
    """Return `np.searchsorted(ordered, numbers)`. In a long array it is quicker to look for the numbers in order."""
    order = np.argsort(numbers)
    places = np.empty(len(numbers), np.intp)
    places[order] = np.searchsorted(ordered, numbers[order])
    return places


def numbered(hashes: Hashes) -> tuple[Rows, Rows]:
    """Return a code for each hash, and the row where each code is first: 7, 9, 7, 4 gives 0, 1, 0, 2 and 0, 1, 3."""
    rows = np.arange(len(hashes))
    bits = min(len(hashes).bit_length() + 1, BUCKET_BITS)
    buckets = (hashes >> np.uint64(64 - bits)).view(np.intp)
    first_in_bucket = np.full(1 << bits, len(hashes))
    np.minimum.at(first_in_bucket, buckets, rows)
    first_equal = first_in_bucket.take(buckets)
    # Common words come early, so few rows find their bucket taken by another hash. Only those are sorted.
    displaced = np.flatnonzero(hashes.take(first_equal) != hashes)
    _, own_firsts, places = np.unique(hashes[displaced], return_index=True, return_inverse=True)
    first_equal[displaced] = displaced[own_firsts][places]

    firsts = np.flatnonzero(first_equal == rows)
    code_at = np.empty(len(hashes), np.intp)
    code_at[firsts] = np.arange(len(firsts))
    return code_at.take(first_equal), firsts


def first_of_each(table: pl.DataFrame, most: int, *by: str) -> pl.DataFrame:
    """Return the first so many rows of each group, in the table's order."""
    first = table.select(by).with_row_index("row").group_by(by).head(most)
    return table[first["row"].sort()]


def detached(table: pl.DataFrame) -> pl.DataFrame:
    """Return a table with copies of its texts. One that is picked from a shard's keeps all of those in memory."""
    return pl.read_ipc_stream(table.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest()).getvalue())


def composed(texts: pl.Series) -> pl.Series:
    """Return texts with composed accents (NFC). Checking for that takes a fraction of the time."""
    is_composed = unicodedata.is_normalized("NFC", texts.str.join("\n").item())
    return texts if is_composed else texts.str.normalize("NFC")


@dataclass(frozen=True)
class Column:
    """Row `i` has the text `values[codes[i]]`. A value may be listed twice, or be used by no row."""

    codes: Rows
    values: pl.Series

    @classmethod
    def encode(cls, texts: pl.Series, null: str = "", rows: Rows | None = None) -> "Column":
        """Return these texts, or some `rows` of them, with each value listed once and `null` for a missing one."""
        # Going by hashes takes half the time of a cast to a Categorical.
        hashes = texts.hash().to_numpy()
        codes, firsts = numbered(hashes if rows is None else hashes.take(rows))
        values = texts[firsts if rows is None else rows[firsts]].cast(pl.String)
        if values.has_nulls():
            return cls.encode(values.fill_null(null))[codes]
        return cls(codes, values)

    @classmethod
    def sparse(cls, length: int, rows: Rows, texts: "Column") -> Self:
        """Return a column that has `texts` in `rows` and is empty elsewhere."""
        codes = np.zeros(length, np.intp)
        codes[rows] = texts.codes + 1
        return cls(codes, pl.concat([pl.Series([""]), texts.values]))

    @classmethod
    def repeated(cls, text: str, length: int) -> Self:
        return cls(np.zeros(length, np.intp), pl.Series([text]))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows | Mask | slice) -> "Column":
        return Column(self.codes[rows] if isinstance(rows, slice) else picked(self.codes, rows), self.values)

    def map(self, expression: pl.Expr) -> "Column":
        """Return the column with an expression over `VALUE` applied to every text."""
        return Column(self.codes, self.values.to_frame("value").select(expression).to_series())

    def test(self, expression: pl.Expr) -> Mask:
        """Return the rows for which an expression over `VALUE` is true."""
        has_few_rows = 2 * len(self) < len(self.values)
        tested = Column(np.arange(len(self)), self.texts()) if has_few_rows else self
        answers: Mask = tested.map(expression).values.to_numpy()
        return answers.take(tested.codes)

    def tags_where(self, holds: Callable[[str], bool]) -> Mask:
        """Return the rows for whose text something holds, in a column of tags.

        Tags are few, so Python goes through them in less time than it takes Polars to plan a query.
        """
        answers = np.array(list(map(holds, self.values.to_list())), bool)
        # Rules ask for many tags that a corpus never has.
        return answers.take(self.codes) if answers.any() else np.zeros(len(self), bool)

    def tagged(self, *tags: str) -> Mask:
        """Return the rows that have one of these texts, in a column of tags."""
        return self.tags_where(frozenset(tags).__contains__)

    def retagged(self, change: Callable[[str], str]) -> "Column":
        """Return a column of tags with each tag changed."""
        return Column(self.codes, pl.Series([change(value) for value in self.values.to_list()], dtype=pl.String))

    def replace(self, rows: Rows | Mask, texts: "Column") -> "Column":
        """Return the column with `texts` in place of these rows."""
        codes = self.codes.copy()
        codes[rows] = texts.codes + len(self.values)
        return Column(codes, pl.concat([self.values, texts.values]))

    def without_unused(self) -> "Column":
        """Return the same texts without the values that no row has."""
        is_used = np.zeros(len(self.values), bool)
        is_used[self.codes] = True
        used = np.flatnonzero(is_used)
        new_codes = np.empty(len(is_used), np.intp)
        new_codes[used] = np.arange(len(used))
        return Column(new_codes.take(self.codes), self.values[used])

    def set(self, rows: Rows, text: str) -> "Column":
        """Return the column with one text in place of these rows."""
        return self.replace(rows, Column.repeated(text, len(rows))) if len(rows) else self

    def compact(self) -> "Column":
        """Return the same texts with each used value listed once, so that equal texts have equal codes."""
        used = self.without_unused()
        return Column.encode(used.values)[used.codes]

    def counted(self) -> pl.DataFrame:
        """Return each `value` that a row has, with its `count`. A value that is listed twice may get two rows."""
        counts = np.bincount(self.codes, minlength=len(self.values))
        return pl.DataFrame({"value": self.values, "count": counts}).filter(counts > 0)

    def hashes(self) -> Hashes:
        """Return a number for each row that depends on its text alone, and so is the same in every shard."""
        numbers: Hashes = self.values.hash().to_numpy()
        return numbers.take(self.codes)

    def composed(self) -> "Column":
        """Return the column with composed accents."""
        return Column(self.codes, composed(self.values))

    def texts(self) -> pl.Series:
        return self.values[self.codes]

    def texts_at(self, places: Rows, length: int) -> pl.Series:
        """Return so many texts: this column's in these `places`, and "" elsewhere."""
        return self.texts() if len(places) == length else Column.sparse(length, places, self).texts()

    def categories(self) -> pl.Series:
        """Return the texts as a Categorical, which Polars groups and joins as integers."""
        return self.values.cast(pl.Categorical).gather(self.codes)


def combinations(**columns: Column) -> tuple[Rows, pl.DataFrame]:
    """Return a table of the combinations that occur in these columns, and each row's place in that table."""
    shape = [max(len(column.values), 1) for column in columns.values()]
    keys = np.ravel_multi_index([column.codes for column in columns.values()], shape)
    places, firsts = numbered(keys.view(np.uint64) * SCATTER)
    # They are listed in the order of their codes, wherever each comes first.
    found, ranks = np.unique(keys[firsts], return_inverse=True)
    codes = np.unravel_index(found, shape)
    values = {name: columns[name].values.gather(own) for name, own in zip(columns, codes, strict=True)}
    return ranks.take(places), pl.DataFrame(values)


def tallied(total: str, /, **columns: Column) -> pl.DataFrame:
    """Return the combinations that occur in these columns, with how often each does in the column `total`."""
    places, table = combinations(**columns)
    return table.with_columns(pl.Series(total, np.bincount(places, minlength=len(table)), dtype=pl.Int64))


def mixed(*parts: NDArray[np.integer] | int) -> Hashes:
    """Return a hash of each row of these numbers (SplitMix64), which is the same in every version of any library."""
    mix = np.zeros(1, np.uint64)
    for part in parts:
        mix = mix + np.asarray(part).astype(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mix = (mix ^ (mix >> np.uint64(shift))) * np.uint64(factor)
    return mix


def as_bytes(lines: pl.Series) -> bytes:
    """Return the lines as UTF-8 text, each followed by a line feed."""
    buffer = io.BytesIO()
    lines.to_frame().write_csv(buffer, include_header=False, quote_style="never")
    return buffer.getvalue()
