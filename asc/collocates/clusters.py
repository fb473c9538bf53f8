"""Dividing each headword's collocates into clusters, with an exemplar for each, and into nested groups.

Whatever the method, no collocate vanishes. One that has no place in the space is a cluster of its own. One or two
that have are too few for the paper's methods, and get the default's rule, as does a headword for which Affinity
Propagation does not converge.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from asc.collocates.methods import METHODS, linked, usual_similarity
from asc.collocates.space import Space
from asc.corpus.column import Rows
from asc.defaults import CLUSTER_METHODS
from asc.errors import AscError
from asc.progress import counted, log, progress
from asc.semantics.vectors import Matrix, placed

LEVELS = ("supercluster", "cluster", "subcluster")
FEWEST_FOR_PAPER = 3
FINER = 0.1  # By so much are the words of a subcluster more alike than those of its cluster.
FREQUENCY_FAVOUR = 0.1  # What a unit of log frequency counts for an exemplar, beside its closeness to the centre.


@dataclass(frozen=True)
class Division:
    """How collocates are to be divided."""

    method: str = CLUSTER_METHODS[0]
    random_seed: int = 0
    nested: bool = False

    def __post_init__(self) -> None:
        if self.method not in CLUSTER_METHODS:
            raise AscError(f"There is no method '{self.method}'. Use one of: {', '.join(CLUSTER_METHODS)}.")
        if not 0 <= self.random_seed < 2**32:
            raise AscError(f"The random seed must be between 0 and {2**32 - 1}.")

    @property
    def is_default(self) -> bool:
        """Whether the method is asc's own, and none of the paper's."""
        return self.method == CLUSTER_METHODS[0]

    @property
    def levels(self) -> tuple[str, ...]:
        return LEVELS if self.nested else ("cluster",)


def divide(pairs: pl.DataFrame, space: Space, frequencies: Rows, division: Division) -> pl.DataFrame:
    """Add `exemplar` and the division's levels, such as `cluster`, to distinct pairs.

    A pair has headword, collocate, frequency, and their rows in `space` and `frequencies`: `head` and `word`. A
    headword's groups are numbered from 1, those with the most occurrences first.
    """
    pairs = pairs.sort("headword", "collocate")
    words = pairs["word"].to_numpy()
    heads = pairs["head"].to_numpy()
    pair_frequencies = pairs["frequency"].to_numpy()
    starts = pairs["headword"].is_first_distinct().arg_true().to_list()
    known = placed(space.points)
    least = space.least_similarity()

    # A group goes by the row of one of its headword's pairs, and a cluster by its exemplar's. At first each is alone.
    groups = {level: np.arange(len(pairs)) for level in division.levels}
    failures = 0
    # The matrices are small, and threads would spend their time waiting for each other.
    with progress("Clustering") as advance, threadpool_limits(1):
        for start, end in pairwise([*starts, len(pairs)]):
            rows = start + np.flatnonzero(known[words[start:end]])
            if len(rows) < 2:
                continue
            collocates = words[rows]
            own = space.together(collocates)

            clusters = None
            if not division.is_default and len(rows) >= FEWEST_FOR_PAPER:
                clusters = _as_in_paper(collocates, heads[start], space.points, frequencies, division)
                failures += clusters is None
            if clusters is None:
                clusters = linked(own @ own.T, least)
            _, clusters = np.unique(clusters, return_inverse=True)

            groups["cluster"][rows] = rows[_exemplars(own, clusters, pair_frequencies[rows])]
            if division.nested:
                groups["supercluster"][rows] = rows[_superclusters(own, clusters)]
                groups["subcluster"][rows] = rows[_subclusters(own, clusters)]
            advance(end / len(pairs))
    if failures:
        log.warning("No convergence for %s. The default method divided them.", counted(failures, "headword"))

    exemplars = pairs["collocate"].gather(groups["cluster"])
    pairs = pairs.with_columns(exemplar=exemplars, **groups)
    return pairs.with_columns(_numbered(pairs, level) for level in groups)


def _as_in_paper(collocates: Rows, head: int, points: Matrix, frequencies: Rows, division: Division) -> Rows | None:
    """Return each collocate's cluster by a method in which the headword takes part, or None if it did not converge."""
    words = np.append(collocates, head) if points[head].any() else collocates
    method = METHODS[division.method]
    clusters = method(points[words], frequencies[words], division.random_seed)
    return None if clusters is None else clusters[: len(collocates)]


def _centres(points: Matrix, clusters: Rows) -> Matrix:
    numbers = np.arange(clusters.max() + 1)
    members = (numbers[:, None] == clusters).astype(np.float32)
    return members @ points / members.sum(axis=1, keepdims=True)


def _exemplars(points: Matrix, clusters: Rows, pair_frequencies: Rows) -> Rows:
    """Return for each point the member nearest to its cluster's centre. Frequent pairs are favoured."""
    centres = _centres(points, clusters)[clusters]
    closeness = np.einsum("ij,ij->i", points, centres).round(4)
    merit = closeness + FREQUENCY_FAVOUR * np.log1p(pair_frequencies)
    best_first = np.lexsort((-merit, clusters))
    return best_first[np.searchsorted(clusters[best_first], clusters)]


def _superclusters(points: Matrix, clusters: Rows) -> Rows:
    """Return for each point a number for a union of clusters that are more alike than these clusters usually are."""
    centres = _centres(points, clusters)
    similarity = centres @ centres.T
    least = max(usual_similarity(similarity), 0)
    return linked(similarity, least)[clusters]


def _subclusters(points: Matrix, clusters: Rows) -> Rows:
    """Return for each point a number for a part of its cluster."""
    parts = np.zeros(len(points), np.intp)
    for cluster in np.unique(clusters):
        members = np.flatnonzero(clusters == cluster)
        similarity = points[members] @ points[members].T
        least = usual_similarity(similarity) + FINER
        parts[members] = members[linked(similarity, least)]
    return parts


def _numbered(pairs: pl.DataFrame, level: str) -> pl.Series:
    """Number each headword's groups by their occurrences, then by their size, and then by the alphabet."""
    keys = pairs.select(
        "headword",
        total=-pl.col("frequency").sum().over(level),
        size=-pl.len().cast(pl.Int64).over(level),
        first=pl.col("collocate").min().over(level),
    )
    rank = pl.struct("total", "size", "first").rank("dense").over("headword")
    return keys.select(rank.cast(pl.Int64).alias(level)).to_series()
