"""What a running workbench holds: the corpus, the lexicon, the jobs and the changes that can be undone."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from flask import current_app

from asc.constructions.refined.explanation import Explainer
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.corpus.index.keeping import in_memory
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.entries.adjuncts import background, typical_adjuncts
from asc.errors import AscError
from asc.files import StrPath
from asc.lexicon.building import build_lexicon, last_build
from asc.lexicon.language import in_own_language
from asc.lexicon.storage import check_target
from asc.lexicon.writing import provenance
from asc.outputs import check_place
from asc.search.concordance import warm_up
from asc.search.queries import word_lists
from asc.semantics.resources import Resources
from asc.web.jobs import Jobs
from asc.web.patterns import CorpusPatterns

UNDONE = 200
Lists = Mapping[str, StrPath | Iterable[str]]


class Change(NamedTuple):
    """What was done, where it can be seen, and how to take it back."""

    description: str
    url: str
    undo: Callable[[], object]


class Workbench:
    """Making one does all the slow work. It builds a lexicon that has no verbs yet, and never rebuilds one unasked.

    The `resources` and word `lists` are named at the start, since no request may name a file.
    """

    def __init__(self, corpus: Corpus, lexicon: Path, resources: Resources, lists: Lists | None = None) -> None:
        check_place(lexicon, corpus.files)
        check_target(lexicon)
        self.lexicon, self.resources, self.lists = lexicon.absolute(), resources, word_lists(lists)
        # A slip in a file's name shows now, and not at the first mark.
        resources.load_lexicons()
        self.corpus = in_memory(in_own_language(corpus, lexicon))
        resources.vectors(["a"], self.corpus)
        if not last_build(lexicon):
            self.rebuild()
        table = ClauseTable(self.corpus)
        self.explainer = Explainer(table, self.threshold)
        self.patterns = CorpusPatterns(table, self.threshold)
        self.adjuncts = typical_adjuncts(table, background(table))
        self.words = warm_up(self.corpus)
        self.source, self.status = provenance(self.corpus), f"Changes are saved at once in {lexicon.name}"
        self.jobs, self.changes, self._changing = Jobs(), deque[Change](maxlen=UNDONE), threading.Lock()

    @property
    def threshold(self) -> float:
        return (last_build(self.lexicon) or {}).get("threshold", THRESHOLD)

    @property
    def min_clauses(self) -> int:
        return (last_build(self.lexicon) or {}).get("min_clauses", MIN_CLAUSES)

    def rebuild(self) -> int:
        """Build the lexicon from this corpus with its last settings. Return how many constructions changed."""
        return len(build_lexicon(self.corpus, self.lexicon, self.threshold, self.min_clauses))

    def other_source(self) -> str:
        """Return what the lexicon's counts come from, or nothing if that is this corpus."""
        built = last_build(self.lexicon) or self.source
        if all(built[key] == value for key, value in self.source.items()):
            return ""
        return f"{', '.join([*built['corpus'][:3], *built['where']])} with the rules '{built['rules']}'"

    def record(self, change: Change) -> None:
        self.changes.append(change)
        self.status = f"Saved. {change.description}"

    def undo(self) -> Change:
        """Take back the latest change. One that someone has overruled since is dropped, with an error."""
        with self._changing:
            if not self.changes:
                raise AscError("There is nothing to undo.")
            change = self.changes.pop()
        change.undo()
        self.status = f"Undone: {change.description}"
        return change


def workbench() -> Workbench:
    """Return the workbench that the request in hand is for."""
    return current_app.extensions["asc"]
