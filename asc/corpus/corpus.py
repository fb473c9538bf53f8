"""A corpus: its files, the rules that it is read with, and the one way to run a feature over it.

A feature is a step from the `Words` of a shard to something small. The step never learns where its shard
came from or where it runs.
"""

import hashlib
import os
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import polars as pl

from asc.corpus.engine.job import Job, Watch
from asc.corpus.engine.merging import Tables, sum_tables
from asc.corpus.engine.pieces import Contents
from asc.corpus.engine.running import run
from asc.corpus.engine.store import Store
from asc.corpus.engine.surveys import LemmaCounts, RepeatedIds, Survey
from asc.corpus.engine.task import KEPT_SHARDS, SERVED_SHARDS, Kept, Outcome, Piece, Task, Work, fingerprint, room_for
from asc.corpus.formats import repeats
from asc.corpus.formats.chunks import SHARD_BYTES, Chunk
from asc.corpus.formats.faults import Tally
from asc.corpus.formats.fitness import judge
from asc.corpus.formats.layout import find_layout
from asc.corpus.formats.own_tags import OwnTags
from asc.corpus.language import Chosen, choose_rules
from asc.corpus.sources import CorpusSource, find_sources
from asc.corpus.subcorpus import Limit, Where, known_metadata, none_left, not_found, parse_limits, unmet
from asc.corpus.words import Words
from asc.errors import OutputError, on_command_line, worded
from asc.files import StrPath
from asc.parts_of_speech import DEFAULT_POS, checked_pos
from asc.progress import counted, log, progress
from asc.rules import rules_for
from asc.scratch import Scratch

Result = TypeVar("Result")

SYNTAX = ("head", "lemma", "deprel")
TAG_COLUMNS = frozenset({"upos", "xpos", "feats", "deprel"})


@dataclass
class _Learnt:
    """What is found out once for a corpus and its twins: the notes given, the repeats, and shards in memory."""

    # Each note as Python words it, and as the command line does. An index keeps both, and so serves either.
    notes: list[tuple[str, str]] = field(default_factory=list)
    repeats_verdict: str | None = None
    dropped: pl.Series | None = None
    kept: Kept | None = None
    # Which rules were chosen is said on first reading, since a lexicon may yet lend its own.
    choice: str = ""


class _Surveyed(NamedTuple):
    table: pl.DataFrame


class Corpus:
    """Corpus files, folders, globs, an index, `ud:NAME`, `-` for standard input, conllu sentences or a Udapi document.

    `rules` is the name of bundled rules or the path of a rules file. Without it, the language is found from the
    metadata, a treebank's file name or the text, and `language` has its code. Faulty sentences are left
    out and reported; with `strict`, the first one is an error. `where` limits the corpus by its metadata, as in
    `{"genre": ["news", "fiction"]}`. `columns` names a vertical file's columns. `scheduler` is the address of a
    Dask cluster to run on. Sentences that are repeated more than in real text are reported; with `drop_repeats`, only
    the first sentence with the same words counts. `pos` says whose constructions are meant: those of each verb, adj or
    noun.
    """

    def __init__(
        self,
        source: CorpusSource,
        rules: StrPath | None = None,
        *,
        pos: str = DEFAULT_POS,
        strict: bool = False,
        where: Where | None = None,
        columns: str | Sequence[str] | None = None,
        scheduler: str | None = None,
        drop_repeats: bool = False,
        shard_bytes: int = SHARD_BYTES,
    ) -> None:
        self.pos = checked_pos(pos)
        self.strict = strict
        self.limits = parse_limits(where)
        self.scheduler = scheduler
        self.drop_repeats = drop_repeats
        self.shard_bytes = shard_bytes
        if isinstance(columns, str):
            columns = columns.replace(",", " ").split()
        self.columns = tuple(columns or ())
        self._scratch: Scratch | None = None
        self._open(source)
        # These stay the same when the corpus is read from an index that asc has made of them.
        self.named_sources = self.sources
        self._named_rules = rules
        self._take(choose_rules(self._contents, rules))
        self._job: Job | None = None
        self._tables: Callable[[int], pl.DataFrame] | None = None
        self._only = False

    def _open(self, source: CorpusSource) -> None:
        self.sources = find_sources(source, self._scratch_folder)
        self._contents = Contents.of(self.sources)

    def _take(self, chosen: Chosen) -> None:
        rules, self.language, self.language_evidence = chosen
        self.rules = rules_for(rules, self.pos)
        self._learnt = _Learnt(choice=str(chosen))

    def _say_rules(self) -> None:
        if self._learnt.choice:
            log.info(self._learnt.choice)
            self._learnt.choice = ""

    def read_from(self, index: Path, scratch: Scratch | None = None) -> "Corpus":
        """Return the corpus as an index of it has it, with the first shards kept in memory once they are decoded.

        The `scratch` folder lasts as long as the new corpus does.
        """
        self._say_rules()
        twin = copy(self)
        twin._open(index)
        twin._learnt = _Learnt(self._learnt.notes, self._learnt.repeats_verdict, kept=room_for(SERVED_SHARDS))
        twin._scratch = scratch or self._scratch
        return twin

    def forget_shards(self) -> None:
        """Let go of the shards that are in memory. The next search keeps them again."""
        if self._learnt.kept:
            self._learnt.kept = room_for(len(self._learnt.kept))

    def under(self, chosen: Chosen) -> "Corpus":
        """Return the corpus, not yet read, under other rules."""
        twin = copy(self)
        twin._take(chosen)
        return twin

    def with_source(self, source: CorpusSource) -> "Corpus":
        """Return another corpus that is read with the same options."""
        twin = self._plain()
        twin._scratch = None
        twin._open(source)
        twin.named_sources = twin.sources
        twin._take(choose_rules(twin._contents, self._named_rules))
        return twin

    def limited(self, limits: tuple[Limit, ...]) -> "Corpus":
        """Return the part of the corpus that meets these limits too."""
        if not limits:
            return self
        self._say_rules()
        twin = self._plain()
        twin.limits = self.limits + limits
        twin._learnt = _Learnt(self._learnt.notes)
        return twin

    def with_pos(self, pos: str | None) -> "Corpus":
        """Return the corpus under its rules for a part of speech, or as it is for None. No note is given again."""
        if pos is None or checked_pos(pos) == self.pos:
            return self
        twin = copy(self)
        twin.pos = checked_pos(pos)
        twin.rules = rules_for(self.rules, twin.pos)
        return twin

    def noting(self, *surveys: type[Survey]) -> "Corpus":
        """Return the corpus for one job, whose first whole pass also makes these surveys. `surveyed` has them."""
        if self._job and set(surveys) <= set(self._job.wanted):
            return self
        twin = copy(self)
        twin._job = Job(surveys)
        return twin

    def for_revisiting(self) -> "Corpus":
        """Return the corpus for one job that will come back to some of its sentences through `with_tables`.

        Its first whole pass notes where a text's sentences are, counts the lemmas and finds the repeated ids.
        """
        if self._job and self._job.revisits:
            return self
        twin = copy(self)
        twin._job = Job((LemmaCounts, RepeatedIds), revisits=True, watch=Watch(self._contents.texts))
        return twin

    def with_tables(self, table_of: Callable[[int], pl.DataFrame], only: bool = False) -> "Corpus":
        """Return the corpus with a table for each shard, which a step finds in `words.table` wherever it runs.

        `table_of` gets the shard's number. With `only`, the step gets no sentence but those in its column `sentence`,
        under the numbers that they had. A shard whose table is empty is then skipped, but one is always run.
        """
        twin = copy(self)
        twin._tables = table_of
        twin._only = only
        return twin

    @property
    def files(self) -> list[Path]:
        """Every file and index that is read, with the rules and any file behind a stream."""
        return [*(source.origin or source.path for source in self.sources), *self.rules.files]

    @property
    def repeats_verdict(self) -> str | None:
        """What is known of repeats: how many there are and where, "" for no more than usual, or None before a check."""
        if self.drop_repeats:
            return ""
        if self._learnt.repeats_verdict is None and (path := self._verdict_path()):
            self._learnt.repeats_verdict = repeats.kept_verdict(path)
        return self._learnt.repeats_verdict

    @property
    def is_indexed(self) -> bool:
        """Whether the corpus is one index and nothing else."""
        return len(self.sources) == len(self._contents.indexes) == 1

    @property
    def file_names(self) -> set[str]:
        """The names of the corpus's files, or of those that its index was made from."""
        stored = {part.file for shard in self._contents.stored_shards() for part in shard.entry.parts}
        return stored | {source.name for source in self._contents.texts}

    def map(
        self,
        step: Callable[[Words], Result],
        label: str,
        needs: Collection[str] = SYNTAX,
        check: bool = True,
        keep: bool = False,
        tested: Collection[str] = (),
        counts: bool = False,
    ) -> Generator[Result, None, None]:
        """Yield the step's result for each shard, in corpus order. Stopping early cancels the rest.

        `needs` names the columns without which the job is pointless. Unless `check` is off, an unfit corpus
        raises an error, at the latest after the last result. From the second job that asks to `keep` them, an index's
        first shards stay in memory, decoded. A file that lacks one of the `tested` columns, which other files have,
        gets a note. Repeats are reported to a job that `counts` or needs DEPREL or FORM. They are looked for once.
        """
        self._say_rules()
        task = Task(step, self.rules, frozenset(needs), frozenset(tested) & TAG_COLUMNS, self.limits)
        if self._only:
            return self._revisit(task, label)
        return self._whole_pass(task, label, check, keep, counts or bool(task.needs & {"deprel", "form"}))

    def sum(self, step: Callable[[Words], Tables], label: str, needs: Collection[str] = SYNTAX) -> Tables:
        """Return the sum over all shards of a step that gives a named tuple of count tables."""
        return sum_tables(self.map(step, label, needs))

    def surveyed(self, kind: type[Survey]) -> pl.DataFrame:
        """Return a survey's table: from the job's first pass, from an index's memory, or else by a pass of its own."""
        job = self._job or Job()

        def compute() -> _Surveyed:
            if kind in job.surveys:
                return _Surveyed(job.surveys.pop(kind).table())
            survey = kind()
            for result in self._plain().map(kind.step, kind.label, (), check=kind.checks):
                survey.add(result)
            return _Surveyed(survey.table())

        if kind not in job.tables:
            job.tables[kind] = self.cached(kind.name, _Surveyed, compute).table
        return job.tables[kind]

    def kept_at(self, name: str, *options: object) -> Path | None:
        """Return where an index keeps a result for the next run with the same rules and `options`, or None."""
        if not self.is_indexed:
            return None
        ((source, manifest),) = self._contents.indexes.items()
        rules = self.rules.model_dump_json(exclude={"name", "files", "description"})
        settings = (rules, self.limits, self.strict, self.drop_repeats)
        digest = hashlib.sha256(repr((settings, options, fingerprint())).encode()).hexdigest()
        # An index keeps a few of each kind, and those of nouns must not push out those of verbs.
        kind = name if self.rules.heads_are_verbs else f"{self.pos}_{name}"
        return source.path / manifest.data / "cache" / f"{kind}-{digest[:20]}"

    def cached(self, name: str, kind: type[Tables], compute: Callable[[], Tables], *options: object) -> Tables:
        """Return corpus-wide tables, which an index keeps for the next run with the same rules and `options`."""
        self._say_rules()
        path = self.kept_at(name, *options)
        if path is None:
            return compute()
        store = Store(path.parent)
        key = path.name
        with suppress(OSError):
            *tables, notes = store.load(key)
            self._tell(lambda: notes["command" if on_command_line.get() else "python"].to_list())
            store.refresh(key)
            return kind(*tables)  # type: ignore[arg-type]
        computed = compute()
        notes = pl.DataFrame([("", ""), *self._learnt.notes], ["python", "command"], orient="row")
        # An index that cannot be written to serves as well, only without a memory.
        with suppress(OSError, OutputError):
            store.keep(key, (*computed, notes))
        return computed

    def _whole_pass(
        self, task: Task[Result], label: str, check: bool, keep: bool, counts: bool
    ) -> Generator[Result, None, None]:
        learnt = self._learnt
        job = self._job or Job()
        riders = job.riders(self._contents, self._has_kept)
        sample = repeats.Sample()
        if check and counts and self.repeats_verdict is None:
            riders.append(sample)
        own_tags = OwnTags(self.rules)
        if check and "deprel" in task.needs and own_tags.tested:
            riders.append(own_tags)
        columns = (sorted(task.needs), sorted(task.tested))
        task = replace(task, kept=learnt.kept if keep else None, riders=tuple(rider.step for rider in riders))
        task = replace(task, is_fit=self._has_kept("fit", *columns))
        if keep and learnt.kept is None and self.is_indexed and not self.scheduler:
            learnt.kept = room_for(KEPT_SHARDS)

        tally = Tally()
        with closing(self._run(task, label, self._whole_work())) as outcomes:
            for outcome in outcomes:
                if check:
                    tally.add(outcome.tally, task.needs, self.strict)
                for rider, result in zip(riders, outcome.riders, strict=True):
                    rider.add(result)
                yield outcome.result

        if check:
            tally.check(task.needs)
            self._check_limits(tally)
            findings = partial(judge, tally.signs, self.rules, task.needs, task.tested)
            self._tell(lambda: [tally.report(), *findings(), *own_tags.notes()])
            if self.is_indexed and not task.is_fit and not findings():
                self.cached("fit", _Surveyed, lambda: _Surveyed(pl.DataFrame({"fit": True})), *columns)
            if sample in riders:
                self._remember(sample.verdict())
            if counts:
                self._tell(lambda: [repeats.note(self.repeats_verdict or "")])
        job.take_in(riders)
        if self.is_indexed:
            # It keeps the surveys for later jobs, whether or not this one asks for them.
            for kind in list(job.surveys):
                self.surveyed(kind)

    def _verdict_path(self) -> Path | None:
        """Return where an index has its verdict on repeats. That on a subcorpus is among the results that it keeps."""
        if self.limits or not self.is_indexed:
            return self.kept_at("repeats-verdict")
        ((source, manifest),) = self._contents.indexes.items()
        return source.path / manifest.data / repeats.VERDICT

    def _remember(self, verdict: str) -> None:
        self._learnt.repeats_verdict = verdict
        if path := self._verdict_path():
            repeats.keep_verdict(path, verdict)

    def _revisit(self, task: Task[Result], label: str) -> Generator[Result, None, None]:
        assert self._tables is not None
        work = (self._job or Job()).listed_work(self._contents, self._pieces(), self._tables)
        with closing(self._run(replace(task, kept=self._learnt.kept, only=True), label, work)) as outcomes:
            for outcome in outcomes:
                yield outcome.result

    def _plain(self) -> "Corpus":
        """Return the corpus without a job or tables, for a pass that asc makes by itself."""
        twin = copy(self)
        twin._job = None
        twin._tables = None
        twin._only = False
        return twin

    def _has_kept(self, name: str, *options: object) -> bool:
        path = self.kept_at(name, *options)
        return path is not None and os.path.exists(path)

    def _run(
        self, task: Task[Result], label: str, work: Iterable[tuple[Work, float]]
    ) -> Generator[Outcome[Result], None, None]:
        watch = self._job.watch if self._job else Watch()
        watch.check()
        with progress(label) as advance, closing(run(task, work, self.scheduler)) as outcomes:
            for outcome, share in outcomes:
                advance(share)
                yield outcome
        watch.check()

    def _pieces(self) -> Iterator[tuple[Piece, float]]:
        layout_finder = partial(find_layout, rules=self.rules, columns=self.columns)
        for piece, share in self._contents.pieces(self.shard_bytes, layout_finder):
            if self.scheduler and isinstance(piece, Chunk):
                piece = piece.without_data()
            yield piece, share

    def _whole_work(self) -> Iterable[tuple[Work, float]]:
        # Finding the repeats is a pass of its own, which must end before this one starts.
        dropped = self._repeats() if self.drop_repeats else None

        def work(number: int, piece: Piece) -> Work:
            bits = None if dropped is None else dropped[number]
            return Work(number, piece, bits, self._tables(number) if self._tables else None)

        return ((work(number, piece), share) for number, (piece, share) in enumerate(self._pieces()))

    def _repeats(self) -> pl.Series:
        """Return for each shard the sentences to drop. Finding them takes a pass, whose result an index keeps."""

        def find() -> repeats.Dropped:
            task = Task(repeats.texts, self.rules, limits=self.limits)
            work = ((Work(number, piece), share) for number, (piece, share) in enumerate(self._pieces()))
            with closing(self._run(task, "Looking for repeats", work)) as outcomes:
                return repeats.find_repeats(outcome.result for outcome in outcomes)

        if self._learnt.dropped is None:
            shards = self.cached("repeats", repeats.Dropped, find).shards
            if count := int(shards["count"].sum()):
                log.info("Left out %s.", counted(count, "repeated sentence"))
            self._learnt.dropped = shards["sentences"]
        return self._learnt.dropped

    def _scratch_folder(self) -> Path:
        self._scratch = self._scratch or Scratch()
        return self._scratch.folder

    def _check_limits(self, tally: Tally) -> None:
        if missing := unmet(self.limits, tally.seen):
            key, value = missing
            step = partial(known_metadata, key, value)
            with closing(self._plain().map(step, "Reading the metadata", (), check=False)) as known:
                raise not_found(key, value, known)
        if self.limits and not tally.selected:
            raise none_left(self.limits)

    def _tell(self, write: Callable[[], list[str]]) -> None:
        """Give each note once, however many passes a job makes."""
        notes = zip(write(), worded(write, False), worded(write, True), strict=True)
        for note, in_python, in_command in notes:
            if note and (in_python, in_command) not in self._learnt.notes:
                log.warning(note)
                self._learnt.notes.append((in_python, in_command))
