"""Clustering the words that a query's nodes match, as if each node were a headword and those its collocates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import polars as pl

from asc.collocates import collocates
from asc.collocates.counting import PairCounts, count_lemmas, meaningful
from asc.corpus.column import tallied
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import Sums, sum_tables
from asc.corpus.words import Words
from asc.defaults import RELATION
from asc.errors import QueryError
from asc.search.plan import NO_WORD, Matches, Query
from asc.search.queries import parse_query
from asc.search.ranking.settings import compared_slots
from asc.search.ranking.surroundings import head_words
from asc.search.running import over_matches

FREQUENCY = pl.col("frequency")
ELSEWHERE = ""  # The headword of the words that no node matched.


class _NodeCounts(NamedTuple):
    """Each table has a `frequency`: of headword (a node), collocate and upos; and of the corpus's lemmas."""

    pairs: Annotated[pl.DataFrame, Sums("frequency")]
    lemmas: Annotated[pl.DataFrame, Sums("frequency")]


@dataclass(frozen=True)
class _CountNodeWords:
    slots: tuple[str, ...]

    def __call__(self, words: Words, matches: Matches) -> _NodeCounts:
        lemmas = words["lower_lemma"]
        upos = words["upos"]
        tables = []
        for slot in self.slots:
            rows = head_words(words, matches.first[slot], matches.last[slot])
            rows = rows[rows != NO_WORD]
            table = tallied("frequency", collocate=lemmas[rows], upos=upos[rows])
            tables.append(table.with_columns(headword=pl.lit(f"node {slot}")))
        return _NodeCounts(
            pairs=pl.concat(tables),
            lemmas=count_lemmas(words),
        )


def count_node_pairs(corpus: Corpus, query: Query, slots: Sequence[str] = ()) -> PairCounts:
    """Count the pairs of a node, such as `node N`, and the head word that it matched: for `slots`, or all that vary."""
    step = _CountNodeWords(compared_slots(query, slots))
    counts = sum_tables(over_matches(corpus, query, step))
    pairs = meaningful(counts.pairs.with_columns(head_upos=pl.lit("")))
    if not slots:
        pairs = pairs.filter(pl.col("collocate").n_unique().over("headword") > 1)
    if pairs.is_empty():
        raise QueryError("The query has no hits, or no node with several fillers other than pronouns.")
    pairs = pl.concat([pairs, _elsewhere(pairs, counts.lemmas)])
    return PairCounts(pairs=pairs, lemmas=counts.lemmas, relations=pl.DataFrame())


def _elsewhere(pairs: pl.DataFrame, lemmas: pl.DataFrame) -> pl.DataFrame:
    """Return pairs for all other words of the same parts of speech, so that PPMI sets a node against the corpus."""
    matched = pairs.group_by("collocate", "upos").agg(matched=FREQUENCY.sum())
    others = (
        lemmas.group_by("upos", collocate="lemma")
        .agg(FREQUENCY.sum())
        .join(pairs, on="upos", how="semi")
        .join(matched, on=["collocate", "upos"], how="left")
        .with_columns(
            frequency=FREQUENCY - pl.col("matched").fill_null(0),
            headword=pl.lit(ELSEWHERE),
            head_upos=pl.lit(""),
        )
    )
    return others.filter(FREQUENCY > 0).select(pairs.columns)


def cluster(
    corpus: Corpus, relation: str = RELATION, query: str | None = None, slots: Sequence[str] = (), **options: Any
) -> pl.DataFrame:
    """Cluster a relation's collocates, or else the words of a `query`. `options` are as in `collocates.cluster`."""
    if query is None and not slots:
        return collocates.cluster(corpus, relation, **options)
    names_pairs = options["headwords"] or options["pairs"] is not None
    if query is None or relation != RELATION or options["reverse"] or names_pairs:
        raise QueryError(
            "Cluster either a query's slots, or a relation's collocates: slots need a query, and a query goes with no "
            "relation, reverse, headwords or pairs."
        )
    counts = count_node_pairs(corpus, parse_query(query), slots)
    options["headwords"] = sorted(set(counts.pairs["headword"].unique()) - {ELSEWHERE})
    options["min_ppmi"] = options["min_ppmi"] or 0
    return collocates.cluster(corpus, counts=counts, **options)
