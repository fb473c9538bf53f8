"""What a running workbench holds: the corpus with its analysis, the lexicon's file, and the jobs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from flask import current_app

from asc.comparing.sides import check_same_rules, two_sides
from asc.corpus.corpus import Corpus
from asc.corpus.index.keeping import in_memory
from asc.corpus.sources import CorpusSource
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.files import StrPath
from asc.lexicon.editor import Editor, editor_name
from asc.lexicon.evidence.building import build_with
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.origin import Build, as_remembered, built_pos, last_build, nearest_build, where_of
from asc.lexicon.storage import check_target, has_content, lexicon
from asc.outputs import check_place
from asc.parts_of_speech import DEFAULT_POS
from asc.search.queries import word_lists
from asc.semantics.hub import unload_models
from asc.semantics.resources import Resources
from asc.web.analysis import Analysis
from asc.web.jobs import Jobs
from asc.web.starting import Stage, Start

Lists = Mapping[str, StrPath | Iterable[str]]


class Settings(NamedTuple):
    threshold: float
    min_clauses: int


class _Size(NamedTuple):
    words: pl.DataFrame


class Workbench:
    """Making one only checks what it is given. `prepare` does the slow work, and `start` says how far that is.

    The `resources` and word `lists` are named at the start, since no request may name a file. `editor` is the name of
    a user who gives none. `rebuilt` has what the last build since the start has changed. `other` is a second corpus,
    which is only compared with the first.
    """

    def __init__(
        self,
        corpus: Corpus,
        path: Path,
        resources: Resources,
        lists: Lists | None = None,
        editor: str | None = None,
        other: "Corpus | CorpusSource | None" = None,
    ) -> None:
        check_place(path, corpus.files)
        check_target(path)
        self.lexicon = path.absolute()
        self.resources = resources
        self.lists = word_lists(lists)
        self.editor = editor_name(editor)
        # A slip in a file's name shows now, and not at the first mark.
        resources.load_lexicons()
        _check_vectors_file(resources, corpus)
        self.other = None
        if other is not None:
            corpus, other = two_sides(corpus, other, None, None)
            self.other = _comparable(corpus, other, path)
        self.corpus = as_remembered(corpus.with_pos(DEFAULT_POS), path)
        self.where = where_of(self.corpus)
        self.words: int | None = None
        self.rebuilt: pl.DataFrame | None = None
        self.start = Start()
        self._first_pos = corpus.pos
        self._analyses: dict[str, Analysis] = {}
        self.jobs = Jobs()
        # The pages on which hits were marked and lines were picked, for Undo to lead back to.
        self.places: dict[tuple[str, str], str] = {}
        # The review sheets that were sent last, by the keys in their addresses.
        self.uploads: dict[str, Any] = {}

    def prepare(self) -> None:
        """Open the corpus, and build the verbs of an empty lexicon. One that has entries is never rebuilt unasked."""
        with self.start.watching():
            self._open_corpus()
            self.start.reach(Stage.SEARCHABLE)
            if not self.built():
                self.start.advance("Building the lexicon", 0)
                self._build(self._first_pos)
                self.analysis(self._first_pos).prepare()
            if all(map(self.fits, self.built())):
                Editor(self.lexicon, self.editor, self.counter).count()
        self.start.reach(Stage.READY)

    def _open_corpus(self) -> None:
        self.corpus = in_memory(self.corpus)
        if self.other is not None:
            self.other = in_memory(self.other)
        if "vectors" in self.resources.sources:
            self.resources.vectors(["a"], self.corpus)
        self.counter = EntryCounter(self.corpus, self.resources)
        self.counter.table.make()
        self.words = _count_words(self.corpus)

    def analysis(self, pos: str = DEFAULT_POS) -> Analysis:
        if pos not in self._analyses:
            self._analyses.setdefault(pos, Analysis(self.counter.of(pos), self.settings(pos).threshold))
        return self._analyses[pos]

    def built(self) -> list[str]:
        """Return the parts of speech that the lexicon has."""
        if not has_content(self.lexicon):
            return []
        with lexicon(self.lexicon) as database:
            return built_pos(database)

    def last_build(self, pos: str = DEFAULT_POS) -> Build | None:
        with lexicon(self.lexicon) as database:
            return last_build(database, pos)

    def settings(self, pos: str) -> Settings:
        """Return those of the last build of a part of speech. One that is new gets those of the others."""
        if not has_content(self.lexicon):
            return Settings(THRESHOLD, MIN_CLAUSES)
        with lexicon(self.lexicon) as database:
            build = nearest_build(database, pos)
        return Settings(build.threshold, build.min_clauses) if build else Settings(THRESHOLD, MIN_CLAUSES)

    def fits(self, pos: str = DEFAULT_POS) -> bool:
        """Return whether the lexicon's figures are this corpus's. Only then may a page show both."""
        return self.counter.of(pos).fits_file(self.lexicon)

    def rebuild(self) -> None:
        """Build all that the lexicon has again from this corpus, with its last settings."""
        self.rebuilt = pl.concat([self._build(pos) for pos in self.built()])

    def add(self, pos: str) -> None:
        """Give the lexicon the entries of a further part of speech."""
        self._build(pos)
        self.analysis(pos).prepare()

    def free_memory(self) -> None:
        """Before work that takes much memory and time, let go of what is soon made again."""
        self.jobs.drop_passing()
        self.corpus.forget_shards()
        unload_models()

    def _build(self, pos: str) -> pl.DataFrame:
        threshold, min_clauses = self.settings(pos)
        counter = self.counter.of(pos)
        _ = counter.types  # The rest of a build seldom needs the model.
        self.free_memory()
        return build_with(counter, self.lexicon, threshold, min_clauses, self.lexicon)


def _check_vectors_file(resources: Resources, corpus: Corpus) -> None:
    """Reading a file of vectors may take a minute, but failing to find one takes no time."""
    source = resources.sources.get("vectors")
    is_file = source is not None and not resources.expects_encoder and not resources.asks_for_corpus
    if is_file and not Path(str(source)).is_file():
        resources.vectors(["a"], corpus)


def _count_words(corpus: Corpus) -> int:
    def count() -> _Size:
        words = sum(corpus.map(len, "Counting the words", ("head",)))
        return _Size(pl.DataFrame({"words": [words]}))

    return corpus.cached("words", _Size, count).words.item()


def _comparable(corpus: Corpus, second: Corpus, path: Path) -> Corpus:
    """Return the second corpus as the first is read. One in another language is an error now, and not on a page."""
    check_place(path, second.files)
    check_same_rules(corpus, second)
    return as_remembered(second.with_pos(DEFAULT_POS), path)


def workbench() -> Workbench:
    """Return the workbench that the request in hand is for."""
    return current_app.extensions["asc"]
