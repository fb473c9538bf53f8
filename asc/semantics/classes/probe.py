"""A probe: a linear classifier that reads a word's class from the default model's vectors.

The model puts "dog", "koer" and "Hund" near each other, so a probe that was fitted to English words serves all of its
languages. A probe is kept as a table with a column for each class: a row of intercepts, and then one for each feature.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.semantics.encoder import Encoder
from asc.semantics.vectors import Matrix, unit

BUNDLED = Path(__file__).parent
DECIMALS = 3
MAX_STEPS = 500


@dataclass(frozen=True)
class Probe:
    """`weights` has a row for each of the `features`, and like `intercepts` a column for each of the `classes`."""

    classes: tuple[str, ...]
    intercepts: Matrix
    weights: Matrix

    @classmethod
    def read(cls, path: Path) -> Self:
        table = read_table(path)
        numbers = table.to_numpy().astype(np.float32)
        return cls(tuple(table.columns), numbers[0], numbers[1:])

    def write(self, path: Path, comment: str) -> None:
        """Write the table, under a `comment` that says where it comes from."""
        table = pl.DataFrame(np.vstack([self.intercepts, self.weights]), list(self.classes), orient="row")
        write_table(table, path, comment)

    def probabilities(self, encoder: Encoder, words: pl.Series) -> Matrix:
        """Return a row for each word, with the probability of each class. The encoder must be the default one."""
        if words.is_empty():
            return np.zeros((0, len(self.classes)), np.float32)
        return softmax(features(encoder, words) @ self.weights + self.intercepts)


@cache
def bundled(name: str) -> Probe:
    """Return the probe that comes with asc as `name`.tsv."""
    return Probe.read(BUNDLED / f"{name}.tsv")


def read_table(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", comment_prefix="#", glob=False)


def write_table(table: pl.DataFrame, path: Path, comment: str) -> None:
    heading = "".join(f"# {line}".rstrip() + "\n" for line in comment.splitlines())
    path.write_text(heading + table.write_csv(separator="\t", float_precision=DECIMALS), encoding="utf-8")


def features(encoder: Encoder, words: pl.Series) -> Matrix:
    """Return a row for each word: its vectors from the middle layer and the last, each with length 1."""
    middle, last = encoder.middle_and_last(words)
    return np.hstack([unit(middle), unit(last)])


def softmax(scores: NDArray[np.floating]) -> Matrix:
    """Return each row of log odds as probabilities."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def fit_probe(
    classes: Sequence[str], examples: Matrix, targets: Matrix, importance: NDArray[np.floating], penalty: float
) -> Probe:
    """Return the multinomial logistic regression of `targets` on the `features` of some `examples`.

    A row of `targets` has a word's share in each class, so "chicken" can be part food and part animal. `importance` is
    how much each word counts beside the others. The loss is the mean cross-entropy and `penalty` times half the squared
    weights. It has one minimum, so nothing is left to chance.
    """
    from scipy.optimize import minimize

    shares = (importance / importance.sum()).astype(np.float32)
    centre = shares @ examples
    # Centred features of about unit variance let the search end in far fewer steps.
    scale = np.sqrt(examples.shape[1])
    design = np.hstack([np.ones((len(examples), 1)), (examples - centre) * scale]).astype(np.float32)
    penalties = np.full((design.shape[1], 1), penalty * scale**2)
    penalties[0] = 0

    def loss_and_slope(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        coefficients = flat.reshape(-1, len(classes))
        found = softmax(design @ coefficients.astype(np.float32))
        surprise = -(targets * np.log(found.clip(1e-30))).sum(axis=1, dtype=np.float64)
        loss = shares @ surprise + (penalties * coefficients**2).sum() / 2
        slope = design.T @ (shares[:, None] * (found - targets)) + penalties * coefficients
        return float(loss), slope.ravel()

    start = np.zeros(design.shape[1] * len(classes))
    best = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": MAX_STEPS})
    coefficients = best.x.reshape(-1, len(classes)).astype(np.float32)
    weights = np.asarray(coefficients[1:] * scale, np.float32)
    return Probe(tuple(classes), coefficients[0] - centre @ weights, weights)
