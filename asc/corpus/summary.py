"""A corpus at a glance: its size, the parts that its metadata suggests, and its faulty sentences."""

from typing import Annotated, NamedTuple

import numpy as np
import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import Sums
from asc.corpus.engine.surveys import LemmaCounts
from asc.corpus.formats.faults import fault_table, sentence_faults
from asc.corpus.metadata import ABOUT_SENTENCE
from asc.corpus.words import Words
from asc.progress import first_few

LISTED_VALUES = 20
MOST_PARTS = 60
FIRST_LETTERS = r"^(\p{L}+)"
TOTALS = ("documents", "sentences", "words", "faulty sentences", "sentences without syntax", "verb occurrences")


class _Summary(NamedTuple):
    totals: Annotated[pl.DataFrame, Sums(*TOTALS)]
    values: Annotated[pl.DataFrame, Sums("count")]
    metadata: Annotated[pl.DataFrame, Sums()]


class _Metadata(NamedTuple):
    values: Annotated[pl.DataFrame, Sums()]


def summarise(corpus: Corpus) -> pl.DataFrame:
    """Return rows of property and value: the corpus's size, its rules, and the tags and metadata that it uses."""
    totals, values, metadata = corpus.sum(_count, "Reading", needs=("form",))
    values = values.sort("kind", "count", "value", descending=[False, True, False])

    def commonest(kind: str) -> str:
        return first_few(values.filter(kind=kind)["value"], LISTED_VALUES)

    rows = {
        "rules": corpus.rules.name,
        "files": len(corpus.file_names),
        **totals.row(0, named=True),
        "verb lemmas": len(values.filter(kind="verb")),
        "commonest verbs": commonest("verb"),
        "parts of speech": commonest("upos"),
        "metadata keys": commonest("key"),
        **{f"parts by {key}": first_few(own, LISTED_VALUES) for key, own in _parts(metadata).items()},
    }
    return pl.DataFrame({"property": list(rows), "value": [str(value) for value in rows.values()]})


def usual_parts(corpus: Corpus) -> dict[str, list[str]]:
    """Return the values to offer for each key that divides the corpus.

    A key with few values gives a part for each: `genre=news`. One with many, such as an id, gives a part for each way
    that they begin: `doc_id=reviews*`.
    """

    def compute() -> _Metadata:
        return corpus.sum(_metadata, "Reading the metadata", needs=())

    return _parts(corpus.cached("parts", _Metadata, compute).values)


def _parts(values: pl.DataFrame) -> dict[str, list[str]]:
    values = values.filter(pl.len().over("key", "is_whole").is_between(2, MOST_PARTS))
    values = values.filter(pl.col("is_whole") == pl.col("is_whole").any().over("key"))
    by_key = values.sort("key", "value").group_by("key", maintain_order=True).agg("value")
    parts = dict(by_key.rows())
    # Sentences' ids mostly begin as those of their documents do.
    if "doc_id" in parts:
        parts.pop("sent_id", None)
    return parts


def lemma_counts(corpus: Corpus) -> pl.DataFrame:
    """Return each lemma in lower case with its count. An index keeps them."""
    return corpus.surveyed(LemmaCounts)


def list_faults(corpus: Corpus) -> pl.DataFrame:
    """Return file, line, sent_id and cause for every sentence that a job on syntax leaves out."""
    return pl.concat(corpus.map(_faults, "Checking", (), check=False))


def _faults(words: Words) -> pl.DataFrame:
    faults = sentence_faults(words.shard, ["head"])
    in_subcorpus = faults.set(pl.Series(~words.selected), None)
    return fault_table(words.shard, words.metadata, in_subcorpus)


def _count(words: Words) -> _Summary:
    verbs = words.where(words.rules.verbs.match)
    sentences = words.shard.sentences
    totals = {
        "documents": words.metadata.documents(words.selected),
        "sentences": np.count_nonzero(words.sizes),
        "words": len(words),
        "faulty sentences": sentences["fault"].filter(words.selected).count(),
        "sentences without syntax": np.count_nonzero(words.sizes * ~sentences["has_heads"].to_numpy()),
        "verb occurrences": len(verbs),
    }
    # A key's count stays 0, since how many shards have it must not decide its place in the list.
    keys = pl.DataFrame({"value": words.metadata.keys()}, {"value": pl.String})
    values = {
        "verb": words.at("lemma", verbs).counted(),
        "upos": words["upos"].counted(),
        "key": keys.with_columns(count=pl.lit(0, pl.Int64)),
    }
    counts = pl.concat(table.with_columns(kind=pl.lit(kind)) for kind, table in values.items())
    return _Summary(pl.DataFrame([totals]).cast(pl.Int64), counts, _metadata(words).values)


def _metadata(words: Words) -> _Metadata:
    """Return key, value and whether it `is_whole`. One more than MOST_PARTS tells that there are too many."""
    keys = pl.Series(words.metadata.keys(), dtype=pl.String)
    describing = keys.filter(~keys.str.contains(ABOUT_SENTENCE))
    sentences = np.flatnonzero(words.selected)
    tables = []
    for key in {*describing, "file", "sent_id"}:
        whole = words.metadata.values(key, sentences).drop_nulls().unique().str.replace_all(r"\s+", " ")
        beginnings = whole.str.extract(FIRST_LETTERS).drop_nulls() + "*"
        tables.append(_some(key, beginnings, is_whole=False))
        if key != "sent_id":
            tables.append(_some(key, whole, is_whole=True))
    return _Metadata(pl.concat(tables))


def _some(key: str, values: pl.Series, is_whole: bool) -> pl.DataFrame:
    some = values.unique().head(MOST_PARTS + 1).to_frame("value")
    return some.with_columns(key=pl.lit(key), is_whole=pl.lit(is_whole))
