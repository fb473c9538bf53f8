"""Where a language puts its objects. An oblique that stands there too is likelier to be an argument.

English has "rely on it" and Japanese "それに 頼る", so neither side of the verb says anything by itself. A dependent's
*place* is its side, whether another noun stands between it and the verb, and whether it is fronted.
"""

from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.clauses import Clauses
from asc.corpus.column import Mask, Rows
from asc.corpus.words import Words

NOMINALS = ("nsubj", "obj", "iobj", "obl")
VERB_FINAL = 0.6


class Place(IntEnum):
    """A pronoun often has a place of its own, as French "le" has, so where it stands tells nothing."""

    FRONTED = 0
    FAR_BEFORE = 1
    JUST_BEFORE = 2
    JUST_AFTER = 3
    FAR_AFTER = 4
    PRONOUN = 5


IS_PRONOUN = pl.col("place") == Place.PRONOUN.value


def dependent_places(words: Words, clauses: Clauses) -> Rows:
    """Return each dependent's `Place`. In "On Monday she put it on the shelf", the shelf is FAR_AFTER."""
    rows = clauses.dependents
    is_after = rows > clauses.rows[clauses.clause]
    is_far = is_beyond(clauses, clauses.having(*NOMINALS))
    is_fronted = ~is_after & is_beyond(clauses, clauses.having("nsubj", "csubj"))
    is_pronoun = words["upos"][rows].tagged("PRON", "DET")
    cases = {
        Place.PRONOUN: is_pronoun,
        Place.FRONTED: is_fronted,
        Place.FAR_AFTER: is_after & is_far,
        Place.JUST_AFTER: is_after,
        Place.FAR_BEFORE: is_far,
    }
    return np.select(list(cases.values()), [place.value for place in cases], Place.JUST_BEFORE.value)


def is_beyond(clauses: Clauses, others: Mask) -> Mask:
    """Return the dependents that have one of the `others` between them and their verb."""
    offset = clauses.dependents - clauses.rows[clauses.clause]
    distance = np.abs(offset)
    side = 2 * clauses.clause + (offset > 0)
    nearest = np.full(2 * len(clauses.rows), distance.max(initial=0))
    np.minimum.at(nearest, side.compress(others), distance.compress(others))
    return np.asarray(distance > nearest[side])


def object_likeness(objects: pl.DataFrame, obliques: pl.DataFrame) -> dict[int, float]:
    """Return for each place the log of how much more often objects have it than obliques, given place and count."""
    ratios = np.log(_shares(objects) / _shares(obliques))
    return dict(enumerate(ratios.tolist()))


def _shares(places: pl.DataFrame) -> NDArray[np.float64]:
    nouns = places.remove(IS_PRONOUN)
    # One imagined noun in each place keeps a small corpus from being sure of anything.
    counts = 1 + np.bincount(nouns["place"].to_numpy(), nouns["count"].to_numpy(), minlength=Place.PRONOUN)
    return np.asarray(counts / counts.sum(), np.float64)


def is_verb_final(objects: pl.DataFrame) -> bool:
    """Return whether most objects precede their verb, given their place and count."""
    nouns = objects.remove(IS_PRONOUN)
    before = nouns.filter(pl.col("place") < Place.JUST_AFTER.value)
    return int(before["count"].sum()) > VERB_FINAL * int(nouns["count"].sum())
