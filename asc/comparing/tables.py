"""The finished tables of `asc compare`, `asc contrast` and `asc alternations`, with their examples and their plots."""

from collections.abc import Sequence

import polars as pl

from asc.comparing.alternations import find_alternation, suggest_alternations
from asc.comparing.corpora import compare_corpora
from asc.comparing.plots import plot_alternation, plot_differences
from asc.comparing.sides import Sides
from asc.comparing.words import contrast_words
from asc.constructions.selection import with_pos_column
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.entries.profile import table_for_word
from asc.errors import AscError, setting
from asc.files import StrPath
from asc.pictures import picture_output


def comparison_table(
    sides: Sides,
    verbs: Sequence[str],
    threshold: float,
    min_clauses: int,
    schematic: bool,
    plot: StrPath | None,
    force: bool,
) -> pl.DataFrame:
    picture = picture_output(plot, "compare", sides.files, force)
    table = compare_corpora(sides, verbs, threshold, min_clauses, schematic).with_examples()
    sides.warn_of_overlap()
    if picture:
        plot_differences(table, sides.names, picture)
    return table if schematic else with_pos_column(table, sides.rules)


def contrast_table(
    corpus: Corpus, first: str, second: str, pos: str | None, threshold: float, plot: StrPath | None, force: bool
) -> pl.DataFrame:
    picture = picture_output(plot, "contrast", corpus.files, force)
    contrast = contrast_words(table_for_word(corpus, first, pos), first, second, threshold)
    if picture:
        plot_differences(contrast.rows, contrast.words, picture)
    return contrast.with_examples()


def alternations_table(
    corpus: Corpus, first: str | None, second: str | None, threshold: float, plot: StrPath | None, force: bool
) -> pl.DataFrame:
    """Return the verbs of two constructions, or the pairs that are suggested if none is given."""
    if not first or not second:
        if first or second:
            raise AscError("Give two constructions, each in quotes, or none to see which pairs share the most verbs.")
        if plot:
            raise AscError(f"Give two constructions for {setting('plot')} to draw.")
        return suggest_alternations(ClauseTable(corpus), threshold)
    picture = picture_output(plot, "alternations", corpus.files, force)
    alternation = find_alternation(ClauseTable(corpus.for_revisiting()), first, second, threshold)
    if picture:
        plot_alternation(alternation.rows, list(map(str, alternation.constructions)), picture)
    return with_pos_column(alternation.with_examples(), corpus.rules)
