"""What a wordnet says of the words to be clustered: the concepts that each reaches, and its semantic fields.

*Tea* reaches beverage, food and liquid, and has the field noun.food. A corpus does not say which sense is meant, so
a word has its first few senses, each weighing less than the one before.
"""

import numpy as np
import polars as pl
from scipy import sparse

from asc.corpus.column import Mask
from asc.semantics.lookup import look_up
from asc.semantics.taxonomy import Taxonomy
from asc.semantics.vectors import Matrix, unit

SENSES = 8
CONCEPT_DIMENSIONS = 200
# What is left of a sense's weight after a step up to a hypernym, or across to a related concept.
UP = 0.9
ACROSS = 0.6
STEPS_ACROSS = 2


def word_senses(taxonomy: Taxonomy, words: pl.DataFrame) -> pl.DataFrame:
    """Return word (a row of `words`), concept and weight: 1 for the first sense, 1/2 for the second, and so on."""
    senses = look_up(taxonomy.senses, words["lemma"], words["upos"])
    senses = senses.select("word", "concept").unique(maintain_order=True)
    rank = pl.int_range(1, pl.len() + 1).over("word")
    return senses.with_columns(weight=1 / rank).filter(rank <= SENSES)


def reached_concepts(taxonomy: Taxonomy, senses: pl.DataFrame) -> pl.DataFrame:
    """Return word, concept and weight for what lies above the senses, or within two related concepts of them."""
    starts = senses["concept"].unique().sort()
    paths = pl.concat([_paths_up(taxonomy, starts), _paths_across(taxonomy, starts)])
    best = paths.group_by("start", "concept").agg(pl.col("left").max())
    reached = senses.rename({"concept": "start"}).join(best, on="start")
    weight = pl.col("weight") * pl.col("left")
    return reached.select("word", "concept", weight=weight).sort(pl.all())


def _paths_up(taxonomy: Taxonomy, starts: pl.Series) -> pl.DataFrame:
    """Return start, concept and the share of weight that is `left` there: from tea to beverage and food."""
    above = taxonomy.ancestors(starts.to_numpy())
    return above.select(
        start=starts.gather(above["word"]),
        concept="concept",
        left=UP ** pl.col("steps"),
    )


def _paths_across(taxonomy: Taxonomy, starts: pl.Series) -> pl.DataFrame:
    """Adjectives have no hypernyms. They reach a similar adjective, and through it an attribute: huge, large, size."""
    links = taxonomy.concepts.select("related", concept=pl.int_range(pl.len()))
    links = links.explode("related").drop_nulls()
    level = pl.DataFrame({"start": starts, "concept": starts})
    paths = []
    for steps in range(1, STEPS_ACROSS + 1):
        level = level.join(links, on="concept").select("start", concept="related").unique()
        paths.append(level.with_columns(left=ACROSS**steps))
    return pl.concat(paths)


def by_concepts(taxonomy: Taxonomy, senses: pl.DataFrame, background: Mask) -> Matrix:
    """Return a unit vector for each word from the concepts that it reaches, or no columns if none is shared.

    As with the terms of documents, a concept counts the more the fewer words reach it, and an SVD makes them dense.
    """
    from sklearn.utils.extmath import randomized_svd

    reached = reached_concepts(taxonomy, senses)
    concepts = _weight_matrix(reached, len(background), len(taxonomy.concepts))
    sharing = (concepts[background] > 0).sum(axis=0)
    shared = sharing > 1
    if not shared.any():
        return np.zeros((len(background), 0), np.float32)
    rarity = np.log1p(background.sum() / sharing[shared])
    concepts = (concepts[:, shared] * rarity).tocsr()
    lengths = np.sqrt((concepts**2).sum(axis=1)).clip(1e-9)
    concepts = (concepts / lengths[:, None]).tocsr().astype(np.float32)

    known = concepts[background]
    dimensions = min(CONCEPT_DIMENSIONS, *known.shape)
    _, _, axes = randomized_svd(known, dimensions, n_iter=3, random_state=0)
    return unit(concepts @ axes.T)


def by_fields(taxonomy: Taxonomy, senses: pl.DataFrame, word_count: int) -> Matrix:
    """Return a row for each word, with the weight of its senses in each semantic field."""
    fields = taxonomy.concepts["field"].to_numpy().astype(str)
    names, codes = np.unique(fields, return_inverse=True)
    cells = senses.with_columns(concept=codes[senses["concept"].to_numpy()])
    return _weight_matrix(cells, word_count, len(names)).toarray()


def _weight_matrix(cells: pl.DataFrame, *shape: int) -> sparse.csr_array:
    """Return the sums of `weight`, with a row for each word and a column for each concept."""
    rows = cells["word"].to_numpy()
    columns = cells["concept"].to_numpy()
    weights = cells["weight"].to_numpy().astype(np.float32)
    return sparse.csr_array((weights, (rows, columns)), shape=shape)
