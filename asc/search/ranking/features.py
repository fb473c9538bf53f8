"""Features: the things that hits can have in common, such as the meaning of the word in slot O.

A feature places every hit at a point, so that the dot product of two points says how alike the hits are in that
respect. The points are never all written out: a hit has a few `values`, and each value has a point, so the work follows
the vocabulary and not the hits.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from asc.caching import cached_property
from asc.corpus.column import Rows
from asc.semantics.vectors import Matrix

SAMPLED_HITS = 4000
LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Feature:
    """`having` says which hit has which of the `values`. A value's point is a row of `points`, or an axis of its own.

    `name` and `link` word it for the user, as in "O lemma" "~" "tea". Features with one name are explained as one.
    `prior` is how much it counts before any seed is seen.
    """

    name: str
    link: str
    prior: float
    values: pl.Series
    having: sparse.csr_array
    points: Matrix | sparse.csr_array | None = None

    def at(self, hits: Rows) -> Matrix | sparse.csr_array:
        """Return the points of these few hits."""
        if self.points is None:
            return self.having[hits]
        return self.having[hits] @ self.points

    def likeness(self, hits: Rows, weights: Matrix) -> Matrix:
        """Return for every hit the weighted sum of its dot products with these hits."""
        direction = self.at(hits).T @ weights
        if self.points is None:
            return self.having @ direction
        return self.having @ (self.points @ direction)

    def texts(self, hits: Rows) -> pl.Series:
        """Return what these hits have, as in "Case=Nom Number=Sing"."""
        cells = self.having[hits].tocoo()
        values = pl.DataFrame({"at": cells.row, "text": self.values[cells.col]})
        joined = values.group_by("at").agg(pl.col("text").sort().str.join(" "))
        texts = pl.repeat("(none)", len(hits), eager=True)
        return texts.scatter(joined["at"], joined["text"])

    def counts_in(self, hits: Rows) -> Rows:
        """Return for each value how many of these hits have it."""
        return np.bincount(self.having[hits].indices, minlength=len(self.values))

    @cached_property
    def counts(self) -> Rows:
        """For each value, how many of all hits have it."""
        return np.bincount(self.having.indices, minlength=len(self.values))

    @cached_property
    def centre(self) -> Matrix:
        """The mean of all hits' points."""
        shares = np.asarray(self.having.mean(axis=0))
        if self.points is None:
            return shares
        return np.asarray(shares @ self.points)

    @property
    def sample(self) -> Rows:
        """Enough hits to tell how all are spread."""
        return spread_out(self.having.shape[0], SAMPLED_HITS)

    @cached_property
    def variance(self) -> float:
        """The mean squared distance of the hits from their centre."""
        points = self.at(self.sample).astype(float)
        mean_square = (points * points).sum() / points.shape[0]
        squared_mean = np.square(points.mean(axis=0)).sum()
        return float(mean_square - squared_mean)

    @property
    def varies(self) -> bool:
        """Whether the hits differ in it. They do not in what the query fixes."""
        return self.variance > LEAST_VARIANCE


@dataclass(frozen=True, kw_only=True)
class Combination(Feature):
    """Two slots' meanings taken together: hits are alike only as far as both slots are, or both are opposed.

    `left` and `right` have each hit's point for one slot. Its point for both is their outer product.
    """

    left: Matrix
    right: Matrix

    def at(self, hits: Rows) -> Matrix:
        products = self.left[hits, :, None] * self.right[hits, None, :]
        return products.reshape(len(hits), -1)

    def likeness(self, hits: Rows, weights: Matrix) -> Matrix:
        direction = (self.left[hits].T * weights) @ self.right[hits]
        return np.einsum("ij,ij->i", self.left @ direction, self.right)

    @cached_property
    def centre(self) -> Matrix:
        total = self.left.T @ self.right
        return total.ravel() / len(self.left)


def spread_out(size: int, most: int) -> Rows:
    """Return all of `size` places, or the same `most` of them every time."""
    if size <= most:
        return np.arange(size)
    lots = np.random.default_rng(0)
    return np.sort(lots.choice(size, most, replace=False))


def incidence(rows: Rows, columns: Rows, height: int, width: int) -> sparse.csr_array:
    """Return a matrix that has these cells filled, and rows of length 1."""
    ones = np.ones(len(rows), np.float32)
    matrix = sparse.csr_array((ones, (rows, columns)), shape=(height, width))
    sizes = np.diff(matrix.indptr)
    entries = np.maximum(sizes, 1).astype(np.float32) ** -0.5
    matrix.data = np.repeat(entries, sizes)
    return matrix


def one_each(codes: Rows, width: int) -> sparse.csr_array:
    """Return the `having` of hits that have one value each."""
    return incidence(np.arange(len(codes)), codes, len(codes), width)
