"""How freely a construction takes new verbs.

A common construction has more verbs than a rare one just by being common. So they are compared by the number of verbs
in a sample of one size, and by the share of clauses whose verb has the construction just once (Baayen's P).
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import gammaln

from asc.comparing.assignment import across_verbs, assign_frames
from asc.comparing.forms import Forms, count_forms
from asc.constructions.extraction import check_threshold
from asc.constructions.refined.choosing import is_judged
from asc.constructions.table.clause_table import ClauseTable
from asc.errors import AscError, setting
from asc.parts_of_speech import with_article
from asc.progress import log
from asc.rules import Rules

COUNT = pl.col("count")
TOKENS = pl.col("tokens")
VERBS_SHOWN = 10


def measure_productivity(table: ClauseTable, threshold: float, min_clauses: int, sample: int) -> pl.DataFrame:
    """Return construction, tokens, types, hapaxes, potential, types_in_sample and the commonest verbs.

    `types_in_sample` is the number of verbs to expect in so many of its clauses, and is null if it has fewer.
    """
    check_sample(sample)
    return productivity_of(forms_across_verbs(table, threshold), table.rules, min_clauses, sample)


def check_sample(sample: int) -> None:
    if sample < 1:
        raise AscError(f"Give {setting('sample')} a number of clauses, at least 1.")


def forms_across_verbs(table: ClauseTable, threshold: float) -> Forms:
    """Count every clause of every verb, each for one construction."""
    check_threshold(threshold)
    return count_forms(table, across_verbs(assign_frames(table, table.frames, threshold)))


def productivity_of(forms: Forms, rules: Rules, min_clauses: int, sample: int) -> pl.DataFrame:
    counts = forms.counts.group_by("verb", construction="spelt").agg(COUNT.sum())
    counts = counts.with_columns(pl.col("verb").cast(pl.String), tokens=COUNT.sum().over("construction"))
    counts = counts.filter(TOKENS >= min_clauses).sort(-COUNT, "verb")
    drawn = _chance_of_being_drawn(counts["count"].to_numpy(), counts["tokens"].to_numpy(), sample)

    is_hapax = COUNT == 1
    constructions = counts.with_columns(drawn=drawn).group_by("construction")
    measures = constructions.agg(
        TOKENS.first(),
        types=pl.len().cast(pl.Int64),
        hapaxes=is_hapax.sum().cast(pl.Int64),
        potential=(is_hapax.sum() / TOKENS.first()).round(4),
        types_in_sample=pl.when(TOKENS.first() >= sample).then(pl.col("drawn").sum().round(2)),
        verbs=pl.col("verb").head(VERBS_SHOWN).str.join(", "),
    )
    measures = measures.sort(-TOKENS, "construction")
    return measures if rules.heads_are_verbs else _without_artefacts(measures, forms, rules)


def _without_artefacts(measures: pl.DataFrame, forms: Forms, rules: Rules) -> pl.DataFrame:
    """One "fond of" is not enough to make "of" a complement, so what rests on rare words cannot be measured."""
    governed = [
        text for text, found in forms.constructions.items() if any(is_judged(choice, rules) for choice in found.choices)
    ]
    is_governed = pl.col("construction").is_in(governed)
    if len(measures.filter(is_governed)):
        log.warning(
            "A slot must recur with %s to be its complement. So constructions with one lack their rarest words, "
            "and their hapaxes, potential and types in a sample are left empty.",
            with_article(rules.pos),
        )
    return measures.with_columns(pl.when(~is_governed).then(pl.col("hapaxes", "potential", "types_in_sample")))


def _chance_of_being_drawn(count: NDArray[np.int64], tokens: NDArray[np.int64], sample: int) -> NDArray[np.float64]:
    """Return the chance that a sample of the `tokens` has one of a verb's `count` clauses. This is rarefaction."""
    others = tokens - count
    can_be_missed = others >= sample
    chance = np.ones(len(count))
    log_missed = _log_orderings(others[can_be_missed], sample) - _log_orderings(tokens[can_be_missed], sample)
    chance[can_be_missed] -= np.exp(log_missed)
    return chance


def _log_orderings(size: NDArray[np.int64], drawn: int) -> NDArray[np.float64]:
    """Return the logarithm of the number of ways to draw so many of `size` things, one after another."""
    return gammaln(size + 1) - gammaln(size - drawn + 1)
