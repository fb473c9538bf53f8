"""Finding the sentences that a user names by `sent_id`.

A sentence goes by its `sent_id`. Where a corpus repeats one, each of its sentences goes by `sent_id@file:line`.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from asc.corpus.column import Mask
from asc.corpus.corpus import Corpus
from asc.corpus.engine.surveys import RepeatedIds
from asc.corpus.words import Words
from asc.errors import CorpusError, TableError

FULL_ID = pl.format("{}@{}", "sent_id", "place")
plain_id = pl.col("sent_id").str.replace(r"@[^@]*:\d+$", "")


def no_sentence(name: str) -> CorpusError:
    return CorpusError(f"The corpus has no sentence with the id '{name[:200]}'.")


def with_unique_ids(corpus: Corpus, table: pl.DataFrame) -> pl.DataFrame:
    """Return a table that has sent_id and place with a `sent_id` that finds each sentence again, and no place.

    This takes a pass over a text, unless the corpus was `noting` the `RepeatedIds` during an earlier one.
    """
    repeated = corpus.surveyed(RepeatedIds)["hash"]
    is_repeated = pl.col("sent_id").hash().is_in(repeated.implode())
    return table.with_columns(sent_id=pl.when(is_repeated).then(FULL_ID).otherwise("sent_id")).drop("place")


def join_by_id(table: pl.DataFrame, found: pl.DataFrame, on: Sequence[str] = ()) -> pl.DataFrame:
    """Join a user's rows (sent_id, `on`) to what was found (sent_id, place, `on`), in the order of the user's.

    `s1@a.conllu:40` finds the sentence s1 at that place, and `s1` finds every sentence with that id.
    """
    under_both_ids = pl.concat([found, found.with_columns(sent_id=FULL_ID)])
    return table.join(under_both_ids, on=["sent_id", *on], maintain_order="left_right")


def match_rows(table: pl.DataFrame, found: pl.DataFrame, on: Sequence[str], name: str) -> pl.DataFrame:
    """Return `join_by_id` for the table of this name, in which each `row` must mean one sentence."""
    matched = join_by_id(table, found, on)
    check_one_sentence_each(matched, name)
    return matched


def check_one_sentence_each(matched: pl.DataFrame, name: str) -> None:
    """Refuse a `row` of the table with this name whose sent_id has been found at several places."""
    unclear = matched.filter(pl.col("place").n_unique().over("row") > 1)
    if len(unclear):
        row, sent_id, place = unclear.select("row", "sent_id", "place").row(0)
        raise TableError(
            f"{name}, row {row}: several sentences have the id '{sent_id}'. Say which, as in {sent_id}@{place}"
        )


def find_sentences(words: Words, table: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of a user's table whose sent_id means a sentence of this shard, with `sentence` and `place`."""
    ids = words.metadata.sent_ids(np.arange(len(words.sizes)))
    # Only the few sentences that may be meant need their places written out.
    possible = pl.concat([table["sent_id"], table.select(plain_id).to_series()])
    sentences = np.flatnonzero(ids.is_in(possible.implode()).to_numpy() & words.selected)
    found = {"sent_id": ids.gather(sentences), "place": words.metadata.places(sentences), "sentence": sentences}
    return join_by_id(table, pl.DataFrame(found))


def named_sentences(words: Words, names: pl.Series) -> Mask:
    """Return which of a shard's sentences these ids mean."""
    is_named = np.zeros(len(words.sizes), bool)
    is_named[find_sentences(words, names.to_frame("sent_id"))["sentence"].to_numpy()] = True
    return is_named
