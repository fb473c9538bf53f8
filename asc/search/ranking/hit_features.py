"""The features by which the learned ranker compares hits, and how much each counts to begin with.

Each column of `Surroundings` is one *aspect* of a slot, such as its lemma or its governor's upos. Hits are alike in it
if they have the same text there. Lemmas are also alike by their vectors and by the lexicons, and two slots together.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import polars as pl

from asc.corpus.column import VALUE, Column
from asc.search.ranking.features import Combination, Feature, incidence, one_each
from asc.search.ranking.node_words import NodeWords
from asc.search.ranking.settings import RankerSettings
from asc.semantics.resources import Resources
from asc.semantics.vectors import Matrix, Vectors, placed, unit

# How much each feature counts before any seed is seen. Words in slots come first, and what surrounds them second.
PRIORS = {
    "lemma": 1.0,
    "upos": 0.05,
    "deprel": 0.05,
    "feats": 0.1,
    "governor lemma": 0.05,
    "governor upos": 0.03,
    "governor deprel": 0.03,
    "governor's governor lemma": 0.03,
    "previous lemma": 0.02,
    "previous upos": 0.02,
    "next lemma": 0.02,
    "next upos": 0.02,
    "dependent deprel": 0.1,
    "dependent lemma": 0.05,
    "negated": 0.05,
    "order": 0.1,
}
VECTOR_PRIORS = {"lemma": 2.5, "governor lemma": 0.3, "governor's governor lemma": 0.1, "dependent lemma": 0.1}
# A word's vector in its sentence knows its lemma, its form and its neighbours, and so outweighs them all.
CONTEXT_PRIOR = 20.0
LEXICON_PRIOR = 1.0
SECOND_VECTORS = 0.25
# Where at most one slot varies, the query leaves the rest of the construction to the governors.
LONE_SLOT_GOVERNORS = 6.0
LEMMA_PAIR_PRIOR = 0.4
MEANING_PAIR_PRIOR = 0.4
AXES = 100
PAIR_AXES = 10


def lemmas_to_embed(surroundings: pl.DataFrame, settings: RankerSettings) -> pl.Series:
    """Return the lemmas whose vectors the features will ask for."""
    aspects = VECTOR_PRIORS if "syntax" in settings.similarities else ["lemma"]
    columns = []
    for slot, aspect in product(settings.slots, aspects):
        column = surroundings[f"{slot} {aspect}"]
        columns.append(column.explode() if column.dtype == pl.List else column)
    lemmas = pl.concat(columns).unique()
    return lemmas.filter(lemmas != "").str.to_lowercase().unique().sort()


def hit_features(
    surroundings: pl.DataFrame, nodes: dict[str, NodeWords], settings: RankerSettings, vectors: Sequence[Vectors]
) -> list[Feature]:
    """Return the features in which the hits differ. The first `vectors` are those that the user chose."""
    by_lemma = "lemma" in settings.similarities
    by_syntax = "syntax" in settings.similarities
    varying = [slot for slot, words in nodes.items() if words.lemmas.n_unique() > 1]
    governor_boost = LONE_SLOT_GOVERNORS if len(varying) <= 1 else 1

    features: list[Feature] = []
    meanings: dict[str, Feature | None] = {}  # For each slot that has several lemmas, their feature by vectors.
    for column in surroundings:
        slot, _, aspect = column.name.partition(" ")
        if aspect != "lemma":
            if by_syntax:
                boost = governor_boost if aspect.startswith("governor") else 1
                features += _of_syntax(column, aspect, boost, vectors)
            continue
        same_lemma = _same_text(column, PRIORS["lemma"])
        if by_lemma:
            features.append(same_lemma)
        if len(same_lemma.values) > 1:
            like_lemma = _by_vectors(same_lemma, VECTOR_PRIORS["lemma"], vectors)
            features += like_lemma
            features += _by_lexicons(slot, nodes[slot], settings.resources)
            meanings[slot] = like_lemma[0] if like_lemma else None

    for one, other in combinations(meanings, 2):
        same_pair = _same_pair(f"{one}+{other} lemmas", nodes[one], nodes[other])
        if by_lemma:
            features.append(same_pair)
        left = meanings[one]
        right = meanings[other]
        if left and right:
            features.append(_like_pair(same_pair, left, right))
    return [feature for feature in features if feature.varies]


def context_feature(slot: str, lemmas: pl.Series, vectors: Matrix) -> Feature:
    """Return the feature by which *for* in "for two hours" is like *for* in "for a week", and unlike "for you".

    Each hit has a vector of its own, or zeros. It is measured from the centre of all, as the lemmas' are.
    """
    points = unit(vectors)
    known = placed(points)
    centre = points.sum(axis=0) / max(known.sum(), 1)
    having = one_each(np.arange(len(points)), len(points))
    return Feature(f"{slot} context", "~", CONTEXT_PRIOR, lemmas, having, unit(points - centre) * known[:, None])


def _of_syntax(column: pl.Series, aspect: str, boost: float, vectors: Sequence[Vectors]) -> list[Feature]:
    """Return the features for a tag of a slot's word or for a word around it, such as `O governor lemma`."""
    same = _same_text(column, boost * PRIORS[aspect])
    if not same.varies:
        return []
    if aspect in VECTOR_PRIORS and len(same.values) > 1:
        return [same, *_by_vectors(same, boost * VECTOR_PRIORS[aspect], vectors)]
    return [same]


def _same_text(column: pl.Series, prior: float) -> Feature:
    """Return the feature by which hits are alike if they have the same texts. A hit may have a list of them."""
    is_list = column.dtype == pl.List
    texts = Column.encode(column.explode().drop_nulls() if is_list else column)
    if column.name.endswith("lemma"):
        texts = texts.map(VALUE.str.to_lowercase()).compact()

    # "Case=Nom|Number=Sing" has two values, and "_" none.
    items = texts.values.to_frame("item").with_row_index("code")
    if column.name.endswith("feats"):
        items = items.with_columns(pl.col("item").str.split("|")).explode("item")
    items = items.filter(~pl.col("item").is_in(["", "_"]))
    # Codes differ from run to run. Sorted values make sums, and so ties, come out the same.
    values = items["item"].unique().sort()
    places = values.search_sorted(items["item"]).to_numpy()
    of_text = incidence(items["code"].to_numpy(), places, len(texts.values), len(values))

    if is_list:
        hits = np.repeat(np.arange(len(column)), column.list.len().to_numpy())
        having = incidence(hits, texts.codes, len(column), len(texts.values)) @ of_text
    else:
        having = of_text[texts.codes]
    return Feature(column.name, "=", prior, values, having)


def _by_vectors(same: Feature, prior: float, vectors: Sequence[Vectors]) -> list[Feature]:
    """Return for each set of vectors the feature by which *tea* is like *coffee*, given that by which it is *tea*."""
    features = []
    for at, one in enumerate(vectors):
        weight = SECOND_VECTORS if at else 1
        features.append(replace(same, link="~", prior=prior * weight, points=_axes(same, one)))
    return features


def _axes(feature: Feature, vectors: Vectors) -> Matrix:
    """Return the values' vectors, centred on this slot's words and stretched along the axes in which those differ.

    What all the words share says nothing about a hit, and the strongest axes are those that tell kinds of word apart.
    """
    points = vectors.of(feature.values)
    known = placed(points)
    counts = feature.counts_in(feature.sample)
    seen = known & (counts > 0)
    if seen.sum() < 2:
        return np.zeros((len(points), 1), np.float32)

    shares = (counts[seen] / counts[seen].sum()).astype(np.float32)
    centre = shares @ points[seen]
    deviations = unit(points[seen] - centre) * np.sqrt(shares)[:, None]
    variances, axes = np.linalg.eigh(deviations.T @ deviations)
    stretched = axes * variances.clip(0) ** 0.25
    strongest = stretched[:, ::-1][:, :AXES].copy()
    return unit(points @ strongest - centre @ strongest) * known[:, None]


def _by_lexicons(slot: str, words: NodeWords, resources: Resources) -> list[Feature]:
    """Return the features by which words are alike if they have hypernyms, a semantic field or frames in common."""
    classifications = _classifications(words, resources)
    word_count = len(words.lemmas)
    features = []
    for table in classifications:
        if table.is_empty():
            continue
        classes = table["group"].rank("dense").to_numpy() - 1
        points = incidence(table["word"].to_numpy(), classes, word_count, int(classes.max()) + 1)
        prior = LEXICON_PRIOR / len(classifications) ** 0.5
        having = one_each(words.codes, word_count)
        features.append(Feature(f"{slot} lemma", "~", prior, words.lemmas, having, points))
    return features


def _classifications(words: NodeWords, resources: Resources) -> list[pl.DataFrame]:
    """Return a table of `word` and `group` for each way in which the lexicons group words."""
    tables = []
    if taxonomy := resources.taxonomy:
        above = taxonomy.ancestors(taxonomy.first_senses(words.lemmas, words.upos))
        field = pl.lit(taxonomy.concepts["field"]).gather("concept")
        tables.append(above.select("word", group="concept"))
        tables.append(above.filter(steps=0).select("word", group=field).remove(group=""))
    if resources.semantic_frames:
        evoked = resources.semantic_frames.evoked_by(words.lemmas, words.upos)
        tables.append(evoked.select("word", group="semantic_frame"))
    return tables


def _same_pair(name: str, one: NodeWords, other: NodeWords) -> Feature:
    """Return the feature by which hits are alike if both slots have the same lemmas: *drink tea* and *drink tea*."""
    width = len(other.lemmas)
    pairs, codes = np.unique(one.codes * width + other.codes, return_inverse=True)
    first, second = np.divmod(pairs, width)
    values = one.lemmas[first] + " " + other.lemmas[second]
    return Feature(name, "=", LEMMA_PAIR_PRIOR, values, one_each(codes, len(pairs)))


def _like_pair(same_pair: Feature, left: Feature, right: Feature) -> Feature:
    """Return the feature by which *drink tea* is like *sip milk*, given each slot's feature by vectors."""

    def main_axes(feature: Feature) -> Matrix:
        return feature.having @ unit(np.asarray(feature.points)[:, :PAIR_AXES])

    return Combination(
        name=same_pair.name,
        link="~",
        prior=MEANING_PAIR_PRIOR,
        values=same_pair.values,
        having=same_pair.having,
        left=main_axes(left),
        right=main_axes(right),
    )
