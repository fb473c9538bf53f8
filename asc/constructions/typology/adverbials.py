"""The nouns of time, and the cases and adpositions of time and place, as a corpus gives them away.

"Year" is seldom a subject or an object, often has a number or is fronted, and goes with any verb. So do measures, such
as "mile", which are adjuncts just as often. "During" has mostly such nouns. "In" has the names that are seldom subjects
or objects, which are those of places, and unlike "into" it goes with any verb.
"""

import polars as pl

from asc.rules.method import Adverbials

COUNT = pl.col("count")


def mean(sums: pl.Expr, *by: str) -> pl.Expr:
    """Return the mean for each dependent in a group of uses, given each use's sum."""
    return sums.sum().over(by) / COUNT.sum().over(by)


def found_adverbials(obliques: pl.DataFrame, limits: Adverbials) -> pl.DataFrame:
    """Return whether each use has a `time_noun`, a `time_slot` or a `place_slot`.

    A use has slot, filler and count; how often it is `numbered`, `fronted` or a `name`; whether its slot is `bare` of
    an adposition; its filler's `core` share; and its slot's `attraction` to its verb.
    """
    uses = obliques.with_columns(time_noun=pl.col("filler").is_in(_time_nouns(obliques, limits).implode()))
    time_slot = mean(COUNT * pl.col("time_noun"), "slot") >= limits.time_slot
    return uses.select("time_noun", time_slot=time_slot, place_slot=_is_place_slot(limits) & ~time_slot)


def _time_nouns(uses: pl.DataFrame, limits: Adverbials) -> pl.Series:
    """A noun of time stands out from other nouns on the average of five signs."""
    signs = {
        "seldom_core": COUNT * -pl.col("core"),
        "numbered": pl.col("numbered"),
        "fronted": pl.col("fronted"),
        "any_verb": COUNT * -pl.col("attraction"),
        "bare": COUNT * pl.col("bare"),
    }
    means = {name: sums.sum() / COUNT.sum() for name, sums in signs.items()}
    nouns = uses.group_by("filler").agg(COUNT.sum(), pl.col("name").sum(), **means)
    nouns = nouns.filter(COUNT >= limits.at_least, 2 * pl.col("name") < COUNT)
    sign = pl.col(*signs)
    deviations = (sign - sign.mean()) / (sign.std() + 0.01)
    return nouns.filter(pl.mean_horizontal(deviations) >= limits.time_noun)["filler"]


def _is_place_slot(limits: Adverbials) -> pl.Expr:
    place_names = pl.col("name") * (pl.col("core") < limits.place_name)
    has_many = mean(place_names, "slot") >= limits.place_slot * place_names.sum() / COUNT.sum()
    has_enough = place_names.sum().over("slot") >= limits.at_least
    attraction = COUNT * pl.col("attraction")
    goes_with_any_verb = mean(attraction, "slot") < attraction.sum() / COUNT.sum()
    return has_many & has_enough & goes_with_any_verb
