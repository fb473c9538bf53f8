"""Exact frequencies and instance counts for more patterns than fit in memory.

Each shard writes a record for every occurrence of every pattern to disk, sorted into partitions by the pattern. All of
a pattern's records are then in one partition, and a few partitions at a time are counted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.corpus.column import Hashes, Rows
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import summed
from asc.corpus.engine.running import run
from asc.corpus.words import Words
from asc.errors import OutputError, setting
from asc.ngrams.occurrences import PatternSettings, occurrences
from asc.ngrams.places import HALVES
from asc.ngrams.records import RECORD, Recorder, Records
from asc.ngrams.units import NEEDS, Units
from asc.progress import progress

PARTITION_BITS = 12
PARTITIONS = 1 << PARTITION_BITS
RECORD_BYTES = 8 * len(RECORD)
FILE_RECORDS = 1_000_000
COUNTED_AT_ONCE = 1_500_000
SHOWN_INSTANCES = 5


class _File(NamedTuple):
    """Partition `i` is the records from `offsets[i]` up to `offsets[i + 1]`."""

    path: Path
    offsets: NDArray[np.int32]


class _Stretch(NamedTuple):
    """Some records that lie together in a file."""

    path: Path
    start: int
    end: int


class _ShardSpill(NamedTuple):
    files: list[_File]
    shapes: pl.DataFrame


@dataclass(frozen=True)
class Spill:
    """A corpus's records on disk, and `shapes`: how many occurrences each shape has."""

    files: list[_File]
    shapes: pl.DataFrame
    scheduler: str | None

    @classmethod
    def of(cls, corpus: Corpus, units: Units, settings: PatternSettings, folder: Path) -> Self:
        step = partial(_spill, folder, units, settings)
        shards = list(corpus.map(step, "Finding patterns", NEEDS))
        files = [file for shard in shards for file in shard.files]
        shapes = summed([shard.shapes for shard in shards], "count")
        return cls(files, shapes, corpus.scheduler)

    def frequent(self, min_count: int) -> pl.DataFrame:
        """Return front, back, frequency and uif (the number of distinct instances) for the frequent patterns."""
        return self._counted(partial(_frequent, min_count), np.arange(PARTITIONS), "Counting patterns")

    def instances(self, patterns: pl.DataFrame) -> pl.DataFrame:
        """Return front, back, instance and count for these patterns' commonest instances, the shorter first if tied."""
        patterns = patterns.select(HALVES)
        partitions = _partitions(patterns["front"].to_numpy(), patterns["back"].to_numpy())
        wanted = np.unique(partitions).astype(np.intp)
        return self._counted(partial(_commonest, patterns), wanted, "Finding instances")

    def _counted(self, count: Callable[[list[_Stretch]], pl.DataFrame], partitions: Rows, task: str) -> pl.DataFrame:
        """Count the records of these partitions, as many at a time as fit in memory."""
        sizes = np.zeros(len(partitions), np.intp)
        for file in self.files:
            sizes += np.diff(file.offsets)[partitions]
        batch_numbers = np.cumsum(sizes) // COUNTED_AT_ONCE
        batches = np.split(partitions, np.flatnonzero(np.diff(batch_numbers)) + 1)

        pieces = ((self._stretches(batch), number / len(batches)) for number, batch in enumerate(batches, 1))
        tables = []
        with progress(task) as advance:
            for table, share in run(count, pieces, self.scheduler):
                advance(share)
                tables.append(table)
        return pl.concat(tables)

    def _stretches(self, partitions: Rows) -> list[_Stretch]:
        """Return where these partitions lie. Those that follow each other are read as one."""
        firsts = np.setdiff1d(partitions, partitions + 1)
        limits = np.setdiff1d(partitions + 1, partitions)
        stretches = []
        for file in self.files:
            starts = file.offsets[firsts].tolist()
            ends = file.offsets[limits].tolist()
            for start, end in zip(starts, ends, strict=True):
                if end > start:
                    stretches.append(_Stretch(file.path, start, end))
        return stretches


def _partitions(front: Hashes, back: Hashes) -> NDArray[np.uint16]:
    """Return each pattern's partition: the highest bits of a multiplicative hash."""
    mixed = front * np.uint64(0x9E3779B97F4A7C15) + back
    mixed *= np.uint64(0xC2B2AE3D27D4EB4F)
    return (mixed >> np.uint64(64 - PARTITION_BITS)).astype(np.uint16)


def _spill(folder: Path, units: Units, settings: PatternSettings, words: Words) -> _ShardSpill:
    """Write a shard's records to files in the folder."""
    recorder = Recorder(words, units, settings)
    files: list[_File] = []
    waiting: list[Records] = []

    def flush() -> None:
        records = np.concatenate(waiting)
        waiting.clear()
        files.append(_write(records, folder / f"{words.shard.number}-{len(files)}"))

    for found in occurrences(words, settings):
        for records in recorder.records(found):
            waiting.append(records)
            if sum(map(len, waiting)) > FILE_RECORDS:
                flush()
    if waiting:
        flush()
    return _ShardSpill(files, recorder.shapes())


def _write(records: Records, path: Path) -> _File:
    partitions = _partitions(records[:, 0], records[:, 1])
    in_order = records.take(np.argsort(partitions, kind="stable"), axis=0)
    try:
        path.write_bytes(in_order.ravel().data)
    except OSError as cause:
        raise OutputError(
            f"Cannot write the counts to {path.parent}: {cause.strerror}. Give one with room as {setting('temp_dir')}."
        ) from None
    sizes = np.bincount(partitions, minlength=PARTITIONS)
    offsets = np.append(0, np.cumsum(sizes))
    return _File(path, offsets.astype(np.int32))


def _read(stretches: list[_Stretch]) -> pl.DataFrame:
    parts = [np.empty(0, np.uint64)]
    for path, start, end in stretches:
        count = (end - start) * len(RECORD)
        parts.append(np.fromfile(path, np.uint64, count, offset=start * RECORD_BYTES))
    columns = np.concatenate(parts).reshape(-1, len(RECORD)).T
    return pl.DataFrame(dict(zip(RECORD, columns, strict=True)))


def _frequent(min_count: int, stretches: list[_Stretch]) -> pl.DataFrame:
    records = _read(stretches)
    records = records.with_columns(is_new=records.hash_rows().is_first_distinct())
    counts = records.group_by(HALVES).agg(frequency=pl.len(), uif=pl.col("is_new").sum())
    return counts.filter(pl.col("frequency") >= min_count)


def _commonest(patterns: pl.DataFrame, stretches: list[_Stretch]) -> pl.DataFrame:
    records = _read(stretches).join(patterns, on=HALVES, how="semi")
    counts = records.group_by(RECORD).len("count")

    def best(column: str) -> pl.Expr:
        return pl.col(column).top_k_by(["count", "instance"], SHOWN_INSTANCES, reverse=[False, True])

    return counts.group_by(HALVES).agg(best("instance"), best("count")).explode("instance", "count")
