"""From a corpus to clusters of collocates: *strong [tea, coffee, tobacco]*.

This ties together the pairs, the space in which their words are compared, a method, and the clusters' names.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from asc.collocates import maps
from asc.collocates.clusters import Division, divide
from asc.collocates.counting import (
    PAIR,
    PairCounts,
    choose,
    count_pairs,
    default_limits,
    only_headwords,
    read_pairs,
    scored,
)
from asc.collocates.names import named
from asc.collocates.space import Space, plain_space, smoothed_space
from asc.collocates.vocabulary import as_lemma, vocabulary_of
from asc.collocates.word_classes import class_probabilities
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.defaults import CLUSTER_METHODS, RELATION
from asc.errors import AscError, ModelError, how_to_install, setting
from asc.files import StrPath
from asc.pictures import picture_output
from asc.semantics import hub
from asc.semantics.resources import CORPUS, Resources
from asc.tables import TableSource, table_name

COMMONEST_GROUPED = 200
SCREEN_LETTERS = 125
# An estimate. Vectors from 250,000 words group at chance. At this size the 2,000 commonest nouns occur 100 times each.
FEWEST_WORDS_FOR_VECTORS = 10_000_000


@dataclass(frozen=True)
class _Clustering:
    """`table` has distinct pairs with their clusters. Its column `word` is the collocate's row in `space`."""

    table: pl.DataFrame
    space: Space

    def mapped(self, line_letters: int = maps.PAGE_LETTERS) -> maps.Map:
        points = self.space.together(self.table["word"].to_numpy())
        return maps.arranged(self.table, points, line_letters)


def cluster(
    corpus: Corpus,
    relation: str = RELATION,
    *,
    reverse: bool = False,
    headwords: Sequence[str] = (),
    pairs: "TableSource | None" = None,
    min_ppmi: float | None = None,
    min_count: int | None = None,
    min_headword: int | None = None,
    method: str = CLUSTER_METHODS[0],
    resources: Resources | None = None,
    nested: bool = False,
    random_seed: int = 0,
    plot: StrPath | None = None,
    force: bool = False,
    counts: PairCounts | None = None,
) -> pl.DataFrame:
    """Return headword, collocate, cluster, exemplar, name, frequency and ppmi for the corpus's pairs, or for `pairs`.

    `nested` adds supercluster and subcluster. `plot` draws the one headword's map. `counts` replace the relation's.
    """
    has_limits = (min_ppmi, min_count, min_headword) != (None, None, None)
    if pairs is not None and has_limits:
        raise AscError("A table of pairs gives them outright. Leave out the limits on their PPMI and frequencies.")
    resources = resources or Resources()
    inputs = [*corpus.files, pairs, *resources.sources.values()]
    picture = picture_output(plot, "cluster", inputs, force)
    given = None
    if pairs is not None:
        given = only_headwords(read_pairs(pairs), headwords, f"in {table_name(pairs)}")
    division = Division(method, random_seed, nested)
    resources.load_lexicons()

    picked_by = "headwords" if counts is None else "slots"
    if counts is None:
        counts = count_pairs(corpus, relation, reverse, must_occur=given is None)
    if given is None:
        chosen = choose(counts, headwords, min_ppmi, min_count, min_headword)
    else:
        chosen = _with_counts(given, counts, corpus)
    headword_count = chosen["headword"].n_unique()
    if picture and headword_count > 1:
        raise AscError(
            f"A plot shows one headword, and there are {headword_count:,}. Pick one with {setting(picked_by)}."
        )

    clustering = _clustered(corpus, chosen, counts, resources, division)
    if picture:
        maps.draw_map(clustering.mapped(), picture)
    columns = [*PAIR, *division.levels, "exemplar", "name", "frequency"]
    return clustering.table.select(*columns, pl.col("ppmi").round(4))


class Collocates(NamedTuple):
    """All of a headword's collocates: those that the `map` groups, and the `others`, the commonest first.

    There is no map if nothing tells what the words mean.
    """

    map: maps.Map | None
    others: pl.DataFrame


def collocate_map(corpus: Corpus, counts: PairCounts, headword: str, resources: Resources) -> Collocates:
    """Group a headword's typical collocates and its commonest, and map them.

    "Good time" is common but not typical, since "time" goes with any adjective. A reader would still miss it.
    """
    limits = default_limits(counts.words)
    every = choose(counts, [headword], min_ppmi=0, min_count=1, min_headword=1)
    every = every.sort(-pl.col("frequency"), -pl.col("ppmi"), "collocate")
    if not _knows_meanings(counts, resources):
        return Collocates(None, every)
    is_typical = (pl.col("ppmi") >= limits.min_ppmi) & (pl.col("frequency") >= limits.min_count)
    is_grouped = is_typical | (pl.int_range(pl.len()) < COMMONEST_GROUPED)
    clustering = _clustered(corpus, every.filter(is_grouped), counts, resources, Division())
    return Collocates(clustering.mapped(SCREEN_LETTERS), every.remove(is_grouped))


def cluster_pairs(
    corpus: Corpus,
    pairs: pl.DataFrame,
    relation: str,
    resources: Resources | None = None,
    *,
    table: ClauseTable | None = None,
    method: str = CLUSTER_METHODS[0],
    random_seed: int = 0,
) -> pl.DataFrame:
    """Return the rows of `pairs` (headword, collocate, perhaps frequency) in order, with cluster, exemplar and name."""
    division = Division(method, random_seed)
    if pairs.is_empty():
        return pairs.with_columns(
            cluster=pl.lit(None, pl.Int64),
            exemplar=pl.lit(None, pl.String),
            name=pl.lit(None, pl.String),
        )
    counts = count_pairs(corpus, relation, must_occur=False, table=table)
    keys = [pl.col(name).cast(pl.String) for name in PAIR]
    if "frequency" in pairs.columns:
        distinct = pairs.group_by(keys).agg(pl.col("frequency").cast(pl.Int64).sum())
    else:
        distinct = _with_counts(pairs.select(keys).unique(), counts, corpus)
    clustering = _clustered(corpus, distinct, counts, resources or Resources(), division, must_know=False)
    found = pairs.select(keys).join(clustering.table, on=PAIR, how="left", maintain_order="left")
    return pairs.with_columns(found.select("cluster", "exemplar", "name"))


def _with_counts(pairs: pl.DataFrame, counts: PairCounts, corpus: Corpus) -> pl.DataFrame:
    """Add frequency and ppmi to a user's pairs. They are 0 for a pair that the corpus lacks."""
    lemmas = pairs.select(as_lemma(name, corpus.rules) for name in PAIR)
    found = lemmas.join(scored(counts), on=PAIR, how="left", maintain_order="left")
    return pairs.with_columns(found.select("frequency", "ppmi").fill_null(0))


def _knows_meanings(counts: PairCounts, resources: Resources) -> bool:
    """Whether groups would be better than chance, or the user has asked for the corpus's vectors all the same."""
    if resources.asks_for_corpus or resources.has_outside_vectors or resources.taxonomy:
        return True
    return counts.words >= FEWEST_WORDS_FOR_VECTORS


def _too_small(counts: PairCounts) -> ModelError:
    remedy = f"Clusters need the extra '{hub.EXTRA}'. {how_to_install(hub.EXTRA)}"
    if hub.is_installed():
        remedy = "Clusters need the default model, which could not be downloaded."
    return ModelError(
        f"A corpus of {counts.words:,} words is too small to learn word meanings from. {remedy}\n"
        f"Or give a file with {setting('vectors')} or {setting('wordnet')}. "
        f"With {setting('vectors', CORPUS)} you get groups that are near chance."
    )


def _clustered(
    corpus: Corpus,
    pairs: pl.DataFrame,
    counts: PairCounts,
    resources: Resources,
    division: Division,
    must_know: bool = True,
) -> _Clustering:
    """Cluster distinct pairs. With `must_know`, a resource that was given must know some of their collocates."""
    if not _knows_meanings(counts, resources):
        raise _too_small(counts)
    vocabulary = vocabulary_of(pairs, counts, corpus.rules)
    words = vocabulary.words
    classes = class_probabilities(vocabulary, resources)
    if division.is_default:
        space = smoothed_space(vocabulary, classes, corpus, resources, must_know)
    else:
        space = plain_space(vocabulary, corpus, resources, must_know)
    table = divide(vocabulary.pairs, space, words["frequency"].to_numpy(), division)
    table = named(table, words, classes, resources.taxonomy)
    table = table.sort("headword", *division.levels, -pl.col("frequency"), "collocate")
    return _Clustering(table, space)
