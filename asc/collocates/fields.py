"""Choosing among the semantic fields of a word's senses in a wordnet.

*Course* is an act, a route or a dish, and a corpus does not say which. Four things hint at it, and their odds are
multiplied: the order of its senses, and the fields of its neighbours in the space, of the words that share a headword
with it anywhere, and of this headword's other collocates.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from asc.collocates.vocabulary import Vocabulary
from asc.collocates.word_classes import as_shares, in_corpus
from asc.corpus.column import Rows
from asc.semantics.vectors import Matrix, placed, unit

ONE_FIELD = 0.6  # Semantic fields do not tell words apart if one has more than this share.
# The share of a field that a word or its neighbours lack. So a word that is not listed takes its neighbours' fields.
UNLISTED = 0.01
# A headword's collocates are counted together with so many usual words, since a short list proves little.
USUAL_COMPANY = 20


@dataclass(frozen=True)
class Fields:
    """`shares` has a row for each word and a column for each field. `usual` is their mean in the background.

    `centre` is the mean of their roots there, which are what is compared.
    """

    shares: Matrix
    usual: Matrix
    centre: Matrix

    @classmethod
    def chosen(cls, listed: Matrix, near: sparse.csr_array, vocabulary: Vocabulary) -> Self:
        """Weigh the fields that are `listed` for each word by those of the words `near` it, and by the corpus."""
        listed = as_shares(listed)
        others = near - sparse.diags_array(near.diagonal())
        of_neighbours = as_shares(others @ listed)
        known = placed(listed + of_neighbours)
        shares = as_shares((listed + UNLISTED) * (of_neighbours + UNLISTED) * known[:, None])
        shares = in_corpus(shares, vocabulary)
        common = shares[known & vocabulary.background]
        return cls(shares, common.mean(axis=0), np.sqrt(common).sum(axis=0) / (len(common) + USUAL_COMPANY))

    def in_company(self, words: Rows) -> Matrix:
        """Return a unit vector for each of one headword's collocates: beside *soup* and *salad*, *course* is food."""
        own = self.shares[words]
        company = own.sum(axis=0) - own + USUAL_COMPANY * self.usual
        shares = as_shares(own * company / self.usual)
        return unit((np.sqrt(shares) - self.centre) * placed(own)[:, None])


def tell_apart(fields: Matrix) -> bool:
    """Whether these words are spread over several fields, as nouns are. Nearly all adjectives are in adj.all."""
    totals = as_shares(fields).sum(axis=0)
    return bool(0 < totals.max() <= ONE_FIELD * totals.sum())
