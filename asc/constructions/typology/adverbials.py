"""The nouns of time, and the cases and adpositions of time and place, as a corpus gives them away.

"Year" is seldom a subject or an object, often has a number or is fronted, and goes with any verb. So do measures, such
as "mile", which are adjuncts just as often. "During" has mostly such nouns. "In" has the names that are seldom subjects
or objects, which are those of places, and unlike "into" it goes with any verb.
"""

from typing import NamedTuple

import polars as pl

from asc.rules.method import Adverbials

COUNT = pl.col("count")


class Found(NamedTuple):
    """The fillers that are nouns of time, and the slots of time and of place."""

    time_nouns: pl.Series
    time_slots: pl.Series
    place_slots: pl.Series


def found_adverbials(obliques: pl.LazyFrame, limits: Adverbials) -> Found:
    """Return what the uses of a corpus's obliques give away.

    A use has slot, filler and count; how often it is `numbered`, `fronted` or a `name`; whether its slot is `bare` of
    an adposition; its filler's `core` share; and its slot's `attraction` to its verb.
    """
    time_nouns = _time_nouns(obliques, limits)
    by_slot = obliques.group_by("slot").agg(
        COUNT.sum(),
        times=(COUNT * pl.col("filler").is_in(time_nouns.implode())).sum(),
        place_names=(pl.col("name") * (pl.col("core") < limits.place_name)).sum(),
        attraction=(COUNT * pl.col("attraction")).sum(),
    )
    slots = by_slot.collect(engine="streaming")
    is_time = pl.col("times") / COUNT >= limits.time_slot
    return Found(time_nouns, slots.filter(is_time)["slot"], slots.filter(_is_place_slot(limits), ~is_time)["slot"])


def _time_nouns(uses: pl.LazyFrame, limits: Adverbials) -> pl.Series:
    """A noun of time stands out from other nouns on the average of five signs."""
    signs = {
        "seldom_core": COUNT * -pl.col("core"),
        "numbered": pl.col("numbered"),
        "fronted": pl.col("fronted"),
        "any_verb": COUNT * -pl.col("attraction"),
        "bare": COUNT * pl.col("bare"),
    }
    means = {name: sums.sum() / COUNT.sum() for name, sums in signs.items()}
    fillers = uses.group_by("filler").agg(COUNT.sum(), pl.col("name").sum(), **means)
    nouns = fillers.filter(COUNT >= limits.at_least, 2 * pl.col("name") < COUNT).collect(engine="streaming")
    sign = pl.col(*signs)
    deviations = (sign - sign.mean()) / (sign.std() + 0.01)
    return nouns.filter(pl.mean_horizontal(deviations) >= limits.time_noun)["filler"]


def _is_place_slot(limits: Adverbials) -> pl.Expr:
    place_names = pl.col("place_names")
    has_many = place_names / COUNT >= limits.place_slot * place_names.sum() / COUNT.sum()
    has_enough = place_names >= limits.at_least
    attraction = pl.col("attraction")
    goes_with_any_verb = attraction / COUNT < attraction.sum() / COUNT.sum()
    return has_many & has_enough & goes_with_any_verb
