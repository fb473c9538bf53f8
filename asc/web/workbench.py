"""What a running workbench holds: the corpus with its analysis, the lexicon's file, and the jobs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from flask import current_app

from asc.comparing.sides import check_same_rules, two_sides
from asc.constructions.refined.explanation import Explainer
from asc.corpus.corpus import Corpus
from asc.corpus.index.keeping import in_memory
from asc.corpus.sources import CorpusSource
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.entries.adjuncts import typical_adjuncts
from asc.files import StrPath
from asc.lexicon.editor import Editor, editor_name
from asc.lexicon.evidence.building import build_with
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.origin import Build, as_remembered, built_pos, last_build, nearest_build, where_of
from asc.lexicon.storage import check_target, has_content, lexicon
from asc.outputs import check_place
from asc.parts_of_speech import DEFAULT_POS
from asc.search.concordance import warm_up
from asc.search.queries import word_lists
from asc.semantics.resources import Resources
from asc.web.jobs import Jobs
from asc.web.patterns import CorpusPatterns

Lists = Mapping[str, StrPath | Iterable[str]]


class Settings(NamedTuple):
    threshold: float
    min_clauses: int


class Analysis(NamedTuple):
    """What pages show of the corpus for one part of speech."""

    counter: EntryCounter
    explainer: Explainer
    patterns: CorpusPatterns
    adjuncts: pl.DataFrame


class Workbench:
    """Making one does all the slow work. It builds the verbs of an empty lexicon, and never rebuilds one unasked.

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
        self.other = None
        if other is not None:
            corpus, other = two_sides(corpus, other, None, None)
            self.other = in_memory(_comparable(corpus, other, path))
        self.corpus = in_memory(as_remembered(corpus.with_pos(DEFAULT_POS), path))
        self.where = where_of(self.corpus)
        if "vectors" in resources.sources:
            resources.vectors(["a"], self.corpus)

        self.counter = EntryCounter(self.corpus, resources)
        self.rebuilt: pl.DataFrame | None = None
        self._analyses: dict[str, Analysis] = {}
        if not self.built():
            self._build(corpus.pos)
        if all(map(self.fits, self.built())):
            Editor(self.lexicon, self.editor, self.counter).count()
        for pos in self.built():
            self.analysis(pos)
        self.words = warm_up(self.corpus)
        self.jobs = Jobs()
        # The pages on which hits were marked and lines were picked, for Undo to lead back to.
        self.places: dict[tuple[str, str], str] = {}
        # The review sheets that were sent last, by the keys in their addresses.
        self.uploads: dict[str, Any] = {}

    def analysis(self, pos: str = DEFAULT_POS) -> Analysis:
        if pos not in self._analyses:
            counter = self.counter.of(pos)
            threshold = self.settings(pos).threshold
            self._analyses[pos] = Analysis(
                counter=counter,
                explainer=Explainer(counter.table, threshold),
                patterns=CorpusPatterns(counter.table, threshold),
                adjuncts=typical_adjuncts(counter.table, counter.background),
            )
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

    @property
    def threshold(self) -> float:
        return self.settings(DEFAULT_POS).threshold

    @property
    def min_clauses(self) -> int:
        return self.settings(DEFAULT_POS).min_clauses

    def fits(self, pos: str = DEFAULT_POS) -> bool:
        """Return whether the lexicon's figures are this corpus's. Only then may a page show both."""
        return self.counter.of(pos).fits_file(self.lexicon)

    def rebuild(self) -> None:
        """Build all that the lexicon has again from this corpus, with its last settings."""
        self.rebuilt = pl.concat([self._build(pos) for pos in self.built()])

    def add(self, pos: str) -> None:
        """Give the lexicon the entries of a further part of speech."""
        self._build(pos)
        self.analysis(pos)

    def _build(self, pos: str) -> pl.DataFrame:
        threshold, min_clauses = self.settings(pos)
        return build_with(self.counter.of(pos), self.lexicon, threshold, min_clauses, self.lexicon)


def _comparable(corpus: Corpus, second: Corpus, path: Path) -> Corpus:
    """Return the second corpus as the first is read. One in another language is an error now, and not on a page."""
    check_place(path, second.files)
    check_same_rules(corpus, second)
    return as_remembered(second.with_pos(DEFAULT_POS), path)


def workbench() -> Workbench:
    """Return the workbench that the request in hand is for."""
    return current_app.extensions["asc"]
