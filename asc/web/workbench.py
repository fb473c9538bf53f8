"""What a running workbench holds: the corpus with its analysis, the lexicon's file, and the jobs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl
from flask import current_app

from asc.constructions.refined.explanation import Explainer
from asc.corpus.corpus import Corpus
from asc.corpus.index.keeping import in_memory
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.entries.adjuncts import typical_adjuncts
from asc.files import StrPath
from asc.lexicon.editor import Editor, editor_name
from asc.lexicon.evidence.building import build_with
from asc.lexicon.evidence.counting import Counter
from asc.lexicon.origin import Build, as_remembered, last_build, where_of
from asc.lexicon.storage import check_target, has_content, lexicon
from asc.outputs import check_place
from asc.search.concordance import warm_up
from asc.search.queries import word_lists
from asc.semantics.resources import Resources
from asc.web.jobs import Jobs
from asc.web.patterns import CorpusPatterns

Lists = Mapping[str, StrPath | Iterable[str]]


class Workbench:
    """Making one does all the slow work. It builds a lexicon that has no verbs yet, and never rebuilds one unasked.

    The `resources` and word `lists` are named at the start, since no request may name a file. `editor` is the name of
    a user who gives none. `rebuilt` has what the last build since the start has changed.
    """

    def __init__(
        self, corpus: Corpus, path: Path, resources: Resources, lists: Lists | None = None, editor: str | None = None
    ) -> None:
        check_place(path, corpus.files)
        check_target(path)
        self.lexicon = path.absolute()
        self.resources = resources
        self.lists = word_lists(lists)
        self.editor = editor_name(editor)
        # A slip in a file's name shows now, and not at the first mark.
        resources.load_lexicons()
        self.corpus = in_memory(as_remembered(corpus, path))
        self.where = where_of(self.corpus)
        if "vectors" in resources.sources:
            resources.vectors(["a"], self.corpus)

        self.counter = Counter(self.corpus, resources)
        self.rebuilt: pl.DataFrame | None = None
        if not self.last_build():
            self._build()
        elif self.fits():
            Editor(self.lexicon, self.editor, self.counter).count()
        table = self.counter.table
        self.explainer = Explainer(table, self.threshold)
        self.patterns = CorpusPatterns(table, self.threshold)
        self.adjuncts = typical_adjuncts(table, self.counter.background)
        self.words = warm_up(self.corpus)
        self.jobs = Jobs()
        # The pages on which hits were marked and lines were picked, for Undo to lead back to.
        self.places: dict[tuple[str, str], str] = {}
        # The review sheets that were sent last, by the keys in their addresses.
        self.uploads: dict[str, Any] = {}

    def last_build(self) -> Build | None:
        if not has_content(self.lexicon):
            return None
        with lexicon(self.lexicon) as database:
            return last_build(database)

    @property
    def threshold(self) -> float:
        build = self.last_build()
        return build.threshold if build else THRESHOLD

    @property
    def min_clauses(self) -> int:
        build = self.last_build()
        return build.min_clauses if build else MIN_CLAUSES

    def fits(self) -> bool:
        """Return whether the lexicon's figures are this corpus's. Only then may a page show both."""
        return self.counter.fits_file(self.lexicon)

    def rebuild(self) -> None:
        """Build the lexicon again from this corpus, with its last settings."""
        self.rebuilt = self._build()

    def _build(self) -> pl.DataFrame:
        return build_with(self.counter, self.lexicon, self.threshold, self.min_clauses, self.lexicon)


def workbench() -> Workbench:
    """Return the workbench that the request in hand is for."""
    return current_app.extensions["asc"]
