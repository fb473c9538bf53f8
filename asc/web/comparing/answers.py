"""The library's tables as the pages need them: with the clauses behind each count, and a way to draw and save them.

Each function here is the work of one job. It returns its tables by their names.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from asc.comparing.alternations import find_alternation, shared_verbs, suggest_alternations
from asc.comparing.corpora import compare_corpora
from asc.comparing.lines import Selection, by_frames, by_verbs
from asc.comparing.plots import plot_alternation, plot_differences
from asc.comparing.productivity import check_sample, forms_across_verbs, productivity_of
from asc.comparing.sides import Sides
from asc.comparing.words import contrast_words, similar_words
from asc.constructions.selection import with_pos_column
from asc.constructions.table.clause_table import ClauseTable
from asc.errors import AscError
from asc.outputs import Output
from asc.web.workbench import Settings

COUNT = pl.col("count")


class Behind(NamedTuple):
    """The clauses behind a column of counts. `name` says which they are, and `verb` is the one that all have."""

    table: ClauseTable
    selection: Selection
    name: str = ""
    verb: str | None = None


@dataclass(frozen=True)
class Answer:
    """`rows` are numbered as `item`. `for_file` makes the table that the command of the same job writes."""

    rows: pl.DataFrame
    for_file: Callable[[], pl.DataFrame]
    counts: dict[str, Behind] = field(default_factory=dict)
    plot: Callable[[pl.DataFrame, Sequence[str], Output, bool], None] | None = None

    @property
    def names(self) -> list[str]:
        return [behind.name for behind in self.counts.values()]


Answers = dict[str, Answer]


def corpora(sides: Sides, settings: Settings) -> Answers:
    """Analysing the sides is the slow part, so both tables are made at once."""
    sides.warn_of_overlap()
    return {
        "comparison": _comparison(sides, settings, schematic=False),
        "schematic": _comparison(sides, settings, schematic=True),
    }


def _comparison(sides: Sides, settings: Settings, schematic: bool) -> Answer:
    comparison = compare_corpora(sides, (), settings.threshold, settings.min_clauses, schematic)
    selection = by_frames(comparison.frames)
    counts = {
        "count_a": Behind(sides.a, selection, sides.names[0]),
        "count_b": Behind(sides.b, selection, sides.names[1]),
    }

    def for_file() -> pl.DataFrame:
        table = comparison.with_examples()
        return table if schematic else with_pos_column(table, sides.rules)

    return Answer(comparison.rows, for_file, counts, plot_differences)


def contrast(table: ClauseTable, first: str, second: str, settings: Settings) -> Answers:
    found = contrast_words(table, first, second, settings.threshold)
    counts = {
        column: Behind(table, found.selection(word), name=word, verb=word)
        for column, word in zip(("count_a", "count_b"), found.words, strict=True)
    }
    return {"contrast": Answer(found.rows, found.with_examples, counts, plot_differences)}


def similar(table: ClauseTable, word: str, settings: Settings) -> Answers:
    found = similar_words(table, word, settings.threshold, settings.min_clauses)
    rows = found.with_row_index("item")
    return {"similar": Answer(rows, lambda: found, {"clauses": Behind(table, by_verbs(rows))})}


def pairs(table: ClauseTable, settings: Settings) -> Answers:
    found = suggest_alternations(table, settings.threshold)
    return {"pairs": Answer(found.with_row_index("item"), lambda: found)}


def alternation(table: ClauseTable, first: str, second: str, settings: Settings) -> Answers:
    """A verb that `is_regular` is one of those that the list of pairs has counted."""
    if not first or not second:
        raise AscError("Give two constructions, or none to see the likely pairs.")
    found = find_alternation(table, first, second, settings.threshold)
    regular = shared_verbs(table, first, second, settings.threshold)
    rows = found.rows.with_columns(is_regular=pl.col("verb").is_in(regular.implode()))
    counts = {
        column: Behind(table, selection, str(construction))
        for column, selection, construction in zip(
            ("count_a", "count_b"), found.selections, found.constructions, strict=True
        )
    }

    def for_file() -> pl.DataFrame:
        return with_pos_column(found.with_examples(), table.rules)

    return {"alternation": Answer(rows, for_file, counts, plot_alternation)}


def productivity(table: ClauseTable, sample: int, settings: Settings) -> Answers:
    """Return the measures of each construction, and its `types`: a row for each of its verbs."""
    check_sample(sample)
    forms = forms_across_verbs(table, settings.threshold)
    counts = forms.counts.rename({"spelt": "construction"})

    found = productivity_of(forms, table.rules, settings.min_clauses, sample)
    rows = found.with_row_index("item")
    tokens = counts.join(rows.select("construction", "item"), on="construction")
    hapaxes = tokens.filter(COUNT.sum().over("verb", "construction") == 1)
    behind_rows = {
        "tokens": Behind(table, forms.selection(tokens)),
        "hapaxes": Behind(table, forms.selection(hapaxes), "hapaxes"),
    }

    types = tokens.group_by("construction", "verb").agg(COUNT.sum())
    types = types.sort("construction", -COUNT, pl.col("verb").cast(pl.String)).with_row_index("item")
    of_types = counts.join(types.drop("count"), on=["construction", "verb"])
    types = types.cast({"verb": pl.String})
    return {
        "productivity": Answer(rows, lambda: found, behind_rows),
        "types": Answer(types, lambda: types.drop("item"), {"count": Behind(table, forms.selection(of_types))}),
    }
