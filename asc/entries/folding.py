"""Folding a main construction and its shorter ones into one pattern with optional slots.

"Give sb sth" and "give sth" are `nsubj V (iobj) obj`. Brackets are put only where every form that they allow is one of
the folded rows, so a pattern promises nothing that the corpus has not shown. A shorter row stays a pattern of its
own where brackets would mislead.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from asc.constructions.listing import Listing
from asc.constructions.notation import Choice, Construction
from asc.rules.method import Choosing

SIZE = pl.col("slots").list.len()


class Folded(NamedTuple):
    """A pattern, and the cliques of the rows that it stands for, the longest first."""

    pattern: Construction
    cliques: list[int]


def fold(listing: Listing, limits: Choosing) -> list[Folded]:
    """Return the patterns of a listing, in its order."""
    shorter: defaultdict[int, list[int]] = defaultdict(list)
    for clique, whole in _reductions(listing.rows, limits).rows():
        shorter[whole].append(clique)
    patterns = []
    done: set[int] = set()
    for clique in listing.rows["clique"]:
        if clique not in done:
            patterns.append(_folded(clique, shorter[clique], listing.shown))
            done.update(patterns[-1].cliques)
    return patterns


def _reductions(rows: pl.DataFrame, limits: Choosing) -> pl.DataFrame:
    """Return the `clique` and the `whole` of the shorter rows that may be folded.

    A few stray clauses do not make the object of "make" optional. And a bare "look" is no more a shorter "look for"
    than a shorter "look at".
    """
    one_complement = (pl.col("tier") == "main") & (SIZE == 2)
    rows = rows.with_columns(has_rivals=(SIZE == 1) & (one_complement.sum().over("verb") > 1))
    wholes = rows.select(whole="clique", of_whole="count")
    shorter = rows.join(wholes, on="whole", maintain_order="left")
    is_usual = pl.col("count") >= limits.optional_share * pl.col("of_whole")
    is_clear = pl.col("clear") >= limits.optional_clear * pl.col("count")
    return shorter.filter(is_usual, is_clear, ~pl.col("has_rivals")).select("clique", "whole")


def _folded(main: int, shorter: list[int], shown: dict[int, Construction]) -> Folded:
    """Bracket what the commonest shorter row lacks, and then what the next one does, as long as all forms are rows."""
    best = Folded(shown[main], [main])
    rows = {shown[clique].general: clique for clique in [main, *shorter]} if shorter else {}
    for clique in shorter:
        pattern = _with_brackets(best.pattern, shown[clique])
        forms = [form.general for form in pattern.expansions()]
        if all(form in rows for form in forms):
            best = Folded(pattern, [rows[form] for form in forms])
    return best


def _with_brackets(pattern: Construction, shorter: Construction) -> Construction:
    kept = list(shorter.general.choices)
    choices: list[Choice] = []
    for choice in pattern.choices:
        if choice.general in kept:
            kept.remove(choice.general)
            choices.append(choice)
        else:
            choices.append(replace(choice, optional=True))
    return Construction(tuple(choices))
