"""The uses of verbs: every occurrence, whether or not it counts for a construction.

The uses of "take" include "the photos taken", "take off" and "take place". Those of "take place" are its own alone.
A frequent verb is sampled. The sample is drawn by each use's number in corpus order, so it is the same for a text and
for its index.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.constructions.predicates import as_headword
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import VALUE, Column, mixed, ranges
from asc.corpus.engine.merging import summed
from asc.corpus.identity import with_unique_ids
from asc.corpus.running_text import RunningText
from asc.corpus.words import Words
from asc.rules import Rules

MOST_USES = 2_000
# The encoder reads so many words on either side of the verb. Most sentences are shorter.
WINDOW = 40
# A word by its shard, its sentence's number there, and its id.
PLACE = pl.Schema({"shard": pl.Int64, "sentence": pl.Int64, "id": pl.Int64})
OF_DEPENDENT = ("id", "relation", "lemma", "upos", "case", "kind", "animate", "argument", "fixed", "stranded")


@dataclass(frozen=True)
class Uses:
    """Some verbs' uses, verb by verb and in corpus order.

    rows        use                  its number among these rows
                verb, total          the verb that was asked for, and how many uses it has in the corpus
                is_drawn             false for a use outside the sample, which is here since it was asked for
                lexeme, frame        what its clause counts for: "take place". One that is not counted has no frame
                shard, clause, sentence, id    its place in the clause table
                sent_id, form, text  with the verb in brackets
                passage, first_id    the forms of the words around it, and the id of the first
    dependents  use, member, slot and OF_DEPENDENT, as in the clause table
    """

    rows: pl.DataFrame
    dependents: pl.DataFrame


class _Counts(NamedTuple):
    verbs: pl.DataFrame


def with_verbs(shard: ShardClauses, rules: Rules) -> pl.DataFrame:
    """Return a shard's clauses once for each `verb` that they are a use of: "take", "take off", "take off work"."""
    clauses = shard.clauses.with_columns(lexeme=pl.col("verb").cast(pl.String))
    lemmas = Column(clauses["lemma"].to_numpy(), shard.reading.texts["text"]).without_unused()
    headwords = lemmas.map(as_headword(VALUE, rules)).texts()
    names = [clauses["lexeme"], clauses["predicate"].cast(pl.String), headwords]
    tables = [clauses.with_columns(verb=name, is_plain=name is headwords) for name in names]
    return pl.concat(tables).unique(["clause", "verb"], keep="last").sort("clause")


def count_uses(table: ClauseTable) -> pl.DataFrame:
    """Return each `verb` and expression with its uses, as `clauses`, and whether it `is_plain`, as "take" is."""

    def count(shard: ShardClauses) -> pl.DataFrame:
        uses = with_verbs(shard, table.rules)
        return uses.group_by("verb").agg(pl.col("is_plain").any(), clauses=pl.len().cast(pl.Int64))

    def compute() -> _Counts:
        counts = pl.DataFrame(schema={"verb": pl.String, "is_plain": pl.Boolean, "clauses": pl.Int64})
        for own in table.map(count, "Counting uses"):
            counts = pl.concat([counts, own]).group_by("verb").agg(pl.col("is_plain").any(), pl.col("clauses").sum())
        return _Counts(counts.sort(-pl.col("clauses"), "verb"))

    return table.corpus.cached("uses", _Counts, compute).verbs


def find_uses(table: ClauseTable, verbs: Sequence[str], also: pl.DataFrame | None = None) -> Uses:
    """Return up to MOST_USES uses of each of these verbs, and `also` those at some places: rows of PLACE."""
    drawn = _draw(table, verbs, PLACE.to_frame() if also is None else also)
    dependents = [_dependents(table, own) for own in drawn.partition_by("shard") or [drawn]]

    def wanted(number: int) -> pl.DataFrame:
        return drawn.filter(shard=number).select("use", "sentence", "id")

    corpus = table.corpus.with_tables(wanted, only=True)
    read = with_unique_ids(table.corpus, pl.concat(corpus.map(_read, "Reading the sentences")))
    return Uses(drawn.join(read, on="use").sort("use"), pl.concat(dependents).sort("use", "id"))


def _draw(table: ClauseTable, verbs: Sequence[str], also: pl.DataFrame) -> pl.DataFrame:
    """Give each use a lot as the shards come in, and keep those with the lowest."""
    kept: list[pl.DataFrame] = []
    totals = pl.DataFrame({"verb": verbs, "total": 0}, {"verb": pl.String, "total": pl.Int64})
    for found in table.map(partial(_uses_in, table.rules, verbs, also), "Finding the uses"):
        earlier = found["verb"].replace_strict(totals["verb"], totals["total"], return_dtype=pl.Int64)
        numbers = found.select(earlier + pl.int_range(pl.len()).over("verb")).to_series().to_numpy()
        found = found.with_columns(lot=mixed(numbers))
        counts = found.group_by("verb").agg(total=pl.len().cast(pl.Int64))
        totals = summed([totals, counts], "total")

        is_drawn = pl.col("lot").rank("ordinal").over("verb") <= MOST_USES
        candidates = pl.concat([*kept, found], how="diagonal").with_columns(is_drawn=is_drawn)
        kept = [candidates.filter(pl.col("is_drawn") | pl.col("is_asked"))]
    order = pl.col("verb").cast(pl.Enum(verbs))
    drawn = kept[0].join(totals, on="verb").sort(order, "shard", "clause")
    return drawn.drop("lot", "is_asked").with_row_index("use")


def _uses_in(rules: Rules, verbs: Sequence[str], also: pl.DataFrame, shard: ShardClauses) -> pl.DataFrame:
    uses = with_verbs(shard, rules).filter(pl.col("verb").is_in(verbs))
    uses = uses.select("verb", "lexeme", "frame", "clause", "sentence", "id", shard=shard.number).cast(PLACE)
    asked = also.select(PLACE.names()).unique().with_columns(is_asked=True)
    uses = uses.join(asked, on=PLACE.names(), how="left", maintain_order="left")
    return uses.with_columns(pl.col("is_asked").fill_null(False))


def _dependents(table: ClauseTable, uses: pl.DataFrame) -> pl.DataFrame:
    """These uses are all in one shard."""
    number = uses["shard"].to_numpy().max(initial=0)
    shard = table.shard(int(number), pl.col("clause").is_in(uses["clause"].implode()))
    dependents = shard.with_slots(shard.dependents).select("clause", "member", "slot", *OF_DEPENDENT)
    return uses.select("use", "clause").join(dependents, on="clause").drop("clause")


def _read(words: Words) -> pl.DataFrame:
    sentences = words.table["sentence"].to_numpy()
    rows = words.locate(sentences, words.table["id"].to_numpy())
    starts = words.starts[sentences]
    first = np.maximum(starts, rows - WINDOW)
    sizes = np.minimum(starts + words.sizes[sentences], rows + WINDOW + 1) - first
    owners = np.repeat(np.arange(len(rows)), sizes)
    forms = pl.DataFrame({"of": owners, "form": words.texts("form", ranges(first, sizes))})
    return words.identify(rows).select(
        "sent_id",
        "place",
        use=words.table["use"],
        form=words.texts("form", rows),
        text=RunningText(words, sentences).spaced("form").marked([(rows, rows)]),
        passage=forms.group_by("of", maintain_order=True).all()["form"],
        first_id=words.id[first],
    )
