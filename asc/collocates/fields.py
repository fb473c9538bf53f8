"""Choosing among the semantic fields of a word's senses in a wordnet.

*Course* is an act, a route or a dish, and a corpus does not say which. Three things do, and their odds are multiplied:
the order of its senses, the fields of its neighbours in the space, and those of the headword's other collocates.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from asc.corpus.column import Mask, Rows
from asc.semantics.vectors import Matrix, placed, unit

ONE_FIELD = 0.6  # Semantic fields do not tell words apart if one has more than this share.
# The share of a field that a word or its neighbours lack. So a word that is not listed takes its neighbours' fields.
UNLISTED = 0.01
# A headword's collocates are counted together with so many usual words, since a short list proves little.
USUAL_COMPANY = 10


@dataclass(frozen=True)
class Fields:
    """`shares` has a row for each word and a column for each field. `usual` is their mean in the background.

    `centre` is the mean of their roots there, which are what is compared.
    """

    shares: Matrix
    usual: Matrix
    centre: Matrix

    @classmethod
    def chosen(cls, listed: Matrix, near: sparse.csr_array, background: Mask) -> Self:
        """Weigh the fields that are `listed` for each word by those of the other words that are `near` it."""
        listed = _as_shares(listed)
        others = near - sparse.diags_array(near.diagonal())
        of_neighbours = _as_shares(others @ listed)
        known = placed(listed + of_neighbours)
        shares = _as_shares((listed + UNLISTED) * (of_neighbours + UNLISTED) * known[:, None])
        common = shares[known & background]
        return cls(shares, common.mean(axis=0), np.sqrt(common).sum(axis=0) / (len(common) + USUAL_COMPANY))

    def in_company(self, words: Rows) -> Matrix:
        """Return a unit vector for each of one headword's collocates: beside *soup* and *salad*, *course* is food."""
        own = self.shares[words]
        company = own.sum(axis=0) - own + USUAL_COMPANY * self.usual
        shares = _as_shares(own * company / self.usual)
        return unit((np.sqrt(shares) - self.centre) * placed(own)[:, None])


def tell_apart(fields: Matrix) -> bool:
    """Whether these words are spread over several fields, as nouns are. Nearly all adjectives are in adj.all."""
    totals = _as_shares(fields).sum(axis=0)
    return bool(0 < totals.max() <= ONE_FIELD * totals.sum())


def _as_shares(weights: Matrix) -> Matrix:
    """Return rows that add up to 1. Zeros stay zeros."""
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1e-30), np.float32)
