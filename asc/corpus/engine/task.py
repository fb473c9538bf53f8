"""All that a worker does with one piece of a corpus: load it, choose its sentences, run the step, and count."""

import hashlib
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import polars as pl

from asc.corpus.column import Rows
from asc.corpus.formats.chunks import Chunk
from asc.corpus.formats.faults import Tally, sentence_faults
from asc.corpus.formats.reader import Excerpt, TextShard
from asc.corpus.formats.signs import count_signs
from asc.corpus.index.manifest import StoredShard
from asc.corpus.metadata import Metadata
from asc.corpus.shard import Shard
from asc.corpus.subcorpus import Limit, select
from asc.corpus.words import Words
from asc.errors import AscError
from asc.rules import Rules

Result = TypeVar("Result")
Piece = Chunk | Excerpt | StoredShard
Columns = frozenset[str]
# A shard that stays in memory: its words and tally, by the columns that a job needs and those that it tests.
Views = dict[tuple[Columns, Columns], tuple[Words, Tally]]
Kept = dict[int, Views]

# A shard that is kept takes some 50 MB. The workbench has much else to hold, and runs all day.
KEPT_SHARDS = 56
SERVED_SHARDS = 2


def room_for(shards: int) -> Kept:
    """Return the place in which a corpus's first so many shards stay in memory."""
    return {number: {} for number in range(shards)}


@cache
def fingerprint() -> str:
    """Return a digest of asc's code and Polars' version. Counts and hashes mean the same only where it is the same."""
    digest = hashlib.sha256(pl.__version__.encode())
    for path in sorted(Path(__file__).parents[2].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class Work(NamedTuple):
    """A piece, its place in the run, a bit for each of its sentences that is `dropped`, and any table for its step."""

    number: int
    piece: Piece
    dropped: bytes | None = None
    table: pl.DataFrame | None = None


class Outcome(NamedTuple, Generic[Result]):
    """The step's result, the shard's tally, and the result of each of the task's `riders`."""

    result: Result
    tally: Tally
    riders: list[Any]


@dataclass(frozen=True)
class Task(Generic[Result]):
    """`riders` are further steps, which use the shard while it is there.

    With `only`, the step gets just the sentences of its table. An earlier pass has chosen and judged those.
    A corpus `is_fit` if its index remembers that these columns gave no cause for a note, so they are not checked again.
    """

    step: Callable[[Words], Result]
    rules: Rules
    needs: frozenset[str] = frozenset()
    tested: frozenset[str] = frozenset()
    limits: tuple[Limit, ...] = ()
    kept: Kept | None = None
    riders: tuple[Callable[[Words], Any], ...] = ()
    only: bool = False
    is_fit: bool = False
    made_by: str = field(default_factory=fingerprint)

    def __call__(self, work: Work) -> Outcome[Result]:
        if self.made_by != fingerprint():
            raise AscError("A worker has another version of asc or Polars. Install the same on all machines.")
        views = self.kept.get(work.number, {}) if self.kept else {}
        others = [words for words, _ in list(views.values())]
        key = (self.needs, self.tested)
        if self.only:
            words, tally = self._listed(work, others), Tally()
        elif key in views:
            words, tally = views[key]
        else:
            words, tally = views[key] = self._view(work, others)
        if work.table is not None:
            words = copy(words)
            words.table = work.table
        return Outcome(self.step(words), tally, [rider(words) for rider in self.riders])

    def _listed(self, work: Work, others: list[Words]) -> Words:
        assert work.table is not None
        shard, metadata = _opened(work, others)
        selected = np.zeros(len(shard.sentences), bool)
        selected[listed_sentences(work.table)] = True
        usable = sentence_faults(shard, self.needs).is_null().to_numpy()
        return Words(shard, self.rules, metadata, selected, usable)

    def _view(self, work: Work, others: list[Words]) -> tuple[Words, Tally]:
        shard, metadata = _opened(work, others)
        faults = sentence_faults(shard, self.needs)
        selected = None
        seen: set[tuple[str, str]] = set()
        if self.limits:
            selected, seen = select(self.limits, metadata, len(faults))
        tally = Tally.of(shard, metadata, faults, selected)
        tally.seen = seen
        if work.dropped is not None:
            is_first = np.unpackbits(np.frombuffer(work.dropped, np.uint8), count=len(faults)) == 0
            selected = is_first if selected is None else selected & is_first
        words = Words(shard, self.rules, metadata, selected, faults.is_null().to_numpy())
        # Where another job had the same words, what it has worked out from them serves this one too.
        words = next((other for other in others if len(other) == len(words)), words)
        if not self.is_fit:
            for file, signs in count_signs(words, self.needs, self.tested):
                tally.signs[file].add(signs)
        return words, tally


def listed_sentences(table: pl.DataFrame) -> Rows:
    """Return the sentences in a shard's table. An empty table need not have the column."""
    if table.is_empty():
        return np.zeros(0, np.intp)
    return table["sentence"].to_numpy().astype(np.intp)


def _opened(work: Work, others: list[Words]) -> tuple[Shard, Metadata]:
    """Return the shard that other jobs have left in memory, or else load it."""
    if others:
        return others[0].shard, others[0].metadata
    shard = _load(work.piece)
    shard.number = work.number
    return shard, Metadata(shard)


def _load(piece: Piece) -> Shard:
    if isinstance(piece, Excerpt):
        return TextShard.of_excerpt(piece)
    if isinstance(piece, Chunk):
        return TextShard(piece)
    from asc.corpus.index.parquet import IndexShard  # PyArrow is imported only for an index.

    return IndexShard(piece)
