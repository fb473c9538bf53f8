"""How sure and how large the difference between two shares is.

`count_a` of `clauses_a` on one side are set against `count_b` of `clauses_b` on the other.
"""

from math import log

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import chdtrc, gammaln

from asc.association import Z, log_likelihood, log_ratio
from asc.constructions.listing import DIGITS

# Of the differences that are called significant, this share may be expected to be chance.
FALSE_DISCOVERIES = 0.05
# The log-likelihood test needs so many clauses to be expected in each of its four cells.
EXPECTED_AT_LEAST = 5
# Two chances that differ by no more than this part are equal but for rounding.
ROUNDING = 1e-6
COUNTS = ("count_a", "count_b", "clauses_a", "clauses_b")
STATISTICS = ("share_a", "share_b", "log_ratio", "low", "high", "g2", "p", "q", "significant")

COUNT_A, COUNT_B, CLAUSES_A, CLAUSES_B = (pl.col(name).cast(pl.Float64) for name in COUNTS)
CELLS = (COUNT_A, CLAUSES_A, COUNT_A + COUNT_B, CLAUSES_A + CLAUSES_B)
# To sort by these puts the surest difference first.
SUREST = (pl.col("p"), -pl.col("g2"))

Counts = NDArray[np.int64]


def with_differences(counts: pl.DataFrame) -> pl.DataFrame:
    """Add the STATISTICS to a table that has the COUNTS. All its rows are one family of tests.

    A row that has no clauses on one side compares nothing, and is no test.
    """
    is_test = (CLAUSES_A > 0) & (CLAUSES_B > 0)
    table = counts.with_columns(
        share_a=(COUNT_A / CLAUSES_A).fill_nan(None),
        share_b=(COUNT_B / CLAUSES_B).fill_nan(None),
        log_ratio=pl.when(is_test).then(_log_ratio()),
        g2=pl.when(is_test).then(log_likelihood(*CELLS).abs()),
    )
    p_values = chdtrc(1, table["g2"].to_numpy())
    is_small = table.select(is_test & (_least_expected() < EXPECTED_AT_LEAST)).to_series()
    small = table.filter(is_small).select(COUNTS).cast(pl.Int64)
    p_values[is_small.to_numpy()] = _fisher(*small.to_numpy().T)
    table = table.with_columns(p=pl.Series(p_values, nan_to_null=True))
    table = _with_q_values(table)
    table = table.with_columns(
        pl.col("share_a", "share_b", "log_ratio", "g2").round(DIGITS) + 0.0,  # The sum turns -0.0 into 0.0.
        low=(pl.col("log_ratio") - _margin()).round(DIGITS),
        high=(pl.col("log_ratio") + _margin()).round(DIGITS),
    )
    has_direction = (pl.col("low") > 0) | (pl.col("high") < 0)
    is_significant = (pl.col("q") <= FALSE_DISCOVERIES) & has_direction
    return table.with_columns(significant=is_significant.fill_null(False))


def _least_expected() -> pl.Expr:
    """Return the smallest of the four counts that are to be expected if the sides do not differ."""
    share = (COUNT_A + COUNT_B) / (CLAUSES_A + CLAUSES_B)
    return pl.min_horizontal(share, 1 - share) * pl.min_horizontal(CLAUSES_A, CLAUSES_B)


def _fisher(count_a: Counts, count_b: Counts, clauses_a: Counts, clauses_b: Counts) -> NDArray[np.float64]:
    """Fisher's two-sided test: the chance of a split between the sides that is no likelier than the one found."""
    both = count_a + count_b
    least = np.maximum(both - clauses_b, 0)
    splits = np.minimum(both, clauses_a) - least + 1
    starts = splits.cumsum() - splits
    # These have an item for each way to split each row's clauses.
    row = np.repeat(np.arange(len(both)), splits)
    in_a = np.arange(len(row)) - starts[row] + least[row]
    log_ways = _log_choices(clauses_a[row], in_a) + _log_choices(clauses_b[row], both[row] - in_a)
    chance = np.exp(log_ways - _log_choices(clauses_a + clauses_b, both)[row])
    found = chance[starts + count_a - least]
    is_as_unlikely = chance <= found[row] * (1 + ROUNDING)
    return np.bincount(row, chance * is_as_unlikely) / np.bincount(row, chance)


def _log_choices(size: Counts, chosen: Counts) -> NDArray[np.float64]:
    return gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1)


def _log_ratio() -> pl.Expr:
    """Half a clause stands in for none, but that must not make 0 of 3 commoner than 1 of 100."""
    ratio = log_ratio(*CELLS)
    return pl.when(COUNT_A == 0).then(ratio.clip(None, 0)).when(COUNT_B == 0).then(ratio.clip(0)).otherwise(ratio)


def _margin() -> pl.Expr:
    """Return half the width of Katz's 95% interval for a ratio of two shares, in powers of two."""
    variance_a = 1 / COUNT_A.clip(0.5) - 1 / CLAUSES_A
    variance_b = 1 / COUNT_B.clip(0.5) - 1 / CLAUSES_B
    return Z * (variance_a + variance_b).sqrt() / log(2)


def _with_q_values(table: pl.DataFrame) -> pl.DataFrame:
    """Benjamini and Hochberg: `q` is the lowest rate of false discoveries at which a row would count as one."""
    p = pl.col("p")
    scaled = p * p.count() / p.rank("max")
    highest_first = table.with_row_index("row").sort("p", descending=True)
    return highest_first.with_columns(q=scaled.cum_min().clip(None, 1)).sort("row").drop("row")
