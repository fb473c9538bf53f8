"""What a corpus says of a word's type: a noun is like the others that fill the same slots.

By itself "date" may be a time, an event or a fruit. If it is eaten and chopped, and the other things that are eaten and
chopped are food, then so is it. A word is no witness for itself.
"""

import numpy as np
import polars as pl

from asc.corpus.column import Mask
from asc.semantics.vectors import Matrix

# A context is taken to have so many average nouns besides its own, so that one witness proves little.
SMOOTHING = 3


def evidence(contexts: pl.DataFrame, probabilities: Matrix, is_witness: Mask) -> Matrix:
    """Return a row for each word, with the log odds that its company adds to each type.

    `contexts` has word (a row of `probabilities`), context (a number from 0) and count. Only the words that are
    witnesses give evidence, so the result for those does not depend on which other words are asked about.
    """
    found = np.zeros_like(probabilities)
    if not is_witness.any():
        return found
    word = contexts["word"].to_numpy()
    context = contexts["context"].to_numpy()
    # A phrase that is repeated a hundred times is not a hundred pieces of evidence.
    weight = np.log1p(contexts["count"].to_numpy())
    testimony = weight * is_witness[word]

    def of_others(own: Matrix) -> Matrix:
        return np.bincount(context, own)[context] - own

    witnesses = of_others(testimony)
    # A word's contexts are not independent, so their evidence grows only with the root of their number.
    informative = np.bincount(word, weight * (witnesses > 1e-6), len(found))
    damping = np.sqrt(informative.clip(1))
    for column, usual in enumerate(probabilities[is_witness].mean(axis=0)):
        of_type = of_others(testimony * probabilities[word, column])
        share = (of_type + SMOOTHING * usual) / (witnesses + SMOOTHING)
        found[:, column] = np.bincount(word, weight * np.log(share / usual), len(found)) / damping
    # The logarithm of a small sample's share is too low on average, and most so for a rare type.
    return found - found[is_witness].mean(axis=0)
