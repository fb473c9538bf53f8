"""The uses of verbs: every occurrence, whether or not it counts for a construction.

The uses of "take" include "the photos taken", "take off" and "take place". Those of "take place" are its own alone.
A frequent verb is sampled. The sample is drawn by each use's number in corpus order, so it is the same for a text and
for its index.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl

from asc.constructions.inventory import number_of
from asc.constructions.notation import NO_SUBJECT
from asc.constructions.predicates import as_headword
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import VALUE, Column, Hashes, detached, mixed, ranges
from asc.corpus.engine.merging import Sums, summed
from asc.corpus.identity import with_unique_ids
from asc.corpus.running_text import RunningText
from asc.corpus.words import Words
from asc.rules import Rules

MOST_USES = 2_000
# The encoder reads so many words on either side of the verb. Most sentences are shorter.
WINDOW = 40
# A word by its shard, its sentence's number there, and its id.
PLACE = pl.Schema({"shard": pl.Int64, "sentence": pl.Int64, "id": pl.Int64})
WHERE = PLACE.names()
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
    dependents  use, member, slot and OF_DEPENDENT, as in the clause table but with relations as in the active.
                A supplied argument has no id, and like a stranded preposition it stands for no word
    """

    rows: pl.DataFrame
    dependents: pl.DataFrame


class _Counts(NamedTuple):
    verbs: Annotated[pl.DataFrame, Sums("clauses")]


def with_verbs(shard: ShardClauses, rules: Rules) -> pl.DataFrame:
    """Return a shard's clauses once for each `verb` that they are a use of: "take", "take off", "take off work".

    The first of these `is_plain`. The other columns are lexeme, frame, clause and the PLACE.
    """
    clauses = shard.clauses
    lexemes = clauses["verb"].cast(pl.String)
    predicates = clauses["predicate"].cast(pl.String)
    lemmas = Column(clauses["lemma"].to_numpy(), shard.reading.texts["text"])
    headwords = lemmas.without_unused().map(as_headword(VALUE, rules))

    uses = clauses.select("frame", "clause", "sentence", "id", shard=shard.number, lexeme=lexemes)
    under_each_name = [
        uses.with_columns(verb=headwords.texts(), is_plain=True),
        uses.with_columns(verb=predicates, is_plain=False),
        uses.with_columns(verb=lexemes, is_plain=False),
    ]
    distinct = pl.concat(under_each_name).unique(["clause", "verb"], keep="first")
    return distinct.sort("clause").cast(PLACE)


def count_uses(table: ClauseTable) -> pl.DataFrame:
    """Return each `verb` and expression with its uses, as `clauses`, and whether it `is_plain`, as "take" is."""

    def count(shard: ShardClauses) -> _Counts:
        uses = with_verbs(shard, table.rules)
        counts = uses.group_by("verb", "is_plain").agg(clauses=pl.len().cast(pl.Int64))
        return _Counts(counts)

    compute = partial(table.sum, count, "Counting uses")
    counts = table.corpus.cached("uses", _Counts, compute).verbs
    verbs = counts.group_by("verb").agg(pl.col("is_plain").any(), pl.col("clauses").sum())
    return verbs.sort(-pl.col("clauses"), "verb")


def find_uses(table: ClauseTable, verbs: Sequence[str], also: pl.DataFrame | None = None) -> Uses:
    """Return up to MOST_USES uses of each of these verbs, and `also` those at some places: rows of PLACE."""
    drawn = _draw(table, verbs, PLACE.to_frame() if also is None else also)
    by_shard = drawn.partition_by("shard") or [drawn]
    dependents = pl.concat(_dependents(table, own) for own in by_shard)

    def wanted(number: int) -> pl.DataFrame:
        return drawn.filter(shard=number).select("use", "sentence", "id")

    corpus = table.corpus.with_tables(wanted, only=True)
    sentences = pl.concat(corpus.map(_read, "Reading the sentences"))
    sentences = with_unique_ids(table.corpus, sentences)
    rows = drawn.join(sentences, on="use")
    return Uses(rows.sort("use"), dependents.sort("use", "id"))


def _draw(table: ClauseTable, verbs: Sequence[str], also: pl.DataFrame) -> pl.DataFrame:
    """Give each use a lot as the shards come in, and keep those with the lowest."""
    asked = also.select(WHERE).unique().with_columns(is_asked=True)
    is_drawn = pl.col("lot").rank("ordinal").over("verb") <= MOST_USES
    totals = pl.DataFrame({"verb": verbs, "total": 0}, {"verb": pl.String, "total": pl.Int64})

    def uses_in(shard: ShardClauses) -> pl.DataFrame:
        uses = with_verbs(shard, table.rules).filter(pl.col("verb").is_in(verbs))
        return uses.join(asked, on=WHERE, how="left", maintain_order="left")

    kept = pl.DataFrame()
    for found in table.map(uses_in, "Finding the uses"):
        found = found.with_columns(lot=_lots(found, totals))
        counts = found.group_by("verb").agg(total=pl.len().cast(pl.Int64))
        totals = summed([totals, counts], "total")
        kept = pl.concat([kept, found], how="diagonal").with_columns(is_drawn=is_drawn)
        kept = kept.filter(pl.col("is_drawn") | pl.col("is_asked"))

    as_asked = pl.col("verb").cast(pl.Enum(verbs))
    drawn = kept.join(totals, on="verb").sort(as_asked, "shard", "clause")
    return drawn.drop("lot", "is_asked", "is_plain").with_row_index("use")


def _lots(found: pl.DataFrame, totals: pl.DataFrame) -> Hashes:
    """Return a hash of each use's number among its verb's, given the `totals` of the earlier shards."""
    earlier = found.join(totals, on="verb", how="left", maintain_order="left")["total"]
    in_shard = found.select(pl.int_range(pl.len()).over("verb")).to_series()
    return mixed((earlier + in_shard).to_numpy())


def _dependents(table: ClauseTable, uses: pl.DataFrame) -> pl.DataFrame:
    """These uses are all in one shard."""
    number = uses["shard"][0] if len(uses) else 0
    is_wanted = pl.col("clause").is_in(uses["clause"].implode())
    shard = table.shard(number, is_wanted)
    dependents = shard.with_slots(shard.dependents)
    dependents = dependents.select("clause", "member", "slot", *OF_DEPENDENT)
    supplied = shard.supplied.remove(slot=number_of(NO_SUBJECT)).with_columns(argument=True, fixed=False, stranded=True)
    dependents = pl.concat([dependents, supplied], how="diagonal")
    # The "steps" of "steps were taken" are an object, as they are in the active.
    relations = {number: slot.relation for number, slot in table.inventory.slots.items()}
    active = pl.col("member").replace_strict(relations, default=pl.col("relation"), return_dtype=pl.String)
    dependents = dependents.with_columns(relation=active)
    return detached(uses.select("use", "clause").join(dependents, on="clause").drop("clause"))


def _read(words: Words) -> pl.DataFrame:
    sentences = words.table["sentence"].to_numpy()
    rows = words.locate(sentences, words.table["id"].to_numpy())
    texts = RunningText(words, sentences).spaced("form")

    starts = words.starts[sentences]
    ends = starts + words.sizes[sentences]
    first = np.maximum(starts, rows - WINDOW)
    sizes = np.minimum(ends, rows + WINDOW + 1) - first
    owners = np.repeat(np.arange(len(rows)), sizes)
    forms = words.texts("form", ranges(first, sizes))
    passages = pl.DataFrame({"of": owners, "form": forms}).group_by("of", maintain_order=True).all()

    uses = words.identify(rows).select(
        "sent_id",
        "place",
        use=words.table["use"],
        form=words.texts("form", rows),
        text=texts.marked([(rows, rows)]),
        passage=passages["form"],
        first_id=words.id[first],
    )
    return detached(uses)
