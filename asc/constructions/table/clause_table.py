"""The clause table: a row for each occurrence of a predicate, and a row for each of its dependents.

It is made once for a corpus and its rules, in two steps. *Reading* goes through the words, on threads or on Dask
workers, and counts what the argument model needs. *Judging* goes through what was read, and counts frames. Each leaves
a file with its columns for every shard, which an index keeps.

Constructions, fillers, adjuncts, examples, explanations and searches are queries over this table, so their counts
agree. `shard_clauses.py` describes its columns.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl

from asc.caching import cached_property
from asc.constructions.arguments.model import Model, build_model
from asc.constructions.arguments.uses import UseCounts
from asc.constructions.frames import Frames
from asc.constructions.inventory import Inventory
from asc.constructions.refined.lexemes import Lexemes, find_lexemes
from asc.constructions.selection import as_in_corpus, verb_names
from asc.constructions.table.judging import Judge, Verdicts
from asc.constructions.table.reading import Grounds, Reader, Reading
from asc.constructions.table.shapes import ShapeCounts, Shapes
from asc.constructions.table.shard_clauses import ShardClauses
from asc.constructions.table.storage import DAMAGE, Packed, ShardFile, packed, writing
from asc.constructions.typology.same_slots import with_same_slots
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import Tables, sum_tables
from asc.corpus.engine.running import run
from asc.corpus.words import Words
from asc.errors import RulesError
from asc.memory import give_back
from asc.progress import progress
from asc.scratch import Scratch

Result = TypeVar("Result")

READINGS = "readings"
VERDICTS = "verdicts"


class ClauseTable:
    """Each step is made when first needed. `corpus` is the one to come back to for the words of some clauses."""

    def __init__(self, corpus: Corpus) -> None:
        if "nsubj" not in corpus.rules.slots and corpus.rules.heads_are_verbs:
            raise RulesError(f"{corpus.rules.files[0]}, key 'slots.nsubj': the refined method needs this slot.")
        self.corpus = corpus
        self.rules = corpus.rules
        self._files: dict[str, ShardFile] = {}
        self._mending = threading.RLock()

    @cached_property
    def counts(self) -> UseCounts:
        return self.corpus.cached("counts", UseCounts, self._read)

    @cached_property
    def model(self) -> Model:
        return build_model(self.counts, self.rules)

    @cached_property
    def lexemes(self) -> Lexemes:
        return self.corpus.cached("lexemes", Lexemes, self._judge)

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.lexemes.fields, self.rules, self.lexemes.same)

    @cached_property
    def frames(self) -> Frames:
        """The frames of every verb and expression."""
        return Frames.of(self.lexemes.counts, self.lexemes.members, self.inventory)

    def verbs_named(self, typed: Iterable[str]) -> list[str]:
        """Return verbs and expressions as the table has them, in whichever letter case and order they were typed."""
        verbs = self.lexemes.counts.group_by("verb").agg(pl.col("clauses").sum())
        return as_in_corpus(verb_names(typed, self.rules), verbs, self.rules)

    def shard(self, number: int, only: pl.Expr | None = None) -> ShardClauses:
        """Return one shard's clauses, or those that meet a condition."""
        lexemes = self.lexemes
        reading = Reading(*self._load(READINGS, number, Reading._fields))
        verdicts = Verdicts(*self._load(VERDICTS, number, Verdicts._fields))
        return ShardClauses(number, reading, verdicts, lexemes, only)

    def grounds(self, number: int) -> Grounds:
        return Grounds(*self._load(READINGS, number, Grounds._fields))

    def map(
        self, query: Callable[[ShardClauses], Result], label: str, verbs: pl.Series | None = None
    ) -> Iterator[Result]:
        """Yield the query's result for each shard, in corpus order. With `verbs`, it sees only their clauses."""
        self.make()
        only = None if verbs is None else pl.col("verb").is_in(verbs.cast(pl.Categorical).implode())
        return self._each_shard(lambda number: query(self.shard(number, only)), label)

    def sum(self, query: Callable[[ShardClauses], Tables], label: str, verbs: pl.Series | None = None) -> Tables:
        """Return the sum over all shards of a query that gives a named tuple of count tables."""
        return sum_tables(self.map(query, label, verbs))

    def make(self) -> None:
        """Do now whatever is still to be done, so that it does not fall inside another pass."""
        self.lexemes  # noqa: B018
        self._file(READINGS)
        self._file(VERDICTS)

    def drop_counts(self) -> None:
        """Make room, in a job that will explain no verdict. The counts grow with the corpus's vocabulary."""
        self.make()
        vars(self).pop("counts", None)

    def read_shards(self) -> UseCounts:
        """Make the readings, and return what they count."""
        with closing(self.corpus.map(_read_shard, "Reading clauses")) as shards:
            return self._stored(READINGS, shards)

    def judge_shards(self, model: Model) -> ShapeCounts:
        """Make the verdicts, and return what they count."""
        return self._stored(VERDICTS, self._each_shard(partial(self._judge_shard, model), "Judging clauses"))

    def _read(self) -> UseCounts:
        return with_same_slots(self.read_shards(), self.rules)

    def _judge(self) -> Lexemes:
        return find_lexemes(self.judge_shards(self.model), self.counts, self.rules)

    def _judge_shard(self, model: Model, number: int) -> tuple[Packed, ShapeCounts]:
        reading = Reading(*self._load(READINGS, number, Reading._fields))
        shapes = Shapes(Judge(reading, self.grounds(number), model, self.rules))
        return packed(shapes.verdicts()._asdict()), shapes.counts()

    def _each_shard(self, work: Callable[[int], Result], label: str) -> Iterator[Result]:
        shards = self._file(READINGS).shards
        pieces = ((number, (number + 1) / shards) for number in range(shards))
        with progress(label) as advance, closing(run(work, pieces)) as results:
            for result, share in results:
                advance(share)
                yield result
        give_back()

    def _stored(self, name: str, shards: Iterable[tuple[Packed, Tables]]) -> Tables:
        """Write each shard's tables to a file, and return the sum of its counts."""
        path = self._place_to_write(name)

        def counts(add: Callable[[Packed], None]) -> Iterator[Tables]:
            for tables, own_counts in shards:
                add(tables)
                yield own_counts
            give_back()

        with writing(path) as add:
            total = sum_tables(counts(add))
        self._files[name] = ShardFile(path)
        return total

    def _kept_at(self, name: str) -> Path | None:
        return self.corpus.kept_at(name)

    def _place_to_write(self, name: str) -> Path:
        """An index that cannot be written to serves as well, only without a memory."""
        if kept := self._kept_at(name):
            with suppress(OSError):
                kept.parent.mkdir(exist_ok=True)
                if os.access(kept.parent, os.W_OK):
                    return kept
        return self._scratch.folder / name

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch()

    def _file(self, name: str) -> ShardFile:
        if name not in self._files and (kept := self._kept_at(name)):
            with suppress(*DAMAGE):
                self._files[name] = ShardFile(kept)
        if name not in self._files:
            self._make_again(name, None)
        return self._files[name]

    def _load(self, name: str, number: int, tables: tuple[str, ...]) -> list[pl.DataFrame]:
        file = self._file(name)
        try:
            return [file.read(number, table) for table in tables]
        except DAMAGE:
            self._make_again(name, file)
            return [self._files[name].read(number, table) for table in tables]

    def _make_again(self, name: str, damaged: ShardFile | None) -> None:
        """Make a file that the index has lost, unless another thread just has."""
        with self._mending:
            if self._files.get(name) is damaged:
                steps = {READINGS: self._read, VERDICTS: self._judge}
                steps[name]()


def _read_shard(words: Words) -> tuple[Packed, UseCounts]:
    reading, grounds, counts = Reader(words).read()
    return packed(reading._asdict() | grounds._asdict()), counts
