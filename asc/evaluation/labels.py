"""Labels that say which dependents are arguments, and scoring an annotated corpus against them."""

from functools import partial

import numpy as np
import polars as pl

from asc.constructions.annotation import marked_arguments
from asc.constructions.ucxn import PREFIX
from asc.corpus.column import VALUE
from asc.corpus.corpus import Corpus
from asc.corpus.identity import match_rows, named_sentences
from asc.corpus.words import Words
from asc.errors import CorpusError, TableError
from asc.evaluation.scores import ALL, with_scores
from asc.progress import counted, first_few, log
from asc.tables import TableSource, read_table, table_name, truth_values, whole_numbers

LABELS = {"argument": True, "arg": True, "adjunct": False, "adj": False}


def read_labels(source: TableSource) -> pl.DataFrame:
    """Return row, sent_id, id and whether the word is an `argument`. A row with no label is not yet labelled."""
    name = table_name(source)
    table = read_table(source, ["sent_id", "id"], ["label"]).filter(pl.col("label") != "")
    labels = table.select(
        "row",
        "sent_id",
        whole_numbers(pl.col("id")).cast(pl.Int64, strict=False),
        argument=truth_values(table, "label", name, LABELS),
    )
    if labels["id"].has_nulls():
        row, text = table.filter(labels["id"].is_null()).select("row", "id").row(0)
        raise TableError(f"{name}, row {row}: the id '{text}' is not a word's number.")
    has_both = pl.col("argument").n_unique().over("sent_id", "id") > 1
    clash = labels.filter(has_both).sort("sent_id", "id", "row")
    if len(clash):
        raise TableError(f"{name}, rows {clash['row'][0]} and {clash['row'][1]}: one word has two different labels.")
    if labels.is_empty():
        raise TableError(f"{name} has no labels. Write argument or adjunct in the column 'label'.")
    return labels.unique(["sent_id", "id"], keep="first", maintain_order=True)


def match_labels(labels: pl.DataFrame, found: pl.DataFrame, name: str, what: str) -> pl.DataFrame:
    """Join labels to the words that they name, and report those that name no `what`."""
    matched = match_rows(labels, found, ["id"], name)
    if matched.is_empty():
        raise TableError(f"No row of {name} names {what} in this corpus. Do sent_id and id come from another one?")
    if len(lost := labels.join(matched, on="row", how="anti").sort("row")):
        rows = first_few(lost["row"])
        log.warning("Left out %s of %s, for not naming %s: rows %s", counted(len(lost), "label"), name, what, rows)
    return matched


def argument_scores(judged: pl.DataFrame) -> pl.DataFrame:
    """Return the scores for finding arguments, overall and by relation, given relation, argument and predicted."""
    right = (pl.col("argument") & pl.col("predicted")).sum()
    counts = {
        "correct": right,
        "found": pl.col("predicted").sum(),
        "recalled": right,
        "gold": pl.col("argument").sum(),
        "labels": pl.len(),
    }
    overall = judged.select(relation=pl.lit(ALL), **counts)
    by_relation = judged.group_by("relation").agg(**counts).sort("relation")
    return with_scores(pl.concat([overall, by_relation]).cast({pl.UInt32: pl.Int64})).drop("recalled")


def score_annotation(corpus: Corpus, source: TableSource) -> pl.DataFrame:
    """Score the marks that `asc annotate` left in a corpus."""
    labels = read_labels(source)
    found, marks = zip(*corpus.map(partial(_marks, labels["sent_id"].unique()), "Reading marks"), strict=True)
    if not any(marks):
        raise CorpusError("The corpus has no marks of asc's. Score the output of `asc annotate`.")
    return argument_scores(match_labels(labels, pl.concat(found), table_name(source), "a word"))


def _marks(sent_ids: pl.Series, words: Words) -> tuple[pl.DataFrame, bool]:
    rows = np.flatnonzero(named_sentences(words, sent_ids)[words.sentence])
    marked = marked_arguments(words)
    table = words.identify(rows).with_columns(relation=words["relation"][rows].texts(), predicted=marked[rows])
    has_our_mark = words["misc"].test(VALUE.str.contains(PREFIX, literal=True))
    return table, bool(has_our_mark.any())
