"""A shard as three Parquet files, written from a shard and read back as one.

words      a row for each word: the file's columns, `Row`, and `Tail`, which is what else its line had
sentences  `Shard.sentences`
lines      every other line that is not empty: row, sentence, and for a comment `left` and `right` of its `=`.
           Any other line is all in `right`, and so is a word's line that its columns and tail do not add up to.
"""

import io
import threading
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from asc.caching import cached_property
from asc.corpus.column import Column, Mask, Rows, ranges
from asc.corpus.index.manifest import Entry, StoredShard, seal, shard_file
from asc.corpus.shard import NO_HEAD, Shard, sentence_at
from asc.corpus.words import Words

NUMBERS = ("id", "head")
# Column names from files are in lower case, so these cannot clash with them.
ROW = "Row"
TAIL = "Tail"


class IndexShard(Shard):
    """A shard from an index. It decodes only the columns that are asked for."""

    def __init__(self, stored: StoredShard) -> None:
        self._stored = stored
        self.partial = stored.partial
        self.parts = stored.entry.parts
        self.columns = stored.entry.columns
        self.sentences = pl.read_parquet(stored.read("sentences"))
        self._decoded: dict[str, Column] = {}
        self._reading = threading.Lock()

    @cached_property
    def id(self) -> Rows:  # type: ignore[override]
        return ranges(np.ones_like(self.sizes), self.sizes)

    @cached_property
    def head(self) -> Rows:  # type: ignore[override]
        return _integers(self._column("head")).astype(np.intp)

    @cached_property
    def word_rows(self) -> Rows:  # type: ignore[override]
        return _integers(self._column(ROW)).astype(np.intp)

    def stored(self, name: str, words: Rows | None = None) -> Column:
        if name not in self._decoded:
            self._decoded[name] = self._decode(name)
        column = self._decoded[name]
        if words is not None:
            # Arrow lists each value once, so this column is compact.
            return column[words].without_unused()
        # NumPy gathers faster by codes of full width. They are widened only now, which a few words need not pay for.
        self._decoded[name] = Column(column.codes.astype(np.intp, copy=False), column.values)
        return self._decoded[name]

    def nodes(self) -> pl.DataFrame:
        return self._other_lines.filter(pl.col("left").is_null()).select("row", line="right")

    def empty_cells(self) -> Mask:
        return np.isin(self.word_rows, self._other_lines["row"].to_numpy())

    def comments(self) -> pl.DataFrame:
        return self._other_lines.drop_nulls("left")

    @cached_property
    def lines(self) -> pl.Series:
        lines = pl.repeat("", sum(part.lines for part in self.parts), eager=True)
        if len(self.id):
            columns = {name: self.stored(name) for name in _text_columns(self)}
            word_lines = _joined(self, np.arange(len(self.id)), columns) + self.stored(TAIL).texts()
            lines = lines.scatter(self.word_rows, word_lines)
        others = self._other_lines.select("row", line=pl.concat_str("left", "right", separator="=", ignore_nulls=True))
        return lines.scatter(others["row"], others["line"])

    @cached_property
    def _other_lines(self) -> pl.DataFrame:
        return pl.read_parquet(self._stored.read("lines"))

    @cached_property
    def _words(self) -> Any:
        return pq.ParquetFile(pa.py_buffer(self._stored.read("words")), read_dictionary=[*_text_columns(self), TAIL])

    def _decode(self, name: str) -> Column:
        count = self.sizes.sum()
        if name not in (*self.columns, TAIL) or not count:
            return Column(np.zeros(count, np.intp), pl.Series(["_"]))
        array = self._column(name)
        return Column(_integers(array.indices), _texts(array.dictionary))

    def _column(self, name: str) -> Any:
        with self._reading:  # Two searches can meet in a shard that is kept in memory.
            chunks = self._words.reader.read_column(self._words.schema_arrow.get_field_index(name))
        return chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()


def _integers(array: Any) -> NDArray[Any]:
    """Return an int32 array's numbers. Its own to_numpy would import pandas."""
    return np.frombuffer(array.buffers()[1] or b"", np.int32, len(array))


def _texts(array: Any) -> pl.Series:
    """Return a string array's texts. Polars would import all of PyArrow's functions if it knew the array's class."""
    return pl.Series(SimpleNamespace(__arrow_c_array__=array.__arrow_c_array__))


def _text_columns(shard: Shard) -> list[str]:
    return [name for name in shard.columns if name not in NUMBERS]


def _joined(shard: Shard, words: Rows, columns: dict[str, Column]) -> pl.Series:
    """Return the lines that these words' columns add up to."""
    cells = {name: column[words].texts() for name, column in columns.items()}
    table = pl.DataFrame(cells | {"id": shard.id[words], "head": shard.head[words]})
    table = table.with_columns(pl.col("head").cast(pl.String).replace(str(NO_HEAD), "_"))
    return table.select(pl.concat_str([table[name] for name in shard.columns], separator="\t")).to_series()


def write_shard(data: Path, number: int, words: Words) -> Entry:
    """Write the selected sentences of a shard, and return its entry for the manifest."""
    shard = words.shard
    columns = {name: shard.stored(name) for name in _text_columns(shard)}
    tails, irregular = _tails(shard, columns)
    contents = {
        "words": _words_file(words, columns | {TAIL: tails}),
        "sentences": _small_file(shard.sentences.filter(words.selected)),
        "lines": _small_file(_other_lines(words, irregular)),
    }
    for table, content in contents.items():
        shard_file(data, number, table).write_bytes(content)
    files = {table: seal(content) for table, content in contents.items()}
    return Entry(columns=shard.columns, parts=shard.parts, files=files)


def _words_file(words: Words, columns: dict[str, Column]) -> bytes:
    numbers = {"id": words.shard.id, "head": words.shard.head, ROW: words.shard.word_rows}
    arrays = {name: _int32(values[words.kept]) for name, values in numbers.items()}
    for name, whole in columns.items():
        column = whole[words.kept]
        if words.subcorpus:
            # The values hold text of sentences that were not selected, which must not get into the index.
            column = column.compact()
        arrays[name] = pa.DictionaryArray.from_arrays(_int32(column.codes), column.values.to_arrow())
    buffer = io.BytesIO()
    # With one group, one page and one dictionary, a column is read back as it is held: as codes and values.
    pq.write_table(
        pa.table(arrays),
        buffer,
        compression="zstd",
        use_dictionary=[name for name in arrays if name != ROW],
        column_encoding={ROW: "DELTA_BINARY_PACKED"},
        write_statistics=False,
        store_schema=False,
        row_group_size=max(len(words), 1),
        dictionary_pagesize_limit=1 << 30,
        data_page_size=1 << 24,
        max_rows_per_page=1 << 24,
    )
    return buffer.getvalue()


def _small_file(table: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    table.write_parquet(buffer, compression_level=1, statistics=False)
    return buffer.getvalue()


def _int32(values: Rows) -> Any:
    return pa.Array.from_buffers(pa.int32(), len(values), [None, pa.py_buffer(values.astype(np.int32))])


def _tails(shard: Shard, columns: dict[str, Column]) -> tuple[Column, Rows]:
    """Return what each word's line has after its columns, and the rows that do not even start with those.

    A line that is as long as its columns, has no empty cell and no carriage return, can be nothing but them.
    """
    lines = shard.lines.gather(shard.word_rows)
    is_plain = lines.str.len_bytes().to_numpy() == _joined_lengths(shard, columns)
    is_plain &= ~lines.str.ends_with("\r").to_numpy()
    # An empty cell is stored as "_", which could make up for a character too many elsewhere.
    is_plain &= ~shard.empty_cells()

    odd = np.flatnonzero(~is_plain)
    table = pl.DataFrame({"line": lines.gather(odd), "start": _joined(shard, odd, columns)})
    starts_right = pl.col("line").str.starts_with(pl.col("start"))
    tail = pl.col("line").str.strip_prefix(pl.col("start"))
    tails = table.select(pl.when(starts_right).then(tail)).to_series()
    irregular = odd[tails.is_null().to_numpy()]
    return Column.sparse(len(lines), odd, Column.encode(tails)).compact(), shard.word_rows[irregular]


def _joined_lengths(shard: Shard, columns: dict[str, Column]) -> Rows:
    """Return how many bytes each word's columns and the tabs between them add up to."""
    lengths = np.full(len(shard.id), len(shard.columns) - 1)
    # The last width is that of `_`, which NO_HEAD picks.
    written = [*map(str, range(shard.id.max(initial=0) + 1)), "_"]
    widths = np.array(list(map(len, written)))
    for name, numbers in {"id": shard.id, "head": shard.head}.items():
        if name in shard.columns:
            lengths += widths[numbers]
    for column in columns.values():
        lengths += column.values.str.len_bytes().to_numpy()[column.codes]
    return lengths


def _other_lines(words: Words, irregular: Rows) -> pl.DataFrame:
    """Return the table `lines`, given the rows of the words that their columns do not reproduce."""
    shard = words.shard
    comments = shard.comments()
    is_other = (shard.lines != "").to_numpy(writable=True)
    is_other[shard.word_rows] = False
    is_other[comments["row"].to_numpy()] = False
    is_other[irregular] = True
    rows = np.flatnonzero(is_other)
    others = pl.DataFrame({"row": rows, "right": shard.lines.gather(rows)})
    table = pl.concat([comments, others], how="diagonal")
    if words.subcorpus:
        table = _of_subcorpus(table, words)
    return table.sort("row")


def _of_subcorpus(lines: pl.DataFrame, words: Words) -> pl.DataFrame:
    """Rows keep their numbers, and documents their openings, so that places and metadata stay as they were."""
    sentences = words.shard.sentences.filter(words.selected)
    sentence = sentence_at(lines["row"].to_numpy(), sentences["row"].to_numpy(), sentences["end"].to_numpy())
    is_comment = pl.col("sentence").is_not_null()
    opens_document = pl.col("row").is_in(words.metadata.opening_rows().tolist())
    renumbered = lines.with_columns(sentence=pl.when(is_comment).then(sentence))
    return renumbered.filter(sentence.is_not_null() | opens_document)
