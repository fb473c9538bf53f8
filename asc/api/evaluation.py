"""Gold data: comparing with it, deriving it and learning from it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.defaults import DRAWS, MIN_CLAUSES, RANKERS, THRESHOLD, TRUE_SEEDS
from asc.evaluation import agreement as judging
from asc.evaluation import learning
from asc.evaluation.constructions import compare
from asc.evaluation.labels import score_annotation
from asc.evaluation.treebank import treebank_gold, treebank_labels
from asc.files import StrPath
from asc.semantics.resources import Resources
from asc.tables import TableSource


class Evaluation(NamedTuple):
    """`scores` for all verbs and for each, and the gold rows that were missed."""

    scores: pd.DataFrame
    misses: pd.DataFrame


def evaluate(found: TableSource, gold: TableSource, *, tiers: Strings | None = None) -> Evaluation:
    """Score constructions against a gold set. Each is a DataFrame or a table's path, with verb and construction.

    `tiers` chooses the rows of `found` that are scored. By default those are the main ones.
    """
    return Evaluation(*(table.to_pandas() for table in compare(found, gold, listed(tiers, "tier"))))


def evaluate_arguments(corpus: CorpusLike, labels: TableSource) -> pd.DataFrame:
    """Score a corpus that `annotate` has marked against argument labels."""
    return score_annotation(opened(corpus, None), labels).to_pandas()


def evaluate_ranking(
    ranking: TableSource,
    labels: TableSource,
    *,
    at: Sequence[int] = (),
    plot: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Score a table of hits, in the order of its rows, against labels."""
    from asc.evaluation.ranking import score_ranking  # Only rankings need SciPy.

    return score_ranking(ranking, labels, at, plot, force).to_pandas()


def evaluate_seeds(
    corpus: CorpusLike,
    query: str,
    labels: TableSource,
    *,
    rules: StrPath | None = None,
    true_seeds: int = TRUE_SEEDS,
    false_seeds: int = 0,
    draws: int = DRAWS,
    random_seed: int = 0,
    at: Sequence[int] = (),
    plot: StrPath | None = None,
    force: bool = False,
    ranker: str = RANKERS[0],
    slots: Strings | None = None,
    similarities: Strings | None = None,
    vectors: StrPath | None = None,
    wordnet: StrPath | None = None,
    frames: StrPath | None = None,
) -> pd.DataFrame:
    """Rerank from seeds drawn from the labels, again and again, and return the scores' spread."""
    from asc.evaluation.ranking import score_seeds

    return score_seeds(
        opened(corpus, rules),
        query,
        labels,
        true_seeds=true_seeds,
        false_seeds=false_seeds,
        draws=draws,
        random_seed=random_seed,
        at=at,
        plot=plot,
        force=force,
        resources=Resources(vectors, wordnet, frames),
        ranker=ranker,
        slots=listed(slots, "slot"),
        similarities=listed(similarities, "name"),
    ).to_pandas()


def agreement(sheets: Sequence[TableSource], *, candidates: bool = False) -> pd.DataFrame:
    """Return Krippendorff's alpha for each question of these review sheets, or the `candidates` rated highly."""
    is_one = isinstance(sheets, str | os.PathLike | pd.DataFrame)
    found = judging.agreement([sheets] if is_one else sheets)  # type: ignore[list-item]
    return (found.candidates if candidates else found.alphas).to_pandas()


def gold(
    corpus: CorpusLike,
    *,
    rules: StrPath | None = None,
    labels: bool = False,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return a gold set, or with `labels` the argument labels, from a treebank's own marks."""
    own = opened(corpus, rules)
    return (treebank_labels(own) if labels else treebank_gold(own, threshold, min_clauses)).to_pandas()


def learn(
    corpus: CorpusLike,
    labels: TableSource,
    output: StrPath | None = None,
    *,
    rules: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Fit the argument weights to labels, write them as a rules file, and return their scores on unseen verbs."""
    own = opened(corpus, rules)
    target = learning.rules_output(output, own, labels, force)
    weights, scores = learning.learn(own, labels)
    if target:
        learning.write_rules(weights, own.rules, target)
    return scores.to_pandas()
