"""Comparing corpora, words and constructions."""

import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.comparing.productivity import measure_productivity
from asc.comparing.sides import Sides, two_sides
from asc.comparing.tables import alternations_table, comparison_table, contrast_table
from asc.comparing.words import similar_words
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.subcorpus import Where
from asc.defaults import MIN_CLAUSES, SAMPLE, THRESHOLD
from asc.entries.profile import table_for_word
from asc.files import StrPath


def compare(
    corpus: CorpusLike,
    other: "CorpusLike | None" = None,
    *,
    where_a: Where | None = None,
    where_b: Where | None = None,
    verbs: Strings | None = None,
    schematic: bool = False,
    rules: StrPath | None = None,
    pos: str | None = None,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
    plot: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Return each verb's constructions in two corpora, or in two parts of one, the surest difference first.

    The columns are verb, pos, construction, count_a, count_b, clauses_a, clauses_b, share_a, share_b, log_ratio with
    its interval from low to high, g2, p, q, significant, example_a and example_b. With `schematic` there is no verb.
    """
    sides = Sides(*two_sides(opened(corpus, rules, pos), other, where_a, where_b))
    return comparison_table(sides, listed(verbs), threshold, min_clauses, schematic, plot, force).to_pandas()


def contrast(
    corpus: CorpusLike,
    first: str,
    second: str,
    *,
    rules: StrPath | None = None,
    pos: str | None = None,
    threshold: float = THRESHOLD,
    plot: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Return two words' constructions and fillers, a `section` for each, with the statistics of `compare`."""
    return contrast_table(opened(corpus, rules), first, second, pos, threshold, plot, force).to_pandas()


def similar(
    corpus: CorpusLike,
    verb: str,
    *,
    rules: StrPath | None = None,
    pos: str | None = None,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return the verbs whose constructions are most like this one's: verb, pos, similarity, clauses and shared."""
    return similar_words(table_for_word(opened(corpus, rules), verb, pos), verb, threshold, min_clauses).to_pandas()


def alternations(
    corpus: CorpusLike,
    first: str | None = None,
    second: str | None = None,
    *,
    rules: StrPath | None = None,
    pos: str | None = None,
    threshold: float = THRESHOLD,
    plot: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Return the verbs of two constructions with their counts and preferences, or with none the likeliest pairs."""
    return alternations_table(opened(corpus, rules, pos), first, second, threshold, plot, force).to_pandas()


def productivity(
    corpus: CorpusLike,
    *,
    sample: int = SAMPLE,
    rules: StrPath | None = None,
    pos: str | None = None,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return each construction's tokens, types, hapaxes, potential, types_in_sample and commonest verbs."""
    return measure_productivity(ClauseTable(opened(corpus, rules, pos)), threshold, min_clauses, sample).to_pandas()
