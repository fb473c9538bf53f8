"""A lexicon file, for programs: the twins of `asc lexicon`, and all that the workbench can do to an entry."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
import polars as pl

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.defaults import MIN_CLAUSES, STRATEGIES, THRESHOLD
from asc.files import StrPath
from asc.lexicon import reading
from asc.lexicon.editing import history
from asc.lexicon.editing.searches import Named, add_named
from asc.lexicon.editor import Editor
from asc.lexicon.evidence.building import build_lexicon
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.evidence.named import Search
from asc.lexicon.exports.exporting import export_lexicon
from asc.lexicon.model import Entry
from asc.lexicon.origin import as_remembered
from asc.lexicon.sheets.applying import apply_sheet
from asc.lexicon.sheets.review import write_review
from asc.lexicon.storage import lexicon
from asc.search.queries import lists_for
from asc.senses.senses import as_proposed, as_table
from asc.tables import TableSource

HISTORY = ("change", "made", "editor", "kind", "description", "entry", "item", "field", "before", "after")


class Lexicon(Editor):
    """A lexicon file, as one `editor` works on it. By default that is ASC_EDITOR, or the user's name on this computer.

    A pattern that is added or corrected is counted at once in the `corpus`, by default that of the last build.
    """

    def __init__(self, path: StrPath, *, editor: str | None = None, corpus: "CorpusLike | None" = None) -> None:
        counter = None if corpus is None else EntryCounter(as_remembered(opened(corpus, None), Path(path)))
        super().__init__(Path(path), editor, counter)

    def history(self, headword: str | None = None) -> pd.DataFrame:
        """Return a row for each field that was ever set, in one entry or in all, the latest change first.

        The columns are change, made (in UTC), editor, kind, description, entry, item, field, before and after.
        """
        with lexicon(self.path) as database:
            rows = history.edits(database, headword and reading.named_entry(database, headword))
        return pd.DataFrame(map(tuple, rows), columns=HISTORY)

    def uses(self, entry: Entry) -> pd.DataFrame:
        """Return the table of `asc.find_senses` for an entry's verb and seeds. `sense` is a sense's number.

        Until two senses have seeds, it has proposals.
        """
        entry = self._verb_entry(entry)
        found = self.verb_uses(entry)
        if sorted_uses := found.sorted_by(self.seeds(entry)):
            numbers = {sense.id: str(sense.number) for sense in entry.senses}
            rows = sorted_uses.rows.with_columns(pl.col("sense").replace_strict(numbers))
        else:
            rows = found.uses.rows.hstack(as_proposed(self.any_counter(entry.pos).table, found.space, found.resources))
        return as_table(rows).to_pandas()

    def build(
        self,
        corpus: CorpusLike,
        *,
        pos: Strings | None = None,
        rules: StrPath | None = None,
        threshold: float = THRESHOLD,
        min_clauses: int = MIN_CLAUSES,
        force: bool = False,
    ) -> pd.DataFrame:
        """Build it, or build it again and keep every edit. Return what is new, changed and gone.

        `pos` is any of verb, adj and noun, and the others stay as they are. By default all that it has are built.
        """
        parts = listed(pos, "part of speech")
        changes, self._counter = build_lexicon(opened(corpus, rules), self.path, threshold, min_clauses, force, parts)
        return changes.to_pandas()

    def add(
        self,
        corpus: CorpusLike,
        query: str,
        *,
        name: str,
        definition: str = "",
        seeds: "TableSource | None" = None,
        rules: StrPath | None = None,
        lists: Mapping[str, StrPath | Iterable[str]] | None = None,
        matches: str = STRATEGIES[0],
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Store a named construction that a query finds."""
        named = Named(name, definition, Search(query, matches, lists_for(query, lists)), replace)
        add_named(opened(corpus, rules), self.path, self.author, named, seeds, force)

    def review(self, sheet: StrPath, *, verbs: Strings | None = None, force: bool = False) -> None:
        """Write a sheet for an editor."""
        self.count_sorted()
        write_review(self.path, Path(sheet), listed(verbs), force)

    def apply(self, sheet: TableSource, *, conflicts: str = "stop") -> int:
        """Take in a sheet's edits as one change, and return the number of patterns, examples and senses changed.

        What cannot be applied is logged as a warning. On a clash, `conflicts` says whether to "stop", to "keep" what
        the lexicon has, or to "overwrite" it.
        """
        return apply_sheet(self, sheet, conflicts).changes

    def export(
        self, output: StrPath, *, format: str | None = None, accepted: bool = False, force: bool = False
    ) -> None:
        """Write it without its rejected patterns, or with only those that are `accepted` or sorted into a sense.

        `format` is xlsx, csv, json, dmlex, tei, gold or html. By default the output's ending names it.
        """
        self.count_sorted()
        export_lexicon(self.path, Path(output), format, accepted, force)
