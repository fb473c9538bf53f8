"""Sheets on which judges rate construction candidates, and how far the judges agree.

The questions are those of Forsberg and others, in our words.
"""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.corpus import Corpus
from asc.errors import TableError
from asc.evaluation.scores import DIGITS
from asc.files import StrPath
from asc.outputs import Output
from asc.progress import counted, first_few, log
from asc.tables import (
    TableSource,
    read_table,
    same_table,
    table_name,
    table_writer,
    truth_values,
    whole_numbers,
    write_table,
)

QUESTIONS = (
    "1 a pattern of the language? (yes/no)",
    "2 complete? (yes/no)",
    "3 nothing extraneous? (yes/no)",
    "4 homogeneous? (yes/no)",
    "5 relevant to a constructicon? (0-3)",
    "6 judged on the pattern, not the examples? (yes/no)",
    "7 comments",
)
RATED = QUESTIONS[:-1]  # All but the comments.
RELEVANCE = QUESTIONS[4]
RELEVANCES = ("", "0", "1", "2", "3")
HIGH = 2


class Agreement(NamedTuple):
    """`alphas` has a row for each question, and `candidates` one for each that some judge rated highly."""

    alphas: pl.DataFrame
    candidates: pl.DataFrame


def sheet_output(path: StrPath | None, corpus: Corpus, force: bool) -> Output | None:
    """Return the output for a judge's sheet, if one is asked for."""
    if not path:
        return None
    table_writer(Path(path))
    return Output(path, "ngrams review", corpus.files, force)


def write_sheet(candidates: pl.DataFrame, output: Output) -> None:
    """Write the candidates with an empty column for each question."""
    first = [name for name in ("pattern", "uif", "frequency", "instances") if name in candidates]
    questions = (pl.lit(None, pl.String).alias(question) for question in QUESTIONS)
    write_table(candidates.select(*first, *questions, "family", "query"), output, for_excel=True)
    log.info("Wrote %s to %s", counted(len(candidates), "candidate"), output)


def krippendorff_alpha(ratings: np.ndarray, ordinal: bool = False) -> float | None:
    """Return alpha, given a row for each item and a column for each judge, with NaN for no rating.

    It is undefined where the ratings that can be paired do not vary.
    """
    values = np.unique(ratings[~np.isnan(ratings)])
    # How many judges gave each item each value. An item that one judge rated says nothing of agreement.
    counts = (ratings[:, :, None] == values).sum(axis=1)
    counts = counts[counts.sum(axis=1) > 1]
    judges = counts.sum(axis=1)
    totals = counts.sum(axis=0)

    if ordinal:
        ranks = np.cumsum(totals) - totals / 2
        distance = np.subtract.outer(ranks, ranks) ** 2
    else:
        distance = 1 - np.eye(len(values))

    # The disagreement between ratings of one item, and between any two ratings.
    within_items = ((counts @ distance) * counts).sum(axis=1)
    observed = (within_items / (judges - 1)).sum()
    expected = totals @ distance @ totals / max(totals.sum() - 1, 1)
    return float(1 - observed / expected) if expected else None


def _answers(source: TableSource) -> pl.DataFrame:
    """Return `pattern` and a number for each question: the relevance, or 1 for yes and 0 for no. Blanks are null."""
    name = table_name(source)
    table = read_table(source, ["pattern"], RATED)
    table = table.with_columns(whole_numbers(pl.col(RELEVANCE)))
    twice = table.filter(pl.col("pattern").is_duplicated())
    if len(twice):
        raise TableError(f"{name}, row {twice['row'][0]}: the pattern '{twice['pattern'][0]}' is there twice.")
    odd = table.filter(~pl.col(RELEVANCE).is_in(RELEVANCES))
    if len(odd):
        raise TableError(f"{name}, row {odd['row'][0]}: relevance is 0, 1, 2 or 3, not '{odd[RELEVANCE][0]}'.")

    answers = []
    for question in RATED:
        answer = table[question] if question == RELEVANCE else truth_values(table, question, name, {})
        answers.append(answer.cast(pl.Float64, strict=False))
    if all(answer.is_null().all() for answer in answers):
        raise TableError(f"{name} has no answers. Fill it in first.")
    return table.select("pattern", *answers)


def _check_different(sheets: Sequence[TableSource], judged: list[pl.DataFrame]) -> None:
    """A judge always agrees with themselves, so a sheet that is given twice would make agreement look high."""
    for (one, answers), (other, other_answers) in combinations(zip(sheets, judged, strict=True), 2):
        if same_table(one, other):
            raise TableError(f"{table_name(other)} is given twice. Give one sheet for each judge.")
        if answers.sort("pattern").equals(other_answers.sort("pattern")):
            log.warning("%s and %s have the very same answers. Is one a copy?", table_name(one), table_name(other))


def agreement(sheets: Sequence[TableSource]) -> Agreement:
    """Compare sheets, one for each judge. Rows are matched by their pattern, so a sheet may be sorted or filtered."""
    if len(sheets) < 2:
        raise TableError("Agreement needs two or more sheets, one for each judge.")
    judged = [_answers(sheet) for sheet in sheets]
    _check_different(sheets, judged)
    answers = pl.concat(table.with_columns(judge=pl.lit(number)) for number, table in enumerate(judged))
    if not answers["pattern"].is_duplicated().any():
        raise TableError("The sheets have no pattern in common. Give each judge a copy of one sheet.")
    _name_unshared(sheets, answers)
    return Agreement(alphas=_alphas(answers), candidates=_rated_highly(answers, len(sheets)))


def _name_unshared(sheets: Sequence[TableSource], answers: pl.DataFrame) -> None:
    """A pattern that one judge has retyped no longer meets the others' rows."""
    alone = answers.filter(pl.col("pattern").is_unique())
    for (judge,), rows in alone.group_by("judge", maintain_order=True):
        name = table_name(sheets[judge])
        log.warning(
            "No other sheet has these patterns of %s, so they show no agreement: %s", name, first_few(rows["pattern"])
        )


def _ratings(answers: pl.DataFrame, question: str) -> pl.DataFrame:
    """Return `pattern` and a column for each judge."""
    return answers.pivot("judge", index="pattern", values=question)


def _alphas(answers: pl.DataFrame) -> pl.DataFrame:
    """Return each question with its alpha, and the number of candidates that two or more judges answered it for."""
    rows = []
    for question in RATED:
        ratings = _ratings(answers, question).drop("pattern").to_numpy()
        alpha = krippendorff_alpha(ratings, ordinal=question == RELEVANCE)
        if alpha is not None:
            alpha = round(alpha, DIGITS)
        judges = np.isfinite(ratings).sum(axis=1)
        rows.append((question, alpha, np.count_nonzero(judges > 1)))
    schema = {"question": pl.String, "alpha": pl.Float64, "candidates": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _rated_highly(answers: pl.DataFrame, judge_count: int) -> pl.DataFrame:
    """Return pattern, the number of `judges` who rated it highly, and each one's `relevance`, as in "3 ? 2"."""
    ratings = pl.exclude("pattern")
    as_text = ratings.cast(pl.Int64).cast(pl.String).fill_null("?")
    rated = _ratings(answers, RELEVANCE).select(
        "pattern",
        judges=pl.sum_horizontal(ratings >= HIGH).cast(pl.Int64),
        relevance=pl.concat_str(as_text, separator=" "),
    )
    judges = pl.col("judges")
    for least in range(1, judge_count + 1):
        count = len(rated.filter(judges >= least))
        log.info("Rated 2 or 3 by at least %s: %s", counted(least, "judge"), counted(count, "candidate"))
    return rated.filter(judges > 0).sort(-judges, "pattern")
