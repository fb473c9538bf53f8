"""Naming clusters: by a wordnet's concept (*beverage*), or a class (*food: pizza, salad*), or the exemplar."""

import numpy as np
import polars as pl

from asc.collocates.concepts import reached_concepts, word_senses
from asc.collocates.word_classes import CLASSES
from asc.semantics.taxonomy import Taxonomy
from asc.semantics.vectors import Matrix

LIKELY = 0.4  # The least mean probability of a class that names a cluster. A wrong name is worse than none.
SURE = 0.6  # A name cites only words that are of its class with this probability.
SURE_ALONE = 0.8  # For a word that no second one bears out, since one word alone is often misread.
WORDS_IN_NAME = 2
COVERED = 0.6
MIN_WEIGHT = 0.3  # The first three senses, if the concept is near them.
MIN_DEPTH = 5  # Above this, a taxonomy has only the likes of "entity" and "abstraction".
CLUSTER = ("headword", "cluster")


def named(clusters: pl.DataFrame, words: pl.DataFrame, classes: Matrix, taxonomy: Taxonomy | None) -> pl.DataFrame:
    """Add `name` to rows of headword, collocate, frequency, cluster, exemplar and word.

    A word is a row of `words` (lemma, upos) and of `classes`, which has the probability of each of the CLASSES.
    """
    sources = [_class_names(clusters, classes)]
    if taxonomy is not None:
        sources.insert(0, _concept_names(clusters, words, taxonomy))
    names = pl.concat(sources).unique(CLUSTER, keep="first")
    table = clusters.join(names, on=CLUSTER, how="left", maintain_order="left")
    return table.with_columns(name=pl.coalesce("name", "exemplar"))


def _class_names(clusters: pl.DataFrame, classes: Matrix) -> pl.DataFrame:
    """Return headword, cluster and name: the members' likeliest class, and the commonest words that are surely of it.

    *Faim* may have strayed in among *enfant* and *femme*, but it does not stand in their name.
    """
    members = clusters.sort(*CLUSTER)
    sizes = members.group_by(CLUSTER, maintain_order=True).len()["len"].to_numpy().astype(np.intp)
    starts = sizes.cumsum() - sizes
    probabilities = classes[members["word"].to_numpy()]
    likeliest = np.add.reduceat(probabilities, starts).argmax(axis=1).repeat(sizes)
    members = members.with_columns(
        word_class=pl.Series(CLASSES).gather(likeliest),
        probability=probabilities[np.arange(len(members)), likeliest],
    )

    probability = pl.col("probability")
    sure = members.filter(probability.mean().over(CLUSTER) >= LIKELY, probability >= SURE)
    is_borne_out = (pl.len().over(CLUSTER) > 1) | (probability >= SURE_ALONE)
    # A word that is beyond doubt may pass one that is a little commoner. A pair that the corpus lacks has frequency 0.
    merit = (pl.col("frequency") + 1) * (probability.round(3) - LIKELY)
    cited = pl.col("collocate").head(WORDS_IN_NAME).str.join(", ")
    return (
        sure.filter(is_borne_out)
        .sort(-merit, "collocate")
        .group_by(CLUSTER)
        .agg(name=pl.col("word_class").first() + ": " + cited)
    )


def _concept_names(clusters: pl.DataFrame, words: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """Return headword, cluster and name: the nearest concept that most of the members, and at least two, fall under."""
    size = pl.col("size")
    covered = pl.col("covered")
    members = clusters.select(*CLUSTER, "word", size=pl.len().over(CLUSTER)).filter(size > 1)
    return (
        members.join(_possible_names(taxonomy, words), on="word")
        .group_by(*CLUSTER, "size", "concept", "name", "depth")
        .agg(pl.col("weight").sum().round(6), covered=pl.len())
        .filter(covered > 1, covered >= COVERED * size)
        .sort("weight", "depth", "concept", descending=True)
        .unique(CLUSTER, keep="first")
        .select(*CLUSTER, pl.col("name").str.replace_all("_", " "))
    )


def _possible_names(taxonomy: Taxonomy, words: pl.DataFrame) -> pl.DataFrame:
    """Return word, concept, weight, depth and name for the concepts that are near a word and not too general."""
    reached = reached_concepts(taxonomy, word_senses(taxonomy, words))
    weights = reached.group_by("word", "concept").agg(pl.col("weight").max())
    near = weights.filter(pl.col("weight") >= MIN_WEIGHT)
    specific = _named_concepts(taxonomy).filter(pl.col("depth") >= MIN_DEPTH)
    return near.join(specific, on="concept")


def _named_concepts(taxonomy: Taxonomy) -> pl.DataFrame:
    """Return concept, depth and name. The best name is a word that means this first: *organism*, not *being*."""
    rank = pl.int_range(pl.len()).over("key", "word_class")
    plainest = (
        taxonomy.senses.with_columns(rank=rank)
        .sort("rank", pl.col("key").str.len_chars(), "key")
        .unique("concept", keep="first")
    )
    concepts = taxonomy.concepts.select("name", concept=pl.int_range(pl.len()), depth=taxonomy.depths)
    concepts = concepts.join(plainest, on="concept", how="left")
    return concepts.select("concept", "depth", name=pl.coalesce("key", "name"))
