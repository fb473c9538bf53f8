"""Word vectors and groups of collocates."""

from pathlib import Path

import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.defaults import CLUSTER_METHODS, DIMENSIONS, RELATION
from asc.evaluation.clusters import score_clusters
from asc.files import StrPath
from asc.search import filler_groups
from asc.semantics.contexts import save_corpus_vectors
from asc.semantics.resources import Resources
from asc.slot_types.lemmas import list_types
from asc.tables import TableSource


def learn_vectors(
    corpus: CorpusLike,
    output: StrPath,
    *,
    rules: StrPath | None = None,
    dimensions: int = DIMENSIONS,
    force: bool = False,
) -> None:
    """Learn word vectors from the corpus's dependency contexts, and write them in word2vec's format."""
    save_corpus_vectors(opened(corpus, rules), Path(output), dimensions, force)


def types(corpus: CorpusLike, *, rules: StrPath | None = None) -> pd.DataFrame:
    """Return the semantic type of each noun that fills a slot, the commonest first. This needs the extra `vectors`.

    The columns are `lemma`, `type`, the `confidence` in that from 0 to 1, `sure`, and the `count` of slots that it
    fills. A type that is not `sure` is a guess, and entries do not use it.
    """
    return list_types(opened(corpus, rules), Resources()).to_pandas()


def cluster(
    corpus: CorpusLike,
    relation: str = RELATION,
    *,
    rules: StrPath | None = None,
    reverse: bool = False,
    headwords: Strings | None = None,
    pairs: "TableSource | None" = None,
    query: str | None = None,
    slots: Strings | None = None,
    min_ppmi: float | None = None,
    min_count: int | None = None,
    min_headword: int | None = None,
    method: str = CLUSTER_METHODS[0],
    vectors: StrPath | None = None,
    wordnet: StrPath | None = None,
    nested: bool = False,
    random_seed: int = 0,
    plot: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Return each headword's collocates, or the fillers of a `query`, with their semantic groups."""
    return filler_groups.cluster(
        opened(corpus, rules),
        relation,
        query,
        listed(slots, "slot"),
        reverse=reverse,
        headwords=listed(headwords, "headword"),
        pairs=pairs,
        min_ppmi=min_ppmi,
        min_count=min_count,
        min_headword=min_headword,
        method=method,
        resources=Resources(vectors, wordnet),
        nested=nested,
        random_seed=random_seed,
        plot=plot,
        force=force,
    ).to_pandas()


def evaluate_clusters(found: TableSource, gold: TableSource) -> pd.DataFrame:
    """Return the Adjusted Rand Index of a grouping against a gold one, over headwords."""
    return score_clusters(found, gold).to_pandas()
