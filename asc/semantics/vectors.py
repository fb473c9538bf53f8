"""Word vectors, whether from a file, a model on the Hugging Face hub, or the corpus itself.

Whatever the source, a word is looked up as it is and then in lower case, and comes back with length 1. A word that
has no vector gets zeros, so that it is like no other.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.corpus.column import Mask
from asc.errors import AscError
from asc.progress import counted, first_few, log

Matrix = NDArray[np.float32]

MISSING_NAMED = 5


@dataclass(frozen=True)
class Vectors:
    """Row `i` of `matrix` belongs to `words[i]`. No word is listed twice."""

    words: pl.Series
    matrix: Matrix

    @classmethod
    def empty(cls) -> Self:
        return cls(as_words([]), np.zeros((0, 1), np.float32))

    def of(self, words: Iterable[str]) -> Matrix:
        """Return a row for each word: its vector with length 1, or zeros."""
        asked = as_words(words)
        rows = self._rows(asked).fill_null(self._rows(asked.str.to_lowercase()))
        found = np.zeros((len(asked), self.matrix.shape[1]), np.float32)
        found[rows.is_not_null().to_numpy()] = self.matrix[rows.drop_nulls().to_numpy()]
        return unit(found)

    def extended(self, other: "Vectors") -> "Vectors":
        """Return these vectors together with those of other words from the same source."""
        if other.words.is_empty():
            return self
        if self.words.is_empty():
            return other
        return Vectors(pl.concat([self.words, other.words]), np.vstack([self.matrix, other.matrix]))

    def _rows(self, words: pl.Series) -> pl.Series:
        """Far fewer words are asked for than are listed, so the lookup table is made of those alone."""
        rows = self.words.is_in(words.implode()).arg_true()
        return words.replace_strict(self.words.gather(rows), rows, default=None, return_dtype=pl.Int64)


def as_words(words: Iterable[str]) -> pl.Series:
    if isinstance(words, pl.Series):
        return words
    return pl.Series(list(words), dtype=pl.String)


def unit(matrix: Matrix) -> Matrix:
    """Return the rows scaled to length 1. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    lengths[lengths == 0] = 1
    return np.asarray(matrix / lengths[:, None], np.float32)


def placed(matrix: Matrix) -> Mask:
    """Return which rows are not all zeros: the words of which something is known."""
    return np.asarray(matrix.any(axis=1))


def report_missing(words: pl.Series, known: Mask, what: str, needed: bool = True) -> None:
    """Say how many of these distinct words have no `what`, and name the first. If `needed`, some must have one."""
    missing = words.filter(~known)
    if missing.is_empty():
        return
    named = first_few(missing, MISSING_NAMED)
    if needed and not known.any():
        raise AscError(f"None of the words has a {what}: {named}. Is the file meant for this language, and for lemmas?")
    log.warning("No %s for %s of %s: %s", what, f"{len(missing):,}", counted(len(words), "lemma"), named)
