"""The uses that an editor has put into senses, and the way from their `sent_id` and `id` to the clause table."""

from functools import partial

import polars as pl

from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.corpus import Corpus
from asc.corpus.identity import check_one_sentence_each, find_sentences
from asc.corpus.words import Words
from asc.errors import TableError, setting
from asc.progress import counted, first_few, log
from asc.senses.uses import PLACE, WHERE, with_verbs
from asc.tables import TableSource, read_table, table_name, whole_numbers

# The values of the column `status` in a table of senses.
SEED = "seed"
SORTED = "sorted"
PROPOSED = "proposed"
# A proposed sense is called "proposal 1: ...".
PROPOSAL = "proposal"


def read_seeds(source: TableSource) -> pl.DataFrame:
    """Return row, sent_id, id and sense for the rows that have a sense."""
    name = table_name(source)
    table = read_table(source, [], ["sent_id", "id", "sense"])
    table = table.remove(sense="").with_columns(sense=whole_numbers(pl.col("sense")))
    if table.is_empty():
        raise TableError(f"{name} has no seed. Write a name or a number in the column 'sense' of a few rows.")
    if "status" in table.columns:
        table = _as_edited(table, name)
    number = whole_numbers(pl.col("id")).cast(pl.Int64, strict=False)
    lacks_sentence = pl.col("sent_id") == ""
    bad = table.filter(number.is_null() | lacks_sentence)
    if len(bad):
        raise TableError(f"{name}, row {bad['row'][0]}: give the sent_id, and as id the verb's number in its sentence.")
    return table.select("row", "sent_id", number.alias("id"), "sense")


def _as_edited(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Return what an editor has said in a table that asc wrote: its seeds, and the senses typed over asc's own.

    If there is nothing else, the rows were picked as they are.
    """
    has_proposal = pl.col("sense").str.contains(rf"^{PROPOSAL} \d+: ")
    is_as_sorted = pl.col("sense") == whole_numbers(pl.col("sorted_as")) if "sorted_as" in table.columns else False
    is_confirmed = pl.col("status").str.to_lowercase() == SEED
    edited = table.filter(is_confirmed | ~(has_proposal | is_as_sorted))
    if edited.is_empty():
        log.warning("No sense in %s has been corrected, so each of its rows is a seed as it stands.", name)
        return table
    if len(edited) < len(table):
        log.info("Took %s from %s. In the other rows the sense is still asc's.", counted(len(edited), "seed"), name)
    return edited


def locate(table: ClauseTable, seeds: pl.DataFrame) -> pl.DataFrame:
    """Add shard and sentence to rows that have sent_id and id. A row comes once for each sentence with its sent_id."""
    table.make()
    shards = table.corpus.map(partial(_sentences_named, seeds), "Looking for the seeds", needs=())
    numbered = [found.with_columns(shard=number) for number, found in enumerate(shards)]
    return pl.concat(numbered).cast(PLACE)


def _sentences_named(seeds: pl.DataFrame, words: Words) -> pl.DataFrame:
    return find_sentences(words, seeds)


def find_seeds(table: ClauseTable, source: TableSource) -> pl.DataFrame:
    """Return a table's seeds with their PLACE, once for each `verb` that they are a use of, which `is_plain` or not."""
    name = table_name(source)
    rows = read_seeds(source)
    located = locate(table, rows)

    def verbs_there(shard: ShardClauses) -> pl.DataFrame:
        uses = with_verbs(shard, table.rules)
        return located.join(uses.select("verb", "is_plain", *WHERE), on=WHERE)

    shards = table.map(verbs_there, "Looking for the seeds")
    seeds = pl.concat(shards).sort("row")
    check_one_sentence_each(seeds, name)
    _report_lost(rows, seeds, name, table.corpus)
    seeds = _in_one_spelling(seeds)
    _check_one_sense_each(seeds, name)
    return seeds.unique(["verb", *WHERE], keep="first", maintain_order=True)


def _check_one_sense_each(seeds: pl.DataFrame, name: str) -> None:
    distinct = seeds.unique([*WHERE, "sense"], keep="first", maintain_order=True)
    clashing = distinct.filter(pl.len().over(WHERE) > 1)
    if len(clashing):
        rows = clashing.sort(*WHERE, "row")["row"]
        raise TableError(f"{name}, rows {rows[0]} and {rows[1]}: one use has two senses.")


def _in_one_spelling(seeds: pl.DataFrame) -> pl.DataFrame:
    """Take "Manage" and "manage" for one sense, which is spelt as it first was."""
    return seeds.with_columns(pl.col("sense").first().over(pl.col("sense").str.to_lowercase()))


def _report_lost(rows: pl.DataFrame, seeds: pl.DataFrame, name: str, corpus: Corpus) -> None:
    lost = rows.join(seeds, on="row", how="anti", maintain_order="left")
    listed = first_few(f"row {row} ({sent_id}, word {word})" for row, sent_id, word, _ in lost.rows())
    place = f"the part that {setting('where')} chooses" if corpus.limits else "this corpus"
    if seeds.is_empty():
        raise TableError(f"No row of {name} names a verb of {place}: {listed}. Was it made with another corpus?")
    if len(lost):
        log.warning("%s of %s named no verb of %s: %s", counted(len(lost), "row"), name, place, listed)
