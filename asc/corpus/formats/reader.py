"""Reading a chunk of CoNLL-U into columns, and setting aside the sentences that are no trees.

Later steps find a word's head as the row `row - id + head`. That is right only where ids run 1..n and heads
are in range, so every sentence is checked here first, in columns.
"""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.caching import cached_property
from asc.corpus.column import Column, Hashes, Mask, Rows
from asc.corpus.formats.chunks import MAX_WORDS, Chunk, too_long
from asc.corpus.formats.vertical import to_conllu
from asc.corpus.shard import NO_HEAD, Shard, halves, locate, sentence_at

BOM = "\ufeff"
RANGE_OR_EMPTY_NODE = r"^\d+[-.]\d+$"


class Kind(IntEnum):
    """What a line is. NODE is a range or an empty node, and JUNK is a line that is none of the rest."""

    WORD = 0
    COMMENT = 1
    BLANK = 2
    NODE = 3
    JUNK = 4


class Excerpt(NamedTuple):
    """Some sentences of a shard as a chunk of their own, with the numbers and the lines that they had."""

    chunk: Chunk
    sentences: Rows
    lines: Rows


class TextShard(Shard):
    """A shard read from text."""

    def __init__(self, chunk: Chunk) -> None:
        chunk = chunk.with_data()
        self._source_parts = chunk.parts
        # For a vertical file, the row there of each row of the CoNLL-U that it becomes.
        self._origins: Rows | None = None
        if chunk.layout.vertical:
            chunk, self._origins = to_conllu(chunk, chunk.layout.vertical)
        self.chunk = chunk
        self.parts = chunk.parts
        self.columns = chunk.layout.columns
        self.cells = self._cells()
        self.kinds, written_ids = _classify(self.cells)

        rows = np.flatnonzero(self._is(Kind.WORD))
        self.starts, self.ends = _sentence_bounds(self.kinds, written_ids, rows)
        first_words = np.searchsorted(rows, self.starts)
        sizes = np.diff(first_words, append=len(rows))
        if sizes.max(initial=0) > MAX_WORDS:
            file, line = self._places(self.starts[sizes > MAX_WORDS]).row(0)
            raise too_long(file, line)

        # A word's number in the shard is its id plus its sentence's offset.
        offsets = np.repeat(first_words - 1, sizes)
        ids = np.arange(len(rows)) - offsets
        heads = self._heads(rows)
        has_heads = self._filled("head", sizes)
        in_range = (heads >= 0) & (heads <= np.repeat(sizes, sizes))
        parents = np.where(in_range & (heads > 0), offsets + heads, -1)
        faulty_rows = {
            "too few columns": self._short_rows(),
            "a line is neither a word nor a comment": np.flatnonzero(self._is(Kind.JUNK)),
            "a sentence has no words": self.starts[sizes == 0],
            "ids out of order": rows[written_ids[rows] != ids] if "id" in self.columns else rows[:0],
            "a head out of range": rows[~in_range & np.repeat(has_heads, sizes)],
            "a cycle": rows[_in_cycle(parents)],
        }
        faults, fault_rows = _first_faults(faulty_rows, self.starts)

        is_sound = faults.is_null().to_numpy()
        kept = slice(None) if is_sound.all() else np.repeat(is_sound, sizes)
        self.word_rows = rows[kept]
        self.id = ids[kept]
        self.head = heads[kept]
        self.sentences = pl.DataFrame(
            {
                "row": self.starts,
                "end": self.ends,
                "line": self._places(self.starts)["line"],
                "size": sizes * is_sound,
                "fault": faults,
                "fault_line": self._places(fault_rows)["line"],
                "has_heads": has_heads,
                "has_lemmas": self._filled("lemma", sizes),
            }
        )

    @classmethod
    def of_excerpt(cls, excerpt: Excerpt) -> Self:
        """Return a shard in which the excerpt's sentences keep their numbers. Those between them have no lines."""
        shard = cls(excerpt.chunk)
        numbers = np.arange(excerpt.sentences.max(initial=-1) + 1)
        following = np.searchsorted(excerpt.sentences, numbers)
        is_there = excerpt.sentences[following] == numbers
        shard.starts = shard.starts[following]
        shard.ends = np.where(is_there, shard.ends[following], shard.starts)
        shard.sentences = shard.sentences[following].with_columns(
            end=shard.ends,
            line=excerpt.lines[following],
            size=shard.sentences["size"].to_numpy()[following] * is_there,
        )
        shard.partial = True
        return shard

    def stored(self, name: str, words: Rows | None = None) -> Column:
        rows = self.word_rows if words is None else self.word_rows[words]
        if name not in self.columns:
            return Column(np.zeros(len(rows), np.intp), pl.Series(["_"]))
        if words is None:
            return Column.encode(self.cells[name], null="_", rows=rows)
        return Column.encode(self.cells[name].gather(rows), null="_")

    # These two read the cells, which takes a tenth of the time that a whole column or all comments do.

    def hashes(self, name: str) -> Hashes:
        if name not in self.columns:
            return super().hashes(name)
        return self.cells[name].hash().to_numpy()[self.word_rows]

    def comments_with(self, word: str) -> pl.DataFrame:
        rows, texts = self._comment_texts
        found = texts.str.contains(word, literal=True).arg_true().to_numpy()
        return self._comment_table(rows[found], texts.gather(found))

    def nodes(self) -> pl.DataFrame:
        rows = np.flatnonzero(self._is(Kind.NODE))
        # Most treebanks have none, and need not find their lines.
        lines = self.lines.gather(rows) if len(rows) else pl.Series([], dtype=pl.String)
        return pl.DataFrame({"row": rows, "line": lines})

    def empty_cells(self) -> Mask:
        has_empty_cell = self.cells.select(pl.any_horizontal(pl.all().is_null())).to_series()
        return has_empty_cell.to_numpy()[self.word_rows]

    def comments(self) -> pl.DataFrame:
        rows = np.flatnonzero(self._is(Kind.COMMENT))
        return self._comment_table(rows, self.lines.gather(rows))

    def _comment_table(self, rows: Rows, texts: pl.Series) -> pl.DataFrame:
        return pl.DataFrame({"row": rows, "sentence": sentence_at(rows, self.starts, self.ends)}).hstack(halves(texts))

    @cached_property
    def _comment_texts(self) -> tuple[Rows, pl.Series]:
        """The rows of the comments and their text, which is all in the first cell unless it has a tab."""
        is_comment = self._is(Kind.COMMENT)
        rows = np.flatnonzero(is_comment)
        in_comment = pl.Series(is_comment)
        has_tabs = any((cells.is_not_null() & in_comment).any() for cells in self.cells.get_columns()[1:])
        return rows, (self.lines if has_tabs else self.cells.to_series()).gather(rows)

    @cached_property
    def lines(self) -> pl.Series:
        return self.chunk.lines()

    def _is(self, kind: Kind) -> Mask:
        return np.asarray(self.kinds == kind.value)

    def _places(self, rows: Rows) -> pl.DataFrame:
        """Return the file and line that these rows were read from."""
        return locate(self._source_parts, rows if self._origins is None else self._origins[rows])

    def _heads(self, rows: Rows) -> Rows:
        if "head" not in self.columns:
            return np.full(len(rows), NO_HEAD)
        return _numbers(self.cells["head"])[rows]

    def _cells(self) -> pl.DataFrame:
        try:
            return pl.read_csv(
                self.chunk.data,
                schema=dict.fromkeys(self.columns, pl.String),
                separator="\t",
                has_header=False,
                quote_char=None,
                raise_if_empty=False,
                truncate_ragged_lines=True,
                missing_columns="insert",
                extra_columns="ignore",
            )
        except pl.exceptions.ComputeError:
            self.chunk.check_encoding()
            raise

    def _filled(self, name: str, sizes: Rows) -> Mask:
        """Return which sentences have a word with something other than `_` in this column."""
        if name not in self.columns:
            return np.zeros(len(sizes), bool)
        blank = np.flatnonzero(_are_blank(self.cells[name]) & self._is(Kind.WORD))
        sentence = np.searchsorted(self.starts, blank, side="right") - 1
        return np.asarray(np.bincount(sentence, minlength=len(sizes)) < sizes)

    def _short_rows(self) -> Rows:
        is_token = ~self._is(Kind.COMMENT) & ~self._is(Kind.BLANK)
        rows = np.flatnonzero(self.cells.to_series(-1).is_null().to_numpy() & is_token)
        if not len(rows):
            return rows
        # An empty last cell and a missing one both read as null.
        tabs = self.lines.gather(rows).str.count_matches("\t", literal=True).to_numpy()
        return rows[tabs < len(self.columns) - 1]


def _are_blank(cells: pl.Series) -> Mask:
    return (cells == "_").fill_null(True).to_numpy()


def _numbers(texts: pl.Series) -> Rows:
    """Return each text as a whole number, or a negative one where it is none."""
    return texts.cast(pl.Int32, strict=False).fill_null(-1).to_numpy().astype(np.intp)


def _classify(cells: pl.DataFrame) -> tuple[NDArray[np.int8], Rows]:
    """Return each line's kind, and its ID where it is a word."""
    numbers = _numbers(cells["id"]) if "id" in cells.columns else np.full(len(cells), -1)
    # Nearly every line is a plain word, a comment or empty. Only the rest get the closer look.
    is_empty = cells.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy()
    is_comment = np.zeros(len(cells), bool)
    if cells.columns[0] == "id":
        is_comment = cells["id"].str.starts_with("#").fill_null(False).to_numpy()
    kinds = is_comment * np.int8(Kind.COMMENT) + is_empty * np.int8(Kind.BLANK)
    rest = np.flatnonzero((numbers < 0) & ~is_comment & ~is_empty)
    looked_at = _closer_look(cells[rest])
    kinds[rest] = looked_at["_kind"].to_numpy()
    numbers[rest] = looked_at["_number"].to_numpy()
    return kinds, numbers


def _closer_look(cells: pl.DataFrame) -> pl.DataFrame:
    """Add each line's `_kind` and `_number`. Without IDs, whatever is neither blank nor a comment is a word."""
    ids = pl.col("id").str.strip_prefix(BOM) if "id" in cells.columns else pl.lit("0")
    number = ids.cast(pl.UInt32, strict=False)
    text = pl.concat_str(pl.all(), ignore_nulls=True)
    is_blank = text.str.strip_chars(f" \t\r\xa0{BOM}") == ""
    is_comment = pl.nth(0).str.strip_prefix(BOM).str.starts_with("#")
    if cells.columns[0] != "id":
        # Here a word may begin with # too, but it fills the line.
        is_comment &= pl.nth(-1).is_null()
    kind = (
        pl.when(is_blank)
        .then(Kind.BLANK.value)
        .when(is_comment)
        .then(Kind.COMMENT.value)
        .when(number.is_not_null())
        .then(Kind.WORD.value)
        .when(ids.str.contains(RANGE_OR_EMPTY_NODE))
        .then(Kind.NODE.value)
        .otherwise(Kind.JUNK.value)
    )
    return cells.with_columns(_kind=kind, _number=number.cast(pl.Int64).fill_null(-1))


def _sentence_bounds(kinds: NDArray[np.int8], ids: Rows, word_rows: Rows) -> tuple[Rows, Rows]:
    """Return each sentence's first row and the row after its last. Comments alone make no sentence."""
    is_blank = kinds == Kind.BLANK.value
    is_comment = kinds == Kind.COMMENT.value
    is_token = ~is_blank & ~is_comment
    opens = ~is_blank & np.append(True, is_blank[:-1])
    # Where files were joined and the first lacked its last blank line, comments and a word 1 follow a word.
    joins = np.flatnonzero(is_comment[1:] & is_token[:-1]) + 1
    next_words = np.append(word_rows, len(kinds) - 1)[np.searchsorted(word_rows, joins)]
    opens[joins[ids[next_words] == 1]] = True

    starts = np.flatnonzero(opens)
    breaks = np.flatnonzero(opens | is_blank)
    ends = breaks[np.searchsorted(breaks, starts, side="right")]
    has_tokens = np.logical_or.reduceat(is_token, starts)
    return starts[has_tokens], ends[has_tokens]


def _in_cycle(parents: Rows) -> Mask:
    """Return the words from which no path leads to a root, by doubling the steps taken towards it."""
    ancestors = np.append(parents, -1)
    for _ in range(MAX_WORDS.bit_length()):
        if ancestors.max() < 0:
            break
        ancestors = ancestors.take(ancestors)
    return ancestors[:-1] >= 0


def _first_faults(faults: dict[str, Rows], starts: Rows) -> tuple[pl.Series, Rows]:
    """Return each sentence's first cause in the order given, and the first row that has it."""
    causes = np.zeros(len(starts), np.intp)
    fault_rows = np.zeros(len(starts), np.intp)
    # Going backwards, an earlier cause overwrites a later one.
    for code, rows in reversed(list(enumerate(faults.values(), 1))):
        sentence_of_row = np.searchsorted(starts, rows, side="right") - 1
        sentences, first = np.unique(sentence_of_row, return_index=True)
        causes[sentences] = code
        fault_rows[sentences] = rows[first]
    return pl.Series([None, *faults]).gather(causes), fault_rows
