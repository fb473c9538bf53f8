"""Sorting a verb's uses into an editor's senses, given a few seeds for each."""

from dataclasses import dataclass

import numpy as np

from asc.caching import cached_property
from asc.corpus.column import Rows
from asc.semantics.vectors import Matrix, unit

NEIGHBOURS = 10
# Ridge regression's penalty. With few seeds a high one is best, which comes near to comparing with their average.
PENALTY = 2.0
# Scores times this are log odds. It makes the average confidence about the share of uses that are sorted rightly.
SHARPNESS = 7.0


@dataclass(frozen=True)
class Sorter:
    """`points` are those of a `Space`. All but the first sorting take milliseconds."""

    points: Matrix

    @cached_property
    def _blended(self) -> Matrix:
        """Each use together with its nearest neighbours, so that a seed speaks for the uses around it too."""
        likeness = (self.points @ self.points.T).clip(0)
        np.fill_diagonal(likeness, 0)
        neighbours = min(NEIGHBOURS, len(likeness) // 3)
        if not neighbours:
            return self.points
        least = np.partition(likeness, -neighbours, axis=1)[:, -neighbours, None]
        links = np.where(likeness >= least, likeness, 0)
        links += links.T
        shares = links / links.sum(axis=1, keepdims=True).clip(1e-9)
        return unit(self.points + shares @ self.points)

    def probabilities(self, seeds: Rows, senses: Rows) -> Matrix:
        """Return a row for each use and a column for each sense, given the seeds' rows and senses, numbered from 0.

        No sense is favoured for having more seeds, since an editor's picks say nothing of how common it is.
        """
        is_of_sense = senses[:, None] == np.arange(senses.max() + 1)
        seeds_of_sense = is_of_sense.sum(axis=0)
        weights = seeds_of_sense.mean() / seeds_of_sense[senses]
        targets = is_of_sense - 1 / len(seeds_of_sense)

        likeness = self._blended @ self._blended[seeds].T
        coefficients = np.linalg.solve(likeness[seeds] + np.diag(PENALTY / weights), targets)
        odds = np.exp(SHARPNESS * likeness @ coefficients)
        odds[seeds] = is_of_sense
        return (odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)
